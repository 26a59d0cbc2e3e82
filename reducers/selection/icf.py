"""Iterative case filtering."""

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.neighbours import nearest_enemies
from rankwise.reducers.neighbours.local_sets import local_counts
from rankwise.reducers.selection.base import Selector
from rankwise.reducers.selection.voting import edited, voters_parameter


class ICF(Selector):
    """Edit, then keep dropping the rows whose local set is larger than the number that hold them.

    A row's local set has the rows nearer to it than its nearest enemy. Border rows stay.

    H. Brighton and C. Mellish, "Advances in instance selection for instance-based learning
    algorithms", Data Mining and Knowledge Discovery 6(2), 2002. The local sets are recomputed in
    every round. KEEL's version exchanges the two counts, and is much less accurate.

    Parameters
    ----------
    k : the number of neighbours that vote in the editing.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [7], [8], [9], [10]], list("aabaabbbb")
    >>> ICF().fit(X, y).sample_indices_.tolist()
    [3, 4, 5, 6, 7]
    """

    kind = "hybrid"
    most_rows = 500_000

    def __init__(self, *, k: int = 3) -> None:
        self.k = k

    def _select(self, X: Floats, y: Ints) -> Ints:
        kept = edited(X, y, voters_parameter(self.k, len(X)))
        while True:
            rows, labels = X[kept], y[kept]
            reach, coverage = local_counts(rows, labels, nearest_enemies(rows, labels)[1])
            if (reach <= coverage).all():
                return kept
            kept = kept[reach <= coverage]
