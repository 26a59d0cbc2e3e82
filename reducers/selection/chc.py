"""Eshelman's CHC algorithm, for selection."""

from typing import NamedTuple

import numpy as np

from rankwise.reducers.arrays import Bools, Floats, Ints
from rankwise.reducers.base import Seed, generator_from
from rankwise.reducers.kernels import copy_row, copy_rows, kernel, routine, rows_at, shuffle_front
from rankwise.reducers.parameters import MOST_INDIVIDUALS, count_parameter, share_parameter
from rankwise.reducers.selection.base import Selector
from rankwise.reducers.selection.subsets import Judge, fitness_of, make_judge, random_subsets


class Chances(NamedTuple):
    divergence: float
    crossover_on: float
    restart_on: float


class CHC(Selector):
    """Evolve subsets for accuracy and reduction, mating only parents that differ enough.

    Children exchange half of the rows on which their parents differ, and the best of both
    generations survive. The required difference falls while no child does; at zero the search
    restarts around the best subset.

    J. R. Cano, F. Herrera and M. Lozano, "Using evolutionary algorithms as instance selection for
    data reduction in KDD: An experimental study", IEEE Transactions on Evolutionary Computation
    7(6), 2003. The defaults are KEEL's, which lean towards small subsets.

    Parameters
    ----------
    population : the number of subsets.
    evaluations : the budget of fitness evaluations.
    alpha : the weight of leave-one-out accuracy in the fitness. Reduction has the rest.
    divergence : the share of the best subset's bits that a restart redraws.
    crossover_on : the chance that a row which crossover would add is added.
    restart_on : the chance that a redrawn bit keeps its row.
    random_state : the seed.

    Attributes
    ----------
    fitness_ : the fitness of the kept rows

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [7], [8], [9], [10]], list("aabaabbbb")
    >>> CHC(random_state=0).fit(X, y).fitness_ > 0.7
    True
    """

    kind = "hybrid"
    most_rows = 100_000

    def __init__(
        self,
        *,
        population: int = 50,
        evaluations: int = 10_000,
        alpha: float = 0.5,
        divergence: float = 0.35,
        crossover_on: float = 0.25,
        restart_on: float = 0.05,
        random_state: Seed = None,
    ) -> None:
        self.population = population
        self.evaluations = evaluations
        self.alpha = alpha
        self.divergence = divergence
        self.crossover_on = crossover_on
        self.restart_on = restart_on
        self.random_state = random_state

    def _select(self, X: Floats, y: Ints) -> Ints:
        population = count_parameter("population", self.population, least=2, most=MOST_INDIVIDUALS)
        evaluations = count_parameter("evaluations", self.evaluations)
        chances = Chances(*(share_parameter(name, getattr(self, name)) for name in Chances._fields))
        judge = make_judge(X, y, share_parameter("alpha", self.alpha))
        rng = generator_from(self.random_state)
        best, self.fitness_ = _evolve(
            judge, *random_subsets(judge, population, rng), evaluations, chances, rng
        )
        return np.flatnonzero(best)


@kernel
def _evolve(
    judge: Judge,
    subsets: Bools,
    fitness: Floats,
    evaluations: int,
    chances: Chances,
    rng: np.random.Generator,
) -> tuple[Bools, float]:
    population, rows = subsets.shape
    subsets, fitness = np.concatenate((subsets, subsets)), np.concatenate((fitness, fitness))
    pairing, differing = np.arange(population), np.empty(rows + 1, dtype=np.int64)
    threshold, spent = rows / 4, population
    _rank(subsets, fitness, population)
    while spent < evaluations:
        shuffle_front(rng, pairing, population)
        size = population
        for pair in range(0, population - 1, 2):
            mother, father = subsets[pairing[pair]], subsets[pairing[pair + 1]]
            if _difference(mother, father) / 2 > threshold:
                _cross(mother, father, subsets[size], subsets[size + 1], differing, chances, rng)
                fitness[size] = fitness_of(judge, subsets[size])
                fitness[size + 1] = fitness_of(judge, subsets[size + 1])
                size += 2
        spent += size - population
        if size > population and fitness[population:size].max() > fitness[population - 1]:
            _rank(subsets, fitness, size)
        else:
            threshold -= 1
        if threshold < 0:
            for member in range(1, population):
                for row in range(rows):
                    redrawn = rng.random() < chances.divergence
                    subsets[member, row] = (
                        rng.random() < chances.restart_on if redrawn else subsets[0, row]
                    )
                fitness[member] = fitness_of(judge, subsets[member])
            _rank(subsets, fitness, population)
            threshold = chances.divergence * (1 - chances.divergence) * rows
            spent += population - 1
    return subsets[0], fitness[0]


@kernel
def _rank(subsets: Bools, fitness: Floats, size: int) -> None:
    """Sort the first `size`, best first, and parents before their equals."""
    ranking = np.argsort(-fitness[:size], kind="mergesort")
    copy_rows(rows_at(subsets, ranking), subsets)
    copy_row(fitness[ranking], fitness)


@routine
def _difference(mother: Bools, father: Bools) -> int:
    count = 0
    for row in range(len(mother)):
        count += mother[row] != father[row]
    return count


@routine
def _cross(
    mother: Bools,
    father: Bools,
    daughter: Bools,
    son: Bools,
    differing: Ints,
    chances: Chances,
    rng: np.random.Generator,
) -> None:
    count = 0
    for row in range(len(mother)):
        daughter[row], son[row], differing[count] = mother[row], father[row], row
        count += mother[row] != father[row]
    shuffle_front(rng, differing[:count], count // 2)
    for row in differing[: count // 2]:
        added = rng.random() < chances.crossover_on
        daughter[row], son[row] = added and father[row], added and mother[row]
