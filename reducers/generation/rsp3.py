"""Sánchez's reduction by space partitioning."""

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Reducer
from rankwise.reducers.classes import centroids_of, tally
from rankwise.reducers.generation.space import FeatureLevels, make_space, settled
from rankwise.reducers.kernels import copy_row, kernel, routine
from rankwise.reducers.neighbours import nearest_others
from rankwise.reducers.neighbours.diameter import farthest_pair
from rankwise.reducers.neighbours.exact import distance
from rankwise.reducers.parameters import flag_parameter


class RSP3(Reducer):
    """Split the rows until each group holds one class, and keep the groups' centroids.

    A mixed group is split between its two farthest rows. Every mixed group is split in the end,
    so the study's choice of which goes first ("diameter") changes nothing and is no parameter.

    J. S. Sánchez, "High training set size reduction by space partitioning and prototype
    abstraction", Pattern Recognition 37(7), 2004. The IPADE study edited the rows first, and so
    does the default here. Unlike in KEEL, the two farthest rows count once in their centroids, and
    identical rows of several classes give one prototype, of their commonest class.

    Parameters
    ----------
    edit : first drop each row whose two nearest other rows both have another class, unless that
        is every row. A tiny class can vanish so. False gives the paper's method, which reduces
        much less and classifies every training row of a noisy set as it is labelled.
    feature_levels : for each feature None, or the values to which it is snapped.

    Examples
    --------
    >>> RSP3().fit([[0], [1], [2], [7], [8], [9]], list("aaabbb")).prototypes_.tolist()
    [[1.0], [8.0]]
    """

    kind = "generation"
    most_rows = 1_000_000

    def __init__(self, *, edit: bool = True, feature_levels: FeatureLevels = None) -> None:
        self.edit = edit
        self.feature_levels = feature_levels

    def _reduce(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        space = make_space(X, self.feature_levels)
        if flag_parameter("edit", self.edit) and len(X) > 2:
            supported = (y[nearest_others(X, 2)] == y[:, None]).any(axis=1)
            if supported.any():
                X, y = X[supported], y[supported]
        groups = partition(X, y)
        count = groups.max() + 1
        labels = tally(groups, count, y).argmax(axis=1)
        return settled(space, centroids_of(X, groups, count)), labels


@kernel
def partition(X: Floats, y: Ints) -> Ints:
    """Return each row's group, numbered depth first, the half of the earlier row first."""
    order, groups, spare = np.arange(len(X)), np.empty(len(X), np.int64), np.empty(len(X), np.int64)
    start, stops, count = 0, [len(X)], 0
    while stops:
        rows = order[start : stops[-1]]
        first, second = farthest_pair(X, rows) if _is_mixed(y, rows) else (-1, -1)
        if first >= 0:
            stops.append(start + _split(X, rows, first, second, spare))
            continue
        for row in rows:
            groups[row] = count
        start, count = stops.pop(), count + 1
    return groups


@routine
def _is_mixed(y: Ints, rows: Ints) -> bool:
    same = 1
    while same < len(rows) and y[rows[same]] == y[rows[0]]:
        same += 1
    return same < len(rows)


@routine
def _split(X: Floats, rows: Ints, first: int, second: int, spare: Ints) -> int:
    """Move the rows that are no nearer to `second` to the front, and return how many they are."""
    front = back = 0
    for row in rows:
        with_first = distance(X[row], X[first]) <= distance(X[row], X[second])
        rows[front] = spare[back] = row
        front, back = front + with_first, back + (not with_first)
    copy_row(spare[:back], rows[front:])
    return front
