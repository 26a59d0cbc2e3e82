"""The steady-state memetic algorithm."""

import numpy as np

from rankwise.reducers.arrays import Bools, Floats, Ints
from rankwise.reducers.base import Seed, generator_from
from rankwise.reducers.kernels import copy_row, draw, inlined, kernel, routine, rows_at
from rankwise.reducers.neighbours.roster import dismiss, effect_of_dismissing, make_roster
from rankwise.reducers.neighbours.screen import assign
from rankwise.reducers.parameters import MOST_INDIVIDUALS, count_parameter, share_parameter
from rankwise.reducers.selection.base import Selector
from rankwise.reducers.selection.subsets import (
    Judge,
    fitness_of,
    hits_of,
    make_judge,
    random_subsets,
)

_SEARCH_ANYWAY = 1 / 16
_PATIENCE = 10


class SSMA(Selector):
    """Evolve subsets for accuracy and reduction, improving promising children by deleting rows.

    A deletion must correct enough more rows than it spoils. That threshold rises when accuracy
    stalls, and falls when reduction does.

    S. García, J. R. Cano and F. Herrera, "A memetic algorithm for evolutionary prototype selection:
    A scaling up approach", Pattern Recognition 41(8), 2008. The defaults are KEEL's. Accuracy is
    leave-one-out at any size, where KEEL's is not past 9,000 rows.

    Parameters
    ----------
    population : the number of subsets.
    evaluations : the budget. Trying a deletion costs the share of the rows that it reclassifies.
    alpha : the weight of leave-one-out accuracy in the fitness. Reduction has the rest.
    exchange : the chance that crossover exchanges a bit.
    mutation : the chance that a bit of a child is flipped.
    random_state : the seed.

    Attributes
    ----------
    fitness_ : the fitness of the kept rows

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [7], [8], [9], [10]], list("aabaabbbb")
    >>> SSMA(random_state=0).fit(X, y).fitness_ > 0.7
    True
    """

    kind = "hybrid"
    most_rows = 100_000

    def __init__(
        self,
        *,
        population: int = 30,
        evaluations: int = 10_000,
        alpha: float = 0.5,
        exchange: float = 0.5,
        mutation: float = 0.001,
        random_state: Seed = None,
    ) -> None:
        self.population = population
        self.evaluations = evaluations
        self.alpha = alpha
        self.exchange = exchange
        self.mutation = mutation
        self.random_state = random_state

    def _select(self, X: Floats, y: Ints) -> Ints:
        population = count_parameter("population", self.population, least=2, most=MOST_INDIVIDUALS)
        evaluations = count_parameter("evaluations", self.evaluations)
        chances = (
            share_parameter("exchange", self.exchange),
            share_parameter("mutation", self.mutation),
        )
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
    chances: tuple[float, float],
    rng: np.random.Generator,
) -> tuple[Bools, float]:
    population, rows = subsets.shape
    children, spent, threshold = np.empty((2, rows), dtype=np.bool_), float(population), 0
    leader_fitness, hits, size, accuracy_stall, reduction_stall = -1.0, -1, rows + 1, 0, 0
    while spent < evaluations:
        mother, father = _tournament(fitness, rng), _tournament(fitness, rng)
        _mate(subsets[mother], subsets[father], children, chances, rng)
        for child in children:
            score, worst = fitness_of(judge, child), fitness.argmin()
            spent += 1
            if score >= 0 and (score > fitness[worst] or rng.random() < _SEARCH_ANYWAY):
                spent += improve(judge, child, threshold, rng)
                score = fitness_of(judge, child)
            if score > fitness[worst]:
                copy_row(child, subsets[worst])
                fitness[worst] = score

        accuracy_stall, reduction_stall = accuracy_stall + 1, reduction_stall + 1
        leader = fitness.argmax()
        if fitness[leader] > leader_fitness:
            new_hits, new_size = hits_of(judge, subsets[leader])
            accuracy_stall *= new_hits <= hits
            reduction_stall *= new_size >= size
            leader_fitness, hits, size = fitness[leader], new_hits, new_size
        rises, falls = accuracy_stall >= _PATIENCE, reduction_stall >= _PATIENCE
        if rises and (not falls or rng.random() < 0.5):
            threshold, accuracy_stall = threshold + 1, 0
        elif falls:
            threshold, reduction_stall = threshold - 1, 0
    return subsets[fitness.argmax()], fitness.max()


@inlined
def _tournament(fitness: Floats, rng: np.random.Generator) -> int:
    first, second = draw(rng, len(fitness)), draw(rng, len(fitness))
    return first if fitness[first] >= fitness[second] else second


@routine
def _mate(
    mother: Bools,
    father: Bools,
    children: Bools,
    chances: tuple[float, float],
    rng: np.random.Generator,
) -> None:
    exchange, mutation = chances
    for row in range(len(mother)):
        crossed = mother[row] != father[row] and rng.random() < exchange
        children[0, row] = mother[row] ^ crossed ^ (rng.random() < mutation)
        children[1, row] = father[row] ^ crossed ^ (rng.random() < mutation)


@kernel
def improve(judge: Judge, subset: Bools, threshold: int, rng: np.random.Generator) -> float:
    """Delete rows from a subset until none gains `threshold`. Return the evaluations spent."""
    X, members = judge.scorer.X, np.nonzero(subset)[0]
    found = assign(judge.scorer.tiles, X, rows_at(X, members), 3)[0]
    roster = make_roster(X, members, X, found, 2, True)
    untried = size = len(members)
    reclassified = 0
    while untried and size > 1:
        pick, untried = draw(rng, untried), untried - 1
        member = members[pick]
        spoiled, corrected, served = effect_of_dismissing(
            roster, member, judge.scorer.y, judge.scorer.y
        )
        reclassified += served
        if corrected - spoiled >= threshold:
            dismiss(roster, member)
            subset[member], size = False, size - 1
            members[pick], untried = members[size], size
        else:
            members[pick], members[untried] = members[untried], member
    return reclassified / len(X)
