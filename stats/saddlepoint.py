"""Approximating the sign-flip distribution where it is too long to work out."""

import math

import numpy as np

from rankwise.stats.arrays import Floats, Ints
from rankwise.stats.tails import two_sided_normal

# The approximation keeps within this relative error, for p-values above the second number.
PROMISED_ERROR, SMALLEST_PROMISED = 0.1, 1e-10
# An estimate of the error must stay below this, which leaves a margin.
TOLERATED_ERROR = 0.06
_BLOCKS = 32
_FIRST_SIZES = 10


def saddlepoint(weights: Floats, squares: Floats, distances: Ints) -> tuple[Floats, Floats]:
    """Approximate p by Barndorff-Nielsen's r*, with Daniels' continuity correction.

    Also return the tilt: how fast the logarithm of the tail falls per unit of the signed sum.
    """
    # Signed sums lie 2 apart, so the correction is 1.
    target = np.maximum(distances - 1.0, 0)
    edges = np.arange(_BLOCKS + 1) * weights.shape[1] // _BLOCKS
    counts = np.diff(edges)
    block_squares = np.add.reduceat(squares, edges[:-1], axis=1)
    spread = np.sqrt(block_squares.sum(axis=1))
    # Blocks of like sizes give nearly the root, from below, so one pass over all terms often does.
    typical = np.sqrt(block_squares / counts)
    tilt, _, _, step = _solve(typical, typical * counts, block_squares, target, target / spread**2)
    tilt, slopes, variance, step = _solve(weights, weights, squares, target, tilt + step)

    cumulant = tilt * weights.sum(axis=1) - np.log1p(slopes).sum(axis=1)  # the sum of log cosh
    exponent = tilt * target - cumulant + variance * step**2 / 2
    tilt = tilt + step
    z = target / spread
    # Near the centre r* is 0/0, and the normal curve is as good.
    far = z > 0.05
    r = np.sqrt(2 * exponent[far])
    z[far] = r + np.log(np.sinh(tilt[far]) * np.sqrt(variance[far]) / r) / r
    return two_sided_normal(z), np.maximum(tilt, 1 / spread)


def _solve(
    sizes: Floats, totals: Floats, squares: Floats, target: Floats, tilt: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    """Find the tilt that moves the mean to `target`; the last, small step is returned untaken.

    The tilted mean is concave in the tilt, so Newton's steps rise to the root.
    """
    while True:
        slopes = np.tanh(tilt[:, None] * sizes)
        variance = np.einsum("ij,ij->i", squares, 1 - slopes * slopes)
        step = (target - np.einsum("ij,ij->i", totals, slopes)) / variance
        unsettled = step > 1e-3 * tilt
        if not unsettled.any():
            return tilt, slopes, variance, step
        tilt = tilt + step * unsettled


def is_lumpy(sizes: Ints, tilt: float) -> bool:
    """Say whether lumps would cause too large an error in a smooth approximation of the tail.

    Lumps a distance 1/f apart are a peak of the tilted characteristic function at frequency f.
    The error is about the peak's height times the fall of the log tail from one to the next.
    """
    values, counts = np.unique(sizes.astype(np.float64), return_counts=True)
    peak_width = 1 / (math.pi * math.sqrt(counts @ values**2))
    # Skip the central peak, which is the smooth part, and lumps too close together to matter.
    f = np.arange(6 * peak_width, min(tilt / TOLERATED_ERROR, 0.5), peak_width / 2)
    errors = tilt / f
    # Every size lowers the peaks, and the largest few already rule out most frequencies.
    for part in (slice(-_FIRST_SIZES, None), slice(-_FIRST_SIZES)):
        damping = (np.sin(math.pi * f[:, None] * values[part]) / np.cosh(tilt * values[part])) ** 2
        errors *= np.exp(np.log1p(-damping) @ counts[part] / 2)
        f, errors = f[errors > TOLERATED_ERROR], errors[errors > TOLERATED_ERROR]
        if not f.size:
            return False
    return True
