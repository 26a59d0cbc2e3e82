"""The stratified random start that several generators share."""

import math

import numpy as np

from rankwise.reducers.arrays import Ints


def share_of(rows: int, fraction: float) -> int:
    # Rounding first keeps 0.29 * 100 from coming out as 28.
    return math.floor(round(fraction * rows, 6))


def stratified_start(y: Ints, size: int, rng: np.random.Generator) -> Ints:
    """Draw `size` distinct rows in proportion to the classes, and one more for each class missed.

    Each class gets its share rounded down, and rows of any class fill the remainder.
    """
    shuffled = rng.permutation(len(y))
    counts = np.bincount(y)
    members = np.split(shuffled[np.argsort(y[shuffled], kind="stable")], np.cumsum(counts)[:-1])
    chosen = np.zeros(len(y), dtype=bool)
    for rows in members:
        chosen[rows[: size * len(rows) // len(y)]] = True
    chosen[rng.choice(np.flatnonzero(~chosen), size - chosen.sum(), replace=False)] = True
    for rows in members:
        chosen[rows[0]] |= not chosen[rows].any()
    return np.flatnonzero(chosen)
