"""What to do where a method has no score on a data set."""

from dataclasses import replace

import numpy as np
import pandas as pd

from rankwise._files.errors import InputError, counted, listed, names, quoted
from rankwise.stats.arrays import Bools
from rankwise.stats.scores import Scores

MISSING_RULES = ("drop-datasets", "drop-methods", "worst")
_CELLS_LISTED = 12


def resolve_gaps(scores: Scores, rule: str | None) -> Scores:
    """Apply the user's rule. Any NaN left afterwards is a failure, to rank below every score."""
    gaps = np.isnan(scores.table.to_numpy())
    if scores.failed is not None:
        gaps &= ~scores.failed.to_numpy()
    if gaps.any() and rule is None:
        raise InputError(
            f"No score for {_cells(scores.table, gaps)}. Ranking needs every method on every data "
            "set. Fill the gaps in, or choose a rule: --missing drop-datasets, --missing "
            "drop-methods, or --missing worst, which ranks a failure below every score."
        )
    if gaps.any() and rule != "worst":
        scores = _without_gaps(scores, gaps, "index" if rule == "drop-datasets" else "columns")

    failures = np.isnan(scores.table.to_numpy())
    if not failures.any():
        return scores
    note = (
        f"There is no score for {_cells(scores.table, failures)}. As requested, such a failure "
        "ranks after every score and is the largest loss in its pairs. Means cover the observed "
        "scores only."
    )
    return replace(scores, notes=(*scores.notes, note))


def _without_gaps(scores: Scores, gaps: Bools, axis: str) -> Scores:
    noun = "data set" if axis == "index" else "method"
    dropped = getattr(scores.table, axis)[gaps.any(axis=1 if axis == "index" else 0)]

    def kept(table: pd.DataFrame | None) -> pd.DataFrame:
        return None if table is None else table.drop(dropped, axis=axis)

    note = f"Left out {counted(len(dropped), noun)} with gaps, as requested: {names(dropped)}."
    return replace(
        scores,
        table=kept(scores.table),
        spread=kept(scores.spread),
        failed=kept(scores.failed),
        notes=(*scores.notes, note),
    )


def _cells(table: pd.DataFrame, chosen: Bools) -> str:
    first = [
        f"{quoted(table.columns[column])} on {quoted(table.index[row])}"
        for row, column in np.argwhere(chosen)[:_CELLS_LISTED]
    ]
    return listed(first, total=int(chosen.sum()))
