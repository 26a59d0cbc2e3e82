"""Adjustments for all pairs that use logic: if A = B and B = C, then A = C.

P-values come in the order of `itertools.combinations`: AB, AC, AD, BC, BD, CD.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rankwise._files.errors import InputError
from rankwise.stats.adjust import checked, step_down
from rankwise.stats.arrays import Floats, Ints

MAX_BERGMANN_HOMMEL_METHODS = 14


def shaffer(pvalues: ArrayLike) -> Floats:
    """Return Shaffer's (1986) static adjusted p-values for all pairs of some methods.

    >>> shaffer([0.01, 0.03, 0.5]).tolist()
    [0.03, 0.03, 0.5]
    """
    possible = _possible_counts(_methods_behind(checked(pvalues)))
    return step_down(
        pvalues, lambda p, left: p * possible[np.searchsorted(possible, left, side="right") - 1]
    )


def bergmann_hommel(pvalues: ArrayLike, *, monotone: bool = False) -> Floats:
    """Return Bergmann and Hommel's (1988) adjusted p-values for all pairs of up to 14 methods.

    Give the pairs in the order of `itertools.combinations`. A pair's value is the largest
    |I| min p(I) over the sets I of pairs that hold it and could be exactly the equal ones.
    `monotone` then forces the values to rise with the raw ones, as KEEL and scmamp do.

    >>> bergmann_hommel([0.01, 0.03, 0.5]).tolist()
    [0.03, 0.03, 0.5]
    """
    values = checked(pvalues)
    k = _methods_behind(values)
    require_few_methods(k)
    order = np.argsort(values, kind="stable")
    rising, m = values[order], len(values)
    first, second = np.triu_indices(k, 1)
    # A group of methods is a bit mask. It can be all equal at the `levels` smallest p-values.
    groups = np.arange(2**k)
    holds = (groups >> first[:, None]) & (groups >> second[:, None]) & 1 == 1
    sizes = holds.sum(axis=0)
    levels = np.where(holds[order], np.arange(1, m + 1)[:, None], m).min(axis=0)

    in_the_rest = _most_equal_pairs(k, sizes, levels)[::-1]
    bounds = (sizes[:, None] + in_the_rest) * rising * (np.arange(m) < levels[:, None])
    adjusted = np.minimum((holds * bounds.max(axis=1)).max(axis=1), 1.0)
    if not monotone:
        return adjusted
    last_of_equals = np.searchsorted(rising, values, side="right") - 1
    return np.maximum.accumulate(adjusted[order])[last_of_equals]


def require_few_methods(k: int) -> None:
    if k > MAX_BERGMANN_HOMMEL_METHODS:
        raise InputError(
            f"Bergmann and Hommel’s adjustment takes at most {MAX_BERGMANN_HOMMEL_METHODS} "
            f"methods, not {k:,}: its cost triples with each. Use --adjust shaffer or holm."
        )


def _most_equal_pairs(k: int, sizes: Ints, levels: Ints) -> NDArray[np.uint8]:
    """For each set of methods and level, return the most pairs that a split into groups holds.

    This takes 3^k steps, where listing the splits would take a Bell number of them.
    """
    most = np.zeros((2**k, k * (k - 1) // 2), dtype=np.uint8)
    for top in range(k):
        without = most[: 2**top].reshape(*[2] * top, -1)
        joined = most[2**top : 2 ** (top + 1)].reshape(*[2] * top, -1)
        for partners in range(2**top):
            group = partners | 2**top
            usable = slice(int(levels[group]))
            members = [partners >> bit & 1 for bit in reversed(range(top))]
            rest = without[*(0 if member else slice(None) for member in members), usable]
            whole = joined[*(1 if member else slice(None) for member in members), usable]
            np.maximum(whole, rest + int(sizes[group]), out=whole)
    return most


@lru_cache(maxsize=8)
def _possible_counts(k: int) -> Ints:
    """Return the numbers of pairs that can be equal at once among k methods."""
    reachable = [1]  # bit t is set where t pairs can be equal
    for methods in range(1, k + 1):
        counts = 0
        for group in range(1, methods + 1):
            counts |= reachable[methods - group] << math.comb(group, 2)
        reachable.append(counts)
    return np.flatnonzero([bit == "1" for bit in reversed(f"{reachable[k]:b}")])


def _methods_behind(pvalues: Floats) -> int:
    k = (1 + math.isqrt(1 + 8 * len(pvalues))) // 2
    if k < 2 or math.comb(k, 2) != len(pvalues):
        raise InputError(
            "This adjustment needs a p-value for every pair of methods (1, 3, 6, 10, ...), "
            f"but there are {len(pvalues):,}."
        )
    return k
