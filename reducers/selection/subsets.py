"""The fitness of a subset, for the selectors that evolve one bit for each row."""

from typing import NamedTuple

import numpy as np

from rankwise.reducers.arrays import Bools, Floats, Ints
from rankwise.reducers.kernels import inlined, kernel, routine
from rankwise.reducers.neighbours import Scorer, count_errors_of, make_scorer, nearest_others
from rankwise.reducers.neighbours.pool import refill, two_nearest

_LISTED = 48


class Judge(NamedTuple):
    """`near` lists each row's nearest other rows. Not for sharing between threads."""

    scorer: Scorer
    alpha: float
    near: Ints
    members: Ints


def make_judge(X: Floats, y: Ints, alpha: float) -> Judge:
    scorer = make_scorer(X, y, np.arange(len(X)), len(X))
    near = nearest_others(X, min(_LISTED, len(X) - 1))
    return Judge(scorer, alpha, near, np.empty(len(X) + 1, dtype=np.int64))


@kernel
def random_subsets(judge: Judge, count: int, rng: np.random.Generator) -> tuple[Bools, Floats]:
    """Return subsets of fair random bits, none of them empty, and their fitness."""
    subsets, fitness = np.empty((count, len(judge.near)), dtype=np.bool_), np.full(count, -1.0)
    for index, subset in enumerate(subsets):
        while fitness[index] < 0:
            for row in range(len(subset)):
                subset[row] = rng.random() < 0.5
            fitness[index] = fitness_of(judge, subset)
    return subsets, fitness


@routine
def fitness_of(judge: Judge, subset: Bools) -> float:
    """Weigh leave-one-out accuracy against the share of rows dropped. An empty subset has -1."""
    hits, size = hits_of(judge, subset)
    dropped = len(subset) - size
    return (judge.alpha * hits + (1 - judge.alpha) * dropped) / len(subset) if size else -1.0


@routine
def hits_of(judge: Judge, subset: Bools) -> tuple[int, int]:
    """Return how many rows the subset labels correctly, none by itself, and its size."""
    (rows, features), y, size = judge.scorer.X.shape, judge.scorer.y, 0
    for row in range(rows):
        judge.members[size] = row
        size += subset[row]
    if size == 0:
        return 0, 0
    scorer, members = judge.scorer, judge.members[:size]
    refill(scorer.pool, scorer.X, members)

    # In a large subset a row's list soon reaches a member. A small one is quicker to score whole.
    if size * _LISTED > rows and size * (features + 3) > 28 * (30 + rows / size):
        hits = 0
        for row in range(rows):
            near, rank = judge.near[row], 0
            while rank < len(near) and not subset[near[rank]]:
                rank += 1
            hits += y[near[rank]] == y[row] if rank < len(near) else _hits(scorer, size, row)[1]
        return hits, size
    hits = rows - count_errors_of(scorer, scorer.X, y, members, rows + 1)
    for row in members:
        with_itself, without = _hits(scorer, size, row)
        hits += int(without) - int(with_itself)
    return hits, size


@inlined
def _hits(scorer: Scorer, size: int, row: int) -> tuple[bool, bool]:
    """Say whether the pool labels a row correctly, then whether it does so without that row."""
    first, _, second, _ = two_nearest(scorer.pool, size, scorer.X[row])
    other = second if first == row else first
    return scorer.y[first] == scorer.y[row], other >= 0 and scorer.y[other] == scorer.y[row]
