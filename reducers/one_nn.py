"""The baseline that reduces nothing."""

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Reducer


class OneNN(Reducer):
    """The nearest-neighbour rule on all training rows (Cover and Hart, 1967).

    Of equally near rows, the first wins.

    >>> OneNN().fit([[0.0], [1.0]], ["low", "high"]).predict([[0.2]]).tolist()
    ['low']
    """

    family = kind = "baseline"
    caveat = "Its training accuracy is near 1, since every row is its own nearest neighbour."

    def _reduce(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        return X.copy(), y
