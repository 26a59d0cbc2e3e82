"""Votes among a row's neighbours."""

import numpy as np

from rankwise.reducers.arrays import Bools, Floats, Ints
from rankwise.reducers.kernels import kernel, routine
from rankwise.reducers.neighbours import nearest_others
from rankwise.reducers.parameters import count_parameter
from rankwise.reducers.selection.base import or_all


def voters_parameter(k: object, rows: int) -> int:
    """With too few rows for k voters, all the others vote."""
    return min(count_parameter("k", k, least=1), rows - 1)


@routine
def elected(y: Ints, voters: Ints, absent: int, tallies: Ints) -> int:
    """Return the commonest class among the voters but one, the lowest on a tie.

    `tallies` has a 0 for each class, and is left so.
    """
    winner, most = -1, 0
    for voter in voters:
        if voter != absent:
            label = y[voter]
            tallies[label] += 1
            if tallies[label] > most or (tallies[label] == most and label < winner):
                winner, most = label, tallies[label]
    for voter in voters:
        tallies[y[voter]] = 0
    return winner


@kernel
def upheld(y: Ints, near: Ints, k: int) -> Bools:
    """Say for each row whether the first k in its list vote for its class."""
    agreed, tallies = np.empty(len(y), dtype=np.bool_), np.zeros(y.max() + 1, dtype=np.int64)
    for row in range(len(y)):
        agreed[row] = elected(y, near[row, :k], -1, tallies) == y[row]
    return agreed


def edited(X: Floats, y: Ints, k: int) -> Ints:
    """Return the rows that Wilson's editing keeps."""
    return or_all(np.flatnonzero(upheld(y, nearest_others(X, k), k)), len(X))
