"""Slow, obvious versions of the fast code. The statistical ones use exact arithmetic."""

from collections import Counter
from fractions import Fraction

import numpy as np


def ranks(values):
    """1 for the smallest; ties share the mean."""
    return [sum(w < v for w in values) + (sum(w == v for w in values) + 1) / 2 for v in values]


def aligned_ranks(rows):
    shortfalls = [Fraction(sum(row), len(row)) - cell for row in rows for cell in row]
    return np.reshape(ranks(shortfalls), (len(rows), -1))


def sign_flip_pvalue(terms):
    patterns = Counter({0: 1})
    for term in terms:
        following = Counter()
        for total, count in patterns.items():
            following[total + term] += count
            following[total - term] += count
        patterns = following
    extreme = sum(count for total, count in patterns.items() if abs(total) >= abs(sum(terms)))
    return extreme / 2 ** len(terms)


def signed_ranks(a, b):
    differences = [x - y for x, y in zip(a, b, strict=True) if x != y]
    sizes = ranks([abs(d) for d in differences])
    return [size if d > 0 else -size for d, size in zip(differences, sizes, strict=True)]


def squared_distances(prototypes, X):
    return sum((X[:, None, k] - prototypes[None, :, k]) ** 2 for k in range(X.shape[1]))


def nearest(prototypes, X):
    return squared_distances(prototypes, X).argmin(axis=1)


def snap(prototypes, feature_levels):
    snapped = prototypes.copy()
    for k, levels in enumerate(feature_levels):
        if levels is not None:
            descending = np.sort(levels)[::-1]
            snapped[:, k] = descending[np.abs(prototypes[:, [k]] - descending).argmin(axis=1)]
    return snapped


def lvq3(prototypes, labels, X, y, rows, alpha, window, epsilon):
    prototypes = prototypes.copy()
    for row in rows:
        distances = np.sqrt(squared_distances(prototypes, X[[row]])[0])
        two = np.argsort(distances, kind="stable")[:2]
        right = labels[two] == y[row]
        if right.all():
            prototypes[two] += epsilon * alpha * (X[row] - prototypes[two])
        elif right.any() and distances[two[0]] > distances[two[1]] * (1 - window) / (1 + window):
            prototypes[two] += np.where(right, alpha, -alpha)[:, None] * (X[row] - prototypes[two])
    return prototypes


def evolve(prototypes, labels, X, y, feature_levels, iterations, search, rng):
    """IPADE's optimiser, scoring every trial in full. `search` is "golden", "climb" or None."""
    low, high = X.min(axis=0), X.max(axis=0)

    def errors(candidate):
        return (labels[nearest(snap(candidate, feature_levels), X)] != y).sum()

    def trial(scale):
        moved = []
        for p, label in zip(prototypes, labels, strict=True):
            pool = list(X[y == label])
            pool += [None] * (3 - len(pool))
            drawn = [pool.pop(int(rng.random() * len(pool))) for _ in range(3)]
            a, b, e = (
                p + 0.1 * (2 * rng.random(len(p)) - 1) * (high - low) if row is None else row
                for row in drawn
            )
            moved.append(np.clip(p + rng.random() * (a - p + scale * (b - e)), low, high))
        return np.array(moved)

    def golden(a=0.1, b=1.0, ratio=(1 + 5**0.5) / 2):
        for _ in range(8):
            first, second = b - (b - a) / ratio, a + (b - a) / ratio
            first_wins = errors(trial(first)) < errors(trial(second))
            a, b = (a, second) if first_wins else (first, b)
        return first if first_wins else second

    def climb(scale=0.5, stride=0.5):
        for _ in range(20):
            options = np.clip([scale - stride, scale, scale + stride], 0.1, 1)
            best = np.argmin([errors(trial(option)) for option in options])
            scale, stride = options[best], stride / 2 if best == 1 else stride
        return scale

    rng.random()  # the draw that picks the search
    for iteration in range(iterations):
        searches = {"golden": golden, "climb": climb}
        scale = searches[search]() if search and not iteration else 0.1 + 0.9 * rng.random()
        candidate = trial(scale)
        if errors(candidate) < errors(prototypes):
            prototypes = candidate
    return prototypes, errors(prototypes)
