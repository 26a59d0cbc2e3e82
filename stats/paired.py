"""Tests on paired differences, many pairs at a time: one row for each pair.

A difference is 0 for a tie, infinite against a failure, and NaN where either score is absent.
Every test returns columns that include `pvalue`, `exact` and `lead`, whose sign names the winner.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rankwise.stats import ties
from rankwise.stats.arrays import Bools, Floats, Ints
from rankwise.stats.matrix import observed_means
from rankwise.stats.signflip import sign_flip_tail
from rankwise.stats.tails import bounded, t_tail, two_sided_normal

ZERO_RULES = ("drop", "pratt", "split")
WILCOXON_PVALUES = ("exact", "normal")
_CELLS_AT_A_TIME = 2**16

Columns = dict[str, NDArray[Any]]


def batches(rows: int, width: int) -> Iterator[slice]:
    """Split rows of this width into batches that fit the cache."""
    step = max(1, _CELLS_AT_A_TIME // width)
    return (slice(start, start + step) for start in range(0, rows, step))


def pair_batches(values: Floats, first: Ints, second: Ints) -> Iterator[tuple[Floats, Floats]]:
    """Yield the columns first[i] and second[i] as rows, a batch at a time."""
    by_method = np.ascontiguousarray(values.T)
    for batch in batches(len(first), len(values)):
        yield by_method[first[batch]], by_method[second[batch]]


def over_pairs(
    test: Callable[[Floats, Floats], Columns], values: Floats, first: Ints, second: Ints
) -> Columns:
    return joined([test(a, b) for a, b in pair_batches(values, first, second)])


def joined(parts: list[Columns]) -> Columns:
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


def signed_rank_tests(
    differences: Floats, slack: Floats, zeros: str = "drop", method: str = "exact"
) -> Columns:
    n = differences.shape[1]
    absent = np.zeros(len(differences), dtype=np.int64)
    if (gaps := np.isnan(differences)).any():
        differences, absent = np.where(gaps, 0.0, differences), gaps.sum(axis=1, dtype=np.int64)
    sizes, positive, starts = _sorted_by_size(differences, slack)
    nonzero = sizes > 0
    untied, wins = nonzero.sum(axis=1), positive.sum(axis=1)
    tied = n - absent - untied
    doubled = ties.doubled_ranks(starts)
    doubled -= 2 * (absent + tied * (zeros == "drop"))[:, None]
    doubled *= nonzero
    plus = np.einsum("ij,ij->i", doubled, positive)
    minus = doubled.sum(axis=1) - plus
    # Split zeros add the same to both sums, so they cannot change the exact p-value.
    shared = tied * (tied + 1) / 4 * (zeros == "split")
    if method == "exact":
        pvalues, exact = sign_flip_tail(doubled, np.abs(plus - minus))
    else:
        variance = (doubled.astype(np.float64) ** 2).sum(axis=1) + 4 * shared * (tied + 1)
        pvalues = two_sided_normal((plus - minus) / np.sqrt(np.maximum(variance, 1)))
        exact = np.zeros(len(pvalues), dtype=bool)

    measured = n - absent
    if np.isinf(sizes[:, -1]).any():
        measured, sizes = measured - np.isinf(sizes).sum(axis=1), ties.magnitudes(sizes)
    mean = (sizes * (2 * positive - 1)).sum(axis=1) / np.maximum(measured, 1)
    return {
        "wins": wins,
        "ties": tied,
        "losses": untied - wins,
        "r_plus": plus / 2 + shared,
        "r_minus": minus / 2 + shared,
        "pvalue": pvalues,
        "exact": exact,
        "lead": plus - minus,
        "mean_advantage": np.where(np.abs(mean) <= slack.sum(axis=1) / n, 0.0, mean),
    }


def _sorted_by_size(differences: Floats, slack: Floats) -> tuple[Floats, Ints, Bools]:
    """Return each row's rising sizes, 1 where the difference is positive, and the tie groups."""
    # A float's bits rise with its size. With the sign moved to the last bit, a plain sort of
    # integers does the work of a much slower argsort.
    keys = differences.view(np.uint64) << np.uint64(1)
    keys |= differences > 0
    keys.sort(axis=1)
    sizes = (keys >> np.uint64(1)).view(np.float64)
    with np.errstate(invalid="ignore"):
        gaps = sizes[:, 1:] - sizes[:, :-1]
    # Nearly every gap is far wider than all the row's slack or far narrower, wherever it lies.
    apart = gaps > slack.max(axis=1, keepdims=True)
    narrowest = np.where(differences == 0, np.inf, slack).min(axis=1, keepdims=True) / 4
    starts = ties.group_starts(~apart)
    if (rows := ((gaps > narrowest) != apart).any(axis=1).nonzero()[0]).size:
        own = np.where(differences[rows] == 0, 0.0, slack[rows])
        order = np.argsort(np.abs(differences[rows]), axis=1)
        starts[rows] = ties.difference_groups(sizes[rows], np.take_along_axis(own, order, axis=1))
    return sizes, (keys & np.uint64(1)).view(np.int64), starts


def sign_tests(differences: Floats, zeros: str = "drop") -> Columns:
    """With `zeros="split"` half the ties go to each side, and an odd one is dropped."""
    wins, tied, losses = (
        chosen.sum(axis=1) for chosen in (differences > 0, differences == 0, differences < 0)
    )
    trials = wins + losses + (tied - tied % 2) * (zeros == "split")
    ones = (np.arange(differences.shape[1], 0, -1) <= trials[:, None]).astype(np.int64)
    pvalues, exact = sign_flip_tail(ones, np.abs(wins - losses))
    counts = {"wins": wins, "ties": tied, "losses": losses}
    return counts | {"pvalue": pvalues, "exact": exact, "lead": wins - losses}


def mean_differences(differences: Floats, slack: Floats, overlap: float) -> Columns:
    """Return each mean as `lead`, with its `standard_error` and `degrees_of_freedom`.

    `overlap` is Nadeau and Bengio's addition to 1/n: test rows over training rows.
    """
    n = (differences == differences).sum(axis=1)
    noise = slack.max(axis=1)
    mean = observed_means(differences, axis=1)
    mean = np.where(np.abs(mean) > noise, mean, 0.0)
    deviations = differences - mean[:, None]
    widest = ties.magnitudes(deviations).max(axis=1)
    varied = (widest > noise) & (n > 1)
    # Scaling keeps the squares of 1e300 and 1e-300 finite and nonzero.
    squares = observed_means((deviations / np.where(varied, widest, np.inf)[:, None]) ** 2, axis=1)
    error = widest * np.sqrt(np.fmax(squares, 0) * (1 + n * overlap) / np.maximum(n - 1, 1))
    return {"lead": mean, "standard_error": error, "degrees_of_freedom": n - 1}


def t_tests(differences: Floats, slack: Floats, overlap: float = 0.0) -> Columns:
    columns = mean_differences(differences, slack, overlap)
    with np.errstate(divide="ignore", invalid="ignore"):
        t = np.where(columns["lead"] == 0, 0.0, columns["lead"] / columns["standard_error"])
    # A constant difference has no variance. Its evidence is that of n equal signs.
    pvalues = [
        2.0**-freedom if math.isinf(value) else 2 * t_tail(abs(value), max(freedom, 1))
        for value, freedom in zip(t.tolist(), columns["degrees_of_freedom"].tolist(), strict=True)
    ]
    exact = np.ones(len(t), dtype=bool)
    return columns | {"statistic": t, "pvalue": bounded(np.array(pvalues)), "exact": exact}
