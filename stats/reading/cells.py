"""From runs to one score for each data set and method."""

import numpy as np
import pandas as pd

from rankwise._files.errors import InputError, counted, listed, names, quoted
from rankwise._files.printed import parse_scores
from rankwise.stats.arrays import Bools, Floats, Ints
from rankwise.stats.direction import against_the_others
from rankwise.stats.matrix import LARGEST_SCORE, TOLERANCE_ATTRIBUTE, require_usable
from rankwise.stats.reading.options import ReadOptions
from rankwise.stats.reading.repeats import require_one_setting, without_repeats
from rankwise.stats.reading.runs import Runs
from rankwise.stats.reading.summaries import summarise
from rankwise.stats.scores import Scores
from rankwise.stats.ties import group_starts

MAX_CELLS = 20_000_000
_LISTED = 12


def tabulate(runs: Runs, options: ReadOptions) -> Scores:
    shape = len(runs.dataset.names), len(runs.method.names)
    if shape[0] * shape[1] > MAX_CELLS:
        raise InputError(
            f"{counted(shape[0], 'data set')} by {counted(shape[1], 'method')} is past the limit "
            f"of {MAX_CELLS:,} cells. Check --dataset-column and --method-column."
        )

    axes = pd.Index(runs.dataset.names), pd.Index(runs.method.names)

    def as_table(flat: Floats | Bools) -> pd.DataFrame:
        return pd.DataFrame(flat.reshape(shape), *axes)

    values, printed, notes = _values(runs, options)
    metrics = sorted(filter(None, runs.labels["metric"].names)) if "metric" in runs.labels else []
    if negated := against_the_others(metrics):
        values[runs.labels["metric"].matching(negated.__contains__)] *= -1
        metrics = [f"neg_{name}" if name in negated else name for name in metrics]
        notes.append(
            f"The metrics point in different directions, so the scores for {names(negated)} are "
            "negated. Higher is then better on every data set."
        )
    rule, reruns = options.get("failed_runs"), options.get("reruns")
    cell = runs.dataset.codes * shape[1]
    cell += runs.method.codes
    key = _run_keys(runs, cell)
    scored = ~np.isnan(values)
    kept, repeat_notes = without_repeats(runs, key, values, reruns, rule == "skip")
    require_one_setting(runs, cell, scored if reruns == "mean" else scored & kept)
    notes += repeat_notes
    if not kept.all():
        runs, cell, key, values = runs.take(kept), cell[kept], key[kept], values[kept]

    observed = ~np.isnan(values)
    pooled = slice(None) if observed.all() else observed
    pooled_cells = cell[pooled]
    counts = np.bincount(pooled_cells, minlength=shape[0] * shape[1])
    aggregate = options.get("aggregate") or "mean"
    centre, spread = summarise(key[pooled], values[pooled], counts, aggregate)
    require_usable(as_table(centre), ~(np.abs(centre.reshape(shape)) > LARGEST_SCORE))

    if printed is not None and counts.max() <= 1:
        spread[pooled_cells] = printed[kept][pooled]
    failed, failure_notes = _failed_cells(runs, cell, observed, counts, rule)
    centre[failed] = spread[failed] = np.nan
    if counts.max() > 1:
        fewest, most = counts[counts > 0].min(), counts.max()
        notes.append(
            f"Each score is the {aggregate} of {most if fewest == most else f'{fewest} to {most}'} "
            "runs. Tests across data sets count data sets, not runs."
        )
    table = as_table(centre)
    table.attrs[TOLERANCE_ATTRIBUTE] = runs.tolerance
    return Scores(
        table=table,
        spread=as_table(spread) if counts.max() > 1 or printed is not None else None,
        all_runs=_long_frame(runs, values) if counts.max() > 1 else None,
        failed=as_table(failed) if failed.any() else None,
        metrics=tuple(metrics),
        negated=tuple(negated),
        aggregate=aggregate,
        tolerance=runs.tolerance,
        notes=(*runs.notes, *notes, *failure_notes),
    )


