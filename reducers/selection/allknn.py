"""Editing at every neighbourhood size up to k."""

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.neighbours import nearest_others
from rankwise.reducers.selection.base import Selector
from rankwise.reducers.selection.voting import upheld, voters_parameter


class AllKNN(Selector):
    """Keep a row only if its 1, 2, ... and k nearest other rows all vote for its class.

    I. Tomek, "An experiment with the edited nearest-neighbor rule", IEEE Transactions on Systems,
    Man, and Cybernetics 6(6), 1976. Every vote is taken among all the rows, where imbalanced-learn
    edits the edited set again.

    Parameters
    ----------
    k : the most neighbours that vote.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [7], [8], [9], [10]], list("aabaabbbb")
    >>> AllKNN().fit(X, y).sample_indices_.tolist()
    [0, 1, 4, 5, 6, 7, 8]
    """

    kind = "editing"

    def __init__(self, *, k: int = 3) -> None:
        self.k = k

    def _select(self, X: Floats, y: Ints) -> Ints:
        k = voters_parameter(self.k, len(X))
        near, stays = nearest_others(X, k), np.ones(len(X), dtype=bool)
        for voters in range(1, k + 1):
            stays &= upheld(y, near, voters)
        return np.flatnonzero(stays)
