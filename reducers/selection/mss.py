"""The modified selective subset."""

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.classes import classes_of
from rankwise.reducers.neighbours import nearest_enemies
from rankwise.reducers.neighbours.local_sets import greedy_cover
from rankwise.reducers.selection.base import Selector


class MSS(Selector):
    """Give every row a prototype of its class nearer than its nearest enemy, border rows first.

    R. Barandela, F. J. Ferri and J. S. Sánchez, "Decision boundary preserving prototype selection
    for nearest neighbor classification", International Journal of Pattern Recognition and
    Artificial Intelligence 19(6), 2005. A row that coincides with an enemy can only serve itself,
    and is kept.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [7], [8], [9], [10]], list("aabaabbbb")
    >>> MSS().fit(X, y).sample_indices_.tolist()
    [1, 2, 3, 5]
    """

    kind = "condensing"
    most_rows = 500_000

    def _select(self, X: Floats, y: Ints) -> Ints:
        radii = nearest_enemies(X, y)[1]
        orders = (rows[np.argsort(radii[rows], kind="stable")] for rows in classes_of(y).split())
        return np.concatenate([rows[greedy_cover(X, rows, radii)] for rows in orders])
