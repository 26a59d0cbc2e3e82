"""Random mutation hill climbing."""

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Seed, generator_from
from rankwise.reducers.kernels import draw, kernel, shuffle_front
from rankwise.reducers.neighbours.swaps import errors_after_swap, make_swaps, start_from, swap
from rankwise.reducers.parameters import count_parameter
from rankwise.reducers.selection.base import Selector


class RMHC(Selector):
    """Swap one random kept row for another at a time, unless training accuracy would fall.

    D. B. Skalak, "Prototype and feature selection by sampling and random mutation hill climbing
    algorithms", International Conference on Machine Learning, 1994. The default budget is that of
    Kuncheva's "Prototype Classifiers and the Big Fish" (2020), whose program judges an incoming row
    under the outgoing row's label. This one uses its own, and so does better than the figures
    printed there. One long climb usually beats several short ones.

    Parameters
    ----------
    n_prototypes : how many rows to keep, at most all of them.
    steps : the swaps tried in each climb.
    restarts : the number of climbs. The best result is kept, the earliest on a tie.
    random_state : the seed.

    Attributes
    ----------
    fitness_ : the share of the training rows that the kept rows label correctly

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [7], [8], [9], [10]], list("aabaabbbb")
    >>> RMHC(n_prototypes=4, random_state=0).fit(X, y).fitness_
    1.0
    """

    kind = "hybrid"
    most_rows = None

    def __init__(
        self,
        *,
        n_prototypes: int = 10,
        steps: int = 300,
        restarts: int = 40,
        random_state: Seed = None,
    ) -> None:
        self.n_prototypes = n_prototypes
        self.steps = steps
        self.restarts = restarts
        self.random_state = random_state

    def _select(self, X: Floats, y: Ints) -> Ints:
        size = min(count_parameter("n_prototypes", self.n_prototypes, least=1), len(X))
        steps = count_parameter("steps", self.steps) * (size < len(X))
        restarts = count_parameter("restarts", self.restarts, least=1)
        kept, errors = _climb(X, y, size, steps, restarts, generator_from(self.random_state))
        self.fitness_ = 1 - errors / len(X)
        return kept


@kernel
def _climb(
    X: Floats, y: Ints, size: int, steps: int, restarts: int, rng: np.random.Generator
) -> tuple[Ints, int]:
    """The kept rows are the first `size` of `rows`."""
    swaps, rows = make_swaps(X, y, size), np.arange(len(X))
    best, fewest = rows[:size].copy(), len(X) + 1
    for _ in range(restarts):
        shuffle_front(rng, rows, size)
        errors = start_from(swaps, rows[:size])
        for _ in range(steps):
            slot, outside = draw(rng, size), size + draw(rng, len(X) - size)
            after = errors_after_swap(swaps, slot, rows[outside], errors)
            if after <= errors:
                swap(swaps, slot, rows[outside])
                rows[slot], rows[outside], errors = rows[outside], rows[slot], after
        if errors < fewest:
            best, fewest = rows[:size].copy(), errors
        if fewest == 0 or size == len(X):
            break
    return best, fewest
