"""Tail probabilities of the normal, chi-square, F and t distributions.

Each is a few lines here, and importing SciPy would cost half as much again as a whole
`rankwise compare`.
"""

import math
import sys
from itertools import count
from statistics import NormalDist

import numpy as np

from rankwise.stats.arrays import Floats

# A p-value is never 0. One too small for a float is given as this upper bound.
SMALLEST_PVALUE = sys.float_info.min


def bounded(pvalues: Floats) -> Floats:
    return np.minimum(np.maximum(pvalues, SMALLEST_PVALUE), 1.0)


def two_sided_normal(z: Floats) -> Floats:
    return bounded(2 * normal_tail(np.abs(z)))


def normal_tail(z: Floats) -> Floats:
    """Return P(Z >= z)."""
    scaled = (z / math.sqrt(2)).ravel().tolist()
    return np.fromiter(map(math.erfc, scaled), float, z.size).reshape(z.shape) / 2


def normal_bound(pvalue: float) -> float:
    """Return the |z| that has this two-sided p-value."""
    return abs(NormalDist().inv_cdf(pvalue / 2))


def chi_square_tail(statistic: float, degrees_of_freedom: int) -> float:
    """Return P(X >= statistic), by Abramowitz and Stegun's finite series 26.4.4 and 26.4.5."""
    if statistic <= 0:
        return 1.0
    half = statistic / 2
    odd = degrees_of_freedom % 2
    powers = [term + odd / 2 for term in range(degrees_of_freedom // 2)]
    tail = odd * math.erfc(math.sqrt(half)) + math.fsum(
        math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers
    )
    return min(max(tail, SMALLEST_PVALUE), 1.0)


def f_tail(statistic: float, numerator: int, denominator: int) -> float:
    """Return P(F >= statistic) for these degrees of freedom."""
    odds = numerator * statistic / denominator
    if not 0 < odds < math.inf:
        return SMALLEST_PVALUE if odds > 0 else 1.0
    a, b = denominator / 2, numerator / 2
    # The continued fraction converges quickly only on the near side of the beta's mean.
    near = odds > (b + 1) / (a + 1)
    tail = _incomplete_beta(a, b, odds) if near else 1 - _incomplete_beta(b, a, 1 / odds)
    return max(tail, SMALLEST_PVALUE)


def t_tail(t: float, degrees_of_freedom: int) -> float:
    """Return P(T >= t)."""
    beyond = f_tail(t * t, 1, degrees_of_freedom) / 2
    return beyond if t > 0 else 1 - beyond


def _incomplete_beta(a: float, b: float, odds: float) -> float:
    """Return I_x(a, b) at x = 1 / (1 + odds), by Abramowitz and Stegun's fraction 26.5.8."""
    x = 1 / (1 + odds)
    fraction, upper, lower = 1.0, 1.0, math.inf
    for step in count(1):
        m = step // 2
        term = -(a + m) * (a + b + m) if step % 2 else m * (b - m)
        term *= x / ((a + step - 1) * (a + step))
        upper, lower = 1 + term / upper, 1 + term / lower
        fraction *= upper / lower
        if step % 2 and abs(upper / lower - 1) < 1e-15:
            break
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(-a * math.log1p(odds) - b * math.log1p(1 / odds) - log_beta) / (a * fraction)
