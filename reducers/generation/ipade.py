"""IPADE: iterative prototype adjustment by differential evolution."""

import numpy as np

from rankwise._files.errors import require_choice
from rankwise.reducers.arrays import Bools, Floats, Ints
from rankwise.reducers.base import Reducer, Seed, generator_from
from rankwise.reducers.classes import centroids_of, classes_of
from rankwise.reducers.generation.evolution import Problem, Schedule, optimise
from rankwise.reducers.generation.space import FeatureLevels, make_space, snap
from rankwise.reducers.neighbours import make_scorer, nearest
from rankwise.reducers.parameters import count_parameter, share_parameter

_SEARCH_EVERY = {"keel": 1000, "sflsde": 1}


class IPADE(Reducer):
    """Grow a very small set of prototypes, repositioning all of them after each addition.

    It starts from the class centroids. Each round adds a random row of the class with the lowest
    recall and optimises the whole set by differential evolution. The addition stays only if
    training accuracy strictly rises; otherwise that class gets no more prototypes.

    I. Triguero, S. García and F. Herrera, "IPADE: Iterative Prototype Adjustment for Nearest
    Neighbor Classification", IEEE Transactions on Neural Networks, 2010. The defaults are the
    study's. Unlike KEEL's version, this one adds a row of the target class, returns the snapped
    set that it scored, uses the true golden ratio, and lets hill climbing move upwards. Trials
    stay within each feature's training range, and one that only ties is rejected. A class with
    one row keeps that row as its starting prototype and gets no other.

    Parameters
    ----------
    iterations : trials in each call of the optimiser.
    f_lower, f_upper : the scale factor is f_lower + f_upper * U(0, 1).
    golden_steps, climb_steps : the lengths of the two searches for a scale factor.
    golden_chance, climb_chance : how often each search replaces the random draw.
    local_search : "keel" considers a search in every thousandth iteration, starting with the
        first. "sflsde" does so in every iteration, at about four times the cost.
    feature_levels : for each feature None, or the values to which it is snapped.
    random_state : the seed.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> model = IPADE(random_state=0).fit(X, y)
    >>> model.reduction_ > 0.95, model.score(X, y) > 0.95
    (True, True)
    """

    kind = "generation"

    def __init__(
        self,
        *,
        iterations: int = 500,
        f_lower: float = 0.1,
        f_upper: float = 0.9,
        golden_steps: int = 8,
        climb_steps: int = 20,
        golden_chance: float = 0.03,
        climb_chance: float = 0.04,
        local_search: str = "keel",
        feature_levels: FeatureLevels = None,
        random_state: Seed = None,
    ) -> None:
        self.iterations = iterations
        self.f_lower = f_lower
        self.f_upper = f_upper
        self.golden_steps = golden_steps
        self.climb_steps = climb_steps
        self.golden_chance = golden_chance
        self.climb_chance = climb_chance
        self.local_search = local_search
        self.feature_levels = feature_levels
        self.random_state = random_state

    def _schedule(self) -> Schedule:
        require_choice("local_search", str(self.local_search), _SEARCH_EVERY)
        return Schedule(
            iterations=count_parameter("iterations", self.iterations),
            f_lower=share_parameter("f_lower", self.f_lower, most=2),
            f_upper=share_parameter("f_upper", self.f_upper, most=2),
            golden_steps=count_parameter("golden_steps", self.golden_steps),
            golden_chance=share_parameter("golden_chance", self.golden_chance),
            climb_steps=count_parameter("climb_steps", self.climb_steps),
            climb_chance=share_parameter("climb_chance", self.climb_chance),
            redraw=self.local_search == "sflsde",
            search_every=_SEARCH_EVERY[self.local_search],
        )

    def _reduce(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        schedule = self._schedule()
        space = make_space(X, self.feature_levels)
        rng = generator_from(self.random_state)
        sizes = np.bincount(y)
        classes = classes_of(y)
        members = classes.split()

        def right_rows(prototypes: Floats, labels: Ints) -> Bools:
            return labels[nearest(snap(space, prototypes), X)] == y

        def optimised(prototypes: Floats, labels: Ints) -> tuple[Floats, int]:
            # A trial is abandoned soonest if the rows that trials lately got wrong come first.
            order = np.argsort((-blamed).astype(np.int8), kind="stable")
            order = order[classes_of(y[order]).rows]
            blamed[:] = blamed * 3 // 4
            problem = Problem(classes, space, make_scorer(X, y, order, len(labels)), labels, blamed)
            return optimise(problem, prototypes, schedule, rng)

        labels = np.arange(len(sizes))
        centroids = centroids_of(X, y, len(sizes)).clip(space.low, space.high)
        blamed = 4 * ~right_rows(centroids, labels)
        prototypes, errors = optimised(centroids, labels)
        is_open = sizes > 1
        right = right_rows(prototypes, labels)
        while True:
            recall = np.bincount(y, weights=right) / sizes
            is_open &= recall < 1
            if not is_open.any():
                return snap(space, prototypes), labels
            target = np.where(is_open, recall, np.inf).argmin()
            added = members[target][int(rng.random() * sizes[target])]
            grown_labels = np.append(labels, target)
            grown, grown_errors = optimised(np.vstack([prototypes, X[added]]), grown_labels)
            if grown_errors < errors:
                prototypes, labels, errors = grown, grown_labels, grown_errors
                right = right_rows(prototypes, labels)
            else:
                is_open[target] = False
