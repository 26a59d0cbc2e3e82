"""Tomek links."""

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.neighbours import nearest_others
from rankwise.reducers.selection.base import Selector


class TomekLinks(Selector):
    """Drop both of any two rows of different classes that are each other's nearest row.

    I. Tomek, "Two modifications of CNN", IEEE Transactions on Systems, Man, and Cybernetics 6(11),
    1976. imbalanced-learn's version spares the smallest class by default; this one spares none.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [7], [8], [9], [10]], list("aabaabbbb")
    >>> TomekLinks().fit(X, y).sample_indices_.tolist()
    [0, 1, 2, 3, 4, 5, 6, 7, 8]
    """

    kind = "editing"

    def _select(self, X: Floats, y: Ints) -> Ints:
        partner = nearest_others(X, 1)[:, 0]
        return np.flatnonzero((partner[partner] != np.arange(len(X))) | (y[partner] == y))
