"""When two numbers count as equal, and the ranks that follow from it.

0.83 - 0.81 and 0.66 - 0.64 differ in binary floating point. Ranking such noise splits true ties
and changes p-values, so every comparison of scores goes through this module.
"""

from collections.abc import Iterable

import numpy as np

from rankwise.stats.arrays import Bools, Floats, Ints

DOUBLE_TOLERANCE = 1e-13
SINGLE_TOLERANCE = 5e-7
_SINGLE_TYPES = ("float32", "float16", "float[pyarrow]", "halffloat")


def tolerance_for(dtypes: Iterable[object]) -> float:
    """Return the relative tolerance that suits the least precise of these types."""
    # Printing a NumPy type is slow. pandas' own types, such as Float32, show theirs only so.
    kinds = (dtype.type.__name__ if isinstance(dtype, np.dtype) else str(dtype) for dtype in dtypes)
    single = any(kind.lower().startswith(_SINGLE_TYPES) for kind in kinds)
    return SINGLE_TOLERANCE if single else DOUBLE_TOLERANCE


def magnitudes(values: Floats) -> Floats:
    """Return absolute values, with 0 for a failure (an infinity), which has no size."""
    sizes = np.abs(np.atleast_1d(values))
    if not sizes.max(initial=0) < np.inf:
        sizes[~np.isfinite(sizes)] = 0.0
    return sizes


def cells_tie(a: Floats, b: Floats, tolerance: float) -> Bools:
    """Say where two scores from the same data set are equal but for rounding."""
    return subtract(a, b, tolerance)[0] == 0


def subtract(
    a: Floats, b: Floats, tolerance: float, relative: bool = False
) -> tuple[Floats, Floats]:
    """Return a - b, and each difference's possible rounding error.

    A tie is exactly 0, beating a failure is an infinite lead, and a gap (NaN) stays one.
    With `relative`, the difference is divided by |a| + |b|.
    """
    size_a, size_b = magnitudes(a), magnitudes(b)
    # Only the pair's own scores set the scale, so that no third method can change its test.
    slack = np.maximum(size_a, size_b)
    slack *= tolerance
    with np.errstate(invalid="ignore", divide="ignore"):
        differences = a - b
        tied = (a == b) | (np.abs(differences) <= slack)
        if relative:
            differences /= size_a + size_b
            slack[...] = tolerance
    differences[tied] = slack[tied] = 0.0
    return differences, slack


def difference_groups(ordered: Floats, slack: Floats) -> Bools:
    """Mark where each group of ties starts, in differences sorted along the last axis.

    `slack` is each value's possible rounding error. Neighbours tie within the smaller of theirs,
    so a data set with huge scores cannot blur one with small scores.
    """
    distinct = group_starts(ordered[..., 1:] == ordered[..., :-1]).ravel()
    firsts = distinct.nonzero()[0]
    # Equal values share one slack, so that their order among themselves cannot matter.
    shared = np.maximum.reduceat(slack.ravel(), firsts)
    close = np.zeros(len(firsts), dtype=bool)
    values = ordered.ravel()[firsts]
    with np.errstate(invalid="ignore"):
        close[1:] = values[1:] - values[:-1] <= np.minimum(shared[1:], shared[:-1])
    distinct[firsts[close]] = False
    starts = distinct.reshape(ordered.shape)
    starts[..., 0] = True
    return starts


def group_starts(ties_previous: Bools) -> Bools:
    """Turn "ties with the value before it" into "starts a group", along the last axis."""
    starts = np.empty((*ties_previous.shape[:-1], ties_previous.shape[-1] + 1), dtype=bool)
    starts[..., 0] = True
    starts[..., 1:] = ~ties_previous
    return starts


def doubled_ranks(starts: Bools) -> Ints:
    """Return twice the rank of each sorted value: ties share the mean, and doubles stay whole."""
    width = starts.shape[-1]
    edges = np.concatenate((starts.ravel(), (True,))).nonzero()[0]
    firsts, ends = edges[:-1], edges[1:]
    overall = (firsts + ends + 1).repeat(ends - firsts).reshape(-1, width)
    overall -= np.arange(0, 2 * starts.size, 2 * width)[:, None]
    return overall.reshape(starts.shape)
