"""Kohonen's learning rules, which move prototypes one row at a time."""

import math
from typing import NamedTuple

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.kernels import inlined, kernel, routine
from rankwise.reducers.neighbours.pool import Pool, place, pool_of, two_nearest


class Rule(NamedTuple):
    """LVQ3's settings. With an epsilon of 0 it is LVQ2.1."""

    alpha: float
    window: float
    epsilon: float


@kernel
def train(
    prototypes: Floats, labels: Ints, X: Floats, y: Ints, order: Ints, steps: int, rule: Rule
) -> Floats:
    """Return the prototypes after LVQ3, presenting the rows in `order` over and over."""
    moved = prototypes.copy()
    if len(moved) > 1:
        _present(pool_of(moved, np.arange(len(moved))), moved, labels, X, y, order, steps, rule)
    return moved


@routine
def _present(
    pool: Pool,
    prototypes: Floats,
    labels: Ints,
    X: Floats,
    y: Ints,
    order: Ints,
    steps: int,
    rule: Rule,
) -> None:
    for step in range(steps):
        row = order[step % len(order)]
        first, least, second, next_least = two_nearest(pool, len(prototypes), X[row])
        right = labels[first] == y[row], labels[second] == y[row]
        first_rate, second_rate = rates(rule, right, least, next_least)
        if first_rate:
            _pull(pool, prototypes, first, X[row], first_rate)
            _pull(pool, prototypes, second, X[row], second_rate)


@inlined
def rates(
    rule: Rule, right: tuple[bool, bool], least: float, next_least: float
) -> tuple[float, float]:
    """Return how far a row pulls its two nearest prototypes, at these squared distances."""
    if right[0] and right[1]:
        return rule.epsilon * rule.alpha, rule.epsilon * rule.alpha
    narrowest = (1 - rule.window) / (1 + rule.window)
    if right[0] != right[1] and math.sqrt(least) > narrowest * math.sqrt(next_least):
        return (rule.alpha, -rule.alpha) if right[0] else (-rule.alpha, rule.alpha)
    return 0.0, 0.0


@inlined
def _pull(pool: Pool, prototypes: Floats, j: int, x: Floats, rate: float) -> None:
    for k in range(len(x)):
        prototypes[j, k] += rate * (x[k] - prototypes[j, k])
    place(pool, j, prototypes[j], j)


@kernel
def spread_out(prototypes: Floats, X: Floats, order: Ints, steps: int, alpha: float) -> Floats:
    """Return one class's prototypes after LVQ1 on its own rows, which only ever pulls."""
    moved = prototypes.copy()
    pool = pool_of(moved, np.arange(len(moved)))
    for step in range(steps):
        x = X[order[step % len(order)]]
        _pull(pool, moved, two_nearest(pool, len(moved), x)[0], x, alpha)
    return moved
