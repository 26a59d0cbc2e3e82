"""From a sheet in the long, the wide or the transposed layout to one row for each run."""

from collections import Counter

import numpy as np

from rankwise._files.errors import InputError, names, quoted
from rankwise._files.numbers import is_number
from rankwise.stats.direction import direction_of
from rankwise.stats.reading.labels import Labels
from rankwise.stats.reading.options import ReadOptions
from rankwise.stats.reading.roles import (
    NAME_THE_DATASETS,
    Roles,
    free_columns,
    known_roles,
    name_column,
    require_no_hidden_method,
    row_labels,
    with_dataset_column,
)
from rankwise.stats.reading.runs import Runs
from rankwise.stats.reading.sheet import Sheet
from rankwise.stats.reading.vocabulary import means
from rankwise.stats.ties import tolerance_for


def find_runs(sheet: Sheet, options: ReadOptions) -> Runs:
    roles = known_roles(sheet, options)
    if options.get("methods_in_rows"):
        methods = roles["method"] or roles["dataset"] or [name_column(sheet)]
        return _wide(sheet, roles | {"method": methods, "dataset": []}, "dataset", options)
    if roles["method"] and roles["dataset"]:
        return _long(sheet, roles, options.get("score"))
    if roles["method"] and (corner := sheet.header[roles["method"][0]]).endswith(":"):
        roles |= {"method": [], "dataset": roles["method"]}  # 'Estimators:' heads the row of names
    elif roles["method"]:
        others = [sheet.header[j] for j in free_columns(sheet, roles)]
        repeats = len(sheet.labels(roles["method"]).names) < len(sheet.columns[0])
        measures = any(direction_of(n) is not None or means(n, "plain score") for n in others)
        if roles["run"] or repeats or measures:
            raise InputError(NAME_THE_DATASETS)
        if corner.casefold().endswith("s"):
            raise InputError(
                f"{quoted(corner)} could head the names below it or those beside it. If each row "
                "is a method, pass --methods-in-rows; if each column is, rename it 'dataset'."
            )
        runs = _wide(sheet, roles, "dataset", options)
        return runs.noting("Read the rows as methods and the columns as data sets.")
    if not roles["dataset"]:
        sheet, roles = with_dataset_column(sheet, roles)
    require_no_hidden_method(sheet, roles, options)
    return _wide(sheet, roles, "method", options)


def _long(sheet: Sheet, roles: Roles, score: str | None) -> Runs:
    labels = row_labels(sheet, roles)
    free = free_columns(sheet, roles)
    candidates = [j for j in free if sheet.holds_numbers(j)] or free
    names_a_metric = "metric" in labels and score in labels["metric"].names
    if score is not None and (not names_a_metric or score in sheet.header):
        column, names_a_metric = sheet.find(score), False
    elif len(candidates) == 1:
        column = candidates[0]
    else:
        found = names(sheet.header[j] for j in candidates) or "none"
        hint = ", and choose the metric with --where" if "metric" in labels else ""
        raise InputError(
            f"Cannot tell which column is the score (candidates: {found}). A long table needs "
            f"one; name it with --score{hint}."
        )
    name = sheet.header[column]
    anonymous = means(name, "plain score") or means(name, "average")
    unused = [j for j in free if j != column]
    only_score = len(candidates) == 1 and direction_of(name) is None
    if not (anonymous or names_a_metric or only_score):
        # Any metric column then describes some other column than this one.
        labels.pop("metric", None)
        unused += roles["metric"]
    return Runs(
        labels=labels,
        cells=sheet.columns[column],
        tolerance=tolerance_for([sheet.columns[column].dtype]),
        measure=None if anonymous else name,
        unused=tuple(sheet.header[j] for j in unused),
        notes=sheet.notes,
    )


def _wide(sheet: Sheet, roles: Roles, across: str, options: ReadOptions) -> Runs:
    """Stack the score columns, whose names are the labels for the role `across`."""
    free, notes = free_columns(sheet, roles), sheet.notes
    remarks = [j for j in free if means(sheet.header[j], "remark") and not sheet.holds_numbers(j)]
    if remarks:
        free = [j for j in free if j not in remarks]
        notes += (f"Set aside as remarks: {names(sheet.header[j] for j in remarks)}.",)
    _require_score_columns(sheet, free, across)
    if across == "method":
        _require_not_long(sheet, free, options)

    columns = [sheet.columns[j] for j in free]
    numeric = all(column.dtype.kind in "fiub" for column in columns)
    n, k = len(columns[0]), len(columns)
    rows = np.repeat(np.arange(n), k)
    labels = {role: column.take(rows) for role, column in row_labels(sheet, roles).items()}
    return Runs(
        labels=labels | {across: Labels(np.tile(np.arange(k), n), [sheet.header[j] for j in free])},
        cells=np.column_stack([c if numeric else c.astype(object) for c in columns]).ravel(),
        tolerance=tolerance_for(column.dtype for column in columns),
        measure=options.get("score"),
        unused=(),
        notes=notes,
    )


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
        if len(sample) > 2 and not any(map(is_number, sample)):
            raise InputError(
                f"The column {quoted(sheet.header[j])} holds text such as {quoted(sample[0])}, not "
                "scores. If it names the methods, pass it as --method-column; otherwise leave it "
                "out with --exclude."
            )
