"""The test fold of each row."""

from pathlib import Path

import numpy as np

from rankwise._files.errors import InputError, counted, quoted
from rankwise._files.text import read_text
from rankwise.reducers.arrays import Ints
from rankwise.reducers.data.dataset import Dataset


def given_folds(dataset: Dataset, folder: Path) -> Ints | None:
    """Read NAME.folds.txt[.gz], which has each row's fold number on a line, if there is one."""
    candidates = [folder / f"{dataset.name}.folds.txt{ending}" for ending in ("", ".gz")]
    path = next((path for path in candidates if path.is_file()), None)
    if path is None:
        return None
    words = read_text(path).split()
    if len(words) != len(dataset.y) or not all(w.isdecimal() and len(w) < 10 for w in words):
        raise InputError(
            f"{quoted(path.name)} must hold one whole number for each of the data set's "
            f"{counted(len(dataset.y), 'row')}, and nothing else. It has "
            f"{counted(len(words), 'item')}."
        )
    folds = np.array(words, dtype=np.int64)
    if folds.min() == folds.max():
        raise InputError(f"{quoted(path.name)} puts every row in one fold. Two are the fewest.")
    return folds


def stratified_folds(dataset: Dataset, count: int, seed: int | list[int]) -> Ints:
    """Return fold numbers from 1 to `count`."""
    y = dataset.y
    if count > len(y):
        raise InputError(
            f"{quoted(dataset.name)} has {counted(len(y), 'row')}, too few for {count} folds. "
            "Lower --folds."
        )
    return dealt_by_class(y, count, np.random.default_rng(seed)) + 1


def dealt_by_class(y: Ints, count: int, rng: np.random.Generator) -> Ints:
    """Shuffle each class and deal its rows to the piles 0 to `count` - 1 in turn."""
    shuffled = rng.permutation(len(y))
    piles = np.empty(len(y), dtype=np.int64)
    piles[shuffled[np.argsort(y[shuffled], kind="stable")]] = np.arange(len(y)) % count
    return piles
