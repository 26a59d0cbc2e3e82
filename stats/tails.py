"""Tail probabilities of the normal and chi-square distributions.

Both have closed forms here, and importing SciPy would cost half as much again as a whole
`rankwise compare`.
"""

import math
import sys

import numpy as np

from rankwise.stats.arrays import Floats

# A p-value is never 0. One too small for a float is given as this upper bound.
SMALLEST_PVALUE = sys.float_info.min


def bounded(pvalues: Floats) -> Floats:
    return np.clip(pvalues, SMALLEST_PVALUE, 1.0)


def two_sided_normal(z: Floats) -> Floats:
    return bounded(np.array([math.erfc(abs(value) / math.sqrt(2)) for value in z.tolist()]))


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
