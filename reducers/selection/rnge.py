"""Editing by the relative neighbourhood graph."""

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.neighbours.graphs import graph_votes
from rankwise.reducers.selection.base import Selector


class RNGE(Selector):
    """Drop each row that its neighbours in the relative neighbourhood graph vote against.

    Two rows are joined unless a third is strictly nearer to both than they are to each other.

    J. S. Sánchez, F. Pla and F. J. Ferri, "Prototype selection for the nearest neighbour rule
    through proximity graphs", Pattern Recognition Letters 18(6), 1997. This is the first-order
    form.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [7], [8], [9], [10]], list("aabaabbbb")
    >>> RNGE().fit(X, y).sample_indices_.tolist()
    [0, 1, 3, 4, 6, 7, 8]
    """

    kind = "editing"
    most_rows = 500_000

    def _select(self, X: Floats, y: Ints) -> Ints:
        return np.flatnonzero(graph_votes(X, y, False).argmax(axis=1) == y)
