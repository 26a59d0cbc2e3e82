"""The local set smoother."""

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.neighbours import nearest_enemies
from rankwise.reducers.neighbours.local_sets import local_counts
from rankwise.reducers.selection.base import Selector


class LSSm(Selector):
    """Drop each row that is the nearest enemy of more rows than have it in their local set.

    A row's local set has the row itself, and those nearer to it than its nearest enemy.

    E. Leyva, A. González and R. Pérez, "Three new instance selection methods based on local sets: A
    comparative study with several approaches from a bi-objective perspective", Pattern Recognition
    48(4), 2015.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [7], [8], [9], [10]], list("aabaabbbb")
    >>> LSSm().fit(X, y).sample_indices_.tolist()
    [0, 1, 3, 5, 6, 7, 8]
    """

    kind = "editing"
    most_rows = 500_000

    def _select(self, X: Floats, y: Ints) -> Ints:
        return smoothed(X, y)


def smoothed(X: Floats, y: Ints) -> Ints:
    enemies, radii = nearest_enemies(X, y)
    harm = np.bincount(enemies[enemies >= 0], minlength=len(X))
    return np.flatnonzero(local_counts(X, y, radii)[1] >= harm)
