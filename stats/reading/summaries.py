"""The mean or median, and the standard deviation, of each cell's runs."""

from collections.abc import Iterator

import numpy as np

from rankwise.stats.arrays import Floats, Ints

_VALUES_AT_A_TIME = 2**15


def summarise(key: Ints, values: Floats, counts: Ints, aggregate: str) -> tuple[Floats, Floats]:
    """Keys are distinct, and sort the values by cell. `counts` says how many each cell has."""
    centre, spread = np.full((2, len(counts)), np.nan)
    values = _in_order(key, values)
    if counts.max() <= 1:
        centre[counts > 0] = values
        return centre, spread
    starts = counts.cumsum() - counts
    for size, used in _batches(counts):
        first, last = starts[used[[0, -1]]]
        if last - first == size * (len(used) - 1):
            block = values[first : last + size].reshape(-1, size)
        else:
            block = values[starts[used, None] + np.arange(size)]
        # Summing in sorted order makes the result independent of the order of the rows.
        block = np.sort(block, axis=1)
        largest = np.maximum(-block[:, 0], block[:, -1])
        with np.errstate(over="ignore", invalid="ignore"):  # scores past the limit, refused later
            mean = np.where(block[:, 0] == block[:, -1], block[:, 0], block.sum(axis=1) / size)
            # Runs that cancel leave noise, such as 5e-17 from 0.1, 0.2 and -0.3, unequal to 0.
            mean[np.abs(mean) <= np.finfo(np.float64).eps * largest] = 0.0
            median = (block[:, (size - 1) // 2] + block[:, size // 2]) / 2
            centre[used] = mean if aggregate == "mean" else median
            if size > 1:
                # Scaling keeps the squares of scores near 1e-300 or 1e300 in range.
                scale = np.where(largest > 0, largest, 1.0)
                squares = (((block - mean[:, None]) / scale[:, None]) ** 2).sum(axis=1)
                spread[used] = scale * np.sqrt(squares / (size - 1))
    return centre, spread


def are_distinct(key: Ints) -> bool:
    if slots := _slots(key):
        seen = np.zeros(slots, dtype=bool)
        seen[key] = True
        return np.count_nonzero(seen) == len(key)
    return bool(np.diff(np.sort(key)).all())


def _in_order(key: Ints, values: Floats) -> Floats:
    if not (slots := _slots(key)):
        return values[np.argsort(key)]
    placed = np.empty(slots) if slots == len(key) else np.full(slots, np.nan)
    placed[key] = values
    return placed if slots == len(key) else placed[~np.isnan(placed)]


def _slots(key: Ints) -> int:
    """Return the length of an array with a place for each key, or 0 if it is better to sort."""
    slots = int(key.max(initial=-1)) + 1
    return slots if slots <= 3 * len(key) else 0


def _batches(counts: Ints) -> Iterator[tuple[int, Ints]]:
    """Yield cells with the same number of runs, few enough at a time to stay in the cache."""
    for size in (np.flatnonzero(np.bincount(counts)[1:]) + 1).tolist():
        cells = np.flatnonzero(counts == size)
        step = max(1, _VALUES_AT_A_TIME // size)
        for start in range(0, len(cells), step):
            yield size, cells[start : start + step]
