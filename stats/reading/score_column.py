"""Which columns of a long table hold the score."""

import re
from dataclasses import dataclass, field, replace

from rankwise._files.errors import InputError, names
from rankwise.stats.direction import direction_of
from rankwise.stats.reading.compounds import split_run, split_statistic
from rankwise.stats.reading.roles import Roles, free_columns, runs_in_header
from rankwise.stats.reading.sheet import Sheet
from rankwise.stats.reading.vendors import vendor_of
from rankwise.stats.reading.vocabulary import (
    is_logged_setting,
    is_statistic,
    means,
    spelling,
    unprefixed,
)


@dataclass(frozen=True)
class Score:
    """One column, or one for each of `runs`. `has_metrics`: a metric column describes it."""

    name: str
    columns: list[int]
    runs: list[str] = field(default_factory=list)
    spread: int | None = None
    has_metrics: bool = False

    @property
    def measure(self) -> str | None:
        anonymous = means(self.name, "plain score") or means(self.name, "average")
        return None if anonymous and spelling(self.name) != "testscore" else self.name or None


def choose_score(sheet: Sheet, roles: Roles, wanted: str | None) -> Score:
    free = free_columns(sheet, roles)
    numeric = [j for j in free if sheet.holds_numbers(j)] or free
    by_run = _run_groups(sheet, [j for j in free if not sheet.holds_text(j)])
    in_rows = [j for role in ("metric", "statistic") for j in roles[role]]
    picks_rows = (
        wanted is not None
        and wanted not in sheet.header
        and any(sheet.labels([j]).picked(wanted) for j in in_rows)
    )
    candidates = _candidates(sheet, numeric, by_run)
    main = vendor_of(sheet.header).score
    if wanted is not None and not picks_rows:
        # For a lone score without a name of its own, as for a wide table, this is its name.
        unnamed = len(candidates) == 1 and not candidates[0].name and not sheet.matches(wanted)
        score = replace(candidates[0], name=wanted) if unnamed else _named(sheet, wanted, by_run)
    elif main and (sheet.matches(main) or spelling(main) in by_run):
        score = _named(sheet, main, by_run)
    elif len(candidates) == 1:
        score = candidates[0]
    else:
        found = names(candidate.name for candidate in candidates) or "none"
        hint = ", and choose the metric with --where" if roles["metric"] else ""
        raise InputError(
            f"Cannot tell which column is the score (candidates: {found}). A long table needs "
            f"one; name it with --score{hint}."
        )
    # Beside a score with a name of its own, a metric column describes some other column.
    only_score = len(candidates) == 1 and direction_of(score.name) is None
    return replace(
        score,
        spread=None if score.runs else _spread_of(sheet, score.name, numeric),
        has_metrics=score.measure is None or picks_rows or only_score,
    )


def _named(sheet: Sheet, name: str, by_run: dict[str, Score]) -> Score:
    if not sheet.matches(name) and spelling(name) in by_run:
        return by_run[spelling(name)]
    averages = [f"{name} mean", f"mean {name}"]
    column = sheet.find(next(filter(sheet.matches, [name, *averages]), name))
    return Score(sheet.header[column], [column])


def _run_groups(sheet: Sheet, columns: list[int]) -> dict[str, Score]:
    """Gather columns such as 'split0_test_score' and 'split1_test_score'."""
    groups: dict[str, Score] = {}
    for j in columns:
        name = sheet.header[j]
        stem, run = ("", name) if runs_in_header(sheet) and name.isdigit() else split_run(name)
        if run:
            group = groups.setdefault(spelling(stem), Score(stem, []))
            if run not in group.runs:
                group.columns.append(j)
                group.runs.append(run)
    return groups


def _candidates(sheet: Sheet, numeric: list[int], by_run: dict[str, Score]) -> list[Score]:
    """Leave out what cannot be meant, where that leaves a column that is named like a score."""
    grouped = {j for group in by_run.values() for j in group.columns}
    bookkeeping = set(map(spelling, vendor_of(sheet.header).bookkeeping))
    found = list(by_run.values())
    for j in numeric:
        stem, statistic = split_statistic(sheet.header[j])
        derived = means(statistic, "spread") or (statistic and spelling(stem) in by_run)
        if not (j in grouped or derived or spelling(sheet.header[j]) in bookkeeping):
            found.append(Score(sheet.header[j], [j]))
    logged = [score for score in found if re.match(r"(data\.)?metrics\.|summary\.", score.name)]
    likely = logged or [score for score in found if not _is_circumstance(score.name)]
    return likely if logged or any(_is_telling(score.name) for score in likely) else found


def _is_circumstance(name: str) -> bool:
    counted = any(means(name, kind) for kind in ("setting", "description", "problem size"))
    given = is_logged_setting(name) or name.startswith("tags.")
    kept_for_records = means(name, "start time") or means(name, "failure flag")
    return (counted or given or kept_for_records) and direction_of(name) is None


def _is_telling(name: str) -> bool:
    known = direction_of(unprefixed(name)) is not None
    return known or not name or means(name, "plain score") or is_statistic(name)


def _spread_of(sheet: Sheet, name: str, numeric: list[int]) -> int | None:
    stem = split_statistic(name)[0]
    owners = {spelling(stem), spelling(name)}
    spreads = {j: split_statistic(sheet.header[j]) for j in numeric if sheet.header[j] != name}
    lone = len(numeric) == 2
    return next(
        (
            j
            for j, (owner, statistic) in spreads.items()
            if means(statistic, "spread") and (spelling(owner) in owners or (lone and not owner))
        ),
        None,
    )
