"""Bayesian sign and signed-rank tests with a region of practical equivalence (the rope).

They follow Benavoli, Corani, Demšar and Zaffalon (2017). The rope includes its edges.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rankwise._files.errors import InputError
from rankwise.stats import ties
from rankwise.stats.arrays import Floats, Ints
from rankwise.stats.matrix import as_pair, require_whole
from rankwise.stats.walsh import finite_leads

BAYESIAN_TESTS = ("signed-rank", "sign")
REGIONS = ("a_better", "equivalent", "b_better")
DRAWS = 50_000
MAX_DRAWS = 10_000_000
MAX_WEIGHTS = 20_000_000_000
# Drawing a weight costs about as much as using it for this many pairs.
_COST_OF_DRAWING = 8
_WEIGHTS_AT_A_TIME = 2**17
_SIGN_PRIOR, _SIGNED_RANK_PRIOR = 1, 0.5


@dataclass(frozen=True, kw_only=True, eq=False)
class Posterior:
    """The chance that each region is the most probable one. "Better" is "higher" on raw scores.

    `draws` has a row for each draw from the posterior, with the probabilities of the three regions
    in the same order.
    """

    a_better: float
    equivalent: float
    b_better: float
    sample: Callable[[], Floats] = field(repr=False)

    @cached_property
    def draws(self) -> Floats:
        """The draws from the posterior, made on first use."""
        return self.sample()


def bayesian_sign_test(
    a: ArrayLike, b: ArrayLike, *, rope: float, draws: int = DRAWS, seed: int = 0
) -> Posterior:
    """Run the Bayesian sign test, with a prior weight of 1 on the rope.

    The three chances come from quadrature; `draws` and `seed` affect only `Posterior.draws`.

    >>> round(bayesian_sign_test([5, 6, 7], [1, 1, 1], rope=0.5).a_better, 3)
    0.875
    """
    return _on_pair("sign", a, b, rope, draws, seed)


def bayesian_signed_rank_test(
    a: ArrayLike, b: ArrayLike, *, rope: float, draws: int = DRAWS, seed: int = 0
) -> Posterior:
    """Run the Bayesian signed-rank test, with a prior weight of 0.5 at a difference of 0.

    >>> round(bayesian_signed_rank_test([5, 6, 7], [1, 1, 1], rope=0.5).a_better, 1)
    1.0
    """
    return _on_pair("signed-rank", a, b, rope, draws, seed)


def _on_pair(
    test: str, a: ArrayLike, b: ArrayLike, rope: float, draws: int, seed: int
) -> Posterior:
    require_rope(rope)
    require_sampling(draws, seed)
    differences, slack = ties.subtract(*as_pair(a, b))
    require_affordable(test, 1, differences.shape[1], draws)
    return posterior_of(test, differences[0], slack[0], rope, draws, seed)


def require_rope(rope: float) -> None:
    if not (isinstance(rope, Real) and 0 <= float(rope) <= 1e300):
        raise InputError(
            "The rope is the largest difference that does not matter, in the scores' units, such "
            f"as 0.01. It cannot be {rope}."
        )


def require_sampling(draws: int, seed: int) -> None:
    require_whole("draws", draws, least=100)
    require_whole("seed", seed, least=0)
    if draws > MAX_DRAWS:
        raise InputError(f"draws must be at most {MAX_DRAWS:,}, but it is {draws:,}.")


def require_affordable(test: str, pairs: int, datasets: int, draws: int) -> None:
    if test == "signed-rank" and (pairs + _COST_OF_DRAWING) * datasets * draws > MAX_WEIGHTS:
        raise InputError(
            f"The Bayesian signed-rank test would take too long with {draws:,} draws on this "
            "table. Use --bayesian sign, name a --control, or lower --draws."
        )


def posterior_of(
    test: str, differences: Floats, slack: Floats, rope: float, draws: int, seed: int
) -> Posterior:
    if test == "sign":
        counts = _region_counts(differences[None], slack[None], rope)[0]
        chances = _largest_of_dirichlet(*counts.tolist())
        sample = partial(_dirichlet_draws, counts, draws, seed)
    else:
        cuts = [_cuts(differences, slack, rope)]
        drawn = np.concatenate([masses for _, masses in _signed_rank_draws(cuts, draws, seed)], 1)
        chances = tuple((_times_largest(drawn) / draws).tolist())
        sample = partial(np.clip, drawn.T.astype(np.float64), 0, 1)
    return Posterior(**dict(zip(REGIONS, chances, strict=True)), sample=sample)


def region_chances(
    test: str, differences: Floats, slack: Floats, rope: float, draws: int, seed: int
) -> Floats:
    """Return the three chances for each row of differences, as `posterior_of` gives them."""
    if test == "sign":
        counts = _region_counts(differences, slack, rope).tolist()
        return np.array([_largest_of_dirichlet(*row) for row in counts])
    cuts = [_cuts(*row, rope) for row in zip(differences, slack, strict=True)]
    times = np.zeros((len(cuts), 3))
    for n in {len(above) for above, _ in cuts}:
        rows = [row for row, (above, _) in enumerate(cuts) if len(above) == n]
        for place, masses in _signed_rank_draws([cuts[row] for row in rows], draws, seed):
            times[rows[place]] += _times_largest(masses)
    return times / draws


def _region_counts(differences: Floats, slack: Floats, rope: float) -> Ints:
    """Return the Dirichlet posterior's parameters."""
    above = np.count_nonzero(differences - slack > rope, axis=1)
    below = np.count_nonzero(differences + slack < -rope, axis=1)
    inside = np.count_nonzero(~np.isnan(differences), axis=1) - above - below
    return np.column_stack([above, inside + _SIGN_PRIOR, below])


