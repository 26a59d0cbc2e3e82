"""Each row's nearest members of a set that only shrinks, and the rows that list each member."""

from typing import NamedTuple

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.kernels import inlined, kernel, routine
from rankwise.reducers.neighbours.exact import clear
from rankwise.reducers.neighbours.pool import Pool, place, pool_of, scan, vacate
from rankwise.reducers.neighbours.search import k_nearest


class Roster(NamedTuple):
    """Members are indices of `points`. Those that remain fill the first size[0] slots of `pool`.

    near[i, :depth] are row i's nearest members, then -1. Later columns are spares, which may have
    left. The rows that list member p are link // depth, for link = first_link[p], next_link[link]
    and so on, until -1. With `leave_out` the points are the rows, and none lists itself.
    """

    points: Floats
    X: Floats
    leave_out: bool
    depth: int
    near: Ints
    first_link: Ints
    next_link: Ints
    pool: Pool
    slots: Ints
    size: Ints
    lengths: Floats


def roster_of(
    points: Floats, members: Ints, X: Floats, depth: int, *, spares: int, leave_out: bool = False
) -> Roster:
    """`members` must be sorted."""
    found = k_nearest(points[members], X, depth + spares + leave_out)[0]
    return make_roster(points, members, X, found, depth, leave_out)


@kernel
def make_roster(
    points: Floats, members: Ints, X: Floats, found: Ints, depth: int, leave_out: bool
) -> Roster:
    """`found` has each row's nearest positions in `members`: one more with `leave_out`."""
    width = found.shape[1] - leave_out
    roster = Roster(
        points,
        X,
        leave_out,
        depth,
        np.empty((len(X), width), dtype=np.int64),
        np.full(len(points), -1),
        np.empty(len(X) * depth, dtype=np.int64),
        pool_of(points, members),
        np.full(len(points), -1),
        np.full(1, len(members)),
        np.empty(width),
    )
    _enrol(roster, members, found)
    return roster


@routine
def _enrol(roster: Roster, members: Ints, found: Ints) -> None:
    for slot in range(len(members)):
        roster.slots[members[slot]] = slot
    for row in range(len(found)):
        source = 0
        for rank in range(roster.near.shape[1]):
            if roster.leave_out and found[row, source] >= 0 and members[found[row, source]] == row:
                source += 1
            roster.near[row, rank] = members[found[row, source]] if found[row, source] >= 0 else -1
            source += 1
        for rank in range(roster.depth):
            _link(roster, row * roster.depth + rank, roster.near[row, rank])


@inlined
def _link(roster: Roster, link: int, member: int) -> None:
    if member >= 0:
        roster.next_link[link], roster.first_link[member] = roster.first_link[member], link


@routine
def dismiss(roster: Roster, member: int) -> None:
    """Remove a member, and refill the lists that held it."""
    pool, slot, last = roster.pool, roster.slots[member], roster.size[0] - 1
    moved = pool.ids[last]
    place(pool, slot, roster.points[moved], moved)
    vacate(pool, last)
    roster.slots[moved], roster.slots[member], roster.size[0] = slot, -1, last

    link = roster.first_link[member]
    while link >= 0:
        row, following = link // roster.depth, roster.next_link[link]
        near, kept = roster.near[row], 0
        for rank in range(len(near)):
            listed, near[rank] = near[rank], -1
            if listed >= 0 and roster.slots[listed] >= 0:
                near[kept] = listed
                kept += 1
        if kept < roster.depth:
            _relist(roster, row)
        _link(roster, link, near[roster.depth - 1])
        link = following


@routine
def _relist(roster: Roster, row: int) -> None:
    own_slot = roster.slots[row] if roster.leave_out else -1
    if own_slot >= 0:
        vacate(roster.pool, own_slot)
    clear(roster.near[row], roster.lengths)
    scan(roster.pool, 0, roster.size[0], roster.X[row], roster.near[row], roster.lengths)
    if own_slot >= 0:
        place(roster.pool, own_slot, roster.X[row], row)


@routine
def effect_of_dismissing(
    roster: Roster, member: int, labels: Ints, y: Ints
) -> tuple[int, int, int]:
    """Of the rows nearest to a member, return how many 1-NN would spoil, correct and look at."""
    spoiled = corrected = served = 0
    link = roster.first_link[member]
    while link >= 0:
        row = link // roster.depth
        if roster.near[row, 0] == member:
            second = roster.near[row, 1]
            before, after = labels[member] == y[row], second >= 0 and labels[second] == y[row]
            spoiled += before and not after
            corrected += after and not before
            served += 1
        link = roster.next_link[link]
    return spoiled, corrected, served


@kernel
def members_of(roster: Roster) -> Ints:
    return np.nonzero(roster.slots >= 0)[0]
