"""Finding what each column of a sheet is for: the long, the wide and the transposed layout."""

from collections import Counter
from dataclasses import replace

import numpy as np

from rankwise._files.errors import InputError, names, quoted
from rankwise.stats.direction import direction_of
from rankwise.stats.reading.labels import Labels
from rankwise.stats.reading.options import ReadOptions, name_list
from rankwise.stats.reading.runs import Runs
from rankwise.stats.reading.sheet import Sheet
from rankwise.stats.reading.vocabulary import means
from rankwise.stats.ties import tolerance_for

Roles = dict[str, list[int]]

_NAME_THE_DATASETS = (
    "No column names the data sets. Name it with --dataset-column. If these results are from one "
    "data set, its folds, seeds or metrics cannot stand in for many: add more data sets."
)


def find_runs(sheet: Sheet, options: ReadOptions) -> Runs:
    roles = _known_roles(sheet, options)
    if options.get("methods_in_rows"):
        if not roles["method"]:
            roles |= {"method": roles["dataset"] or [_name_column(sheet)]}
        return _wide(sheet, roles | {"dataset": []}, "dataset", options)
    if roles["method"] and roles["dataset"]:
        return _long(sheet, roles, options)
    if roles["method"]:
        others = [sheet.header[j] for j in _free_columns(sheet, roles)]
        repeats = len(sheet.labels(roles["method"]).names) < len(sheet.columns[0])
        if roles["run"] or repeats or any(map(_is_measure, others)):
            raise InputError(_NAME_THE_DATASETS)
        runs = _wide(sheet, roles, "dataset", options)
        return runs.noting("Read the rows as methods and the columns as data sets.")
    if not roles["dataset"]:
        sheet, column = _guess_dataset_column(sheet, roles)
        roles |= {"dataset": [column]}
    return _wide(sheet, roles, "method", options)


def _known_roles(sheet: Sheet, options: ReadOptions) -> Roles:
    requested = {
        "dataset": options.get("dataset_column"),
        "method": options.get("method_column"),
        "run": options.get("run_column"),
    }
    roles = {
        role: [sheet.find(name) for name in name_list(given, sheet.header)]
        for role, given in requested.items()
    }
    free = _free_columns(sheet, roles)
    for role in ("dataset", "method", "run", "metric", "status"):
        # A method may be called 'Model' or 'Split'; then its column holds scores.
        roles[role] = roles.get(role) or [
            j for j in free if means(sheet.header[j], role) and not sheet.holds_fractions(j)
        ]
    roles["fold"] = [j for j in roles["run"] if means(sheet.header[j], "fold")]
    return roles


def _free_columns(sheet: Sheet, roles: Roles) -> list[int]:
    """Return the columns without a role, leaving out a leading index."""
    taken = {j for columns in roles.values() for j in columns}
    return [
        j
        for j, name in enumerate(sheet.header)
        if j not in taken and not (j <= 1 and means(name, "row name") and _is_index(sheet, j))
    ]


def _is_index(sheet: Sheet, column: int) -> bool:
    if column == 1 and sheet.header[1] != "Unnamed: 0":
        return False
    return sheet.holds_numbers(column) and not sheet.holds_fractions(column)


def _name_column(sheet: Sheet) -> int:
    """Return the first column, or the text after it if the first only counts the rows."""
    for j in range(min(3, len(sheet.header))):
        if not sheet.holds_numbers(j):
            return j
        if not means(sheet.header[j], "row name"):
            break
    return 0


def _guess_dataset_column(sheet: Sheet, roles: Roles) -> tuple[Sheet, int]:
    column = _name_column(sheet)
    name = sheet.header[column]
    if not sheet.holds_numbers(column) and column not in roles["run"]:
        return sheet, column
    if roles["run"]:
        raise InputError(_NAME_THE_DATASETS)
    if means(name, "row name"):
        return sheet, column
    if not sheet.holds_fractions(column):
        raise InputError(
            f"The first column, {quoted(name)}, could number the data sets or hold a method's "
            f"scores. Pass --dataset-column {quoted(name)}, or add a 'dataset' column before it."
        )
    numbers = np.arange(1, len(sheet.columns[0]) + 1)
    note = "No column names the data sets, so each row is taken as one, numbered from 1."
    numbered = Sheet([*sheet.header, "dataset"], [*sheet.columns, numbers], (*sheet.notes, note))
    return numbered, len(sheet.header)


def _is_measure(name: str) -> bool:
    return direction_of(name) is not None or means(name, "plain score")


def _row_labels(sheet: Sheet, roles: Roles) -> dict[str, Labels]:
    return {role: sheet.labels(columns) for role, columns in roles.items() if columns}


def _long(sheet: Sheet, roles: Roles, options: ReadOptions) -> Runs:
    labels = _row_labels(sheet, roles)
    free = _free_columns(sheet, roles)
    score = options.get("score")
    if score is not None and not ("metric" in labels and score in labels["metric"].names):
        column = sheet.find(score)
    else:
        candidates = [j for j in free if sheet.holds_numbers(j)] or free
        if len(candidates) != 1:
            found = names(sheet.header[j] for j in candidates) or "none"
            raise InputError(
                f"Cannot tell which column is the score (candidates: {found}). "
                "A long table needs one; name it with --score."
            )
        column = candidates[0]
    name = sheet.header[column]
    runs = Runs(
        labels=labels,
        cells=sheet.columns[column],
        tolerance=tolerance_for([sheet.columns[column].dtype]),
        measure=None if means(name, "plain score") else name,
        unused=tuple(sheet.header[j] for j in free if j != column),
        notes=sheet.notes,
    )
    if "metric" in labels and _is_measure(name) and not means(name, "plain score"):
        # The metric column describes some other column than this one.
        return replace(runs, labels={role: labels[role] for role in labels if role != "metric"})
    return runs


def _wide(sheet: Sheet, roles: Roles, across: str, options: ReadOptions) -> Runs:
    """Stack the score columns, whose names are the labels for the role `across`."""
    free, notes = _free_columns(sheet, roles), sheet.notes
    remarks = [j for j in free if means(sheet.header[j], "remark") and not sheet.holds_numbers(j)]
    if remarks:
        free = [j for j in free if j not in remarks]
        notes += (f"Set aside as remarks: {names(sheet.header[j] for j in remarks)}.",)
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
    score = options.get("score")
    if across == "method" and (score in header or any(means(n, "plain score") for n in header)):
        raise InputError(
            f"The columns {names(sheet.header)} look like a long table, but none is known to "
            "name the methods. Name it with --method-column."
        )

    columns = [sheet.columns[j] for j in free]
    numeric = all(column.dtype.kind in "fiub" for column in columns)
    n, k = len(columns[0]), len(columns)
    rows = np.repeat(np.arange(n), k)
    labels = {role: column.take(rows) for role, column in _row_labels(sheet, roles).items()}
    return Runs(
        labels=labels | {across: Labels(np.tile(np.arange(k), n), header)},
        cells=np.column_stack([c if numeric else c.astype(object) for c in columns]).ravel(),
        tolerance=tolerance_for(column.dtype for column in columns),
        measure=score,
        unused=(),
        notes=notes,
    )
