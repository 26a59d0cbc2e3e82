"""Kim and Oommen's hybrid of a support vector machine and LVQ3."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from rankwise._files.errors import InputError, require_choice
from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Reducer, Seed, generator_from
from rankwise.reducers.classes import classes_of, distinct_rows
from rankwise.reducers.generation.lvq import Rule, train
from rankwise.reducers.generation.space import FeatureLevels, make_space, settled, to_unit
from rankwise.reducers.kernels import kernel
from rankwise.reducers.neighbours import Scorer, count_errors, make_scorer
from rankwise.reducers.parameters import count_parameter, share_parameter

_GRID = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5)
_KERNELS = ("poly", "rbf", "linear")


class HYB(Reducer):
    """Start from an SVM's support vectors, and move them by LVQ3 with tuned settings.

    Each pair of window and epsilon is trained on a placement part of the rows and scored on the
    rest. The best, the later on a tie, is then trained further. There are as many prototypes as
    distinct support vectors, so the reduction is poor and can be nil. One class keeps one row.

    S.-W. Kim and B. J. Oommen, "Enhancing prototype reduction schemes with LVQ3-type algorithms",
    Pattern Recognition 36(5), 2003. The defaults are the IPADE study's and, for the SVM, KEEL's.
    Unlike in KEEL, the split is random, each trial starts afresh, and none trains on the rows that
    score it.

    Parameters
    ----------
    iterations, final_iterations : the rows presented in each trial, and to the winner afterwards.
    alpha : the learning rate.
    windows, epsilons : the values to try.
    placement : the share of each class to train on.
    kernel, C, gamma, degree, tolerance : for scikit-learn's SVC, on features scaled to [0, 1].
    feature_levels : for each feature None, or the values to which it is snapped at the end.
    random_state : the seed.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> HYB(kernel="linear", random_state=0).fit(X, y).score(X, y) > 0.9
    True
    """

    kind = "generation"
    most_rows = 100_000

    def __init__(
        self,
        *,
        iterations: int = 500,
        final_iterations: int = 1000,
        alpha: float = 0.1,
        windows: Sequence[float] = _GRID,
        epsilons: Sequence[float] = _GRID,
        placement: float = 0.8,
        kernel: str = "poly",
        C: float = 1.0,
        gamma: float = 0.25,
        degree: int = 3,
        tolerance: float = 0.1,
        feature_levels: FeatureLevels = None,
        random_state: Seed = None,
    ) -> None:
        self.iterations = iterations
        self.final_iterations = final_iterations
        self.alpha = alpha
        self.windows = windows
        self.epsilons = epsilons
        self.placement = placement
        self.kernel = kernel
        self.C = C
        self.gamma = gamma
        self.degree = degree
        self.tolerance = tolerance
        self.feature_levels = feature_levels
        self.random_state = random_state

    def _reduce(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        steps = count_parameter("iterations", self.iterations)
        final_steps = count_parameter("final_iterations", self.final_iterations)
        alpha, share = (
            share_parameter(name, getattr(self, name)) for name in ("alpha", "placement")
        )
        grid = product(_values("windows", self.windows), _values("epsilons", self.epsilons))
        rules = [Rule(alpha, window, epsilon) for window, epsilon in grid]
        space = make_space(X, self.feature_levels)
        rng = generator_from(self.random_state)

        placing = np.zeros(len(X), dtype=bool)
        for rows in classes_of(y).split():
            placing[rng.permutation(rows)[: max(1, round(share * len(rows)))]] = True
        order = rng.permutation(np.flatnonzero(placing))
        start = self._support(to_unit(space, X), y)
        first, labels = X[start], y[start]
        scorer = make_scorer(X, y, np.flatnonzero(~placing), len(start))
        best, best_rule, fewest = first, rules[0], len(X)
        for rule in rules:
            moved = train(first, labels, X, y, order, steps, rule)
            errors = _errors(scorer, moved, labels, fewest + 1)
            if errors <= fewest:
                best, best_rule, fewest = moved, rule, errors
        return settled(space, train(best, labels, X, y, order, final_steps, best_rule)), labels

    def _support(self, X: Floats, y: Ints) -> Ints:
        """Return the support vectors, the first of any that are equal in features and class."""
        from sklearn.svm import SVC  # slow to import, and needed nowhere else

        require_choice("kernel", str(self.kernel), _KERNELS)
        C, gamma, tolerance = (
            share_parameter(name, getattr(self, name), most=1e9, positive=True)
            for name in ("C", "gamma", "tolerance")
        )
        degree = count_parameter("degree", self.degree, least=1)
        if not y.any():
            return np.zeros(1, dtype=np.int64)
        machine = SVC(C=C, kernel=self.kernel, degree=degree, gamma=gamma, tol=tolerance)
        try:
            rows = np.sort(machine.fit(X, y).support_)
        except ValueError as error:
            raise InputError(f"The SVM failed. Lower its C, gamma or degree. ({error})") from error
        return rows[distinct_rows(np.c_[X[rows], y[rows]])[0]]


def _values(name: str, given: object) -> list[float]:
    values = np.ravel(np.asarray(given, dtype=object)).tolist()
    if not values:
        raise InputError(f"{name} must hold at least one number from 0 to 1.")
    return [share_parameter(name, value) for value in values]


@kernel
def _errors(scorer: Scorer, prototypes: Floats, labels: Ints, enough: int) -> int:
    return count_errors(scorer, prototypes, labels, enough)
