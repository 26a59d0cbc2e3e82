"""The sign-flip distribution: how often do random signs give a sum at least this far from 0?

Wilcoxon's test is this question on signed ranks. It is the same as asking how often a random
subset of the sizes sums to at most the smaller of the positive and the negative total.
"""

import math

import numpy as np

from rankwise.stats.arrays import Bools, Floats, Ints
from rankwise.stats.tails import bounded, two_sided_normal

ALWAYS_EXACT_TERMS = 64
FEW_DOMINANT_TERMS = 30
CHEAP_STEPS = 100_000
# The approximation is held to 10% down to this p-value.
_SMALLEST_GUARANTEED = 1e-10
_TOLERATED_LUMP = 0.05
_LARGE_TIE = 8
_RESCALE_EVERY = 512


def sign_flip_test(terms: Ints) -> tuple[Floats, Bools]:
    """Return a two-sided p-value for each row of whole numbers, and whether it is exact."""
    terms = terms // np.maximum(np.gcd.reduce(terms, axis=1, keepdims=True), 1)
    sizes = np.sort(np.abs(terms), axis=1)
    smaller_total = (sizes.sum(axis=1) - np.abs(terms.sum(axis=1))) // 2
    nonzero = np.count_nonzero(sizes, axis=1)
    squares = sizes.astype(np.float64) ** 2
    exact = (
        (nonzero <= ALWAYS_EXACT_TERMS)
        | (squares.sum(axis=1) ** 2 < FEW_DOMINANT_TERMS * (squares**2).sum(axis=1))
        | (nonzero * smaller_total <= CHEAP_STEPS)
    )

    pvalues = np.empty(len(terms))
    rest = np.flatnonzero(~exact)
    if rest.size:
        pvalues[rest], tilt = _saddlepoint(sizes[rest], smaller_total[rest])
        # Heavy ties bunch the sums into lumps, which no smooth curve follows.
        lumpy = tilt * _lump_spacing(sizes[rest]) > _TOLERATED_LUMP
        exact[rest] = lumpy & (pvalues[rest] > _SMALLEST_GUARANTEED / 10)

    # Pairs without ties have the same sizes, and share one convolution.
    alike: dict[bytes, list[int]] = {}
    for row in np.flatnonzero(exact).tolist():
        alike.setdefault(sizes[row].tobytes(), []).append(row)
    for rows in alike.values():
        totals = smaller_total[rows]
        pvalues[rows] = 2 * _subset_sum_cdf(sizes[rows[0]], int(totals.max()))[totals]
    return bounded(pvalues), exact


def _subset_sum_cdf(sizes: Ints, limit: int) -> Floats:
    """Return P(a random subset sums to at most s), for s from 0 to `limit`."""
    sizes = sizes[sizes > 0]
    mass = np.zeros(limit + 1)
    if not sizes.size:
        return mass + 1
    # The largest group of ties is binomial, and is laid down in one step.
    values, counts = np.unique(sizes, return_counts=True)
    common, count = int(values[counts.argmax()]), int(counts.max())
    ways, patterns = 1, 2**count
    for chosen in range(min(count, limit // common) + 1):
        mass[chosen * common] = ways / patterns
        ways = ways * (count - chosen) // (chosen + 1)

    others = sizes[sizes != common].tolist()
    for start in range(0, len(others), _RESCALE_EVERY):
        batch = others[start : start + _RESCALE_EVERY]
        for size in batch:
            if size <= limit:
                mass[size:] += mass[:-size]
        mass *= 0.5 ** len(batch)
    return np.cumsum(mass)


def _saddlepoint(sizes: Ints, smaller_total: Ints) -> tuple[Floats, Floats]:
    """Approximate p by Barndorff-Nielsen's r*, with Daniels' continuity correction.

    Also return the tilt: how fast the logarithm of the tail falls per unit of the signed sum.
    """
    weights = sizes.astype(np.float64)
    squares = weights**2
    # Signed sums lie 2 apart, so the correction is 1.
    target = np.maximum(sizes.sum(axis=1) - 2 * smaller_total - 1, 0)
    spread = np.sqrt(squares.sum(axis=1))
    tilt = target / spread**2
    # The tilted mean is concave in the tilt, so Newton's steps rise to the root.
    active = np.arange(len(sizes))
    while active.size:
        slopes = np.tanh(tilt[active, None] * weights[active])
        shortfall = target[active] - (weights[active] * slopes).sum(axis=1)
        step = shortfall / (squares[active] * (1 - slopes**2)).sum(axis=1)
        tilt[active] += step
        active = active[step > 1e-6 * tilt[active]]

    scaled = tilt[:, None] * weights
    slopes = np.tanh(scaled)
    cumulant = (scaled - np.log1p(slopes)).sum(axis=1)  # the sum of log cosh
    variance = (squares * (1 - slopes**2)).sum(axis=1)
    z = target / spread
    # Near the centre r* is 0/0, and the normal curve is as good.
    far = z > 0.05
    r = np.sqrt(2 * (tilt * target - cumulant)[far])
    z[far] = r + np.log(np.sinh(tilt[far]) * np.sqrt(variance[far]) / r) / r
    return two_sided_normal(z), np.maximum(tilt, 1 / spread)


def _lump_spacing(sizes: Ints) -> Floats:
    """Bound the gap between lumps: the smallest size that many terms share, or 0 if none is."""
    later = sizes[:, _LARGE_TIE - 1 :]
    shared = (later == sizes[:, : 1 - _LARGE_TIE]) & (later > 0)
    smallest = np.where(shared, later, math.inf).min(axis=1)
    # Sums 2 apart are what the continuity correction already allows for.
    return np.where(np.isfinite(smallest) & (smallest > 1), smallest, 0.0)
