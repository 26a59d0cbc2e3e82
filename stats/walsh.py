"""Order statistics of the sums of any two differences, each with itself included."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from rankwise.stats.arrays import Floats, Ints

# Stands for an infinite lead: beyond every score, yet a win and a loss by failure add up to 0.
FAILURE = 1e305
_FEW_SUMS = 20_000
_SAMPLE = 2_048
_GOLDEN_STEP = 0.6180339887498949


def finite_leads(differences: Floats) -> Floats:
    return np.clip(differences[~np.isnan(differences)], -FAILURE, FAILURE)


def ordered_sums(rising: Floats, places: Sequence[int]) -> Floats:
    """Return the sums x[i] + x[j], i <= j, that stand at these places in sorted order."""
    n = len(rising)
    if n * (n + 1) // 2 > _FEW_SUMS:
        return np.array([_select(rising, place) for place in places])
    i, j = _all_sums(n)
    return np.sort(rising[i] + rising[j])[list(places)]


@lru_cache(maxsize=8)
def _all_sums(n: int) -> tuple[Ints, Ints]:
    return np.triu_indices(n)


def _select(x: Floats, place: int) -> float:
    """Narrow down a range of j for each i, by pivots from a sample, and never list all the sums."""
    own = np.arange(len(x), dtype=np.int64)
    start, stop = own, np.full_like(own, len(x))
    while True:
        widths = stop - start
        ends = np.cumsum(widths)
        left, wanted = int(ends[-1]), place - int((start - own).sum())
        if left <= _FEW_SUMS:
            columns = np.arange(left) + np.repeat(stop - ends, widths)
            return float(np.partition(np.repeat(x, widths) + x[columns], wanted)[wanted])
        picks = (_spread_sample() * left).astype(np.int64)
        rows = np.searchsorted(ends, picks, side="right")
        sample = np.sort(x[rows] + x[picks + (stop - ends)[rows]])
        centre, margin = wanted * _SAMPLE // left, 32
        for pivot in sample[[max(centre - margin, 0), min(centre + margin, _SAMPLE - 1)]]:
            below = _first_reaching(x, pivot, start, stop)
            if place < (below - own).sum():
                stop = below
                break
            start = _first_reaching(x, np.nextafter(pivot, np.inf), below, stop)
            if place < (start - own).sum():
                return float(pivot)


def _first_reaching(x: Floats, bound: float, start: Ints, stop: Ints) -> Ints:
    """Return for each i the first j in its range with x[i] + x[j] >= bound, or else `stop`."""
    found = np.clip(np.searchsorted(x, (bound - x)[::-1])[::-1], start, stop)
    # Subtracting rounds otherwise than adding. Bisect again the rows where that shows.
    early = (found < stop) & (x + x.take(found, mode="clip") < bound)
    late = (found > start) & (x + x[found - 1] >= bound)
    rows = np.flatnonzero(early | late)
    low, high = start[rows], stop[rows]
    while (unsettled := low < high).any():
        middle = (low + high) // 2
        short = unsettled & (x[rows] + x.take(middle, mode="clip") < bound)
        low, high = np.where(short, middle + 1, low), np.where(short, high, middle)
    found[rows] = low
    return found


@lru_cache(maxsize=1)
def _spread_sample() -> Floats:
    return np.sort(np.arange(1, _SAMPLE + 1) * _GOLDEN_STEP % 1)
