"""The local set border selector."""

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.kernels import kernel
from rankwise.reducers.neighbours import nearest_enemies
from rankwise.reducers.neighbours.local_sets import local_counts
from rankwise.reducers.neighbours.pool import empty_pool, place, scan
from rankwise.reducers.selection.base import Selector
from rankwise.reducers.selection.lssm import smoothed


class LSBo(Selector):
    """Smooth as LSSm does, then keep each row whose local set has no kept row, small sets first.

    E. Leyva, A. González and R. Pérez, "Three new instance selection methods based on local sets: A
    comparative study with several approaches from a bi-objective perspective", Pattern Recognition
    48(4), 2015.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [7], [8], [9], [10]], list("aabaabbbb")
    >>> LSBo().fit(X, y).sample_indices_.tolist()
    [0, 5]
    """

    kind = "hybrid"
    most_rows = 500_000

    def _select(self, X: Floats, y: Ints) -> Ints:
        kept = smoothed(X, y)
        rows, labels = X[kept], y[kept]
        radii = nearest_enemies(rows, labels)[1]
        order = np.argsort(local_counts(rows, labels, radii)[0], kind="stable")
        return kept[_borders(rows, radii, order)]


@kernel
def _borders(X: Floats, radii: Floats, order: Ints) -> Ints:
    pool, size = empty_pool(len(X), X.shape[1]), 0
    found, lengths = np.empty(1, dtype=np.int64), np.empty(1)
    for row in order:
        found[0], lengths[0] = -1, radii[row]
        scan(pool, 0, size, X[row], found, lengths)
        if found[0] < 0:
            place(pool, size, X[row], row)
            size += 1
    return pool.ids[:size].copy()
