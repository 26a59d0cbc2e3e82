"""A row's local set: itself, and the rows strictly nearer to it than its nearest enemy."""

import numpy as np

from rankwise.reducers.arrays import Bools, Floats, Ints
from rankwise.reducers.classes import classes_of
from rankwise.reducers.kernels import inlined, kernel
from rankwise.reducers.neighbours.lanes import (
    PANEL,
    at_most,
    count_bits,
    if_equal,
    lesser,
    load,
    lowest_bit,
    store,
)
from rankwise.reducers.neighbours.pool import panel_distances, pool_of, vacate


@inlined
def _just_inside(radius: float) -> float:
    return np.nextafter(radius, -1.0)


@kernel
def local_counts(X: Floats, y: Ints, radii: Floats) -> tuple[Ints, Ints]:
    """Return the size of each row's local set, and the number of local sets that hold the row."""
    reach, coverage = np.zeros(len(X), dtype=np.int64), np.zeros(len(X), dtype=np.int64)
    classes = classes_of(y)
    for label in range(len(classes.starts) - 1):
        rows = classes.rows[classes.starts[label] : classes.starts[label + 1]]
        pool = pool_of(X, rows)
        holders = pool.lengths
        holders.fill(0.0)
        for row in rows:
            x, bound, size = X[row], _just_inside(radii[row]), 0
            for panel in range(len(holders)):
                distances, held = panel_distances(pool, panel, x), load(holders, (panel,))
                size += count_bits(at_most(distances, bound))
                store(
                    holders, (panel,), if_equal(distances, lesser(distances, bound), held + 1, held)
                )
            reach[row] = max(size, 1)
        for slot, row in enumerate(rows):
            coverage[row] = holders[slot // PANEL, slot % PANEL] + (radii[row] == 0)
    return reach, coverage


@kernel
def greedy_cover(X: Floats, rows: Ints, radii: Floats) -> Bools:
    """Go through rows of one class, choosing each that is in a local set with no chosen row yet."""
    uncovered, chosen = pool_of(X, rows), np.zeros(len(rows), dtype=np.bool_)
    bounds, left = uncovered.lengths, len(rows)
    bounds.fill(0.0)
    for slot, row in enumerate(rows):
        bounds[slot // PANEL, slot % PANEL] = _just_inside(radii[row])
    for slot, row in enumerate(rows):
        if radii[row] == 0:
            chosen[slot], left = True, left - 1
        x = X[row]
        for panel in range(slot // PANEL, len(bounds) if left else 0):
            covered = at_most(panel_distances(uncovered, panel, x), load(bounds, (panel,)))
            while covered:
                vacate(uncovered, panel * PANEL + lowest_bit(covered))
                chosen[slot], left = True, left - 1
                covered &= covered - 1
    return chosen
