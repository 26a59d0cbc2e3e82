"""Seeded, made-up inputs. No method's default was chosen on them."""

import numpy as np
import pandas as pd

SEED = 20270102
SHAPES = {"30 × 8": (30, 8), "300 × 8": (300, 8), "100 × 30": (100, 30)}


def score_table(datasets: int, methods: int) -> pd.DataFrame:
    """Accuracies to four decimals, of methods that are close enough for some pairs to be open."""
    rng = np.random.default_rng(SEED)
    skill = rng.normal(0, 0.15 / datasets**0.5, methods)
    scores = rng.uniform(0.55, 0.9, (datasets, 1)) + skill
    scores += rng.normal(0, 0.025, scores.shape)
    table = pd.DataFrame(scores.round(4)).add_prefix("m").add_prefix("d", axis=0)
    return table.rename_axis("dataset")


def long_table(rows: int) -> pd.DataFrame:
    """One row for each of 25 seeds of 16 methods on each data set, in no order."""
    rng = np.random.default_rng(SEED)
    cells = score_table(rows // 400, 16).stack().rename_axis(["dataset", "method"])
    runs = cells.rename("accuracy").reset_index().merge(pd.Series(range(25), name="seed"), "cross")
    runs["accuracy"] = (runs["accuracy"] + rng.normal(0, 0.005, len(runs))).round(6)
    return runs.sample(frac=1, random_state=rng)[["dataset", "method", "seed", "accuracy"]]


def clusters(rows: int, features: int, classes: int, seed: int = 0) -> tuple[np.ndarray, ...]:
    """Three overlapping clusters for each class, spanning at most 24 dimensions, within [0, 1]."""
    rng = np.random.default_rng([SEED, seed])
    spanned = min(features, 24)
    centres = rng.normal(0, 4 / spanned**0.5 * np.log(3 * classes) ** 0.5, (3 * classes, spanned))
    cluster = rng.permutation(rows) % len(centres)
    X = centres[cluster] + rng.normal(size=(rows, spanned)) * (1.4 if spanned > 3 else 0.6)
    if features > spanned:
        X = X @ rng.normal(size=(spanned, features)) + rng.normal(size=(rows, features))
    return ((X - X.min(axis=0)) / np.ptp(X, axis=0)).round(6), cluster % classes


def numeric_table(rows: int, seed: int = 0) -> pd.DataFrame:
    X, y = clusters(rows, 12, 5, seed)
    return pd.DataFrame(X).add_prefix("x").assign(label=np.array(list("abcde"))[y])


def mixed_table(rows: int) -> pd.DataFrame:
    """Nine numeric columns, one of them with gaps, three of text, and the class."""
    table = numeric_table(rows)
    for name, count in (("x9", 3), ("x10", 6), ("x11", 12)):
        table[name] = pd.qcut(table[name], count, labels=False).map("kind_{}".format)
    table.loc[::40, "x0"] = np.nan
    return table
