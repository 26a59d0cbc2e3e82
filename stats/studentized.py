"""Nemenyi's test of all pairs, from the range of k normal variables."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from rankwise.stats.arrays import Floats
from rankwise.stats.matrix import Table, require_level, require_whole
from rankwise.stats.omnibus import RANKINGS
from rankwise.stats.ranks import friedman_ranks
from rankwise.stats.tails import bounded, normal_bound, normal_tail

# The trapezoid rule is exact to rounding on a smooth bell. This one lies near half the range.
_STEP = 0.125
_GRID = np.arange(-68, 69) * _STEP
_RANGES_AT_A_TIME = 1_000


@dataclass(frozen=True, kw_only=True, eq=False)
class NemenyiResult:
    """Two methods differ when their mean Friedman ranks are `critical_difference` or more apart.

    `pvalues` is methods by methods, and already allows for the number of pairs.
    """

    datasets: int
    alpha: float
    mean_ranks: pd.Series = field(repr=False)
    pvalues: pd.DataFrame = field(repr=False)

    @cached_property
    def critical_difference(self) -> float:
        """The smallest significant gap between two mean ranks, at `alpha`."""
        return critical_difference(len(self.mean_ranks), self.datasets, alpha=self.alpha)


def nemenyi(scores: Table, *, higher_is_better: bool = True, alpha: float = 0.05) -> NemenyiResult:
    """Run Nemenyi's test (1963) on Friedman's ranks. Rows are data sets, columns methods.

    >>> from rankwise.stats import load_example
    >>> result = nemenyi(load_example().table)
    >>> round(result.critical_difference, 2), bool(result.pvalues.loc["IPADE", "1NN"] < 0.05)
    (1.7, True)
    """
    require_level(alpha)
    ranks = friedman_ranks(scores, higher_is_better=higher_is_better)
    means = pd.Series(ranks.to_numpy().mean(axis=0), ranks.columns, copy=False)
    return nemenyi_on_ranks(means, len(ranks), alpha)


def nemenyi_on_ranks(mean_ranks: pd.Series, datasets: int, alpha: float) -> NemenyiResult:
    values, methods = mean_ranks.to_numpy(), mean_ranks.index
    z = (values[:, None] - values) / RANKINGS["friedman"].standard_error(datasets, len(values))
    return NemenyiResult(
        datasets=datasets,
        alpha=alpha,
        mean_ranks=mean_ranks,
        pvalues=pd.DataFrame(nemenyi_pvalues(z, len(values)), methods, methods),
    )


def critical_difference(methods: int, datasets: int, *, alpha: float = 0.05) -> float:
    """Return the gap in mean Friedman rank that Nemenyi's test needs.

    >>> round(critical_difference(methods=4, datasets=14), 3)
    1.254
    """
    require_level(alpha)
    require_whole("methods", methods, least=2)
    require_whole("datasets", datasets, least=1)

    def excess(z: float) -> float:
        return math.log(nemenyi_pvalues(np.array([z]), methods)[0] / alpha)

    # Secant steps from Bonferroni's bound, on a logarithm that is nearly straight.
    last = normal_bound(alpha / math.comb(methods, 2))
    z, last_excess = 0.99 * last, excess(last)
    while abs(z - last) > 1e-10 and (now := excess(z)) != last_excess:
        last, last_excess, z = z, now, z - now * (z - last) / (now - last_excess)
    return z * RANKINGS["friedman"].standard_error(datasets, methods)


def nemenyi_pvalues(z: Floats, methods: int) -> Floats:
    """Return the chance that the largest |z| over all pairs of `methods` reaches each z."""
    ranges, places = np.unique(np.abs(z).ravel() * math.sqrt(2), return_inverse=True)
    tails = [
        _range_tail(ranges[start : start + _RANGES_AT_A_TIME, None], methods)
        for start in range(0, len(ranges), _RANGES_AT_A_TIME)
    ]
    return bounded(np.where(z == 0, 1.0, np.concatenate(tails)[places].reshape(z.shape)))


def _range_tail(ranges: Floats, k: int) -> Floats:
    """Integrate over the largest variable the chance that another lies a range below it."""
    largest = ranges / 2 + _GRID
    beyond = normal_tail(largest)
    # The grid is symmetric, so P(Z < largest - range) is the same tail, mirrored.
    below, far_below = np.maximum(1 - beyond, 1e-300), beyond[:, ::-1]
    with np.errstate(divide="ignore"):
        any_far = -np.expm1((k - 1) * np.log1p(-np.minimum(far_below / below, 1.0)))
    density = k * np.exp(-(largest**2) / 2) / math.sqrt(2 * math.pi) * below ** (k - 1)
    return (density * any_far).sum(axis=1) * _STEP
