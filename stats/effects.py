"""How large a difference is: in the score's own units, and as a chance of winning."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rankwise.stats import ties
from rankwise.stats.arrays import Floats
from rankwise.stats.matrix import (
    Table,
    as_matrix,
    as_pair,
    observed_means,
    require_flag,
    require_level,
)
from rankwise.stats.signflip import subset_sum_cdf
from rankwise.stats.tails import normal_bound
from rankwise.stats.walsh import FAILURE, finite_leads, ordered_sums

EXACT_INTERVAL_DATASETS = 300


@dataclass(frozen=True, kw_only=True)
class EffectSize:
    """The first method's lead over the second, with confidence intervals.

    Attributes
    ----------
    difference : Hodges and Lehmann's estimate, the median of the averages of any two differences.
        Its interval inverts Wilcoxon's test with ties kept, and is infinite on too few data sets.
    win_chance : the share of data sets won, with a tie as half. Its interval is Wilson's, with
        continuity correction.
    """

    difference: float
    difference_low: float
    difference_high: float
    win_chance: float
    win_chance_low: float
    win_chance_high: float


def effect_size(
    a: ArrayLike, b: ArrayLike, *, alpha: float = 0.05, relative: bool = False
) -> EffectSize:
    """Estimate how much higher a is than b on paired scores, with intervals at level 1 - alpha.

    >>> effect = effect_size([3, 5, 7, 9, 11, 13], [2, 3, 4, 5, 6, 7])
    >>> effect.difference, effect.difference_low, effect.difference_high
    (3.5, 1.0, 6.0)
    """
    require_level(alpha)
    require_flag("relative", relative)
    differences, slack = ties.subtract(*as_pair(a, b), relative)
    return effect_of(differences[0], slack[0], alpha)


def effect_of(differences: Floats, slack: Floats, alpha: float) -> EffectSize:
    leads = np.sort(finite_leads(differences))
    if not (n := len(leads)):
        return EffectSize(**dict.fromkeys(EffectSize.__annotations__, math.nan))
    count, outside = n * (n + 1) // 2, _sums_outside(n, alpha)
    ends = [max(outside, 0), count - 1 - max(outside, 0)]
    averages = ordered_sums(leads, [(count - 1) // 2, count // 2, *ends]) / 2
    values = np.array([averages[:2].mean(), *averages[2:]])
    # An end that is 0 but for rounding must not seem to exclude 0.
    noise = slack[slack > 0]
    values[np.abs(values) <= (noise.min() if noise.size else 0)] = 0
    middle, low, high = np.where(np.abs(values) > FAILURE / 8, np.copysign(np.inf, values), values)
    share = float(np.sign(leads).mean() + 1) / 2
    return EffectSize(
        difference=float(middle),
        difference_low=float(low) if outside >= 0 else -math.inf,
        difference_high=float(high) if outside >= 0 else math.inf,
        win_chance=share,
        win_chance_low=_wilson_lower(share, n, alpha),
        win_chance_high=1 - _wilson_lower(1 - share, n, alpha),
    )


@lru_cache(maxsize=1024)
def _sums_outside(n: int, alpha: float) -> int:
    """Return the largest rank sum that Wilcoxon's test rejects, or -1 if it rejects none."""
    centre = n * (n + 1) / 4
    if n > EXACT_INTERVAL_DATASETS:
        return math.floor(centre - 0.5 - normal_bound(alpha) * math.sqrt(centre * (2 * n + 1) / 6))
    cdf = subset_sum_cdf(np.arange(1, n + 1)[None], int(centre))[0]
    return int(np.searchsorted(cdf, alpha / 2, side="right")) - 1


def _wilson_lower(share: float, n: int, alpha: float) -> float:
    wins, z = share * n - 0.5, normal_bound(alpha)
    if wins <= 0:
        return 0.0
    return (wins + z * z / 2 - z * math.sqrt(wins * (1 - wins / n) + z * z / 4)) / (n + z * z)


def contrast_estimation(scores: Table) -> pd.DataFrame:
    """Estimate each row method's score less each column method's, from medians (Doksum, 1967).

    Unlike the pairs' own medians, these estimates add up: (A - B) + (B - C) = A - C.

    >>> contrast_estimation([[5, 3], [7, 6], [9, 5]]).to_numpy().tolist()
    [[0.0, 2.0], [-2.0, 0.0]]
    """
    values, _, _, methods = as_matrix(scores)
    by_method = np.ascontiguousarray(values.T)
    medians = np.zeros((len(by_method), len(by_method)))
    for first, own in enumerate(by_method[:-1]):
        medians[first, first + 1 :] = np.median(own - by_method[first + 1 :], axis=1)
    levels = observed_means(medians - medians.T, axis=1)
    return pd.DataFrame(levels[:, None] - levels, methods, methods)
