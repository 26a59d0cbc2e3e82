"""Kohonen's LVQ3."""

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Reducer, Seed, generator_from
from rankwise.reducers.generation.lvq import Rule, train
from rankwise.reducers.generation.space import FeatureLevels, make_space, settled
from rankwise.reducers.generation.start import share_of, stratified_start
from rankwise.reducers.parameters import count_parameter, share_parameter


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
        size = share_of(len(X), share_parameter("fraction", self.fraction))
        steps = count_parameter("iterations", self.iterations)
        if self.passes is not None:
            steps = count_parameter("passes", self.passes) * len(X)
        rule = Rule(*(share_parameter(name, getattr(self, name)) for name in Rule._fields))
        space = make_space(X, self.feature_levels)
        rng = generator_from(self.random_state)

        start = stratified_start(y, size, rng)
        prototypes = train(X[start], y[start], X, y, rng.permutation(len(X)), steps, rule)
        return settled(space, prototypes), y[start]
