"""Rows of one data set and method that must not be averaged: reruns, and a sweep's settings."""

import numpy as np
import pandas as pd

from rankwise._files.errors import InputError, counted, names, quoted
from rankwise.stats.arrays import Bools, Floats, Ints
from rankwise.stats.direction import direction_of
from rankwise.stats.reading.runs import Runs
from rankwise.stats.reading.summaries import are_distinct, summarise
from rankwise.stats.reading.vendors import vendor_of
from rankwise.stats.reading.vocabulary import is_logged_setting, means, spelling, unprefixed, words
from rankwise.stats.ties import cells_tie


def without_repeats(
    runs: Runs, key: Ints, values: Floats, rule: str | None, skip_failed: bool
) -> tuple[Bools, list[str]]:
    """Choose one row for each `key`, which numbers a run; under "mean", put the mean in it."""
    if are_distinct(key):
        return np.ones(len(key), dtype=bool), []
    group = pd.factorize(key)[0]
    observed = ~np.isnan(values)
    counts = np.bincount(group[observed], minlength=group.max() + 1)
    order, basis = _by_start_time(runs) if rule == "latest" else (np.arange(len(key)), "")
    retried = ~observed & (counts[group] > 0) & skip_failed
    order = order[~retried[order]]
    last = np.empty(len(counts), dtype=np.int64)
    latest = order[~pd.Series(group[order]).duplicated(keep="last").to_numpy()]
    last[group[latest]] = latest
    twin = last[group]
    kept = twin == np.arange(len(key))

    notes = [f"Left out {counted(int(retried.sum()), 'failed run')} that a rerun replaced."]
    notes *= bool(retried.any())
    if (kept | retried).all():
        return kept, notes
    repeats = counted(int((~kept & ~retried).sum()), "repeated score")
    if rule == "latest":
        return kept, [*notes, f"Replaced {repeats} by the last one {basis}, as requested."]
    if rule == "mean":
        rows = group * len(key) + np.arange(len(key))
        values[:] = summarise(rows[observed], values[observed], counts, "mean")[0][group]
        return kept, [*notes, f"Averaged {repeats} with the others of the same run, as requested."]
    same = cells_tie(values, values[twin], runs.tolerance) | (~observed & ~observed[twin])
    for row in np.flatnonzero(~same & ~retried)[:1]:
        raise _conflict(runs, row, twin[row], observed[row] and observed[twin[row]])
    return kept, [*notes, f"Counted {repeats} once only."]


def _by_start_time(runs: Runs) -> tuple[Ints, str]:
    """Trackers list their newest run first."""
    for j in (j for j in runs.unused if means(runs.sheet.header[j], "start time")):
        column = runs.column(j)
        times = pd.to_numeric(pd.Series(column.names), errors="coerce")
        if times.isna().any():
            times = pd.to_datetime(
                pd.Series(column.names), errors="coerce", format="ISO8601", utc=True
            )
        if times.notna().all():
            order = np.argsort(times.rank().to_numpy()[column.codes], kind="stable")
            return order, f"by {quoted(runs.sheet.header[j])}"
    return np.arange(len(runs.rows)), "in the table"


def _conflict(runs: Runs, row: int, twin: int, both_scored: bool) -> InputError:
    sheet = runs.sheet
    differing = [
        sheet.header[j]
        for j in runs.unused
        if str(sheet.columns[j][runs.rows[row]]) != str(sheet.columns[j][runs.rows[twin]])
    ]
    differing = [name for name in differing if not _is_outcome(name)] or differing
    if not both_scored:
        hint = "If the run failed and was repeated, pass --failed-runs skip."
    elif differing:
        hint = (
            f"If a column tells them apart ({names(differing)}), add it to --method-column, "
            "--dataset-column or --run-column, or choose one of its values with --where."
        )
    else:
        hint = (
            "If they are different runs, name the column that numbers them with --run-column; if "
            "different data sets, name all their columns with --dataset-column."
        )
    return InputError(
        f"There are two scores for {runs.place(row)}: {quoted(runs.cells[row])} and "
        f"{quoted(runs.cells[twin])}. {hint} Otherwise remove one, or pass --reruns latest or "
        "--reruns mean."
    )


def require_one_setting(runs: Runs, cell: Ints, pooled: Bools) -> None:
    """Refuse to average runs that differ in a column which looks like a method's setting."""
    sheet = runs.sheet
    vendor = vendor_of(sheet.header)
    if vendor.names_all_settings:
        return
    searched = any(spelling(name).startswith("trial") for name in sheet.header)
    for j in runs.unused:
        if j in sheet.origins or sheet.header[j] in vendor.bookkeeping:
            continue
        name, sample = sheet.header[j], sheet.sample(j)
        # A random search draws new values for each trial, which then look like measurements.
        declared = _is_declared_setting(name) or (searched and not _is_outcome(name))
        measured = sheet.holds_fractions(j) and 2 * len(set(sample)) > len(sample) > 20
        if not declared and (_is_outcome(name) or measured):
            continue
        column = runs.column(j)
        width = len(column.names)
        if width < 2:
            continue
        pairs, sizes = np.unique(cell[pooled] * width + column.codes[pooled], return_counts=True)
        cells, settings = np.divmod(pairs, width)
        varied = cells[1:][cells[1:] == cells[:-1]]
        if not varied.size or _follows_the_fold(runs, column.codes, width):
            continue
        if declared or _is_grid(cells % len(runs.method.names), cells, settings, sizes):
            row = int((cell == varied[0]).argmax())
            found = [column.names[i] for i in settings[cells == varied[0]][:3]]
            raise InputError(
                f"The runs of {quoted(runs.method[row])} on {quoted(runs.dataset[row])} differ in "
                f"{quoted(name)} ({names(found)}), so they look like a sweep, not like seeds. Add "
                "that column to --method-column or --dataset-column, or choose one value with "
                f"--where. If the runs are alike all the same, pass --exclude {quoted(name)}."
            )


def _is_declared_setting(name: str) -> bool:
    return means(name, "setting") or (is_logged_setting(name) and not _is_outcome(unprefixed(name)))


def _is_outcome(name: str) -> bool:
    if means(name, "setting"):
        return False
    return direction_of(name) is not None or any(
        means(word, "outcome word") or means(word, "run") or direction_of(word) is not None
        for word in words(name)
    )


def _follows_the_fold(runs: Runs, codes: Ints, width: int) -> bool:
    """A fold's size, or the subject that it holds out, is the same for every method."""
    if (fold := runs.labels.get("fold")) is None:
        return False
    folds = pd.factorize(runs.dataset.codes * len(fold.names) + fold.codes)[0]
    return len(pd.unique(folds * width + codes)) == folds.max() + 1


def _is_grid(methods: Ints, cells: Ints, settings: Ints, sizes: Ints) -> bool:
    """A grid tries the same values, equally often, on each data set. Measurements seldom do."""
    tried = pd.DataFrame({"method": methods, "cell": cells, "setting": settings, "size": sizes})
    tried["choices"] = tried.groupby("method")["setting"].transform("nunique")
    by_cell = tried[tried["choices"] > 1].groupby(["method", "cell"])
    fewest, most = by_cell["size"].min(), by_cell["size"].max()
    full = (by_cell.size() == by_cell["choices"].first()) & (most == fewest)
    by_method = full.groupby("method")
    repeated = (by_method.size() > 1) | (fewest.groupby("method").min() > 1)
    # Failed runs may spoil the pattern on some data sets.
    return bool(((by_method.mean() > 0.6) & repeated).any())
