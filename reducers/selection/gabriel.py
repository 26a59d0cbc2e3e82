"""Editing by the Gabriel graph."""

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.neighbours.graphs import graph_votes
from rankwise.reducers.selection.base import Selector


class GabrielEditing(Selector):
    """Drop each row that its neighbours in the Gabriel graph vote against.

    Two rows are joined unless a third lies strictly inside the ball that has them as its diameter.

    J. S. Sánchez, F. Pla and F. J. Ferri, "Prototype selection for the nearest neighbour rule
    through proximity graphs", Pattern Recognition Letters 18(6), 1997. This is editing, not Gabriel
    condensing.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [7], [8], [9], [10]], list("aabaabbbb")
    >>> GabrielEditing().fit(X, y).sample_indices_.tolist()
    [0, 1, 3, 4, 6, 7, 8]
    """

    kind = "editing"
    most_rows = 500_000

    def _select(self, X: Floats, y: Ints) -> Ints:
        return np.flatnonzero(graph_votes(X, y, True).argmax(axis=1) == y)
