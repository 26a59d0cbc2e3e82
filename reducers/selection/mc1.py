"""Monte Carlo search."""

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Seed, generator_from
from rankwise.reducers.kernels import kernel, shuffle_front
from rankwise.reducers.neighbours import Scorer, count_errors_of, make_scorer
from rankwise.reducers.parameters import count_parameter
from rankwise.reducers.selection.base import Selector


class MC1(Selector):
    """Draw many random subsets, and keep the one that labels the most training rows correctly.

    D. B. Skalak, "Prototype and feature selection by sampling and random mutation hill climbing
    algorithms", International Conference on Machine Learning, 1994. The default budget is that of
    Kuncheva's "Prototype Classifiers and the Big Fish" (2020). The earliest subset wins a tie.

    Parameters
    ----------
    n_prototypes : how many rows to keep, at most all of them.
    trials : how many subsets are drawn.
    random_state : the seed.

    Attributes
    ----------
    fitness_ : the share of the training rows that the kept rows label correctly

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [7], [8], [9], [10]], list("aabaabbbb")
    >>> MC1(n_prototypes=4, random_state=0).fit(X, y).fitness_
    1.0
    """

    kind = "hybrid"
    most_rows = None

    def __init__(
        self, *, n_prototypes: int = 10, trials: int = 12_000, random_state: Seed = None
    ) -> None:
        self.n_prototypes = n_prototypes
        self.trials = trials
        self.random_state = random_state

    def _select(self, X: Floats, y: Ints) -> Ints:
        size = min(count_parameter("n_prototypes", self.n_prototypes, least=1), len(X))
        trials = count_parameter("trials", self.trials, least=1)
        scorer = make_scorer(X, y, np.arange(len(X)), size)
        kept, errors = _best_sample(scorer, size, trials, generator_from(self.random_state))
        self.fitness_ = 1 - errors / len(X)
        return kept


@kernel
def _best_sample(
    scorer: Scorer, size: int, trials: int, rng: np.random.Generator
) -> tuple[Ints, int]:
    rows, best, fewest = np.arange(len(scorer.X)), np.arange(size), len(scorer.X) + 1
    for _ in range(trials):
        shuffle_front(rng, rows, size)
        errors = count_errors_of(scorer, scorer.X, scorer.y, rows[:size], fewest)
        if errors < fewest:
            best, fewest = rows[:size].copy(), errors
        if fewest == 0 or size == len(rows):
            break
    return best, fewest
