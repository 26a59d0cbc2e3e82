"""Adjusting p-values for the number of comparisons.

Each function takes raw p-values and returns adjusted ones in the same order, capped at 1.
A comparison is significant when its adjusted p-value is at most alpha.
"""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from rankwise._files.errors import InputError
from rankwise.stats.arrays import Floats
from rankwise.stats.matrix import require_level

MAX_ROM = 20_000
# Later terms of Rom's recursion fall off like alpha ** r / r!.
_ROM_TERMS = 64

# From the rising p-values and how many hypotheses remain at each, to each one's own bound.
Rule = Callable[[Floats, Floats], Floats]


def bonferroni(pvalues: ArrayLike) -> Floats:
    """Return Bonferroni–Dunn adjusted p-values (Dunn, 1961), in the order given.

    >>> bonferroni([0.04, 0.01, 0.25]).round(4).tolist()
    [0.12, 0.03, 0.75]
    """
    values = checked(pvalues)
    return np.minimum(values * len(values), 1.0)


def holm(pvalues: ArrayLike) -> Floats:
    """Return Holm's (1979) adjusted p-values, in the order given.

    >>> holm([0.04, 0.01, 0.25]).tolist()
    [0.08, 0.03, 0.25]
    """
    return step_down(pvalues, np.multiply)


def holm_thresholds(pvalues: ArrayLike, *, alpha: float = 0.05) -> Floats:
    """Return the level that each raw p-value faces in Holm's procedure, in the order given.

    The procedure goes from the smallest p upwards and stops at the first that misses its level.

    >>> holm_thresholds([0.04, 0.01, 0.25]).round(4).tolist()
    [0.025, 0.0167, 0.05]
    """
    require_level(alpha)
    values = checked(pvalues)
    levels = np.empty_like(values)
    levels[values.argsort(kind="stable")] = alpha / np.arange(len(values), 0, -1)
    return levels


def holland(pvalues: ArrayLike) -> Floats:
    """Return Holland and Copenhaver's (1987) step-down Šidák p-values.

    >>> holland([0.04, 0.01, 0.25]).round(4).tolist()
    [0.0784, 0.0297, 0.25]
    """
    return step_down(pvalues, _any_of)


def finner(pvalues: ArrayLike) -> Floats:
    """Return Finner's (1993) adjusted p-values.

    >>> finner([0.04, 0.01, 0.25]).round(4).tolist()
    [0.0594, 0.0297, 0.25]
    """
    return step_down(pvalues, lambda p, remaining: _any_of(p, len(p) / remaining[::-1]))


def hochberg(pvalues: ArrayLike) -> Floats:
    """Return Hochberg's (1988) step-up p-values.

    >>> hochberg([0.04, 0.03, 0.045]).tolist()
    [0.045, 0.045, 0.045]
    """
    return _step_up(pvalues, np.multiply)


def rom(pvalues: ArrayLike, *, alpha: float = 0.05) -> Floats:
    """Return Rom's (1990) step-up p-values. Their multipliers depend on `alpha`.

    >>> rom([0.04, 0.01, 0.25]).round(4).tolist()
    [0.08, 0.0296, 0.25]
    """
    require_level(alpha)
    require_count("Rom", np.size(pvalues), MAX_ROM)
    return _step_up(pvalues, lambda p, _: p * (alpha / _rom_levels(len(p), alpha)[:0:-1]))


def hommel(pvalues: ArrayLike) -> Floats:
    """Return Hommel's (1988) adjusted p-values: closed testing with Simes' test.

    >>> hommel([0.04, 0.01, 0.25]).round(4).tolist()
    [0.08, 0.03, 0.25]
    """

    def worst_set(p: Floats, remaining: Floats) -> Floats:
        # Among the sets of s that hold a hypothesis, the worst adds the largest p-values, and gives
        # s * min(p, slope). That rises with s while p is the smaller, and then falls.
        slopes = _simes_slopes(p)
        turn = slopes.searchsorted(p)
        return np.maximum((len(p) - turn) * p, np.append(0, remaining * slopes)[turn])

    return step_down(pvalues, worst_set)


def li(pvalues: ArrayLike) -> Floats:
    """Return Li's (2008) two-step adjusted p-values.

    >>> li([0.04, 0.01, 0.25]).round(4).tolist()
    [0.0506, 0.0132, 0.25]
    """

    def ratio(p: Floats, _: Floats) -> Floats:
        return np.divide(p, p + (1 - p.max(initial=0)), out=np.zeros_like(p), where=p > 0)

    return step_down(pvalues, ratio)


