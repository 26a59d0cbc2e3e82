"""Rows by class or group: their lists, centroids and counts."""

from typing import NamedTuple

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.kernels import kernel


class Classes(NamedTuple):
    """The rows of class c are rows[starts[c]:starts[c + 1]], in order."""

    rows: Ints
    starts: Ints

    def split(self) -> list[Ints]:
        return np.split(self.rows, self.starts[1:-1])


@kernel
def classes_of(y: Ints) -> Classes:
    starts = np.zeros(y.max() + 2, dtype=np.int64)
    for label in y:
        starts[label + 1] += 1
    for label in range(1, len(starts)):
        starts[label] += starts[label - 1]
    rows, filled = np.empty(len(y), dtype=np.int64), starts.copy()
    for row, label in enumerate(y):
        rows[filled[label]] = row
        filled[label] += 1
    return Classes(rows, starts)


@kernel
def centroids_of(X: Floats, groups: Ints, count: int) -> Floats:
    """Return the mean row of each group, or NaN for an empty one. Group -1 is left out."""
    sums, sizes = np.zeros((count, X.shape[1])), np.zeros(count)
    for i, group in enumerate(groups):
        if group >= 0:
            sizes[group] += 1
            for k in range(X.shape[1]):
                sums[group, k] += X[i, k]
    for group in range(count):
        for k in range(X.shape[1]):
            sums[group, k] /= sizes[group]
    return sums


@kernel
def tally(groups: Ints, count: int, y: Ints) -> Ints:
    """Return the number of rows of each class in each group."""
    counts = np.zeros((count, y.max() + 1), dtype=np.int64)
    for i, group in enumerate(groups):
        counts[group, y[i]] += 1
    return counts


def distinct_rows(X: Floats) -> tuple[Ints, Ints]:
    """Return the first of each set of equal rows, in order, and each row's place in that list."""
    # Adding 0 turns -0.0 into 0.0, after which equal rows have equal bytes.
    as_bytes = np.ascontiguousarray(X + 0.0).view(f"V{X.shape[1] * 8}").ravel()
    _, first, same = np.unique(as_bytes, return_index=True, return_inverse=True)
    ordered = np.sort(first)
    return ordered, np.searchsorted(ordered, first)[same]
