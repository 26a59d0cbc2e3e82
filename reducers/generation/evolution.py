"""IPADE's optimiser: differential evolution of one whole set of prototypes."""

import math
from typing import NamedTuple

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.classes import Classes
from rankwise.reducers.generation.space import Space, clipped, snap_into
from rankwise.reducers.kernels import copy_rows, draw, inlined, kernel, routine
from rankwise.reducers.neighbours import Scorer, count_errors
from rankwise.reducers.neighbours.scoring import blame

_FIRST_SCALE = 0.5
_FIRST_CLIMB = 0.5
_GOLDEN_RATIO = (1 + math.sqrt(5)) / 2
_DONOR_NOISE = 0.1
_SAMPLED_TRIALS = 8


class Schedule(NamedTuple):
    """How many trials to make, and how to choose the scale factor F of each."""

    iterations: int
    f_lower: float
    f_upper: float
    golden_steps: int
    golden_chance: float
    climb_steps: int
    climb_chance: float
    # SFLSDE draws the kind of search anew in every iteration. KEEL draws it once, and acts on it
    # in every thousandth.
    redraw: bool
    search_every: int


class Problem(NamedTuple):
    """`blamed` counts how often each row was wrong in the first few trials."""

    classes: Classes
    space: Space
    scorer: Scorer
    labels: Ints
    blamed: Ints


class _Search(NamedTuple):
    problem: Problem
    schedule: Schedule
    rng: np.random.Generator
    current: Floats
    trial: Floats
    snapped: Floats
    donors: Floats


@kernel
def optimise(
    problem: Problem, prototypes: Floats, schedule: Schedule, rng: np.random.Generator
) -> tuple[Floats, int]:
    """Return the best set found, unsnapped, and its errors once snapped."""
    current, donors = prototypes.copy(), np.empty((3, prototypes.shape[1]))
    search = _Search(problem, schedule, rng, current, current.copy(), current.copy(), donors)
    return current, _evolve(search)


@routine
def _evolve(search: _Search) -> int:
    schedule, rng = search.schedule, search.rng
    errors = _errors(search, len(search.problem.scorer.X))
    scale, chance = _FIRST_SCALE, rng.random()
    for iteration in range(schedule.iterations):
        if errors == 0:
            break
        if schedule.redraw:
            chance = rng.random()
        searching = iteration % schedule.search_every == 0
        if searching and chance < schedule.golden_chance:
            scale = _golden_section(search, scale)
        elif searching and chance < schedule.golden_chance + schedule.climb_chance:
            scale = _hill_climb(search, scale)
        else:
            scale = schedule.f_lower + schedule.f_upper * rng.random()
        # Only a strict gain is kept, so scoring can stop at the current count.
        sampling = iteration < _SAMPLED_TRIALS
        trial_errors = _probe(search, scale, len(search.problem.blamed) + 1 if sampling else errors)
        if sampling:
            blame(search.problem.scorer, search.problem.blamed)
        if trial_errors < errors:
            copy_rows(search.trial, search.current)
            errors = trial_errors
    return errors


@routine
def _errors(search: _Search, enough: int) -> int:
    problem = search.problem
    snap_into(problem.space, search.trial, search.snapped)
    return count_errors(problem.scorer, search.snapped, problem.labels, enough)


@routine
def _probe(search: _Search, scale: float, enough: int) -> int:
    """Move every prototype by DE/current-to-rand/1, and return the trial's errors."""
    problem, current, donors, rng = search.problem, search.current, search.donors, search.rng
    classes, space = problem.classes, problem.space
    for j in range(len(current)):
        label = problem.labels[j]
        rows = classes.rows[classes.starts[label] : classes.starts[label + 1]]
        for slot, pick in enumerate(_three_different(max(len(rows), 3), rng)):
            for k in range(current.shape[1]):
                if pick < len(rows):
                    donors[slot, k] = problem.scorer.X[rows[pick], k]
                else:  # the class is too small, so make a donor up
                    noise = _DONOR_NOISE * (2 * rng.random() - 1) * (space.high[k] - space.low[k])
                    donors[slot, k] = current[j, k] + noise
        weight = rng.random()
        for k in range(current.shape[1]):
            pull = donors[0, k] - current[j, k] + scale * (donors[1, k] - donors[2, k])
            search.trial[j, k] = clipped(space, k, current[j, k] + weight * pull)
    return _errors(search, enough)


@inlined
def _three_different(count: int, rng: np.random.Generator) -> tuple[int, int, int]:
    first, second, third = draw(rng, count), draw(rng, count - 1), draw(rng, count - 2)
    second += second >= first
    third += third >= min(first, second)
    third += third >= max(first, second)
    return first, second, third


@routine
def _golden_section(search: _Search, scale: float) -> float:
    schedule = search.schedule
    low, high = schedule.f_lower, schedule.f_lower + schedule.f_upper
    for _ in range(schedule.golden_steps):
        left, right = high - (high - low) / _GOLDEN_RATIO, low + (high - low) / _GOLDEN_RATIO
        left_errors = _probe(search, left, len(search.problem.scorer.X))
        if left_errors < _probe(search, right, left_errors + 1):
            scale, high = left, right
        else:
            scale, low = right, left
    return scale


@routine
def _hill_climb(search: _Search, scale: float) -> float:
    schedule = search.schedule
    low, high = schedule.f_lower, schedule.f_lower + schedule.f_upper
    stride = _FIRST_CLIMB
    for _ in range(schedule.climb_steps):
        centre, fewest, move = scale, len(search.problem.scorer.X) + 1, 0
        for direction in range(-1, 2):
            candidate = min(max(centre + direction * stride, low), high)
            errors = _probe(search, candidate, fewest)
            if errors < fewest:
                scale, fewest, move = candidate, errors, direction
        if move == 0:
            stride /= 2
    return scale
