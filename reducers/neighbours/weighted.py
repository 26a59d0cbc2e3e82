"""Distances under which each point has its own weight for each feature."""

from typing import NamedTuple

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.kernels import inlined, kernel, routine
from rankwise.reducers.neighbours.exact import FAR, clear
from rankwise.reducers.neighbours.lanes import Vector, if_equal, load, spread, store
from rankwise.reducers.neighbours.pool import Pool, offer_panel, pool_of


class Weighted(NamedTuple):
    points: Pool
    weights: Pool


@kernel
def weighted_pool(points: Floats, weights: Floats, ids: Ints) -> Weighted:
    return Weighted(pool_of(points, ids), pool_of(weights, ids))


@inlined
def _panel_distances(pool: Weighted, panel: int, x: Floats) -> Vector:
    total = spread(0.0)
    for k in range(len(x)):
        weights = load(pool.weights.panels, (panel, k))
        difference = (load(pool.points.panels, (panel, k)) - x[k]) * weights
        total = total + difference * difference
    return total


@routine
def measure(pool: Weighted, x: Floats) -> None:
    """Put x's squared distances in `pool.points.lengths`."""
    for panel in range(len(pool.points.panels)):
        store(pool.points.lengths, (panel,), _panel_distances(pool, panel, x))


@kernel
def nearest_weighted(points: Floats, weights: Floats, X: Floats, apart: bool) -> Ints:
    """As `nearest`, or as `nearest_apart`."""
    pool = weighted_pool(points, weights, np.arange(len(points)))
    found, lengths = np.empty((len(X), 1), dtype=np.int64), np.empty(1)
    zero = FAR / 2 if apart else 0.0
    for i in range(len(X)):
        clear(found[i], lengths)
        for panel in range(len(pool.points.panels)):
            distances = _panel_distances(pool, panel, X[i])
            distances = if_equal(distances, 0.0, zero, distances)
            offer_panel(pool.points, panel, distances, found[i], lengths)
    return found.reshape(len(X))
