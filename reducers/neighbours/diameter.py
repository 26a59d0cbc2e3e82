"""The two rows of a group that lie farthest apart."""

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.kernels import kernel, routine
from rankwise.reducers.neighbours.exact import FAR, distance
from rankwise.reducers.neighbours.lanes import PANEL, at_most, lane, lowest_bit
from rankwise.reducers.neighbours.pool import Pool, panel_distances, pool_of

_ROUNDING = 1 + 1e-9


@kernel
def farthest_pair(X: Floats, rows: Ints) -> tuple[int, int]:
    """Return the first such pair in index order, or (-1, -1) if all the rows are one point."""
    centre, radii = np.zeros(X.shape[1]), np.zeros(len(rows))
    if len(rows) > 2 * PANEL:
        for row in rows:
            for k in range(len(centre)):
                centre[k] += X[row, k] / len(rows)
        for i in range(len(rows)):
            radii[i] = np.sqrt(distance(X[rows[i]], centre)) * _ROUNDING
        outermost_first = np.argsort(-radii)
        rows, radii = rows[outermost_first], radii[outermost_first]
    else:  # sorting would cost more than it saves
        radii.fill(np.inf)
    return _search(X, pool_of(X, rows), radii)


@routine
def _search(X: Floats, pool: Pool, radii: Floats) -> tuple[int, int]:
    """Two rows are no farther apart than the sum of their distances from any centre."""
    pair, longest = (-1, -1), 5e-324
    for i in range(len(radii)):
        row = pool.ids[i]
        for panel in range(i // PANEL + 1):
            if (radii[i] + radii[panel * PANEL]) ** 2 < longest:
                break
            distances = panel_distances(pool, panel, X[row])
            far = at_most(distances * -1.0, -longest) & at_most(distances, FAR)
            while far:
                slot = lowest_bit(far)
                far &= far - 1
                other, length = pool.ids[panel * PANEL + slot], lane(distances, slot)
                rival = min(row, other), max(row, other)
                if length > longest or (length == longest and rival < pair):
                    pair, longest = rival, length
    return pair
