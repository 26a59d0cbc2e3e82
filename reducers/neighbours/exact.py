"""The distance between two points, and the list of a row's nearest ones."""

import sys

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.kernels import inlined, kernel

# The distance of an empty place in a list: beyond every point, but short of the infinite padding.
FAR = sys.float_info.max


@inlined
def distance(a: Floats, b: Floats) -> float:
    """Return the squared distance."""
    total = 0.0
    for k in range(len(a)):
        difference = a[k] - b[k]
        total += difference * difference
    return total


@inlined
def precedes(length: float, index: int, other_length: float, other_index: int) -> bool:
    """The tie rule."""
    return length < other_length or (length == other_length and index < other_index)


@inlined
def clear(found: Ints, lengths: Floats) -> None:
    for place in range(len(found)):
        found[place], lengths[place] = -1, FAR


@inlined
def offer(found: Ints, lengths: Floats, index: int, length: float) -> None:
    """Insert a point in a list that is sorted nearest first, if it belongs there."""
    place = len(found) - 1
    if precedes(length, index, lengths[place], found[place]):
        while place and precedes(length, index, lengths[place - 1], found[place - 1]):
            found[place], lengths[place] = found[place - 1], lengths[place - 1]
            place -= 1
        found[place], lengths[place] = index, length


@kernel
def ranges(X: Floats) -> tuple[Floats, Floats]:
    """Return each feature's least and greatest value. NumPy's is slow with few features."""
    low, high = np.full(X.shape[1], np.inf), np.full(X.shape[1], -np.inf)
    for i in range(len(X)):
        for k in range(X.shape[1]):
            low[k], high[k] = min(low[k], X[i, k]), max(high[k], X[i, k])
    return low, high


@kernel
def within(values: Floats, limit: float) -> bool:
    """Say whether all are numbers within ±limit, in one pass."""
    inside = 0
    for i in range(len(values)):
        inside += abs(values[i]) <= limit
    return inside == len(values)