def benjamini_hochberg(pvalues: ArrayLike) -> Floats:
    """Return p-values that control the false discovery rate under positive dependence (1995).

    >>> benjamini_hochberg([0.04, 0.01, 0.25]).round(4).tolist()
    [0.06, 0.03, 0.25]
    """
    return _step_up(pvalues, lambda p, remaining: p * len(p) / remaining[::-1])


def benjamini_yekutieli(pvalues: ArrayLike) -> Floats:
    """Return p-values that control the false discovery rate under any dependence (2001).

    >>> benjamini_yekutieli([0.04, 0.01, 0.25]).round(4).tolist()
    [0.11, 0.055, 0.4583]
    """
    return _step_up(pvalues, lambda p, left: p * len(p) / left[::-1] * (1 / left[::-1]).sum())


def checked(pvalues: ArrayLike) -> Floats:
    try:
        values = np.asarray(pvalues, dtype=np.float64)
    except (TypeError, ValueError):
        values = np.array(np.nan)
    if values.ndim != 1 or (values.size and not 0 <= values.min() <= values.max() <= 1):
        raise InputError("An adjustment takes a flat list of p-values between 0 and 1.")
    return values


def require_count(author: str, comparisons: int, most: int) -> None:
    if comparisons > most:
        raise InputError(
            f"{author}’s adjustment takes at most {most:,} comparisons, not {comparisons:,}. "
            "Use --adjust holm, or name a --control."
        )


def step_down(pvalues: ArrayLike, rule: Rule) -> Floats:
    return _in_given_order(pvalues, lambda p, left: np.maximum.accumulate(rule(p, left)))


def _step_up(pvalues: ArrayLike, rule: Rule) -> Floats:
    return _in_given_order(
        pvalues, lambda p, left: np.minimum.accumulate(rule(p, left)[::-1])[::-1]
    )


def _in_given_order(pvalues: ArrayLike, rule: Rule) -> Floats:
    values = checked(pvalues)
    # Every rule gives equal p-values the same result, so the sort need not be stable.
    order = values.argsort()
    result = np.empty_like(values)
    result[order] = np.minimum(rule(values[order], np.arange(len(values), 0.0, -1)), 1.0)
    return result


def _any_of(p: Floats, trials: Floats) -> Floats:
    """Return 1 - (1 - p) ** trials, without losing a tiny p."""
    with np.errstate(divide="ignore"):
        return np.where(trials == 1, p, -np.expm1(trials * np.log1p(-p)))


def _simes_slopes(p: Floats) -> Floats:
    """Return min(p[i] / 1, p[i + 1] / 2, ...) for each i, from rising p-values.

    That is the slope of a tangent to their lower convex hull, which takes linear time.
    """
    zeros, heights = int(p.searchsorted(0, side="right")), p.tolist()
    hull: list[int] = []
    for new in range(zeros, len(p)):
        while len(hull) > 1:
            first, last = hull[-2:]
            base = heights[first]
            if (heights[last] - base) * (new - first) < (heights[new] - base) * (last - first):
                break
            hull.pop()
        hull.append(new)
    corners, feet = np.array(hull, dtype=np.int64), np.arange(zeros - 1, len(p) - 1)
    left, right = corners[:-1], corners[1:]
    # The tangent moves on to the next corner where an edge, extended, meets the axis.
    with np.errstate(divide="ignore"):
        crossings = left - p[left] / (p[right] - p[left]) * (right - left)
    touched = corners[crossings.searchsorted(feet, side="right")]
    return np.append(np.zeros(zeros), p[touched] / (touched - feet))


@lru_cache(maxsize=8)
def _rom_levels(count: int, alpha: float) -> Floats:
    """Return the level for the j-th largest p-value at index j: 0.05, 0.025, 0.016875, ..."""
    levels = np.full(count + 1, alpha)
    for j in range(2, count + 1):
        r = np.arange(1, min(j, _ROM_TERMS))
        log_ways = np.cumsum(np.log((j - r + 1) / r))
        spent = np.exp(log_ways[1:] + r[1:] * np.log(levels[j + 1 - r[1:]])).sum()
        levels[j] = (alpha * -math.expm1((j - 1) * math.log(alpha)) / (1 - alpha) - spent) / j
    levels[2:3] = alpha / 2  # exactly, as an exact p-value can equal it
    return levels
