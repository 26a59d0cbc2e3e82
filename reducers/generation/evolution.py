"""IPADE's optimiser: differential evolution of one whole set of prototypes."""

import math
from typing import NamedTuple

import numpy as np

from rankwise.reducers.generation.space import Space, snap
from rankwise.reducers.kernels import Floats, Ints, kernel
from rankwise.reducers.neighbours import Scorer, count_errors

_FIRST_SCALE = 0.5
_FIRST_CLIMB = 0.5
_GOLDEN_RATIO = (1 + math.sqrt(5)) / 2
_DONOR_NOISE = 0.1


class Donors(NamedTuple):
    """The rows of class c are X[members[starts[c]:starts[c + 1]]]."""

    X: Floats
    members: Ints
    starts: Ints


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
    donors: Donors
    space: Space
    scorer: Scorer
    labels: Ints


@kernel
def optimise(
    problem: Problem, prototypes: Floats, schedule: Schedule, rng: np.random.Generator
) -> tuple[Floats, int]:
    """Return the best set found, unsnapped, and its errors once snapped."""
    errors = _errors(problem, prototypes, len(problem.donors.X))
    scale, draw = _FIRST_SCALE, rng.random()
    for iteration in range(schedule.iterations):
        if errors == 0:
            break
        if schedule.redraw:
            draw = rng.random()
        searching = iteration % schedule.search_every == 0
        if searching and draw < schedule.golden_chance:
            scale = _golden_section(problem, prototypes, scale, schedule, rng)
        elif searching and draw < schedule.golden_chance + schedule.climb_chance:
            scale = _hill_climb(problem, prototypes, scale, schedule, rng)
        else:
            scale = schedule.f_lower + schedule.f_upper * rng.random()
        trial = _trial(problem, prototypes, scale, rng)
        # Only a strict gain is kept, so scoring can stop at the current count.
        trial_errors = _errors(problem, trial, errors)
        if trial_errors < errors:
            prototypes, errors = trial, trial_errors
    return prototypes, errors


@kernel
def _errors(problem: Problem, prototypes: Floats, enough: int) -> int:
    return count_errors(problem.scorer, snap(problem.space, prototypes), problem.labels, enough)


@kernel
def _trial(problem: Problem, prototypes: Floats, scale: float, rng: np.random.Generator) -> Floats:
    """Move every prototype by DE/current-to-rand/1, with three different rows of its class."""
    (X, members, starts), low, high = problem.donors, problem.space.low, problem.space.high
    trial = np.empty_like(prototypes)
    donors = np.empty((3, prototypes.shape[1]))
    for j in range(len(prototypes)):
        start = starts[problem.labels[j]]
        rows = starts[problem.labels[j] + 1] - start
        for slot, pick in enumerate(_three_different(max(rows, 3), rng)):
            for k in range(prototypes.shape[1]):
                if pick < rows:
                    donors[slot, k] = X[members[start + pick], k]
                else:  # the class is too small, so make a donor up
                    noise = _DONOR_NOISE * (2 * rng.random() - 1) * (high[k] - low[k])
                    donors[slot, k] = prototypes[j, k] + noise
        weight = rng.random()
        for k in range(prototypes.shape[1]):
            pull = donors[0, k] - prototypes[j, k] + scale * (donors[1, k] - donors[2, k])
            trial[j, k] = min(max(prototypes[j, k] + weight * pull, low[k]), high[k])
    return trial


@kernel
def _three_different(count: int, rng: np.random.Generator) -> tuple[int, int, int]:
    first = int(rng.random() * count)
    second = int(rng.random() * (count - 1))
    third = int(rng.random() * (count - 2))
    second += second >= first
    third += third >= min(first, second)
    third += third >= max(first, second)
    return first, second, third


@kernel
def _probe(problem: Problem, prototypes: Floats, scale: float, rng: np.random.Generator) -> int:
    return _errors(problem, _trial(problem, prototypes, scale, rng), len(problem.donors.X))


@kernel
def _golden_section(
    problem: Problem, prototypes: Floats, scale: float, schedule: Schedule, rng: np.random.Generator
) -> float:
    low, high = schedule.f_lower, schedule.f_lower + schedule.f_upper
    for _ in range(schedule.golden_steps):
        left, right = high - (high - low) / _GOLDEN_RATIO, low + (high - low) / _GOLDEN_RATIO
        if _probe(problem, prototypes, left, rng) < _probe(problem, prototypes, right, rng):
            scale, high = left, right
        else:
            scale, low = right, left
    return scale


@kernel
def _hill_climb(
    problem: Problem, prototypes: Floats, scale: float, schedule: Schedule, rng: np.random.Generator
) -> float:
    low, high = schedule.f_lower, schedule.f_lower + schedule.f_upper
    stride = _FIRST_CLIMB
    for _ in range(schedule.climb_steps):
        centre, fewest, move = scale, len(problem.donors.X) + 1, 0
        for direction in range(-1, 2):
            candidate = min(max(centre + direction * stride, low), high)
            errors = _probe(problem, prototypes, candidate, rng)
            if errors < fewest:
                scale, fewest, move = candidate, errors, direction
        if move == 0:
            stride /= 2
    return scale
