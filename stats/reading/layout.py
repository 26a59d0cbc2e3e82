"""From a sheet in the long, the wide or the transposed layout to one row for each run."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from rankwise._files.errors import InputError, names, quoted
from rankwise._files.numbers import interleaved
from rankwise._files.printed import is_score
from rankwise.stats.reading.compounds import split_names, split_run_numbers
from rankwise.stats.reading.failures import crashed_rows
from rankwise.stats.reading.labels import Labels
from rankwise.stats.reading.options import ReadOptions, mentioned
from rankwise.stats.reading.roles import (
    NAME_THE_DATASETS,
    Roles,
    counters,
    free_columns,
    known_roles,
    name_column,
    names_a_score,
    require_no_hidden_method,
    row_labels,
    runs_in_header,
    with_dataset_column,
    with_one_dataset,
    with_problem_sizes,
)
from rankwise.stats.reading.runs import Runs
from rankwise.stats.reading.score_column import choose_score
from rankwise.stats.reading.sheet import Sheet
from rankwise.stats.reading.vendors import vendor_of
from rankwise.stats.reading.vocabulary import means
from rankwise.stats.ties import tolerance_for


def find_runs(sheet: Sheet, options: ReadOptions) -> Runs:
    roles = known_roles(sheet, options)
    if options.get("methods_in_rows"):
        methods = roles["method"] or roles["dataset"] or [name_column(sheet)]
        return _wide(sheet, roles | {"method": methods, "dataset": []}, "dataset", options)
    if roles["method"] and not roles["dataset"]:
        corner = sheet.header[roles["method"][0]]
        if roles["method"][0] in sheet.origins and not roles["run"]:
            sheet, roles = with_dataset_column(sheet, roles)
        elif corner.endswith(":"):  # 'Estimators:' heads the row of names
            roles |= {"method": [], "dataset": roles["method"]}
        else:
            return _without_datasets(sheet, roles, options)
    if not roles["dataset"]:
        sheet, roles = with_dataset_column(sheet, roles)
    if not options.get("dataset_column"):
        roles = with_problem_sizes(sheet, roles)
    if roles["method"]:
        return _long(sheet, roles, options)
    if vendor_of(sheet.header).name or runs_in_header(sheet):
        raise InputError(
            "No column is known to name the methods. Name it with --method-column (the columns "
            f"are {names(filter(None, sheet.header))}), or give one file for each method."
        )
    require_no_hidden_method(sheet, roles, options)
    return _wide(sheet, roles, "method", options)


def _without_datasets(sheet: Sheet, roles: Roles, options: ReadOptions) -> Runs:
    """The data sets are in the header, or there is only one."""
    others = [sheet.header[j] for j in free_columns(sheet, roles)]
    scores = [name for name in others if names_a_score(name)]
    in_runs = roles["run"] or any(means(name, "numbered run") for name in others)
    if scores and (in_runs or vendor_of(sheet.header).name):
        return _long(*with_one_dataset(sheet, roles), options)
    keys = roles["method"] + roles["metric"] + roles["statistic"]
    repeats = len(sheet.labels(keys).names) < len(sheet)
    from_files = roles["method"][0] in sheet.origins
    if scores or (not from_files and (roles["run"] or repeats)):
        raise InputError(NAME_THE_DATASETS)
    if (corner := sheet.header[roles["method"][0]]).casefold().endswith("s"):
        raise InputError(
            f"{quoted(corner)} could head the names below it or those beside it. If each row "
            "is a method, pass --methods-in-rows; if each column is, rename it 'dataset'."
        )
    runs = _wide(sheet, roles, "dataset", options)
    return runs.noting("Read the rows as methods and the columns as data sets.")


def _long(sheet: Sheet, roles: Roles, options: ReadOptions) -> Runs:
    score = choose_score(sheet, roles, options.get("score"))
    labels = row_labels(sheet, roles)
    if not score.has_metrics:
        labels.pop("metric", None)
    if vendor_of(sheet.header).rows_are_folds and not roles["fold"]:
        labels = _with_folds(labels, _folds_by_position(sheet, roles))
    runs = _stacked(sheet, roles, labels, score.columns)
    if score.runs:
        numbers = _across(score.runs, len(sheet))
        folds = means(sheet.header[0] if runs_in_header(sheet) else score.runs[0], "fold")
        labels = _with_folds(runs.labels, numbers, folds)
        runs = replace(runs, labels=labels)
    runs = split_run_numbers(runs, "method", options)
    if roles["dataset"][0] in sheet.origins:
        runs = split_run_numbers(runs, "dataset", options)
    unused = [j for j in free_columns(sheet, roles) if j not in (*score.columns, score.spread)]
    unused += [] if score.has_metrics else roles["metric"]
    if aside := [sheet.header[j] for j in unused if sheet.header[j]]:
        runs = runs.noting(f"Columns that were not used for this score: {names(aside)}.")
    spreads = None if score.spread is None else sheet.columns[score.spread]
    return replace(runs, measure=score.measure, unused=unused + runs.unused, spreads=spreads)


def _folds_by_position(sheet: Sheet, roles: Roles) -> Labels:
    """Take a DataFrame's index where it starts again for each method, and else count the rows."""
    if counters(sheet) and len((index := sheet.labels([0])).names) < len(sheet):
        return index
    cells = sheet.labels(roles["dataset"] + roles["method"] + roles["run"]).codes
    return Labels.of(pd.Series(cells).groupby(cells).cumcount().to_numpy())


