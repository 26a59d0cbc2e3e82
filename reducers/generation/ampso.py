"""Adaptive Michigan particle swarm optimisation."""

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Reducer, Seed, generator_from
from rankwise.reducers.classes import classes_of
from rankwise.reducers.generation.pruning import prune
from rankwise.reducers.generation.space import FeatureLevels, make_space
from rankwise.reducers.generation.start import share_of
from rankwise.reducers.generation.swarm import Flight, fly
from rankwise.reducers.neighbours.roster import members_of, roster_of
from rankwise.reducers.parameters import count_parameter, share_parameter

_CHANCES = ("reproduction", "deletion")


class AMPSO(Reducer):
    """Fly a swarm in which each particle is one prototype, judged by the rows nearest to it.

    A particle is drawn to its own best position and to the nearest foreign particle that holds
    rows of its class, and pushed from the nearest competitor. Useless particles are deleted and
    poor ones reproduce. The result is the most accurate set of personal bests, less every
    prototype whose removal does not lower training accuracy.

    A. Cervantes, I. M. Galván and P. Isasi, "AMPSO: A New Particle Swarm Method for Nearest
    Neighborhood Classification", IEEE Transactions on Systems, Man, and Cybernetics B 39(5), 2009.
    The defaults are the IPADE study's. Unlike in KEEL, the attractor has another class, memories
    are personal, random factors are drawn for each feature, and the final clean-up works. Every
    class keeps a particle. The swarm's size is capped: left alone it grows towards the number of
    rows, which is much slower, reduces less and is no more accurate. Distances in a particle's
    fitness are in units of the widest feature's range.

    Parameters
    ----------
    iterations : the most moves of the swarm.
    fraction : the first particles as a share of the rows, divided equally, plus one for each class.
    c1, c2, c3 : the weights of memory, attraction and repulsion.
    v_max : the greatest speed, in units of each feature's range.
    inertia, constriction : the factors on the old velocity, and on the whole new one.
    reproduction, deletion : the greatest chance of each, per particle and iteration.
    growth : the most particles, as a multiple of the first ones.
    feature_levels : for each feature None, or the values to which it is snapped.
    random_state : the seed.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> AMPSO(random_state=0).fit(X, y).score(X, y) > 0.9
    True
    """

    kind = "generation"
    most_rows = 100_000

    def __init__(
        self,
        *,
        iterations: int = 500,
        fraction: float = 0.05,
        c1: float = 1.0,
        c2: float = 1.0,
        c3: float = 0.25,
        v_max: float = 1.0,
        inertia: float = 0.1,
        constriction: float = 0.5,
        reproduction: float = 0.1,
        deletion: float = 0.1,
        growth: float = 2.0,
        feature_levels: FeatureLevels = None,
        random_state: Seed = None,
    ) -> None:
        self.iterations = iterations
        self.fraction = fraction
        self.c1 = c1
        self.c2 = c2
        self.c3 = c3
        self.v_max = v_max
        self.inertia = inertia
        self.constriction = constriction
        self.reproduction = reproduction
        self.deletion = deletion
        self.growth = growth
        self.feature_levels = feature_levels
        self.random_state = random_state

    def _flight(self) -> Flight:
        return Flight(
            *(
                share_parameter(name, getattr(self, name), most=1 if name in _CHANCES else 100)
                for name in Flight._fields
            )
        )

    def _reduce(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        flight, iterations = self._flight(), count_parameter("iterations", self.iterations)
        members = classes_of(y).split()
        each = share_of(len(X), share_parameter("fraction", self.fraction)) // len(members) + 1
        growth = share_parameter("growth", self.growth, most=1e6)
        space = make_space(X, self.feature_levels)
        rng = generator_from(self.random_state)

        start = np.concatenate([rng.choice(rows, each) for rows in members])
        most = max(len(start), min(len(X), int(growth * len(start))))
        prototypes, labels, fitness = fly(X, y, space, start, flight, iterations, most, rng)
        roster = roster_of(prototypes, np.arange(len(labels)), X, 2, spares=2)
        prune(roster, labels, y, np.argsort(fitness, kind="stable"), len(labels), 0)
        kept = members_of(roster)
        return prototypes[kept], labels[kept]
