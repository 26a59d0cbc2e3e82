"""Hart's condensed nearest neighbour rule."""

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Seed, generator_from
from rankwise.reducers.kernels import kernel, routine
from rankwise.reducers.neighbours.exact import FAR
from rankwise.reducers.neighbours.pool import Pool, empty_pool, place, scan
from rankwise.reducers.parameters import flag_parameter
from rankwise.reducers.selection.base import Selector


class Hart(Selector):
    """Keep each row that the rows kept so far misclassify, until there is none.

    P. E. Hart, "The condensed nearest neighbor rule", IEEE Transactions on Information Theory
    14(3), 1968. The result labels every training row correctly, unless identical rows have
    different classes. Kept rows are not tested again, so it stops on those too.

    Parameters
    ----------
    shuffle : visit the rows in one random order, not in theirs.
    random_state : the seed of that order.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [7], [8], [9], [10]], list("aabaabbbb")
    >>> Hart().fit(X, y).sample_indices_.tolist()
    [0, 2, 3, 5]
    """

    kind = "condensing"

    def __init__(self, *, shuffle: bool = False, random_state: Seed = None) -> None:
        self.shuffle = shuffle
        self.random_state = random_state

    def _select(self, X: Floats, y: Ints) -> Ints:
        order = np.arange(len(X))
        if flag_parameter("shuffle", self.shuffle):
            generator_from(self.random_state).shuffle(order)
        return condense(X, y, order)


@kernel
def condense(X: Floats, y: Ints, order: Ints) -> Ints:
    pool = empty_pool(len(X), X.shape[1])
    found, lengths, met = np.full(len(X), -1), np.full(len(X), FAR), np.zeros(len(X), np.int64)
    return pool.ids[: _admit(X, y, order, pool, found, lengths, met)].copy()


@routine
def _admit(
    X: Floats, y: Ints, order: Ints, pool: Pool, found: Ints, lengths: Floats, met: Ints
) -> int:
    """A row has met the first met[row] prototypes, and so need only meet newer ones. -1 is kept."""
    size, before = 0, -1
    while size > before:
        before = size
        for row in order:
            if met[row] < 0:
                continue
            scan(pool, met[row], size, X[row], found[row : row + 1], lengths[row : row + 1])
            met[row] = size
            if size == 0 or y[found[row]] != y[row]:
                place(pool, size, X[row], row)
                met[row], size = -1, size + 1
    return size
