"""The training errors of a subset of the rows, as its members are swapped one at a time."""

from typing import NamedTuple

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.kernels import inlined, kernel, routine
from rankwise.reducers.neighbours.exact import FAR, precedes
from rankwise.reducers.neighbours.lanes import (
    PANEL,
    aligned,
    at_most,
    if_equal,
    load,
    lowest_bit,
    store,
)
from rankwise.reducers.neighbours.pool import (
    Pool,
    empty_pool,
    panel_distances,
    place,
    pool_of,
    refill,
    two_nearest,
)


class Swaps(NamedTuple):
    """Row i's two nearest members are ids[:, i // PANEL, i % PANEL], at `lengths`.

    The ids are held as floats so that they can be compared a panel at a time.
    """

    X: Floats
    y: Ints
    rows: Pool
    members: Pool
    size: int
    ids: Floats
    lengths: Floats


@kernel
def make_swaps(X: Floats, y: Ints, size: int) -> Swaps:
    rows = pool_of(X, np.arange(len(X)))
    ids = aligned((2, len(rows.panels), PANEL), np.float64)
    lengths = aligned((2, len(rows.panels), PANEL), np.float64)
    ids.fill(-1.0)
    lengths.fill(0.0)
    return Swaps(X, y, rows, empty_pool(size, X.shape[1]), size, ids, lengths)


@routine
def start_from(swaps: Swaps, members: Ints) -> int:
    """Make these rows the members, and return their errors."""
    refill(swaps.members, swaps.X, members)
    errors = 0
    for row in range(len(swaps.X)):
        errors += swaps.y[_relist(swaps, row)] != swaps.y[row]
    return errors


@inlined
def _relist(swaps: Swaps, row: int) -> int:
    first, least, second, next_least = two_nearest(swaps.members, swaps.size, swaps.X[row])
    panel, i = row // PANEL, row % PANEL
    swaps.ids[0, panel, i], swaps.ids[1, panel, i] = first, second
    swaps.lengths[0, panel, i], swaps.lengths[1, panel, i] = least, next_least
    return first


@routine
def errors_after_swap(swaps: Swaps, slot: int, newcomer: int, errors: int) -> int:
    """Only the leaver's rows and those near the newcomer can change."""
    y, leaver = swaps.y, swaps.members.ids[slot]
    for panel in range(len(swaps.rows.panels)):
        distances = panel_distances(swaps.rows, panel, swaps.X[newcomer])
        store(swaps.rows.lengths, (panel,), distances)
        bounds = if_equal(load(swaps.ids, (0, panel)), leaver, FAR, load(swaps.lengths, (0, panel)))
        affected = at_most(distances, bounds)
        while affected:
            i = lowest_bit(affected)
            affected &= affected - 1
            before, label = int(swaps.ids[0, panel, i]), y[panel * PANEL + i]
            rank = int(before == leaver)
            rival, length = int(swaps.ids[rank, panel, i]), swaps.lengths[rank, panel, i]
            wins = precedes(swaps.rows.lengths[panel, i], newcomer, length, rival)
            errors += int(y[newcomer if wins else rival] != label) - int(y[before] != label)
    return errors


@routine
def swap(swaps: Swaps, slot: int, newcomer: int) -> None:
    """Make the swap that `errors_after_swap` last judged."""
    leaver = swaps.members.ids[slot]
    place(swaps.members, slot, swaps.X[newcomer], newcomer)
    for panel in range(len(swaps.rows.panels)):
        bounds = if_equal(load(swaps.ids, (0, panel)), leaver, FAR, load(swaps.lengths, (1, panel)))
        bounds = if_equal(load(swaps.ids, (1, panel)), leaver, FAR, bounds)
        affected = at_most(load(swaps.rows.lengths, (panel,)), bounds)
        while affected:
            _relist(swaps, panel * PANEL + lowest_bit(affected))
            affected &= affected - 1
