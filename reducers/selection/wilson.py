"""Wilson's edited nearest neighbour rule."""

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.selection.base import Selector
from rankwise.reducers.selection.voting import edited, voters_parameter


class Wilson(Selector):
    """Drop each row that its k nearest other rows vote against.

    D. L. Wilson, "Asymptotic properties of nearest neighbor rules using edited data", IEEE
    Transactions on Systems, Man, and Cybernetics 2(3), 1972. All rows vote, and the removals happen
    together afterwards.

    Parameters
    ----------
    k : the number of neighbours that vote.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [7], [8], [9], [10]], list("aabaabbbb")
    >>> Wilson().fit(X, y).sample_indices_.tolist()
    [0, 1, 3, 4, 5, 6, 7, 8]
    """

    kind = "editing"

    def __init__(self, *, k: int = 3) -> None:
        self.k = k

    def _select(self, X: Floats, y: Ints) -> Ints:
        return edited(X, y, voters_parameter(self.k, len(X)))