def _with_folds(labels: dict[str, Labels], part: Labels, folds: bool = True) -> dict[str, Labels]:
    earlier = labels.get("run")
    labels = labels | {"run": Labels.joined([earlier, part]) if earlier else part}
    if not folds:
        return labels
    return labels | {"fold": part} | ({"repeat": earlier} if earlier else {})


def _wide(sheet: Sheet, roles: Roles, across: str, options: ReadOptions) -> Runs:
    """Stack the score columns, whose names are the labels for the role `across`."""
    free = free_columns(sheet, roles)
    spared = mentioned(options, sheet.header)
    aside = [j for j in _descriptions(sheet, roles, free) if sheet.header[j] not in spared]
    free = [j for j in free if j not in aside]
    _require_score_columns(sheet, free, across)
    if across == "method":
        _require_not_long(sheet, free, options)

    runs = _stacked(sheet, roles, row_labels(sheet, roles), free)
    labels = runs.labels | {across: _across([sheet.header[j] for j in free], len(sheet))}
    runs = replace(runs, labels=labels, measure=options.get("score"), unused=aside + runs.unused)
    if sheet.origins:
        runs = runs.take(np.array([cell is not None for cell in runs.cells.tolist()]))
    if aside:
        runs = runs.noting(f"Set aside as descriptions: {names(sheet.header[j] for j in aside)}.")
    return split_names(runs, across, options)


def _stacked(sheet: Sheet, roles: Roles, labels: dict[str, Labels], scores: list[int]) -> Runs:
    columns = [sheet.columns[j] for j in scores]
    rows, cells = np.arange(len(sheet)), columns[0]
    if len(columns) > 1:
        rows = rows.repeat(len(columns))
        cells = interleaved(columns)
        labels = {role: Labels(part.codes[rows], part.names) for role, part in labels.items()}
    crashed = crashed_rows(sheet, roles, scores)
    taken = {j for columns in roles.values() for j in columns}
    return Runs(
        labels=labels,
        cells=cells,
        sheet=sheet,
        rows=rows,
        unused=[j for j in sheet.origins if j not in taken],
        tolerance=tolerance_for(column.dtype for column in columns),
        measure=None,
        notes=sheet.notes,
        crashed=None if crashed is None else crashed[rows],
    )


def _across(header: list[str], rows: int) -> Labels:
    return Labels(np.tile(np.arange(len(header), dtype=np.int64), rows), header)


def _descriptions(sheet: Sheet, roles: Roles, free: list[int]) -> list[int]:
    """Find the columns that cannot hold scores, or that count something before the scores."""
    keys = [j for role in ("dataset", "method", "run", "metric", "statistic") for j in roles[role]]
    first_scores = next((j for j in free if sheet.holds_fractions(j)), 0)

    def describes(j: int) -> bool:
        name, sample = sheet.header[j], sheet.sample(j)
        if means(name, "remark") and not sheet.holds_numbers(j):
            return True
        kinds = "description", "problem size", "side fact"
        sized = name.startswith("#") or any(means(name, kind) for kind in kinds)
        if sized and j < first_scores and (sheet.holds_counts(j) or sheet.holds_text(j)):
            return True
        # Words that tell repeated rows apart are names, and digits may be mistyped scores.
        in_words = len(sample) > 2 and all(cell[0].isalpha() for cell in sample)
        unique = in_words and len(sheet.labels(keys).names) == len(sheet)
        return bool(name) and unique and len(free) > 2

    return list(filter(describes, free))


def _require_score_columns(sheet: Sheet, free: list[int], across: str) -> None:
    header = [sheet.header[j] for j in free]
    if not header:
        raise InputError(
            f"The table has no scores beside {names(sheet.header)}. Give each method a column, "
            "and separate columns by commas, semicolons or tabs."
        )
    if "" in header:
        column = free[header.index("")]
        row = Labels.of(sheet.columns[column]).matching(bool).argmax()
        raise InputError(
            f"Column {column + 1} has no name, but holds {quoted(sheet.columns[column][row])} in "
            f"the row of {quoted(sheet.columns[0][row])}. Name the column, or look in that row "
            "for a stray separator."
        )
    if repeated := [name for name, count in Counter(header).items() if count > 1]:
        raise InputError(
            f"More than one column is called {names(repeated)}. Give each {across} its own name, "
            "or remove the copy."
        )


def _require_not_long(sheet: Sheet, free: list[int], options: ReadOptions) -> None:
    header = [sheet.header[j] for j in free]
    if options.get("score") in header or any(means(name, "plain score") for name in header):
        raise InputError(
            f"The columns {names(filter(None, sheet.header))} look like a long table, but none is "
            "known to name the methods. Name it with --method-column."
        )
    for j in [] if options.get("only") or options.get("exclude") else free:
        sample = sheet.sample(j)
        # A cell such as 0.95/0.85 is a score that cannot be read, and is refused as one.
        if len(sample) > 2 and not any(is_score(c) or re.match(r"\d+\.\d", c) for c in sample):
            raise InputError(
                f"The column {quoted(sheet.header[j])} holds text such as {quoted(sample[0])}, not "
                "scores. If it names the methods, pass it as --method-column, and if the data "
                "sets, as --dataset-column. Otherwise leave it out with --exclude."
            )
