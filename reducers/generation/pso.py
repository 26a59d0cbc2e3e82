"""Particle swarm optimisation of whole prototype sets."""

from typing import NamedTuple

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Reducer, Seed, generator_from
from rankwise.reducers.classes import classes_of
from rankwise.reducers.generation.space import (
    FeatureLevels,
    Space,
    clipped,
    make_space,
    snap,
    snap_into,
)
from rankwise.reducers.generation.start import share_of, stratified_start
from rankwise.reducers.kernels import copy_rows, kernel, routine
from rankwise.reducers.neighbours import Scorer, count_errors, make_scorer, nearest
from rankwise.reducers.parameters import MOST_INDIVIDUALS, count_parameter, share_parameter


class Motion(NamedTuple):
    c1: float
    c2: float
    v_max: float
    first_inertia: float
    last_inertia: float


class PSO(Reducer):
    """Fly a swarm in which each particle is a whole set of prototypes, judged by its accuracy.

    L. Nanni and A. Lumini, "Particle swarm optimization for prototype reduction", Neurocomputing
    72, 2009. The defaults are those that KEEL documents. The inertia falls from 1.5 to 0.5, where
    KEEL's falls from 1 to 0, and every particle remembers its start. The paper's vote among
    several runs is an ensemble, and no part of this reducer.

    Parameters
    ----------
    iterations : the moves of the swarm.
    particles : the size of the swarm.
    fraction : the prototypes as a share of the rows. Every class gets at least one.
    c1, c2 : the pulls towards a particle's own best position and the swarm's.
    v_max : the greatest speed, in units of each feature's range.
    first_inertia, last_inertia : the factor on the old velocity goes evenly from one to the other.
    feature_levels : for each feature None, or the values to which it is snapped.
    random_state : the seed.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> PSO(random_state=0).fit(X, y).score(X, y) > 0.95
    True
    """

    kind = "generation"
    most_rows = 100_000

    def __init__(
        self,
        *,
        iterations: int = 250,
        particles: int = 20,
        fraction: float = 0.05,
        c1: float = 1.0,
        c2: float = 3.0,
        v_max: float = 0.25,
        first_inertia: float = 1.5,
        last_inertia: float = 0.5,
        feature_levels: FeatureLevels = None,
        random_state: Seed = None,
    ) -> None:
        self.iterations = iterations
        self.particles = particles
        self.fraction = fraction
        self.c1 = c1
        self.c2 = c2
        self.v_max = v_max
        self.first_inertia = first_inertia
        self.last_inertia = last_inertia
        self.feature_levels = feature_levels
        self.random_state = random_state

    def _reduce(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        iterations = count_parameter("iterations", self.iterations)
        particles = count_parameter("particles", self.particles, least=1, most=MOST_INDIVIDUALS)
        size = share_of(len(X), share_parameter("fraction", self.fraction))
        motion = Motion(*(share_parameter(n, getattr(self, n), most=100) for n in Motion._fields))
        space = make_space(X, self.feature_levels)
        rng = generator_from(self.random_state)

        start, classes = stratified_start(y, size, rng), classes_of(y)
        labels = y[start]
        bounds = classes.starts[labels], classes.starts[labels + 1]
        others = classes.rows[rng.integers(*bounds, size=(particles - 1, len(labels)))]
        positions = X[np.vstack([start, others])]
        velocities = rng.uniform(-1, 1, positions.shape) * motion.v_max * (space.high - space.low)
        wrong_first = np.argsort(labels[nearest(positions[0], X)] == y, kind="stable")
        scorer = make_scorer(X, y, wrong_first, len(labels))
        best = fly(positions, velocities, labels, scorer, space, motion, iterations, rng)
        return snap(space, best), labels


@kernel
def fly(
    positions: Floats,
    velocities: Floats,
    labels: Ints,
    scorer: Scorer,
    space: Space,
    motion: Motion,
    iterations: int,
    rng: np.random.Generator,
) -> Floats:
    """Return the best position found, unsnapped."""
    bests, snapped = positions.copy(), positions[0].copy()
    fewest, leader = np.full(len(positions), len(scorer.X) + 1), 0
    for iteration in range(iterations + 1):
        if iteration:
            fall = (motion.first_inertia - motion.last_inertia) * iteration / iterations
            _move(
                positions,
                velocities,
                bests,
                leader,
                space,
                motion,
                motion.first_inertia - fall,
                rng,
            )
        for particle in range(len(positions)):
            snap_into(space, positions[particle], snapped)
            errors = count_errors(scorer, snapped, labels, fewest[particle])
            if errors < fewest[particle]:
                leader = particle if errors < fewest[leader] else leader
                fewest[particle] = errors
                copy_rows(positions[particle], bests[particle])
        if fewest[leader] == 0:
            break
    return bests[leader].copy()


@routine
def _move(
    positions: Floats,
    velocities: Floats,
    bests: Floats,
    leader: int,
    space: Space,
    motion: Motion,
    inertia: float,
    rng: np.random.Generator,
) -> None:
    for particle in range(len(positions)):
        for j in range(positions.shape[1]):
            for k in range(positions.shape[2]):
                here, limit = (
                    positions[particle, j, k],
                    motion.v_max * (space.high[k] - space.low[k]),
                )
                velocity = (
                    inertia * velocities[particle, j, k]
                    + motion.c1 * rng.random() * (bests[particle, j, k] - here)
                    + motion.c2 * rng.random() * (bests[leader, j, k] - here)
                )
                velocities[particle, j, k] = min(max(velocity, -limit), limit)
                positions[particle, j, k] = clipped(space, k, here + velocities[particle, j, k])
