"""The sign-flip distribution: how often do random signs give a sum at least this far from 0?

Wilcoxon's test is this question on signed ranks, the sign test on signs, and the exact rank test
on differences in rank. It is the same as asking how often a random subset of the sizes sums to at
most the smaller of the positive and the negative total.
"""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rankwise._files.errors import InputError
from rankwise.stats.arrays import Bools, Floats, Ints
from rankwise.stats.saddlepoint import SMALLEST_PROMISED, TOLERATED_ERROR, is_lumpy, saddlepoint
from rankwise.stats.tails import bounded

ALWAYS_EXACT_TERMS = 64
FEW_DOMINANT_TERMS = 30
CHEAP_STEPS = 100_000
# Counts up to 2 ** 53 are exact as floats too, so every route gives the same digits.
_COUNTED_TERMS = 53
_COUNTED_ROWS = 4
_RESCALE_EVERY = 512
_CELLS_AT_A_TIME = 2**16
_MOST_COMBINATIONS = 20_000_000
# Listing one combination of tie groups costs about as much as this many steps of convolution.
_STEPS_PER_COMBINATION = 30


class TooManySteps(InputError):
    """The exact distribution is needed, and would take too long."""


def sign_flip_test(terms: Ints, most_steps: float = math.inf) -> tuple[Floats, Bools]:
    """Return a two-sided p-value for each row of whole numbers, and whether it is exact."""
    return sign_flip_tail(np.sort(np.abs(terms), axis=1), np.abs(terms.sum(axis=1)), most_steps)


def sign_flip_tail(
    sizes: Ints, distances: Ints, most_steps: float = math.inf
) -> tuple[Floats, Bools]:
    """As `sign_flip_test`, from each row's rising sizes and its sum's distance from 0."""
    if len(sizes) <= _COUNTED_ROWS and sizes.shape[1] <= _COUNTED_TERMS:
        totals = (sizes.sum(axis=1) - distances) // 2
        if totals.sum() * sizes.shape[1] <= min(CHEAP_STEPS, most_steps):
            tails = np.array(list(map(_tail_by_counting, sizes.tolist(), totals.tolist())))
            return bounded(2 * tails), np.ones(len(sizes), dtype=bool)
    sizes, distances = _in_lowest_terms(sizes, distances)
    smaller_total = (sizes.sum(axis=1) - distances) // 2
    nonzero = np.count_nonzero(sizes, axis=1)
    steps = nonzero * smaller_total.astype(np.float64)
    exact = (nonzero <= ALWAYS_EXACT_TERMS) | (steps <= CHEAP_STEPS) | (sizes[:, -1] == 1)
    pvalues = np.empty(len(sizes))
    if not exact.all():
        rest = ~exact if exact.any() else slice(None)
        pvalues[rest], exact[rest] = _approximate(sizes[rest], distances[rest])
    if steps[exact & (sizes[:, -1] > 1)].sum() > most_steps:
        raise TooManySteps(
            "The exact test on these ranks would take too long. Use --ranks friedman, name a "
            "--control, or decide by Wilcoxon's test."
        )
    if exact.any():
        pvalues[exact] = 2 * _lower_tails(sizes[exact], smaller_total[exact])
    return bounded(pvalues), exact


