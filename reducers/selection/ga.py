"""Kuncheva's genetic algorithm."""

import numpy as np

from rankwise._files.errors import InputError
from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Seed, generator_from
from rankwise.reducers.kernels import copy_row, draw, kernel, routine, rows_at, shuffle_front
from rankwise.reducers.neighbours import Scorer, count_errors_of, make_scorer
from rankwise.reducers.parameters import MOST_INDIVIDUALS, count_parameter
from rankwise.reducers.selection.base import Selector


class GA(Selector):
    """Breed lists of rows, and keep the one that labels the most training rows correctly.

    Random parents exchange the tails of their lists, each child gets one new row, and the best of
    parents and children survive. Crossover can repeat a row, so a few fewer than `n_prototypes` may
    be kept.

    L. I. Kuncheva, "Prototype Classifiers and the Big Fish: The Case of Prototype (Instance)
    Selection", IEEE Systems, Man, and Cybernetics Magazine 6(2), 2020, Algorithm 4. As in the
    author's program, mutation overwrites a random slot, the first population counts as a
    generation, and a perfect list ends the search.

    Parameters
    ----------
    n_prototypes : how many rows to keep, at most all of them.
    population : the number of lists, which must be even.
    generations : how many populations are scored.
    random_state : the seed.

    Attributes
    ----------
    fitness_ : the share of the training rows that the kept rows label correctly

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [7], [8], [9], [10]], list("aabaabbbb")
    >>> GA(n_prototypes=4, random_state=0).fit(X, y).fitness_
    1.0
    """

    kind = "hybrid"
    most_rows = None

    def __init__(
        self,
        *,
        n_prototypes: int = 10,
        population: int = 40,
        generations: int = 300,
        random_state: Seed = None,
    ) -> None:
        self.n_prototypes = n_prototypes
        self.population = population
        self.generations = generations
        self.random_state = random_state

    def _select(self, X: Floats, y: Ints) -> Ints:
        size = min(count_parameter("n_prototypes", self.n_prototypes, least=1), len(X))
        population = count_parameter("population", self.population, least=2, most=MOST_INDIVIDUALS)
        if population % 2:
            raise InputError(f"population must be even, but it is {population}.")
        generations = count_parameter("generations", self.generations, least=1)
        scorer = make_scorer(X, y, np.arange(len(X)), size)
        kept, errors = _breed(
            scorer, size, population, generations, generator_from(self.random_state)
        )
        self.fitness_ = 1 - errors / len(X)
        return np.unique(kept)


@kernel
def _breed(
    scorer: Scorer, size: int, population: int, generations: int, rng: np.random.Generator
) -> tuple[Ints, int]:
    """The parents fill the first half of `lists`, best first, and their children the second."""
    X, y = scorer.X, scorer.y
    rows, lists = np.arange(len(X)), np.zeros((2 * population, size), dtype=np.int64)
    errors = np.full(2 * population, len(X) + 1)
    for generation in range(generations):
        for child in range(population, 2 * population):
            if generation == 0:
                shuffle_front(rng, rows, size)
                copy_row(rows[:size], lists[child])
            elif child % 2 == 0:
                mother, father = lists[draw(rng, population)], lists[draw(rng, population)]
                cut = 1 + draw(rng, size)
                _inherit(lists[child], mother, father, cut, len(X), rng)
                _inherit(lists[child + 1], father, mother, cut, len(X), rng)
            # A child that only equals the worst parent does not survive.
            errors[child] = count_errors_of(scorer, X, y, lists[child], errors[population - 1])
        ranking = np.argsort(errors, kind="mergesort")
        lists, errors = rows_at(lists, ranking), errors[ranking]
        if errors[0] == 0 or size == len(X):
            break
    return lists[0], errors[0]


@routine
def _inherit(
    child: Ints, head: Ints, tail: Ints, cut: int, rows: int, rng: np.random.Generator
) -> None:
    copy_row(head[:cut], child)
    copy_row(tail[cut:], child[cut:])
    slot, held = draw(rng, len(child)), 1
    while held:
        newcomer, held = draw(rng, rows), 0
        for i in range(len(child)):
            held += child[i] == newcomer
    child[slot] = newcomer
