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
# With a margin, these hold the approximation within 10% for p-values above 1e-10.
_TOLERATED_ERROR = 0.06
_SMALLEST_GUARDED = 1e-11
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
        # Heavy ties can bunch the sums into lumps, which no smooth curve follows. That takes
        # sizes near the multiples of one number, and so wide gaps between the sizes.
        widest_gap = np.diff(sizes[rest], axis=1, prepend=0).max(axis=1)
        doubtful = (tilt * widest_gap > _TOLERATED_ERROR) & (pvalues[rest] > _SMALLEST_GUARDED)
        for row, slope in zip(rest[doubtful], tilt[doubtful], strict=True):
            exact[row] = _lump_error(sizes[row], slope) > _TOLERATED_ERROR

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


def _lump_error(sizes: Ints, tilt: float) -> float:
    """Estimate the relative error that lumps cause in a smooth approximation of the tail.

    Lumps a distance 1/f apart are a peak of the tilted characteristic function at frequency f.
    The error is about the peak's height times the fall of the log tail from one to the next.
    """
    values, counts = np.unique(sizes.astype(np.float64), return_counts=True)
    peak_width = 1 / (math.pi * math.sqrt(counts @ values**2))
    # Skip the central peak, which is the smooth part, and lumps too close together to matter.
    f = np.arange(6 * peak_width, min(tilt / _TOLERATED_ERROR, 0.5), peak_width / 2)
    damping = (np.sin(math.pi * f[:, None] * values) / np.cosh(tilt * values)) ** 2
    heights = np.exp(np.log1p(-damping) @ counts / 2)
    return float((heights * tilt / f).max(initial=0))
