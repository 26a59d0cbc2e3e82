"""A generous first set of prototypes, and pruning it."""

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.auto.descent import Descent, Model
from rankwise.reducers.classes import centroids_of, classes_of
from rankwise.reducers.kernels import kernel
from rankwise.reducers.neighbours import k_nearest, nearest

_LLOYD_STEPS = 6
_TEMPERATURES = 12
_SHARE_OF_GAP = 0.3
_MOST_SCORES = 1_000_000


def clustered(descent: Descent, size: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
    """Return k-means centres in each class, shared out by the square roots of their sizes."""
    members = classes_of(descent.y).split()
    rows = np.array([len(own) for own in members])
    # Each class's first claim comes before any second one.
    turns = np.concatenate([np.arange(count) / np.sqrt(count) for count in rows])
    labels = np.sort(np.arange(len(rows)).repeat(rows)[np.argsort(turns, kind="stable")[:size]])
    parts = []
    for own, count in zip(members, np.bincount(labels), strict=True):
        X = descent.X[own]
        centres = X[rng.choice(len(X), count, replace=False)]
        for _ in range(_LLOYD_STEPS):
            means = centroids_of(X, nearest(centres, X), count)
            centres = np.where(np.isnan(means), centres, means)
        parts.append(centres)
    return np.vstack(parts), labels


def tempered(descent: Descent, prototypes: Floats, labels: Ints, penalty: float) -> Model:
    """Choose the temperature. From a poor one, descent merges all the prototypes.

    With no penalty it follows the gap between the rows' nearest and second-nearest prototypes.
    """
    if not penalty:
        lengths = k_nearest(prototypes, descent.X, 2)[1]
        gap = np.diff(lengths).mean() if len(labels) > 1 else 0
        return Model(prototypes, labels, _SHARE_OF_GAP * gap or descent.unit**2)
    hottest = prototypes.shape[1] * descent.unit**2
    models = (Model(prototypes, labels, hottest / 2**step) for step in range(_TEMPERATURES))
    return min(models, key=lambda model: descent.objective(model, penalty))


def pruned(descent: Descent, model: Model, size: int) -> Model:
    """Delete the prototypes whose loss is felt least, a few at a time, but no class's last."""
    if len(model.labels) <= size:
        return model
    rows = slice(None, None, max(1, len(descent.y) * len(model.labels) // _MOST_SCORES))
    affine = descent.affine(model)
    scores = affine[:, :-1] @ descent.standardised(descent.X[rows]).T + affine[:, -1:]
    odds = np.exp(np.maximum(2 * (scores - scores.max(axis=0)), -60))
    y, weights = descent.y[rows].copy(), descent.weights[rows]
    kept, left = np.arange(len(odds)), np.bincount(model.labels)
    while len(kept) > size:
        stays, wanted = np.ones(len(kept), dtype=bool), max(1, (len(kept) - size) // 3)
        for j in np.argsort(-(_merits_without(odds, kept, model.labels, y) @ weights)):
            label = model.labels[kept[j]]
            if wanted and left[label] > 1:
                stays[j], left[label], wanted = False, left[label] - 1, wanted - 1
        kept = kept[stays]
    return model.only(kept)


@kernel
def _merits_without(odds: Floats, kept: Ints, labels: Ints, y: Ints) -> Floats:
    """Return the fourth root of each row's chance of its own class, without each kept prototype."""
    own, everything, merits = np.zeros(len(y)), np.zeros(len(y)), np.empty((len(kept), len(y)))
    for j in kept:
        label, its = labels[j], odds[j]
        for i in range(len(y)):
            own[i] += its[i] * (y[i] == label)
            everything[i] += its[i]
    for place, j in enumerate(kept):
        label, its, without = labels[j], odds[j], merits[place]
        for i in range(len(y)):
            chance = (own[i] - its[i] * (y[i] == label)) / max(everything[i] - its[i], 1e-14)
            without[i] = np.sqrt(np.sqrt(min(max(chance, 0.0), 1.0)))
    return merits
