"""Prototypes as the means of a Gaussian mixture in each class."""

import math
from typing import NamedTuple

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Reducer, Seed, generator_from
from rankwise.reducers.classes import centroids_of, classes_of
from rankwise.reducers.generation.space import (
    FeatureLevels,
    from_unit,
    make_space,
    settled,
    to_unit,
)
from rankwise.reducers.generation.start import share_of
from rankwise.reducers.kernels import kernel, routine
from rankwise.reducers.neighbours import nearest
from rankwise.reducers.neighbours.weighted import Weighted, measure, weighted_pool
from rankwise.reducers.parameters import count_parameter, share_parameter

_JITTER = 0.01
_FIRST_VARIANCE = 0.01
_LEAST_VARIANCE = 1e-6
# A responsibility this far below a row's largest, in logarithms, is lost in rounding their sum.
_NEGLIGIBLE = 37.0


class Mixture(NamedTuple):
    weights: Floats
    means: Floats
    variances: Floats


class MixtGauss(Reducer):
    """Fit a mixture of axis-parallel Gaussians to each class by EM, and keep the means.

    The result is the step whose means label the most training rows correctly.

    M. Lozano, J. M. Sotoca, J. S. Sánchez, F. Pla, E. Pękalska and R. P. W. Duin, "Experimental
    study on prototype optimisation algorithms for prototype-based classification in vector
    spaces", Pattern Recognition 39(10), 2006. KEEL's version never updates the variances; this
    one does, and keeps each standard deviation above a thousandth of the feature's range. Steps are
    judged by overall accuracy. Undoing them class by class, where recall fell, stalls at once when
    two classes trade errors, and was less accurate.

    Parameters
    ----------
    fraction : the prototypes as a share of the rows: 1 minus the study's reduction rate. Every
        class gets the same number, and at least one.
    iterations : the most EM steps.
    patience : stop after this many steps in a row without a new best. The means start almost
        together, and can take 25 steps to part.
    feature_levels : for each feature None, or the values to which it is snapped at the end.
    random_state : the seed.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> MixtGauss(random_state=0).fit(*load_iris(return_X_y=True)).prototype_labels_.tolist()
    [0, 0, 1, 1, 2, 2]
    """

    kind = "generation"
    most_rows = 200_000

    def __init__(
        self,
        *,
        fraction: float = 0.05,
        iterations: int = 100,
        patience: int = 30,
        feature_levels: FeatureLevels = None,
        random_state: Seed = None,
    ) -> None:
        self.fraction = fraction
        self.iterations = iterations
        self.patience = patience
        self.feature_levels = feature_levels
        self.random_state = random_state

    def _reduce(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        count = int(y.max()) + 1
        each = max(1, share_of(len(X), share_parameter("fraction", self.fraction)) // count)
        iterations = count_parameter("iterations", self.iterations)
        patience = count_parameter("patience", self.patience, least=1)
        space = make_space(X, self.feature_levels)
        rng = generator_from(self.random_state)
        unit = to_unit(space, X)
        members = [unit[rows] for rows in classes_of(y).split()]

        shape = (each, X.shape[1])
        mixtures = [
            Mixture(
                np.full(each, 1 / each),
                (centroid + rng.uniform(-_JITTER, _JITTER, shape)).clip(0, 1),
                np.full(shape, _FIRST_VARIANCE),
            )
            for centroid in centroids_of(unit, y, count)
        ]
        labels, fewest, stalled = np.arange(count).repeat(each), len(X) + 1, 0
        for step in range(iterations + 1):
            if step:
                mixtures = list(map(em_step, members, mixtures))
            means = settled(space, from_unit(space, np.vstack([m.means for m in mixtures])))
            errors, stalled = int((labels[nearest(means, X)] != y).sum()), stalled + 1
            if errors < fewest:
                best, fewest, stalled = means, errors, 0
            if stalled == patience:
                break
        return best, labels


@kernel
def em_step(X: Floats, mixture: Mixture) -> Mixture:
    """A component that is responsible for no row stays as it is."""
    weights, means, variances = (
        mixture.weights.copy(),
        mixture.means.copy(),
        mixture.variances.copy(),
    )
    pool = weighted_pool(means, np.sqrt(0.5 / variances), np.arange(len(means)))
    heights = np.log(weights) - np.log(variances).sum(axis=1) / 2
    sums = Mixture(np.zeros_like(weights), np.zeros_like(means), np.zeros_like(means))
    _accumulate(X, pool, pool.points.lengths.ravel()[: len(means)], heights, sums)
    for j in range(len(means)):
        if sums.weights[j]:
            weights[j] = sums.weights[j] / len(X)
            for k in range(X.shape[1]):
                means[j, k] = sums.means[j, k] / sums.weights[j]
                variance = sums.variances[j, k] / sums.weights[j] - means[j, k] ** 2
                variances[j, k] = max(variance, _LEAST_VARIANCE)
    return Mixture(weights, means, variances)


@routine
def _accumulate(X: Floats, pool: Weighted, shares: Floats, heights: Floats, sums: Mixture) -> None:
    """Sum 1, x and x², weighted by responsibility. `shares` is the pool's array of distances."""
    for x in X:
        measure(pool, x)
        highest, total = -np.inf, 0.0
        for j in range(len(shares)):
            shares[j] = heights[j] - shares[j]
            highest = max(highest, shares[j])
        for j in range(len(shares)):
            shares[j] = math.exp(shares[j] - highest) if shares[j] > highest - _NEGLIGIBLE else 0.0
            total += shares[j]
        for j in range(len(shares)):
            if shares[j]:
                share = shares[j] / total
                sums.weights[j] += share
                for k in range(len(x)):
                    sums.means[j, k] += share * x[k]
                    sums.variances[j, k] += share * x[k] * x[k]
