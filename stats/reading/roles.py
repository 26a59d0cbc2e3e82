"""Which columns of a sheet name the data set, the method and the run."""

import re

import numpy as np

from rankwise._files.errors import InputError, listed, names, quoted
from rankwise._files.records import LEVELS
from rankwise.stats.direction import direction_of
from rankwise.stats.reading.labels import Labels
from rankwise.stats.reading.options import ReadOptions, name_list
from rankwise.stats.reading.sheet import Sheet
from rankwise.stats.reading.vendors import Vendor, vendor_of
from rankwise.stats.reading.vocabulary import RUN_NUMBER, is_statistic, means, spelling

Roles = dict[str, list[int]]

NAME_THE_DATASETS = (
    "No column names the data sets. Name it with --dataset-column, or pass --methods-in-rows if "
    "each column is one. If these results are from one data set, its folds, seeds or metrics "
    "cannot stand in for many: add more data sets."
)
# Columns that are known by their content stand among the first.
_KEY_COLUMNS = 12
_LABELLED = ("dataset", "method", "run", "fold", "repeat", "metric", "statistic")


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
    vendor = vendor_of(sheet.header)
    free = free_columns(sheet, roles)
    roles["statistic"] = [j for j in free[:_KEY_COLUMNS] if _lists_statistics(sheet, j)][:1]
    free = [j for j in free if j not in roles["statistic"]]
    unchecked: list[int] = []
    for role in ("dataset", "method", "run", "metric", "status"):
        if role == "run" or not roles.get(role):
            found = _columns_named_for(role, sheet, free, vendor)
            roles[role] = roles.get(role, []) + found
            unchecked += found if role in ("dataset", "run") else []
    sheet.label_together(roles["dataset"] + roles["method"] + roles["run"])
    _require_one_part(sheet, unchecked)
    if not roles["metric"] and roles["dataset"]:
        unnamed = [j for j in free_columns(sheet, roles)[:_KEY_COLUMNS] if _lists_metrics(sheet, j)]
        roles["metric"] = unnamed[:1] if roles["method"] or len(free) > 3 else []
    if not roles["method"] and "value" in sheet.header:  # as pandas' melt leaves it
        roles["method"] = [j for j in free_columns(sheet, roles) if sheet.header[j] == "variable"]
    _place_json_levels(sheet, roles)
    _place_origins(sheet, roles)

    # An identifier for each execution would hide that a seed or fold was run twice.
    roles["run"] = [j for j in roles["run"] if spelling(sheet.header[j]) != "runid"] or roles["run"]
    roles["fold"] = [j for j in roles["run"] if means(sheet.header[j], "fold")]
    roles["repeat"] = [j for j in roles["run"] if roles["fold"] and j not in roles["fold"]]
    return roles


def _columns_named_for(role: str, sheet: Sheet, free: list[int], vendor: Vendor) -> list[int]:
    def known(columns: tuple[str, ...]) -> list[int]:
        return [j for name in columns for j in sheet.matches(name) if j in free]

    if role in vendor.roles:
        return known(vendor.roles[role])
    extra = known(vendor.also.get(role, ()))
    # A method may be called 'Model' or 'Split'. Then its column holds scores, and follows names.
    found = [
        j
        for j in free
        if means(sheet.header[j], role)
        and not (extra and sheet.header[j].lower().startswith("param_"))
        and (not sheet.holds_fractions(j) or (j == free[0] and role == "dataset"))
        and not (role in ("metric", "status") and sheet.holds_numbers(j))
    ]
    return found + extra


def _lists_statistics(sheet: Sheet, column: int) -> bool:
    """Find the column that says 'Mean' on one row of a data set and 'Std' on the next."""
    sample = sheet.sample(column)
    if len(set(sample)) < 2 or not all(map(is_statistic, sample)):
        return False
    return not means(sheet.header[column], "method")


def _lists_metrics(sheet: Sheet, column: int) -> bool:
    sample = sheet.sample(column)
    return bool(sample) and sheet.holds_text(column) and None not in map(direction_of, sample)


