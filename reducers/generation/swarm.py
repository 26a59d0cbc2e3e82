"""AMPSO's optimiser: a swarm in which each particle is one prototype."""

from typing import NamedTuple

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.generation.space import Space, clipped, snap
from rankwise.reducers.kernels import copy_row, kernel, routine, rows_at
from rankwise.reducers.neighbours import Scorer, count_errors, make_scorer
from rankwise.reducers.neighbours.pool import Pool, empty_pool, refill, two_nearest
from rankwise.reducers.neighbours.screen import assign


class Flight(NamedTuple):
    """Speeds are in units of each feature's range."""

    c1: float
    c2: float
    c3: float
    v_max: float
    inertia: float
    constriction: float
    reproduction: float
    deletion: float


class Swarm(NamedTuple):
    """`counts` has the number of rows of each class that are nearest to each particle."""

    labels: Ints
    positions: Floats
    velocities: Floats
    bests: Floats
    fitness: Floats
    best_fitness: Floats
    counts: Ints


@kernel
def fly(
    X: Floats,
    y: Ints,
    space: Space,
    start: Ints,
    flight: Flight,
    iterations: int,
    most: int,
    rng: np.random.Generator,
) -> tuple[Floats, Ints, Floats]:
    """Return the best set of personal bests seen, snapped, with their labels and fitness."""
    scorer = make_scorer(X, y, np.arange(len(X)), most)
    positions, zeros = rows_at(X, start), np.zeros(len(start))
    counts = np.zeros((len(start), y.max() + 1), dtype=np.int64)
    swarm = Swarm(
        y[start], positions, positions.copy(), positions.copy(), zeros, zeros.copy(), counts
    )
    _launch(swarm.velocities, flight, rng)
    result, fewest = (positions, swarm.labels, zeros), len(X) + 1
    for iteration in range(iterations + 1):
        if iteration:
            swarm = _renewed(swarm, flight, iteration / iterations, most, rng)
            _move(swarm, _neighbours(swarm), space, flight, rng)
        _evaluate(swarm, scorer, space)
        bests = snap(space, swarm.bests)
        errors = count_errors(scorer, bests, swarm.labels, fewest)
        if errors < fewest:
            result, fewest = (bests, swarm.labels, swarm.best_fitness.copy()), errors
        if fewest == 0:
            break
    return result


@routine
def _launch(velocities: Floats, flight: Flight, rng: np.random.Generator) -> None:
    for j in range(len(velocities)):
        for k in range(velocities.shape[1]):
            velocities[j, k] = flight.v_max * (2 * rng.random() - 1)


@kernel
def _evaluate(swarm: Swarm, scorer: Scorer, space: Space) -> None:
    X, y = scorer.X, scorer.y
    owners, lengths = assign(scorer.tiles, X, snap(space, swarm.positions), 1)
    unit = (space.high - space.low).max()
    closeness = np.zeros((len(swarm.labels), 2))
    swarm.counts.fill(0)
    for i in range(len(X)):
        j, length = owners[i, 0], np.sqrt(lengths[i, 0])
        swarm.counts[j, y[i]] += 1
        closeness[j, int(y[i] != swarm.labels[j])] += unit / (unit + length) if unit else 1.0
    for j in range(len(swarm.labels)):
        good, bad = closeness[j, 0], closeness[j, 1]
        swarm.fitness[j] = (
            1 + (good - bad) / (good + bad) if bad else 2 + good / len(X) if good else 0
        )
        if swarm.fitness[j] > swarm.best_fitness[j]:
            swarm.best_fitness[j] = swarm.fitness[j]
            copy_row(swarm.positions[j], swarm.bests[j])


@kernel
def _renewed(
    swarm: Swarm, flight: Flight, progress: float, most: int, rng: np.random.Generator
) -> Swarm:
    """Delete useless particles, but not the last of a class, and let poor ones reproduce."""
    left = np.bincount(swarm.labels)
    sources, labels, kept = np.empty(most, np.int64), np.empty(most, np.int64), 0
    for j, label in enumerate(swarm.labels):
        if swarm.fitness[j] == 0 and rng.random() < flight.deletion * progress and left[label] > 1:
            left[label] -= 1
        else:
            sources[kept], labels[kept] = j, label
            kept += 1
    size, lowest, highest = kept, swarm.best_fitness.min(), swarm.best_fitness.max()
    for j in range(len(swarm.labels)):
        standing = (swarm.best_fitness[j] - lowest) / (highest - lowest) if highest > lowest else 0
        if swarm.fitness[j] > 0 and rng.random() < flight.reproduction * (1 - standing):
            for label in range(swarm.counts.shape[1]):
                if swarm.counts[j, label] and size < most:
                    sources[size], labels[size] = j, label
                    size += 1
    if size == kept == len(swarm.labels):
        return swarm
    sources = sources[:size]
    renewed = Swarm(
        labels[:size].copy(),
        rows_at(swarm.positions, sources),
        rows_at(swarm.velocities, sources),
        rows_at(swarm.bests, sources),
        swarm.fitness[sources],
        swarm.best_fitness[sources],
        rows_at(swarm.counts, sources),
    )
    _launch(renewed.velocities[kept:], flight, rng)
    for j in range(kept, size):
        copy_row(renewed.bests[j], renewed.positions[j])
        renewed.best_fitness[j] = 0
        renewed.counts[j].fill(0)
    return renewed


@kernel
def _neighbours(swarm: Swarm) -> Ints:
    """Return each particle's attractor and repeller, or itself where there is none."""
    count, features = swarm.positions.shape
    neighbours = np.empty((count, 2), dtype=np.int64)
    _find_neighbours(swarm, empty_pool(count, features), np.empty(count, np.int64), neighbours)
    return neighbours


@routine
def _find_neighbours(swarm: Swarm, pool: Pool, ids: Ints, neighbours: Ints) -> None:
    for label in range(swarm.counts.shape[1]):
        for same_class in range(2):
            size = 0
            for j in range(len(ids)):
                ids[size] = j
                size += swarm.counts[j, label] > 0 and (swarm.labels[j] == label) == same_class
            refill(pool, swarm.positions, ids[:size])
            for j in range(len(ids)):
                if swarm.labels[j] == label:
                    first, _, second, _ = two_nearest(pool, size, swarm.positions[j])
                    other = second if first == j else first
                    neighbours[j, same_class] = other if other >= 0 else j


@kernel
def _move(
    swarm: Swarm, neighbours: Ints, space: Space, flight: Flight, rng: np.random.Generator
) -> None:
    before, velocities = swarm.positions.copy(), swarm.velocities
    for j in range(len(before)):
        social = 1 / (swarm.best_fitness[j] + 1)
        for k in range(before.shape[1]):
            here, span = before[j, k], space.high[k] - space.low[k]
            memory = (swarm.bests[j, k] - here) / span if span else 0.0
            attraction = np.sign(before[neighbours[j, 0], k] - here)
            repulsion = np.sign(here - before[neighbours[j, 1], k])
            velocity = flight.constriction * (
                flight.inertia * velocities[j, k]
                + flight.c1 * rng.random() * memory
                + flight.c2 * rng.random() * social * attraction
                + flight.c3 * rng.random() * social * repulsion
            )
            velocities[j, k] = min(max(velocity, -flight.v_max), flight.v_max)
            swarm.positions[j, k] = clipped(space, k, here + velocities[j, k] * span)
