"""Which columns of a sheet name the data set, the method and the run."""

import numpy as np

from rankwise._files.errors import InputError, names, quoted
from rankwise.stats.reading.labels import Labels
from rankwise.stats.reading.options import ReadOptions, name_list
from rankwise.stats.reading.sheet import Sheet
from rankwise.stats.reading.vocabulary import means, spelling

Roles = dict[str, list[int]]

NAME_THE_DATASETS = (
    "No column names the data sets. Name it with --dataset-column. If these results are from one "
    "data set, its folds, seeds or metrics cannot stand in for many: add more data sets."
)


def known_roles(sheet: Sheet, options: ReadOptions) -> Roles:
    """Return the columns that the options name, and those that are known by their own names."""
    requested = {
        "dataset": options.get("dataset_column"),
        "method": options.get("method_column"),
        "run": options.get("run_column"),
    }
    roles = {
        role: [sheet.find(name) for name in name_list(given, sheet.header)]
        for role, given in requested.items()
    }
    free = free_columns(sheet, roles)
    # A method may be called 'Model' or 'Split'. Then its column holds scores, and follows names.
    labelling = [
        j
        for j in free
        if not sheet.holds_fractions(j) or (j == free[0] and means(sheet.header[j], "dataset"))
    ]
    for role in ("dataset", "method", "run", "metric", "status"):
        if role == "run" or not roles.get(role):
            found = [j for j in labelling if means(sheet.header[j], role)]
            if role in ("metric", "status"):
                found = [j for j in found if not sheet.holds_numbers(j)]
            roles[role] = roles.get(role, []) + found
            if role in ("dataset", "run"):
                _require_one_part(sheet, found)

    # An identifier for each execution would hide that a seed or fold was run twice.
    roles["run"] = [j for j in roles["run"] if spelling(sheet.header[j]) != "runid"] or roles["run"]
    roles["fold"] = [j for j in roles["run"] if means(sheet.header[j], "fold")]
    roles["repeat"] = [j for j in roles["run"] if roles["fold"] and j not in roles["fold"]]
    return roles


def free_columns(sheet: Sheet, roles: Roles) -> list[int]:
    """Return the columns without a role, leaving out those at the start that count the rows."""
    taken = {j for columns in roles.values() for j in columns}
    return [j for j in range(_counters(sheet), len(sheet.header)) if j not in taken]


def row_labels(sheet: Sheet, roles: Roles) -> dict[str, Labels]:
    return {role: sheet.labels(columns) for role, columns in roles.items() if columns}


def name_column(sheet: Sheet) -> int:
    """Return the first column, or the names after it if it only counts the rows."""
    counters = _counters(sheet)
    followed_by_text = counters < len(sheet.header) and not sheet.holds_numbers(counters)
    return counters if followed_by_text else max(counters - 1, 0)


def with_dataset_column(sheet: Sheet, roles: Roles) -> tuple[Sheet, Roles]:
    """Find the data sets' names in a wide table whose header does not point them out."""
    column = name_column(sheet)
    name = sheet.header[column]
    if not sheet.holds_numbers(column) and column not in roles["run"]:
        return sheet, roles | {"dataset": [column]}
    if roles["run"]:
        raise InputError(NAME_THE_DATASETS)
    if means(name, "row name"):
        return sheet, roles | {"dataset": [column]}
    if not sheet.holds_fractions(column):
        raise InputError(
            f"The first column, {quoted(name)}, could number the data sets or hold a method's "
            f"scores. Pass --dataset-column {quoted(name)}, or add a 'dataset' column before it."
        )
    numbers = np.arange(1, len(sheet.columns[0]) + 1)
    note = "No column names the data sets, so each row is taken as one, numbered from 1."
    numbered = Sheet([*sheet.header, "dataset"], [*sheet.columns, numbers], (*sheet.notes, note))
    return numbered, roles | {"dataset": [len(sheet.header)]}


def require_no_hidden_method(sheet: Sheet, roles: Roles, options: ReadOptions) -> None:
    """In a wide table, refuse a column like 'REP' or 'Task' that tells no two rows apart."""
    first, *others = roles["dataset"] + roles["run"]
    if options.get("run_column") or options.get("dataset_column") or not others:
        return
    if len(sheet.labels([first]).names) < len(sheet.columns[0]):
        return
    for j in others:
        name = sheet.header[j]
        varies = len(sheet.labels([j]).names) > 1
        if varies and sheet.holds_numbers(j) and not spelling(name).endswith("id"):
            raise InputError(
                f"The column {quoted(name)} could number the runs or hold a method's scores. Pass "
                f"--run-column {quoted(name)}, or rename it if it is a method."
            )


def _counters(sheet: Sheet) -> int:
    """Count the leading columns that number the rows, as a DataFrame's index does."""
    for j, name in enumerate(sheet.header):
        if not means(name, "row name") or not sheet.holds_numbers(j) or sheet.holds_fractions(j):
            return j
    return len(sheet.header)


def _require_one_part(sheet: Sheet, columns: list[int]) -> None:
    for j in columns:
        parts = [name for name in sheet.labels([j]).names if means(name, "data part")]
        if len(parts) > 1:
            raise InputError(
                f"The column {quoted(sheet.header[j])} holds {names(parts)}, whose scores must not "
                f"be pooled. Choose one, as in --where {quoted(f'{sheet.header[j]}={parts[-1]}')}."
            )