def _place_json_levels(sheet: Sheet, roles: Roles) -> None:
    if sheet.header[1:2] != [LEVELS[0]]:
        return
    levels = [j for j in free_columns(sheet, roles) if sheet.header[j] in LEVELS[:2]]
    lacking = [role for role in ("dataset", "method") if not roles[role]]
    if len(lacking) == 1 and levels:
        roles[lacking[0]] = levels[:1]
    elif len(levels) > 1 and lacking:
        outer, inner = (_first_names(sheet, j) for j in (1, 2))
        raise InputError(
            f"The JSON's outer keys ({outer}) and inner keys ({inner}) could each be the methods. "
            "Pass --method-column outer or --method-column inner."
        )


def _place_origins(sheet: Sheet, roles: Roles) -> None:
    """Let the names of several files stand for what their columns leave unsaid."""
    taken = {j for columns in roles.values() for j in columns}
    unplaced = []
    for j in (j for j in sheet.origins if j not in taken):
        found = sheet.labels([j]).names
        if all(re.fullmatch(RUN_NUMBER, name, re.IGNORECASE) for name in found):
            roles["run"].append(j)
        elif None not in map(direction_of, found) and not roles["metric"]:
            roles["metric"] = [j]
        else:
            unplaced.append(j)
    if not unplaced:
        return
    role = _lacking(sheet, roles)
    if len(unplaced) > 1 and _holds_only_scores(sheet, roles):
        role = "method"
    if len(unplaced) > 1 and role:
        noun = "data sets" if role == "dataset" else "methods"
        choices = (f"--{role}-column {sheet.header[j]}" for j in unplaced)
        shown = (f"{sheet.header[j]} has {_first_names(sheet, j)}" for j in unplaced)
        raise InputError(
            f"The names of the folders or files could each be the {noun}: {'; '.join(shown)}. Pass "
            f"{' or '.join(choices)}, and --run-column for any that numbers the runs."
        )
    if role and _holds_only_scores(sheet, roles) and len(sheet.origins) == 1:
        raise InputError(
            "No column names the methods or the data sets, and the files' names "
            f"({_first_names(sheet, unplaced[0])}) do not fall into two parts. Name the files like "
            "kNN__iris.csv, or give each method a folder. If there is only one data set, pass "
            f"--method-column {sheet.header[unplaced[0]]}."
        )
    if role:
        roles[role] = unplaced


def _first_names(sheet: Sheet, column: int) -> str:
    found = sheet.labels([column]).names
    return listed(list(map(quoted, found[:3])), total=len(found))


def _holds_only_scores(sheet: Sheet, roles: Roles) -> bool:
    free = free_columns(sheet, roles)
    named = roles["dataset"] or roles["method"] or any(map(sheet.holds_text, free[:1]))
    return not named and any(names_a_score(sheet.header[j]) for j in free)


def lacks_both_names(sheet: Sheet) -> bool:
    """Say whether the sheet holds the scores of one method on one data set."""
    try:
        return _holds_only_scores(sheet, known_roles(sheet, {}))
    except InputError:
        return False


def lacking_role(sheet: Sheet) -> str | None:
    """Return "method" or "dataset" if the sheet holds the scores of only one."""
    try:
        return _lacking(sheet, known_roles(sheet, {}))
    except InputError:
        return None


def _lacking(sheet: Sheet, roles: Roles) -> str | None:
    if roles["dataset"] and roles["method"]:
        return None
    free = free_columns(sheet, roles)
    scores = [sheet.header[j] for j in free if sheet.holds_numbers(j)]
    one_source = len(scores) == 1 or runs_in_header(sheet) or any(map(names_a_score, scores))
    if roles["method"]:
        return "dataset" if one_source or roles["run"] else None
    if roles["dataset"] or (free and sheet.holds_text(free[0])):
        return "method" if one_source else None
    return "dataset" if roles["run"] else None


def names_a_score(name: str) -> bool:
    numbered = re.search(RUN_NUMBER, name, re.IGNORECASE) is not None
    return numbered or means(name, "plain score") or direction_of(name) is not None


def runs_in_header(sheet: Sheet) -> bool:
    """tsml heads a row of run numbers with 'Resamples:' or 'folds:'."""
    return means(sheet.header[0], "runs") and sheet.holds_text(0)


