"""Shrinking one data file, and measuring what that costs in accuracy."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rankwise._files.errors import require_choice
from rankwise._files.new_file import require_new, write_new
from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Reducer, count_parameter
from rankwise.reducers.data.datafile import DataFile
from rankwise.reducers.data.dataset import Dataset
from rankwise.reducers.data.folds import stratified_folds
from rankwise.reducers.data.prepare import PREPARATIONS, Rows
from rankwise.reducers.data.prototypes import Prototypes, fit_prototypes
from rankwise.reducers.data.reading import Data, load
from rankwise.reducers.data.rows import typed_rows
from rankwise.reducers.data.settings import make_reducer
from rankwise.reducers.data.writing import output_format, written
from rankwise.reducers.one_nn import OneNN

_FOLDS = 5
# Folds are held out in turn until this many rows have been scored, and no fold scores more.
_ENOUGH_SCORED, _MOST_SCORED = 1000, 10_000
_MOST_DISTANCES = 10**9

Progress = Callable[[int, int], object]


@dataclass(frozen=True, kw_only=True, eq=False)
class Reduction:
    """The prototypes of a data set, and how well plain 1-NN does with them.

    Attributes
    ----------
    rows : the prototypes, in the input's columns, units and categories.
    accuracy, baseline_accuracy : of the prototypes and of all rows, on `scored_rows` rows that
        neither has seen. Without a test file they come from `held_out_folds` further runs, each
        without a fifth of the rows. None if nothing was held out.
    training_accuracy : of `rows` on the input. None where that would take long.
    feature_weights : what a method such as LPD learns besides, and `rows` cannot hold.
    weighted_accuracy : the method's own accuracy, with those weights.
    """

    file: DataFile = field(repr=False)
    prototypes: Prototypes = field(repr=False)
    accuracy: float | None = None
    baseline_accuracy: float | None = None
    weighted_accuracy: float | None = None
    training_accuracy: float | None = None
    scored_rows: int = 0
    held_out_folds: int = 0

    @property
    def dataset(self) -> Dataset:
        return self.prototypes.dataset

    @property
    def rows(self) -> pd.DataFrame:
        return typed_rows(self.file, self.prototypes)

    @property
    def reduction(self) -> float:
        return 1 - len(self.prototypes.y) / len(self.dataset.y)

    @property
    def feature_weights(self) -> Floats | None:
        return getattr(self.prototypes.model, "feature_weights_", None)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a new file, in the input's format unless the name's ending asks for another."""
        write_new(Path(path), written(self.file, self.prototypes, Path(path)))


def reduce_data(
    data: Data,
    method: str | Reducer = "auto",
    *,
    parameters: Mapping[str, Any] | None = None,
    prepare: str = "standard",
    seed: int = 0,
    test_data: Data | None = None,
    holdout: bool = True,
    output: str | PathLike[str] | None = None,
    progress: Progress = lambda done, total: None,
    on_read: Callable[[Dataset], object] = lambda dataset: None,
    **reading: Any,
) -> Reduction:
    """Replace a file's or a DataFrame's rows by a few prototypes, as `rankwise reduce` does.

    Parameters
    ----------
    method, parameters : a reducer or its name, and values for its parameters.
    prepare : "standard", "keel" or "none".
    test_data : score the prototypes on this, instead of holding rows out.
    holdout : False saves the further runs that estimate the accuracy.
    output : a new file to write.
    progress : called with the numbers of finished and of all runs.
    on_read : called with the data set before the first run.
    reading : `target`, `features` and the other options of `read_dataset`.
    """
    require_choice("prepare", str(prepare), PREPARATIONS)
    seed = count_parameter("seed", seed)
    reducer = make_reducer(method, parameters or {})
    if output is not None:
        require_new(Path(output))
    file, dataset = load(data, **reading)
    if output is not None:
        output_format(file, Path(output))
    test = None
    if test_data is not None:
        spelling = {key: reading.get(key) for key in ("header", "decimal")}
        test = load(test_data, like=dataset, **spelling)[1]
    on_read(dataset)
    splits = _splits(dataset, seed) if holdout and test is None else []

    def fit(reducer: Reducer, training: Rows | None = None) -> Prototypes:
        return fit_prototypes(dataset, reducer, prepare=prepare, seed=seed, training=training)

    progress(0, len(splits) + 1)
    final = fit(reducer)
    hits = [] if test is None else [_hits(final, fit(OneNN()), test.X, test.y)]
    for done, (training, scored) in enumerate(splits, start=1):
        progress(done, len(splits) + 1)
        reduced, baseline = fit(reducer, training), fit(OneNN(), training)
        hits.append(_hits(reduced, baseline, dataset.X[scored], dataset.y[scored]))
    progress(len(splits) + 1, len(splits) + 1)

    scores: dict[str, Any] = {}
    if hits:
        table = pd.concat(hits)
        scores = {**table.mean().to_dict(), "scored_rows": len(table)}
    if len(final.y) * len(dataset.y) <= _MOST_DISTANCES:
        scores["training_accuracy"] = float(np.mean(final.classify(dataset.X) == dataset.y))
    result = Reduction(file=file, prototypes=final, held_out_folds=len(splits), **scores)
    if output is not None:
        result.save(output)
    return result


def _splits(dataset: Dataset, seed: int) -> list[tuple[Rows, Ints]]:
    """Return the training rows and the scored rows of each run."""
    if len(dataset.y) < 2 * _FOLDS:
        return []
    folds = stratified_folds(dataset, _FOLDS, seed)
    needed = min(_FOLDS, -(-_ENOUGH_SCORED * _FOLDS // len(folds)))
    shuffle = np.random.default_rng(seed).permutation
    return [
        (folds != fold, shuffle(np.flatnonzero(folds == fold))[:_MOST_SCORED])
        for fold in range(1, needed + 1)
    ]


def _hits(prototypes: Prototypes, baseline: Prototypes, X: Floats, y: Ints) -> pd.DataFrame:
    guesses = {"accuracy": prototypes.classify(X), "baseline_accuracy": baseline.classify(X)}
    if hasattr(prototypes.model, "feature_weights_"):
        guesses["weighted_accuracy"] = prototypes.model.predict(prototypes.preparation.encode(X))
    return pd.DataFrame({name: guess == y for name, guess in guesses.items()})
