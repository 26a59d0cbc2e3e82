"""Repeated editing."""

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.neighbours import nearest_others
from rankwise.reducers.selection.base import Selector
from rankwise.reducers.selection.voting import upheld, voters_parameter


class RENN(Selector):
    """Apply Wilson's editing to its own result until nothing changes.

    I. Tomek, "An experiment with the edited nearest-neighbor rule", IEEE Transactions on Systems,
    Man, and Cybernetics 6(6), 1976. It also stops when at most k rows remain, and before a round
    that would remove them all.

    Parameters
    ----------
    k : the number of neighbours that vote.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [7], [8], [9], [10]], list("aabaabbbb")
    >>> RENN().fit(X, y).sample_indices_.tolist()
    [0, 1, 3, 4, 5, 6, 7, 8]
    """

    kind = "editing"

    def __init__(self, *, k: int = 3) -> None:
        self.k = k

    def _select(self, X: Floats, y: Ints) -> Ints:
        k = voters_parameter(self.k, len(X))
        kept, near = np.arange(len(X)), nearest_others(X, k)
        while True:
            stays = upheld(y[kept], near, k)
            if stays.all() or not stays.any():
                return kept
            kept = kept[stays]
            if len(kept) <= k:
                return kept
            near = np.where(stays, stays.cumsum() - 1, -1)[near[stays]]
            bereft = np.unique(np.flatnonzero(near < 0) // k)
            near[bereft] = nearest_others(X[kept], k, bereft)