def free_columns(sheet: Sheet, roles: Roles) -> list[int]:
    """Return the columns without a role, leaving out those at the start that count the rows."""
    taken = {j for columns in (*roles.values(), sheet.origins) for j in columns}
    return [j for j in range(counters(sheet), len(sheet.header)) if j not in taken]


def row_labels(sheet: Sheet, roles: Roles) -> dict[str, Labels]:
    joiner = vendor_of(sheet.header).joiner
    return {role: sheet.labels(roles[role], joiner) for role in _LABELLED if roles.get(role)}


def name_column(sheet: Sheet) -> int:
    """Return the first column, or the names after it if it only counts the rows."""
    first = counters(sheet)
    followed_by_text = first < len(sheet.header) and not sheet.holds_numbers(first)
    return first if followed_by_text else max(first - 1, 0)


def with_dataset_column(sheet: Sheet, roles: Roles) -> tuple[Sheet, Roles]:
    """Find the data sets' names in a wide table whose header does not point them out."""
    column = name_column(sheet)
    name = sheet.header[column]
    if not sheet.holds_numbers(column) and column not in roles["run"]:
        return sheet, roles | {"dataset": [column]}
    if roles["run"]:
        return with_one_dataset(sheet, roles)
    if means(name, "row name"):
        return sheet, roles | {"dataset": [column]}
    if not sheet.holds_fractions(column):
        raise InputError(
            f"The first column, {quoted(name)}, could number the data sets or hold a method's "
            f"scores. Pass --dataset-column {quoted(name)}, or add a 'dataset' column before it."
        )
    note = "No column names the data sets, so each row is taken as one, numbered from 1."
    numbered = sheet.with_column("dataset", np.arange(1, len(sheet) + 1)).noting(note)
    return numbered, roles | {"dataset": [len(sheet.header)]}


def with_one_dataset(sheet: Sheet, roles: Roles) -> tuple[Sheet, Roles]:
    """Take folds or seeds as those of a single data set, unless a column might name several."""
    if any(sheet.holds_text(j) for j in free_columns(sheet, roles)):
        raise InputError(NAME_THE_DATASETS)
    note = "No column names the data sets, so all runs are taken to be from one."
    named = sheet.with_column("dataset", np.full(len(sheet), "data", dtype=object)).noting(note)
    return named, roles | {"dataset": [len(sheet.header)]}


def with_problem_sizes(sheet: Sheet, roles: Roles) -> Roles:
    """A test function is another problem in each dimension."""
    if not any(means(sheet.header[j], "function") for j in roles["dataset"]):
        return roles
    free = free_columns(sheet, roles)
    sizes: list[int] = []
    for j in free:
        if means(sheet.header[j], "problem size") and sheet.holds_counts(j):
            known = roles["dataset"] + sizes
            if len(sheet.labels([*known, j]).names) > len(sheet.labels(known).names):
                sizes.append(j)
        elif not roles["method"]:
            break  # past the first scores, 'D' is a method
    # In a long table, a method has its own population and uses its own number of evaluations.
    budgets = ("n", "fe", "maxfe") if roles["method"] else ()
    sizes = [j for j in sizes if spelling(sheet.header[j]) not in budgets]
    return roles | {"dataset": roles["dataset"] + sizes}


def require_no_hidden_method(sheet: Sheet, roles: Roles, options: ReadOptions) -> None:
    """In a wide table, refuse a column like 'REP' or 'Task' that tells no two rows apart."""
    first, *others = roles["dataset"] + roles["run"]
    if options.get("run_column") or options.get("dataset_column") or not others:
        return
    if len(sheet.labels([first]).names) < len(sheet):
        return
    for j in others:
        name = sheet.header[j]
        varies = len(sheet.labels([j]).names) > 1
        if varies and sheet.holds_numbers(j) and not spelling(name).endswith("id"):
            raise InputError(
                f"The column {quoted(name)} could number the runs or hold a method's scores. Pass "
                f"--run-column {quoted(name)}, or rename it if it is a method."
            )


def counters(sheet: Sheet) -> int:
    """Count the leading columns that number the rows, as a DataFrame's index does."""
    for j, name in enumerate(sheet.header):
        if not means(name, "row name") or not sheet.holds_counts(j):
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
