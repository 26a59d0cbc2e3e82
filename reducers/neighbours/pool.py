"""One row against a set of points that may change, in full precision."""

from typing import NamedTuple

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.kernels import inlined, kernel, routine
from rankwise.reducers.neighbours.exact import FAR, offer, precedes
from rankwise.reducers.neighbours.lanes import (
    PANEL,
    Vector,
    aligned,
    at_most,
    lane,
    lane_min,
    lesser,
    load,
    lowest_bit,
    spread,
    store,
)


class Pool(NamedTuple):
    """Points in numbered slots. Not for sharing between threads.

    Slot s has its coordinates in panels[s // PANEL, :, s % PANEL], and the index that names it and
    settles its ties in ids[s]. An empty slot is infinitely far from everything.
    """

    panels: Floats
    ids: Ints
    lengths: Floats


@inlined
def panels_for(slots: int) -> int:
    return (slots + PANEL - 1) // PANEL


@kernel
def empty_pool(slots: int, features: int) -> Pool:
    count = panels_for(slots)
    panels = aligned((count, features, PANEL), np.float64)
    panels.fill(np.inf)
    return Pool(panels, np.full(count * PANEL, -1), aligned((count, PANEL), np.float64))


@kernel
def pool_of(points: Floats, ids: Ints) -> Pool:
    """Put points[ids] in the first slots, in that order."""
    pool = empty_pool(len(ids), points.shape[1])
    refill(pool, points, ids)
    return pool


@routine
def refill(pool: Pool, points: Floats, ids: Ints) -> None:
    for slot in range(len(ids)):
        place(pool, slot, points[ids[slot]], ids[slot])
    for slot in range(len(ids), panels_for(len(ids)) * PANEL):
        vacate(pool, slot)


@inlined
def place(pool: Pool, slot: int, point: Floats, index: int) -> None:
    pool.ids[slot] = index
    for k in range(len(point)):
        pool.panels[slot // PANEL, k, slot % PANEL] = point[k]


@inlined
def vacate(pool: Pool, slot: int) -> None:
    pool.panels[slot // PANEL, 0, slot % PANEL] = np.inf


@inlined
def panel_distances(pool: Pool, panel: int, x: Floats) -> Vector:
    total = spread(0.0)
    for k in range(len(x)):
        difference = load(pool.panels, (panel, k)) - x[k]
        total = total + difference * difference
    return total


@inlined
def offer_panel(pool: Pool, panel: int, distances: Vector, found: Ints, lengths: Floats) -> None:
    near = at_most(distances, lengths[len(lengths) - 1])
    if near and len(lengths) == 1:
        near = at_most(distances, lane_min(distances))
    while near:
        i = lowest_bit(near)
        offer(found, lengths, pool.ids[panel * PANEL + i], lane(distances, i))
        near &= (near - 1) & at_most(distances, lengths[len(lengths) - 1])


@routine
def scan(pool: Pool, start: int, stop: int, x: Floats, found: Ints, lengths: Floats) -> None:
    """Offer to x's list the points in the panels that hold the slots from `start` to `stop`."""
    for panel in range(start // PANEL, panels_for(stop)):
        offer_panel(pool, panel, panel_distances(pool, panel, x), found, lengths)


@routine
def two_nearest(pool: Pool, slots: int, x: Floats) -> tuple[int, float, int, float]:
    """Return the id and squared distance of the nearest point, then of the second.

    One that does not exist is -1, at the distance FAR.
    """
    # A bound from the lanes' minima leaves the second pass few branches to mispredict.
    minima = spread(FAR)
    for panel in range(panels_for(slots)):
        distances = panel_distances(pool, panel, x)
        store(pool.lengths, (panel,), distances)
        minima = lesser(minima, distances)
    lowest = bound = FAR
    for i in range(PANEL):
        lowest, bound = min(lowest, lane(minima, i)), min(bound, max(lowest, lane(minima, i)))

    first, least, second, next_least = -1, FAR, -1, FAR
    for panel in range(panels_for(slots)):
        near = at_most(load(pool.lengths, (panel,)), bound)
        while near:
            i = lowest_bit(near)
            near &= near - 1
            index, length = pool.ids[panel * PANEL + i], pool.lengths[panel, i]
            if precedes(length, index, least, first):
                first, least, second, next_least = index, length, first, least
            elif precedes(length, index, next_least, second):
                second, next_least = index, length
    return first, least, second, next_least
