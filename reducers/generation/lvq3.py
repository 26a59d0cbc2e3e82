"""Kohonen's LVQ3."""

import math

from rankwise.reducers.base import Reducer, Seed, count_parameter, generator_from, share_parameter
from rankwise.reducers.generation.space import FeatureLevels, make_space, snap
from rankwise.reducers.generation.start import stratified_start
from rankwise.reducers.kernels import Floats, Ints, kernel
from rankwise.reducers.neighbours import two_nearest


class LVQ3(Reducer):
    """Learning vector quantisation: nudge a random sample of rows towards better boundaries.

    Rows are presented one at a time. If a row's two nearest prototypes both have its class, both
    move a little towards it. If only one has, and the row lies in a window around their
    boundary, that one moves towards it and the other away.

    T. Kohonen, "The self-organizing map", Proceedings of the IEEE 78(9), 1990. The defaults are
    those of the IPADE study. The push away is as strong as the pull, where KEEL's is a tenth of
    it. The learning rate is constant. Results are limited to each feature's training range.

    Parameters
    ----------
    fraction : the share of the rows to start from. Every class gets at least one prototype.
    iterations : how many rows are presented, in one random order that repeats as needed.
    passes : if given, present every row this many times instead. On a large set 500 iterations
        leave most rows unseen.
    alpha : the learning rate.
    window : the relative width of the window.
    epsilon : the factor on alpha when both prototypes are right.
    feature_levels : for each feature None, or the values to which it is snapped at the end.
    random_state : the seed.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> LVQ3(random_state=0).fit(*load_iris(return_X_y=True)).prototypes_.shape
    (7, 4)
    """

    kind = "generation"

    def __init__(
        self,
        *,
        fraction: float = 0.05,
        iterations: int = 500,
        passes: int | None = None,
        alpha: float = 0.1,
        window: float = 0.2,
        epsilon: float = 0.1,
        feature_levels: FeatureLevels = None,
        random_state: Seed = None,
    ) -> None:
        self.fraction = fraction
        self.iterations = iterations
        self.passes = passes
        self.alpha = alpha
        self.window = window
        self.epsilon = epsilon
        self.feature_levels = feature_levels
        self.random_state = random_state

    def _reduce(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        # Rounding first keeps 0.29 * 100 from coming out as 28.
        size = math.floor(round(share_parameter("fraction", self.fraction) * len(X), 6))
        steps = count_parameter("iterations", self.iterations)
        if self.passes is not None:
            steps = count_parameter("passes", self.passes) * len(X)
        alpha = share_parameter("alpha", self.alpha)
        window = share_parameter("window", self.window)
        epsilon = share_parameter("epsilon", self.epsilon)
        space = make_space(X, self.feature_levels)
        rng = generator_from(self.random_state)

        start = stratified_start(y, size, rng)
        prototypes, labels = X[start], y[start]
        train(prototypes, labels, X, y, rng.permutation(len(X)), steps, alpha, window, epsilon)
        return snap(space, prototypes.clip(space.low, space.high)), labels


@kernel
def train(
    prototypes: Floats,
    labels: Ints,
    X: Floats,
    y: Ints,
    order: Ints,
    steps: int,
    alpha: float,
    window: float,
    epsilon: float,
) -> None:
    """Move the prototypes in place, presenting the rows in `order` over and over."""
    narrowest = (1 - window) / (1 + window)
    for step in range(steps if len(prototypes) > 1 else 0):
        row = order[step % len(order)]
        first, least, second, next_least = two_nearest(prototypes, X[row])
        first_right, second_right = labels[first] == y[row], labels[second] == y[row]
        if first_right and second_right:
            first_rate = second_rate = epsilon * alpha
        elif first_right != second_right and math.sqrt(least) > narrowest * math.sqrt(next_least):
            first_rate = alpha if first_right else -alpha
            second_rate = -first_rate
        else:
            continue
        for k in range(X.shape[1]):
            prototypes[first, k] += first_rate * (X[row, k] - prototypes[first, k])
            prototypes[second, k] += second_rate * (X[row, k] - prototypes[second, k])
