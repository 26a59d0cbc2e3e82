"""The third decremental reduction optimisation procedure."""

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.kernels import kernel, routine
from rankwise.reducers.neighbours import nearest_enemies
from rankwise.reducers.neighbours.roster import Roster, dismiss, members_of, roster_of
from rankwise.reducers.selection.base import Selector
from rankwise.reducers.selection.voting import edited, elected, voters_parameter

_SPARES = 4


class DROP3(Selector):
    """Edit, then drop each row without which its associates are classified at least as well.

    A row's associates are those that have it among their k + 1 nearest kept rows. Rows far from
    their enemies are tried first.

    D. R. Wilson and T. R. Martinez, "Reduction techniques for instance-based learning algorithms",
    Machine Learning 38(3), 2000. Every training row counts as an associate, even one that editing
    dropped. At least k + 1 rows stay. It optimises k-NN, although `predict` is 1-NN.

    Parameters
    ----------
    k : the number of neighbours that vote.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [7], [8], [9], [10]], list("aabaabbbb")
    >>> DROP3().fit(X, y).sample_indices_.tolist()
    [1, 3, 4, 5, 6, 7]
    """

    kind = "hybrid"
    most_rows = 200_000

    def __init__(self, *, k: int = 3) -> None:
        self.k = k

    def _select(self, X: Floats, y: Ints) -> Ints:
        k = voters_parameter(self.k, len(X))
        kept = edited(X, y, k)
        if len(kept) <= k + 1:
            return kept
        radii = nearest_enemies(X[kept], y[kept])[1]
        roster = roster_of(X, kept, X, k + 1, spares=_SPARES, leave_out=True)
        _drop(roster, y, kept[np.argsort(-radii, kind="stable")], k)
        return members_of(roster)


@kernel
def _drop(roster: Roster, y: Ints, order: Ints, k: int) -> None:
    tallies = np.zeros(y.max() + 1, dtype=np.int64)
    for member in order:
        if roster.size[0] > k + 1 and _gain(roster, y, member, k, tallies) >= 0:
            dismiss(roster, member)


@routine
def _gain(roster: Roster, y: Ints, member: int, k: int, tallies: Ints) -> int:
    gain, link = 0, roster.first_link[member]
    while link >= 0:
        row = link // roster.depth
        gain += elected(y, roster.near[row, : k + 1], member, tallies) == y[row]
        gain -= elected(y, roster.near[row, :k], -1, tallies) == y[row]
        link = roster.next_link[link]
    return gain