def _in_lowest_terms(sizes: Ints, distances: Ints) -> tuple[Ints, Ints]:
    # Euclid's algorithm is slow. A few terms and the common factors of 2 settle most rows.
    bits = np.bitwise_or.reduce(sizes, axis=1)
    twos = np.maximum(bits & -bits, 1)
    shift = np.frexp(twos)[1].astype(np.int64) - 1
    sizes, distances = sizes >> shift[:, None], distances >> shift
    sample = np.gcd.reduce(sizes[:, :: -max(1, sizes.shape[1] // 12)], axis=1)
    if (rows := np.flatnonzero(sample & (sample - 1))).size:
        divisors = np.gcd.reduce(sizes[rows], axis=1)
        sizes[rows] //= divisors[:, None]
        distances[rows] //= divisors
    return sizes, distances


def _approximate(sizes: Ints, distances: Ints) -> tuple[Floats, Bools]:
    """Return saddlepoint p-values, and mark those that cannot be trusted."""
    weights = sizes.astype(np.float64)
    squares = weights * weights
    pvalues, tilt = saddlepoint(weights, squares, distances)
    fourths = np.einsum("ij,ij->i", squares, squares)
    untrusted = squares.sum(axis=1) ** 2 < FEW_DOMINANT_TERMS * fourths
    # Heavy ties can bunch the sums into lumps, which no smooth curve follows. That takes
    # sizes near the multiples of one number, and so wide gaps between the sizes.
    widest_gap = np.maximum(np.diff(sizes, axis=1).max(axis=1), sizes[:, 0])
    doubtful = (tilt * widest_gap > TOLERATED_ERROR) & (pvalues > SMALLEST_PROMISED / 10)
    for row in np.flatnonzero(doubtful & ~untrusted):
        untrusted[row] = is_lumpy(sizes[row], tilt[row])
    return pvalues, untrusted


def _lower_tails(sizes: Ints, totals: Ints) -> Floats:
    """Return for each row the exact chance that a random subset sums to at most its total."""
    tails = np.full(len(sizes), np.nan)
    many_terms = (sizes > 0).sum(axis=1) > ALWAYS_EXACT_TERMS
    # Each further group of ties at least doubles the combinations.
    few_groups = (sizes[:, 1:] != sizes[:, :-1]).sum(axis=1) <= _MOST_COMBINATIONS.bit_length()
    for row in np.flatnonzero(many_terms & few_groups).tolist():
        tails[row] = _tail_by_tie_groups(sizes[row], int(totals[row]))

    # Pairs without ties have the same sizes, and share one convolution.
    alike: dict[bytes, list[int]] = {}
    limits = totals.tolist()
    for row in sorted(np.flatnonzero(np.isnan(tails)).tolist(), key=lambda row: -limits[row]):
        alike.setdefault(sizes[row].tobytes(), []).append(row)
    groups = list(alike.values())
    start = 0
    while start < len(groups):
        limit = limits[groups[start][0]]
        batch = groups[start : start + max(1, _CELLS_AT_A_TIME // (limit + 1))]
        cdf = subset_sum_cdf(sizes[[rows[0] for rows in batch]], limit)
        members = [row for rows in batch for row in rows]
        places = [place for place, rows in enumerate(batch) for _ in rows]
        tails[members] = cdf[places, totals[members]]
        start += len(batch)
    return tails


def subset_sum_cdf(sizes: Ints, limit: int) -> Floats:
    """Return P(a random subset sums to at most s), for each row and each s from 0 to `limit`."""
    sizes = np.minimum(sizes[:, sizes.any(axis=0)], limit + 1)
    # A size past the limit only halves the mass, as every step does.
    useful = sizes[:, (sizes <= limit).any(axis=0)]
    margin = int(useful.max(initial=0))
    padded = np.zeros((len(sizes), margin + limit + 1))
    mass = padded[:, margin:]
    mass[:, 0] = 1
    # Each row is shifted by its own size, which is a choice of window on the padded row.
    windows = sliding_window_view(padded, limit + 1, axis=1)
    rows = np.arange(len(sizes))
    reached = np.minimum(useful.cumsum(axis=1).max(axis=0), limit) + 1
    for step, (offsets, width) in enumerate(zip(margin - useful.T, reached.tolist(), strict=True)):
        mass[:, :width] += windows[rows, offsets, :width]
        if step % _RESCALE_EVERY == _RESCALE_EVERY - 1:
            mass *= 0.5**_RESCALE_EVERY
    halvings = sizes.shape[1] - useful.shape[1] + useful.shape[1] % _RESCALE_EVERY
    return np.ldexp(np.cumsum(mass, axis=1), -halvings)


def _tail_by_counting(sizes: list[int], total: int) -> float:
    """Convolve in one long integer, with a digit for each sum. On a short row this beats arrays."""
    digit = len(sizes) + 1
    ways, kept = 1, (1 << digit * (total + 1)) - 1
    for size in sizes:
        if size <= total:
            ways += (ways << digit * size) & kept
    # As with nines in decimal, the remainder is the sum of the digits.
    return ways % ((1 << digit) - 1) / (1 << len(sizes))


def _tail_by_tie_groups(sizes: Ints, total: int) -> float:
    """Sum over how many of each group of ties are chosen; NaN where convolving is quicker."""
    values, counts = np.unique(sizes[sizes > 0], return_counts=True)
    *others, (common, most) = sorted(
        zip(values.tolist(), counts.tolist(), strict=True), key=lambda group: group[1]
    )
    combinations = math.prod(count + 1 for _, count in others)
    if others and combinations > min(
        _MOST_COMBINATIONS, len(sizes) * total / _STEPS_PER_COMBINATION
    ):
        return math.nan
    room, chances = np.array([total]), np.ones(1)
    for value, count in others:
        room = np.subtract.outer(room, value * np.arange(count + 1, dtype=np.int64)).ravel()
        chances = np.outer(chances, _binomial(count)).ravel()[room >= 0]
        room = room[room >= 0]
    return float((chances * np.cumsum(_binomial(most))[np.minimum(room // common, most)]).sum())


def _binomial(count: int) -> Floats:
    """Return the chances of 0 to `count` heads, built outwards from the centre."""
    heads = np.arange((count + 1) // 2, count)
    upper = np.cumprod(np.append(1.0, (count - heads) / (heads + 1)))
    chances = np.append(upper[::-1], upper[1 - count % 2 :])
    return chances / chances.sum()
