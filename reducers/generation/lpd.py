"""Learning prototypes and distances."""

import math
from typing import NamedTuple

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Reducer, Seed, generator_from
from rankwise.reducers.classes import classes_of
from rankwise.reducers.generation.space import FeatureLevels, make_space, snap
from rankwise.reducers.generation.start import share_of, stratified_start
from rankwise.reducers.kernels import inlined, kernel, routine
from rankwise.reducers.neighbours.weighted import Weighted, measure, nearest_weighted, weighted_pool
from rankwise.reducers.parameters import count_parameter, share_parameter


class Descent(NamedTuple):
    slope: float
    position_rate: float
    weight_rate: float
    tolerance: float


class LPD(Reducer):
    """Learn positions, and a weight for each feature of each prototype, by gradient descent.

    The loss is a smoothed count of 1-NN errors: a sigmoid of the ratio between a row's distances
    to its nearest prototypes of its own class and of any other. `predict` uses the weights, so
    the prototypes alone, as `fit_resample` returns them, classify differently and usually worse.

    R. Paredes and E. Vidal, "Learning prototypes and distances: A prototype reduction technique
    based on nearest neighbor error minimization", Pattern Recognition 39(2), 2006. The defaults are
    the authors'. The steps suit features of unit variance, so the weights start at one over each
    feature's standard deviation. The result is the iterate with the lowest loss, and its prototypes
    may lie outside the training range.

    Parameters
    ----------
    iterations : the most passes over the rows.
    fraction : the prototypes as a share of the rows. Every class gets at least one.
    slope : the steepness of the sigmoid, β.
    position_rate, weight_rate : the step sizes ν and μ.
    tolerance : stop when a pass changes the loss by less than this.
    feature_levels : for each feature None, or the values to which it is snapped at the end.
    random_state : the seed.

    Attributes
    ----------
    feature_weights_ : the factor on each coordinate difference, shaped as `prototypes_`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> LPD(random_state=0).fit(*load_iris(return_X_y=True)).feature_weights_.shape
    (7, 4)
    """

    kind = "generation"
    caveat = "It also learns a weight for each feature of each prototype, which reduction ignores."
    most_rows = 50_000

    def __init__(
        self,
        *,
        iterations: int = 10_000,
        fraction: float = 0.05,
        slope: float = 10.0,
        position_rate: float = 0.01,
        weight_rate: float = 0.001,
        tolerance: float = 1e-7,
        feature_levels: FeatureLevels = None,
        random_state: Seed = None,
    ) -> None:
        self.iterations = iterations
        self.fraction = fraction
        self.slope = slope
        self.position_rate = position_rate
        self.weight_rate = weight_rate
        self.tolerance = tolerance
        self.feature_levels = feature_levels
        self.random_state = random_state

    def _reduce(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        iterations = count_parameter("iterations", self.iterations)
        size = share_of(len(X), share_parameter("fraction", self.fraction))
        descent = Descent(
            *(share_parameter(n, getattr(self, n), most=100) for n in Descent._fields)
        )
        space = make_space(X, self.feature_levels)
        start = stratified_start(y, size, generator_from(self.random_state))
        start = start[np.argsort(y[start], kind="stable")]

        # A constant feature has no unit to measure it in, and gets no weight.
        centre, deviation = X.mean(axis=0), X.std(axis=0) * (space.high > space.low)
        scale = np.divide(1, deviation, out=np.zeros_like(deviation), where=deviation > 0)
        standard = (X - centre) * scale
        bounds = classes_of(y[start]).starts
        positions, weights = descend(standard, y, standard[start], bounds, descent, iterations)
        self.feature_weights_ = np.abs(weights) * scale
        return snap(space, X[start] + (positions - standard[start]) * deviation), y[start]

    def _nearest(self, X: Floats, *, apart: bool) -> Ints:
        return nearest_weighted(self.prototypes_.copy(), self.feature_weights_.copy(), X, apart)


@kernel
def descend(
    X: Floats, y: Ints, positions: Floats, bounds: Ints, descent: Descent, iterations: int
) -> tuple[Floats, Floats]:
    """Class c has the prototypes from bounds[c] to bounds[c + 1]."""
    weights, every = np.ones_like(positions), np.arange(len(positions))
    best, lowest, previous = (positions, weights), np.inf, np.inf
    for _ in range(iterations + 1 if len(bounds) > 2 else 0):
        pool = weighted_pool(positions, weights, every)
        pulls, stretches = np.zeros_like(positions), np.zeros_like(positions)
        lengths = pool.points.lengths.ravel()[: len(every)]
        loss = _pass(X, y, positions, bounds, pool, lengths, descent.slope, pulls, stretches)
        if loss < lowest:
            best, lowest = (positions, weights), loss
        if not abs(loss - previous) >= descent.tolerance:
            break
        positions = positions - descent.position_rate * weights * weights * pulls
        weights, previous = weights - descent.weight_rate * weights * stretches, loss
    return best


@routine
def _pass(
    X: Floats,
    y: Ints,
    positions: Floats,
    bounds: Ints,
    pool: Weighted,
    lengths: Floats,
    slope: float,
    pulls: Floats,
    stretches: Floats,
) -> float:
    """Return the loss, and sum its gradient. `lengths` is the pool's array of distances."""
    loss = 0.0
    for i in range(len(X)):
        measure(pool, X[i])
        start, stop = bounds[y[i]], bounds[y[i] + 1]
        own, own_length = _least(lengths, start, stop, -1, np.inf)
        enemy, enemy_length = _least(lengths, 0, start, -1, np.inf)
        enemy, enemy_length = _least(lengths, stop, len(lengths), enemy, enemy_length)
        ratio = math.sqrt(own_length / enemy_length) if own_length != enemy_length else 1.0
        error = 1 / (1 + math.exp(slope * (1 - ratio)))
        loss += error
        if 0 < ratio < np.inf and 0 < own_length < np.inf:
            force = slope * error * (1 - error) * ratio
            for j, factor in ((own, force / own_length), (enemy, -force / enemy_length)):
                for k in range(X.shape[1]):
                    difference = positions[j, k] - X[i, k]
                    pulls[j, k] += factor * difference
                    stretches[j, k] += factor * difference * difference
    return loss / len(X)


@inlined
def _least(lengths: Floats, start: int, stop: int, index: int, least: float) -> tuple[int, float]:
    for j in range(start, stop):
        index, least = (j, lengths[j]) if lengths[j] < least else (index, least)
    return index, least
