"""Simulated tables in which every row is a data set and every column a method."""

import pandas as pd


def _shares(rng, n, k, level=(0.5, 1.0)):
    """The methods may be alike or strictly ordered, and close or far apart."""
    step, noise = rng.choice([0, 0.005, 0.03]), rng.choice([0.002, 0.01, 0.05])
    scores = rng.uniform(*level, (n, 1)) + step * rng.permutation(k) + rng.normal(0, noise, (n, k))
    return scores.clip(0, 1)


def _rounded(rng, scores):
    return scores.round(rng.choice([2, 3, 4, 15]))


def _with_baseline(rng, n, k):
    """Reduction is 0 for a method that keeps every row, and training accuracy is 1."""
    scores = _rounded(rng, _shares(rng, n, k, (0, 0.4)))
    scores[:, rng.integers(k)] = 0
    return scores if rng.integers(2) else 1 - scores


def _with_twins(rng, n, k):
    scores = _rounded(rng, _shares(rng, n, k, (0, 1)))
    same = rng.random(n) < rng.choice([0.7, 1])
    scores[same, -1] = scores[same, rng.integers(k - 1)]
    return scores


def _sizes(rng, n, k):
    """Mean numbers of prototypes, which are far apart."""
    scores = rng.lognormal(4.5, 1, (n, 1)) * rng.lognormal(-1, 1, k) * rng.lognormal(0, 0.2, (n, k))
    return scores.round(rng.integers(3))


def _times(rng, n, k):
    scores = rng.lognormal(0, 1, (n, 1)) * rng.lognormal(0, 1, k) * rng.lognormal(0, 0.2, (n, k))
    return scores.round(rng.choice([1, 2, 6]))


KINDS = {
    "accuracy": lambda rng, n, k: _rounded(rng, _shares(rng, n, k)),
    "percent": lambda rng, n, k: (100 * _shares(rng, n, k)).round(rng.choice([0, 1, 2])),
    "alike data sets": lambda rng, n, k: _rounded(rng, _shares(rng, n, k, (0.9, 0.92))),
    "small errors": lambda rng, n, k: _rounded(rng, _shares(rng, n, k, (-0.02, 0.1))),
    "errors in percent": lambda rng, n, k: (100 * _shares(rng, n, k, (0, 0.06))).round(1),
    "constant baseline": _with_baseline,
    "twins": _with_twins,
    "few values": lambda rng, n, k: rng.binomial(3, rng.random(k) / 2, (n, k)) + rng.integers(2),
    "ranks": lambda rng, n, k: (
        pd.DataFrame(_shares(rng, n, k).round(2)).rank(axis=1, ascending=False).to_numpy()
    ),
    "times": _times,
    "sizes": _sizes,
}


def honest_table(kind, rng):
    n, k = rng.choice([3, 4, 5, 6, 8, 10, 20]), rng.integers(2, 7)
    scores = KINDS[kind](rng, n, k).astype(float)
    return pd.DataFrame(scores, [f"set {i}" for i in range(n)], list("UVWXYZ"[:k]))