@lru_cache(maxsize=4096)
def _largest_of_dirichlet(*shapes: int) -> tuple[float, ...]:
    """Integrate, over log x, each gamma variable's density times the others' lying below it."""
    from scipy.special import gammainc, gammainccinv, gammaincinv

    span = gammaincinv(max(shapes), 1e-17), gammainccinv(max(shapes), 1e-17)
    x = np.geomspace(*span, 400)
    below = [gammainc(shape, x) if shape else np.ones_like(x) for shape in shapes]
    chances = [
        float(np.exp(shape * np.log(x) - x - math.lgamma(shape)) @ (below[i - 1] * below[i - 2]))
        if shape
        else 0.0
        for i, shape in enumerate(shapes)
    ]
    return tuple(chance / math.fsum(chances) for chance in chances)


def _dirichlet_draws(shapes: Ints, draws: int, seed: int) -> Floats:
    weights = np.random.default_rng(seed).standard_gamma(shapes, (draws, 3))
    return weights / weights.sum(axis=1, keepdims=True)


def _cuts(differences: Floats, slack: Floats, rope: float) -> tuple[Ints, Ints]:
    """Place the prior's 0 first, then the sorted differences.

    For each, return how many of those sorted differences fail to lift its sum above the rope,
    and how many pull it below.
    """
    low, high = (np.sort(finite_leads(differences + sign * slack)) for sign in (-1, 1))
    return (
        np.searchsorted(low, 2 * rope - np.append(0, low), side="right"),
        np.searchsorted(high, -2 * rope - np.append(0, high), side="left"),
    )


def _signed_rank_draws(
    cuts: list[tuple[Ints, Ints]], draws: int, seed: int
) -> Iterator[tuple[int, NDArray[Any]]]:
    """Yield a pair's place in `cuts` and a batch of its three masses, one column to a draw.

    A mass is the sum of w[i] w[j] over the sums d[i] + d[j] in a region. On sorted differences
    the inner sum is a running total, so a draw costs n steps, not n², and serves every pair.
    """
    rng, size = np.random.default_rng(seed), len(cuts[0][0])
    step = max(16, _WEIGHTS_AT_A_TIME // size)
    for done in range(0, draws, step):
        # Single precision is twice as fast, and far finer than the sampling error.
        weights = rng.random((size, min(step, draws - done)), dtype=np.float32)
        np.log(weights + np.float32(2**-25), out=weights)  # exponentials, with their sign flipped
        weights[0] = -rng.standard_gamma(_SIGNED_RANK_PRIOR, weights.shape[1])
        weights /= weights.sum(axis=0)
        running = _running_totals(weights)
        # The prior meets each difference twice, as i and as j.
        weights[0] *= 2
        everything = running[-1] * weights.sum(axis=0)
        for place, (not_above, below) in enumerate(cuts):
            upper = everything - np.einsum("ij,ij->j", weights, running[not_above])
            lower = np.einsum("ij,ij->j", weights, running[below])
            yield place, np.stack([upper, 1 - upper - lower, lower])


def _running_totals(weights: NDArray[np.float32]) -> NDArray[np.float32]:
    """Row i is the total weight of the i smallest differences; the prior's is left out."""
    running = np.zeros_like(weights)
    if len(weights) > weights.shape[1]:
        running[1:] = np.cumsum(weights[1:], axis=0, dtype=np.float64)
    else:  # on long rows, adding row by row is several times faster than cumsum
        for row in range(1, len(weights)):
            np.add(running[row - 1], weights[row], out=running[row])
    return running


def _times_largest(masses: NDArray[Any]) -> Floats:
    largest = masses == masses.max(axis=0)
    # An exact draw between regions is shared, so that the order of a and b cannot matter.
    return (largest / largest.sum(axis=0)).sum(axis=1)