def _run_keys(runs: Runs, cell: Ints) -> Ints:
    """Number each data set, method and run, in the order of the cells."""
    if (run := runs.labels.get("run")) is None:
        return cell
    key = cell * len(run.names)
    key += run.codes
    return key


def _long_frame(runs: Runs, values: Floats) -> pd.DataFrame:
    keys = {
        role: pd.Categorical.from_codes(labels.codes, labels.names, validate=False)
        for role in ("dataset", "method", "run", "fold")
        if (labels := runs.labels.get(role))
    }
    return pd.DataFrame(keys | {"score": values}, copy=False)


def _values(runs: Runs, options: ReadOptions) -> tuple[Floats, Floats | None, list[str]]:
    """Return each run's score, with NaN for a failure, and the spread printed beside it."""
    decimal, cells = options.get("decimal"), runs.cells
    if runs.crashed is not None and runs.crashed.any():
        # What a crashed run has left in its cell need not even be a number.
        values, rows = np.full(len(cells), np.nan), np.flatnonzero(~runs.crashed)
        values[rows] = parse_scores(
            cells[rows], place=lambda i: runs.place(rows[i]), decimal=decimal
        )[0]
        printed = None
    else:
        values, printed = parse_scores(cells, place=runs.place, decimal=decimal)
    if runs.spreads is not None:
        printed = parse_scores(runs.spreads, place=runs.place, decimal=decimal)[0]
    if not (threshold := options.get("zero_below")):
        return values, printed, []
    small = (np.abs(values) < threshold) & (values != 0)
    values[small] = 0.0
    note = f"Counted {counted(int(small.sum()), 'score')} below {threshold:g} as 0, as requested."
    return values, printed, [note]


def _failed_cells(
    runs: Runs, cell: Ints, observed: Bools, counts: Ints, rule: str | None
) -> tuple[Bools, list[str]]:
    """Apply the rule for runs without a score. Return the cells that it makes failures."""
    damaged = np.bincount(cell[~observed], minlength=len(counts)) > 0
    # With as many runs in every cell as there are names for runs, none can be absent.
    if "fold" in runs.labels and len(cell) < len(counts) * len(runs.labels["run"].names):
        damaged |= (counts > 0) & _lacks_folds(runs, cell, len(counts))
    if rule == "worst":
        return damaged, []
    # A cell with no score at all is a gap, which has its own rules.
    partial = np.flatnonzero(damaged & (counts > 0))
    if not partial.size:
        return np.zeros_like(damaged), []
    rows = [int((cell == chosen).argmax()) for chosen in partial[:_LISTED]]
    where = listed(
        [f"{quoted(runs.method[row])} on {quoted(runs.dataset[row])}" for row in rows],
        total=len(partial),
    )
    if rule is None:
        raise InputError(
            f"Some runs failed or are absent for {where}. Choose a rule: --failed-runs skip "
            "averages the other runs, and --failed-runs worst ranks such a cell below every score."
        )
    return np.zeros_like(damaged), [f"Left out the failed or absent runs of {where}, as requested."]


def _lacks_folds(runs: Runs, cell: Ints, cells: int) -> Bools:
    """Mark the cells without a fold that other methods have: a failed run that left no row."""
    fold = runs.labels["fold"]

    def folds_in(group: Ints) -> Ints:
        codes = group if group.max() < len(group) else pd.factorize(group)[0]
        present = np.sort(codes * len(fold.names) + fold.codes)
        present = present[group_starts(present[1:] == present[:-1])]
        return np.bincount(present // len(fold.names))[codes]

    short = folds_in(cell) < folds_in(runs.dataset.codes)
    if repeat := runs.labels.get("repeat"):
        own, all_methods = (
            g * len(repeat.names) + repeat.codes for g in (cell, runs.dataset.codes)
        )
        short |= folds_in(own) < folds_in(all_methods)
    return np.bincount(cell[short], minlength=cells) > 0
