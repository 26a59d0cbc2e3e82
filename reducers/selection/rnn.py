"""Gates's reduced nearest neighbour rule."""

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.kernels import kernel
from rankwise.reducers.neighbours.roster import (
    Roster,
    dismiss,
    effect_of_dismissing,
    members_of,
    roster_of,
)
from rankwise.reducers.selection.hart import Hart


class RNN(Hart):
    """Condense as Hart does, then delete every prototype that no training row needs.

    G. W. Gates, "The reduced nearest neighbor rule", IEEE Transactions on Information Theory 18(3),
    1972. Prototypes are tried in row order, in passes, and one goes if no row that was labelled
    correctly would then be wrong.

    Parameters
    ----------
    shuffle : visit the rows in one random order, not in theirs.
    random_state : the seed of that order.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [7], [8], [9], [10]], list("aabaabbbb")
    >>> RNN().fit(X, y).sample_indices_.tolist()
    [0, 2, 3, 5]
    """

    def _select(self, X: Floats, y: Ints) -> Ints:
        roster = roster_of(X, np.sort(super()._select(X, y)), X, 2, spares=0)
        while _delete_needless(roster, y):
            pass
        return members_of(roster)


@kernel
def _delete_needless(roster: Roster, y: Ints) -> bool:
    before = roster.size[0]
    for member in members_of(roster):
        if effect_of_dismissing(roster, member, y, y)[0] == 0:
            dismiss(roster, member)
    return roster.size[0] < before
