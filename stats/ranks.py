"""Friedman's ranks within each data set, Quade's weighted ones, and aligned ranks."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from rankwise.stats import ties
from rankwise.stats.arrays import Bools, Floats, Ints
from rankwise.stats.matrix import Table, as_matrix, observed_means, oriented

Ranker = Callable[[Floats, float], Floats]


def friedman_ranks(scores: Table, *, higher_is_better: bool = True) -> pd.DataFrame:
    """Rank the methods (columns) within each data set (row). 1 is best; ties share the mean.

    >>> friedman_ranks([[0.9, 0.8, 0.8]]).to_numpy().tolist()
    [[1.0, 2.5, 2.5]]
    """
    return ranked_table(scores, rank_within_rows, higher_is_better)


def aligned_ranks(scores: Table, *, higher_is_better: bool = True) -> pd.DataFrame:
    """Subtract each data set's mean from its scores, then rank all cells together. 1 is best.

    >>> aligned_ranks([[0.83, 0.81], [0.66, 0.64], [0.5, 0.9]]).to_numpy().tolist()
    [[2.5, 4.5], [2.5, 4.5], [6.0, 1.0]]
    """
    return ranked_table(scores, rank_aligned, higher_is_better)


def quade_ranks(scores: Table, *, higher_is_better: bool = True) -> pd.DataFrame:
    """Multiply Friedman's ranks by the rank of each data set's range. The widest weighs most.

    >>> quade_ranks([[0.9, 0.1], [0.5, 0.6]]).to_numpy().tolist()
    [[2.0, 4.0], [2.0, 1.0]]
    """
    return ranked_table(scores, rank_weighted, higher_is_better)


def ranked_table(scores: Table, ranker: Ranker, higher_is_better: bool) -> pd.DataFrame:
    values, tolerance, datasets, methods = as_matrix(scores)
    ranks = ranker(oriented(values, higher_is_better), tolerance)
    return pd.DataFrame(ranks, datasets, methods, copy=False)


def rank_within_rows(merits: Floats, tolerance: float) -> Floats:
    """A gap (NaN) gets no rank, and the others are ranked among themselves."""
    cells, _, starts = _sorted_rows(merits, tolerance)
    ranks = _ranks_of(cells, starts.reshape(merits.shape)).reshape(merits.shape)
    ranks[np.isnan(merits)] = np.nan
    return ranks


def rank_weighted(merits: Floats, tolerance: float) -> Floats:
    ranges, slack = ties.subtract(merits.max(axis=1), merits.min(axis=1), tolerance)
    order = np.argsort(ranges)
    weights = _ranks_of(order, ties.difference_groups(ranges[order], slack[order]))
    return weights[:, None] * rank_within_rows(merits, tolerance)


def on_full_scale(ranks: Floats) -> Floats:
    """Stretch the ranks of a data set with gaps to 1..k, so that the middle stays the middle."""
    present = np.count_nonzero(~np.isnan(ranks), axis=1, keepdims=True)
    return ranks * ((ranks.shape[1] + 1) / (present + 1))


def rank_aligned(merits: Floats, tolerance: float) -> Floats:
    cells, ordered, starts = _sorted_rows(merits, tolerance)
    k, distinct = merits.shape[1], starts.cumsum() - 1
    means = observed_means(merits, axis=1)
    means[np.isnan(means)] = 0.0
    # Cells that tie in their row take one score, so that they tie overall.
    shortfall = means.repeat(k) - ordered[starts][distinct]
    slack = tolerance * ties.magnitudes(ordered).reshape(merits.shape).max(axis=1)
    order = shortfall.argsort()
    ranks = _ranks_of(order, ties.difference_groups(shortfall[order], slack[order // k]))

    # Subtraction can merge a row's distinct scores: 1e-300 and 1e-12, beside 1e6.
    merged = ties.group_starts(ranks[1:] == ranks[:-1]) != starts
    merged[::k] = False
    if merged.any():
        # Spread them evenly around the rank that the other members of their group keep.
        offsets = 2 * np.arange(1, distinct[-1] + 2) - ties.doubled_ranks(~merged[starts])
        keys = 4 * k * ranks + offsets[distinct]
        order = keys.argsort()
        ranks = _ranks_of(order, ties.group_starts(np.diff(keys[order]) == 0))
    restored = np.empty_like(ranks)
    restored[cells] = ranks
    return restored.reshape(merits.shape)


def _sorted_rows(merits: Floats, tolerance: float) -> tuple[Ints, Floats, Bools]:
    """Return, as flat arrays, each row's cells from best to worst, their scores and tie groups."""
    k = merits.shape[1]
    cells = ((-merits).argsort(axis=1) + np.arange(0, merits.size, k)[:, None]).ravel()
    ordered = merits.take(cells)
    starts = ties.group_starts(ties.cells_tie(ordered[1:], ordered[:-1], tolerance))
    starts[::k] = True
    return cells, ordered, starts


def _ranks_of(order: Ints, starts: Bools) -> Floats:
    """Return flat ranks in the cells' own order, from their sorted order and its tie groups."""
    ranks = np.empty(len(order))
    ranks[order] = ties.doubled_ranks(starts).ravel() / 2
    return ranks
