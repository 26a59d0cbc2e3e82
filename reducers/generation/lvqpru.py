"""Learning vector quantisation with pruning."""

import math

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Reducer, Seed, generator_from
from rankwise.reducers.classes import classes_of, tally
from rankwise.reducers.generation.lvq import Rule, spread_out, train
from rankwise.reducers.generation.pruning import deletion_costs, prune
from rankwise.reducers.generation.space import FeatureLevels, make_space, snap
from rankwise.reducers.generation.start import share_of
from rankwise.reducers.neighbours import nearest
from rankwise.reducers.neighbours.roster import Roster, members_of, roster_of
from rankwise.reducers.parameters import count_parameter, share_parameter

# Deletions that add errors are made a few at a time, as each changes the cost of the others.
_COSTLY_SHARE = 0.1


class LVQPRU(Reducer):
    """Train a generous set of prototypes by LVQ2.1, then delete the least useful in turn.

    J. Li, M. T. Manry, C. Yu and D. R. Wilson, "Prototype classifier design with pruning",
    International Journal on Artificial Intelligence Tools 14, 2005. The defaults are the IPADE
    study's. KEEL's version deletes at most one prototype; this one prunes as intended, with a pass
    of LVQ2.1 over the rows after each batch. LVQ2.1 diverges on most data, so training that adds
    errors is undone. Features are not weighted. A class can lose its prototypes when they are
    relabelled at the start, but not by pruning.

    Parameters
    ----------
    iterations : the rows presented to spread each class's prototypes, and in the first LVQ2.1.
    fraction : the share of each class to start from.
    alpha : the learning rate.
    window : the relative width of LVQ2.1's window.
    n_prototypes : prune down to this many. By default, until any deletion would add errors.
    batch : the greatest share deleted between two passes. Each deletion is still judged on the set
        as it then is. 0 is the paper's one at a time, which is no more accurate and far slower.
    feature_levels : for each feature None, or the values to which it is snapped at the end.
    random_state : the seed.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> LVQPRU(n_prototypes=3, random_state=0).fit(*load_iris(return_X_y=True)).prototype_labels_
    array([0, 1, 2])
    """

    kind = "generation"
    most_rows = 200_000

    def __init__(
        self,
        *,
        iterations: int = 500,
        fraction: float = 0.1,
        alpha: float = 0.1,
        window: float = 0.5,
        n_prototypes: int | None = None,
        batch: float = 1.0,
        feature_levels: FeatureLevels = None,
        random_state: Seed = None,
    ) -> None:
        self.iterations = iterations
        self.fraction = fraction
        self.alpha = alpha
        self.window = window
        self.n_prototypes = n_prototypes
        self.batch = batch
        self.feature_levels = feature_levels
        self.random_state = random_state

    def _reduce(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        steps = count_parameter("iterations", self.iterations)
        fraction, batch = (share_parameter(n, getattr(self, n)) for n in ("fraction", "batch"))
        rule = Rule(
            share_parameter("alpha", self.alpha), share_parameter("window", self.window), 0.0
        )
        wanted = self.n_prototypes
        wanted = None if wanted is None else count_parameter("n_prototypes", wanted, least=1)
        space = make_space(X, self.feature_levels)
        rng = generator_from(self.random_state)

        prototypes, labels = _spread_in_classes(X, y, fraction, steps, rule.alpha, rng)
        prototypes, labels = _relabelled(prototypes.clip(space.low, space.high), labels, X, y)

        def roster_for(prototypes: Floats) -> Roster:
            return roster_of(prototypes, np.arange(len(prototypes)), X, 2, spares=0)

        def errors(roster: Roster, labels: Ints) -> int:
            return (labels[roster.near[:, 0]] != y).sum()

        roster = roster_for(prototypes)
        while True:
            kept, before = members_of(roster), errors(roster, labels)
            prototypes, labels = prototypes[kept], labels[kept]
            moved = train(prototypes, labels, X, y, rng.permutation(len(X)), steps, rule)
            roster = roster_for(moved.clip(space.low, space.high))
            if errors(roster, labels) > before:
                roster = roster_for(prototypes)
            prototypes, steps = roster.points, len(X)
            if not _delete(roster, labels, y, batch, wanted):
                return snap(space, prototypes), labels


def _delete(roster: Roster, labels: Ints, y: Ints, batch: float, wanted: int | None) -> int:
    """Delete a batch, least useful first, and return its size."""
    order = np.argsort(deletion_costs(roster, labels, y), kind="stable")
    most = min(max(1, share_of(len(labels), batch)), len(labels) - (wanted or 1))
    deleted = prune(roster, labels, y, order, most, 0)
    if deleted or wanted is None:
        return deleted
    return prune(roster, labels, y, order, math.ceil(most * _COSTLY_SHARE), len(y))


def _spread_in_classes(
    X: Floats, y: Ints, fraction: float, steps: int, alpha: float, rng: np.random.Generator
) -> tuple[Floats, Ints]:
    parts = []
    for rows in classes_of(y).split():
        start = X[rng.permutation(rows)[: max(2, share_of(len(rows), fraction))]]
        moved = spread_out(start, X, rng.permutation(rows), steps, alpha)
        parts.append(moved if len(rows) > 2 else X[rows].mean(axis=0, keepdims=True))
    return np.vstack(parts), np.arange(len(parts)).repeat([len(part) for part in parts])


def _relabelled(prototypes: Floats, labels: Ints, X: Floats, y: Ints) -> tuple[Floats, Ints]:
    """Drop the prototypes with no rows, and give the rest their rows' commonest class."""
    counts = tally(nearest(prototypes, X), len(labels), y)
    leading = counts[np.arange(len(labels)), labels] == counts.max(axis=1)
    used = counts.any(axis=1)
    return prototypes[used], np.where(leading, labels, counts.argmax(axis=1))[used]
