"""Quick bounds on Wilcoxon's p-values once some data sets are removed, with no new ranking.

The signed sum of untied ranks adds, for any two data sets and for each one alone, the sign of the
larger difference. So what a removed data set takes away is known beforehand.
"""

from functools import lru_cache

import numpy as np

from rankwise.stats import ties
from rankwise.stats.arrays import Bools, Floats, Ints
from rankwise.stats.saddlepoint import PROMISED_ERROR, SMALLEST_PROMISED
from rankwise.stats.signflip import ALWAYS_EXACT_TERMS, subset_sum_cdf
from rankwise.stats.tails import two_sided_normal

_STEPS_IN_Z, _LARGEST_Z = 256, 7


class Screen:
    """Takes a row of differences for each pair. Zeros and gaps are dropped, as in the test."""

    def __init__(self, differences: Floats, slack: Floats) -> None:
        differences = np.where(np.isnan(differences), 0.0, differences)
        order = np.argsort(np.abs(differences), axis=1)
        rising = np.take_along_axis(differences, order, axis=1)
        signs = np.sign(rising)
        signed_ranks = signs * np.cumsum(signs != 0, axis=1)
        larger = signs.sum(axis=1, keepdims=True) - np.cumsum(signs, axis=1)
        shares = np.empty_like(signs)
        np.put_along_axis(shares, order, (signed_ranks + larger) * (signs != 0), axis=1)
        self._terms = np.stack([shares, differences > 0, differences < 0])
        self._sums, self._counts = signed_ranks.sum(axis=1), np.count_nonzero(signs, axis=1)

        # No subset has ties beyond these groups, so none moves a signed sum further than this.
        with np.errstate(invalid="ignore"):
            apart = np.diff(np.abs(rising), axis=1) > slack.max(axis=1, keepdims=True)
        ranks = ties.doubled_ranks(ties.group_starts(~apart & (signs[:, :-1] != 0))) / 2
        self._tie_shift = np.abs(ranks - np.arange(1, ranks.shape[1] + 1)).sum(axis=1)

    def all_pairs(self, removed: Bools) -> tuple[Floats, Floats, Floats]:
        """Return the lowest p, the highest p and the lead, for each row of `removed` and pair."""
        return self._bounds(*removed.astype(np.float64) @ self._terms.transpose(0, 2, 1))

    def own_pairs(self, removed: Bools) -> tuple[Floats, Floats, Floats]:
        """As `all_pairs`, where each pair has its own row of `removed`."""
        return self._bounds(*np.einsum("pn,kpn->kp", removed, self._terms))

    def _bounds(
        self, shares: Floats, wins: Floats, losses: Floats
    ) -> tuple[Floats, Floats, Floats]:
        # Two removed data sets were taken off twice. Of a win and a loss, either may be the larger.
        lead = self._sums - shares + (wins * (wins - 1) - losses * (losses - 1)) / 2
        # Ties shift both the observed sum and each sum that it is compared with.
        doubt = wins * losses + 2 * self._tie_shift
        counts = (self._counts - wins - losses).astype(np.int64)
        low = untied_bound(counts, np.abs(lead) + doubt, -1)
        return low, untied_bound(counts, np.maximum(np.abs(lead) - doubt, 0), 1), lead


def untied_bound(counts: Ints, distances: Floats, side: int) -> Floats:
    """Bound, from above (1) or below (-1), the p-value of a signed sum of the ranks 1 to count.

    The bound also holds for an approximation of that p-value.
    """
    bounds = _normal_bound(np.maximum(counts, 1), distances, side)
    for count in np.unique(counts[counts <= ALWAYS_EXACT_TERMS]).tolist():
        chosen = counts == count
        smaller_total = (count * (count + 1) / 2 - distances[chosen]) // 2
        tails = _untied_tails(count).take(smaller_total.astype(np.int64) + 1, mode="clip")
        bounds[chosen] = tails * (1 + side * 1e-9)
    return np.minimum(bounds, 1.0)


def _normal_bound(counts: Ints, distances: Floats, side: int) -> Floats:
    z = distances / np.sqrt(counts * (counts + 1.0) * (2 * counts + 1) / 6)
    # Cornish and Fisher's term for light tails is 0.15 (z³ - 3z) / n. Later ones add to it.
    z += (0.12 if side > 0 else 0.3) * z * (z * z - 3) / counts - side * 0.025
    steps = np.clip(z * _STEPS_IN_Z + (side < 0), 0, _LARGEST_Z * _STEPS_IN_Z).astype(np.int64)
    tails = _normal_tails()[steps] * (1 + side * PROMISED_ERROR)
    if side > 0:
        return np.maximum(tails, 10 * SMALLEST_PROMISED)
    return tails * (tails > SMALLEST_PROMISED)


@lru_cache(maxsize=1)
def _normal_tails() -> Floats:
    return two_sided_normal(np.arange(_LARGEST_Z * _STEPS_IN_Z + 1) / _STEPS_IN_Z)


@lru_cache(maxsize=ALWAYS_EXACT_TERMS + 1)
def _untied_tails(count: int) -> Floats:
    """Return the p-value for each smaller rank total, from -1 up to the middle."""
    return np.append(0, 2 * subset_sum_cdf(np.arange(count + 1)[None], count * (count + 1) // 4))
