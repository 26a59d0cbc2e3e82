"""The fast condensed nearest neighbour rule."""

import numpy as np

from rankwise.reducers.arrays import Bools, Floats, Ints
from rankwise.reducers.classes import centroids_of, classes_of
from rankwise.reducers.kernels import kernel
from rankwise.reducers.neighbours import k_nearest, nearest
from rankwise.reducers.neighbours.exact import FAR, precedes
from rankwise.reducers.selection.base import Selector


class FCNN(Selector):
    """Start at the class centres, and let each prototype add its nearest wrong row, in rounds.

    F. Angiulli, "Fast nearest neighbor condensation for large data sets classification", IEEE
    Transactions on Knowledge and Data Engineering 19(11), 2007. This is FCNN1. The result labels
    every training row correctly, unless identical rows have different classes, and depends on the
    order of the rows only through ties.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [7], [8], [9], [10]], list("aabaabbbb")
    >>> FCNN().fit(X, y).sample_indices_.tolist()
    [1, 2, 3, 5]
    """

    kind = "condensing"

    def _select(self, X: Floats, y: Ints) -> Ints:
        members = classes_of(y).split()
        centroids = centroids_of(X, y, len(members))
        newcomers = np.array(
            [rows[nearest(X[rows], centroids[[c]])[0]] for c, rows in enumerate(members)]
        )
        kept, owners, lengths = np.zeros(len(X), bool), np.full(len(X), -1), np.full(len(X), FAR)
        while len(newcomers):
            newcomers.sort()
            kept[newcomers] = True
            found = k_nearest(X[newcomers], X, 1)
            newcomers = _nominees(y, kept, owners, lengths, newcomers, *found)
        return np.flatnonzero(kept)


@kernel
def _nominees(
    y: Ints,
    kept: Bools,
    owners: Ints,
    lengths: Floats,
    newcomers: Ints,
    found: Ints,
    new_lengths: Floats,
) -> Ints:
    """Hand rows over to nearer newcomers, and return each prototype's nearest wrong row."""
    nominees = np.full(len(y), -1)
    for row in range(len(y)):
        newcomer = newcomers[found[row, 0]]
        if precedes(new_lengths[row, 0], newcomer, lengths[row], owners[row]):
            owners[row], lengths[row] = newcomer, new_lengths[row, 0]
        owner = owners[row]
        is_wrong = y[owner] != y[row] and not kept[row]
        if is_wrong and (nominees[owner] < 0 or lengths[row] < lengths[nominees[owner]]):
            nominees[owner] = row
    return nominees[nominees >= 0]
