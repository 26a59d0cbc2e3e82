"""Shrinking one data file, and measuring what that costs in accuracy."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from numpy.typing import ArrayLike, NDArray

from rankwise._files.errors import InputError, require_choice
from rankwise._files.new_file import require_new, write_new
from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Reducer
from rankwise.reducers.data.datafile import DataFile, as_path
from rankwise.reducers.data.dataset import Dataset
from rankwise.reducers.data.encoder import Encoder, encoder_of
from rankwise.reducers.data.folds import stratified_folds
from rankwise.reducers.data.prepare import PREPARATIONS, Rows
from rankwise.reducers.data.prototypes import Prototypes, fit_prototypes
from rankwise.reducers.data.reading import Data, load
from rankwise.reducers.data.rows import typed_rows
from rankwise.reducers.data.settings import make_reducer
from rankwise.reducers.data.writing import output_format, written
from rankwise.reducers.one_nn import OneNN
from rankwise.reducers.parameters import count_parameter
from rankwise.reducers.threads import threads_for

_FOLDS = 5
# Folds are held out in turn until this many rows have been scored, and no fold scores more.
_ENOUGH_SCORED, _MOST_SCORED = 1000, 10_000
_MOST_DISTANCES = 10**9
_WORK_OF_A_RUN = 1e9  # always worth a thread

Progress = Callable[[int, int], object]


@dataclass(frozen=True, kw_only=True, eq=False)
class Reduction:
    """The prototypes of a data set, and how well plain 1-NN does with them.

    Attributes
    ----------
    rows : the prototypes, in the input's columns, units and categories.
    encoder : turns `rows`, and new rows like them, into the coordinates that 1-NN must use.
    reduction : the share of the rows that was saved.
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

    @property
    def encoder(self) -> Encoder:
        return encoder_of(self.dataset, self.prototypes.preparation)

    def predict(self, rows: Data | ArrayLike) -> NDArray[Any]:
        """Give each new row the class of its nearest prototype, as `self.rows` spells it.

        `rows` is anything that `Encoder.transform` takes.
        """
        known = self.prototypes.preparation.encode(self.prototypes.X)
        codes = OneNN().fit(known, self.prototypes.y).predict(self.encoder.transform(rows))
        present, first = np.unique(self.prototypes.y, return_index=True)
        return self.rows[self.dataset.target.name].to_numpy()[
            first[np.searchsorted(present, codes)]
        ]

    def save(self, path: str | PathLike[str]) -> None:
        """Write a new file, in the input's format unless the name's ending asks for another."""
        write_new(as_path(path, "path"), written(self.file, self.prototypes, Path(path)))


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
    encoder: str | PathLike[str] | None = None,
    progress: Progress = lambda done, total: None,
    on_read: Callable[[Dataset], object] = lambda dataset: None,
    **reading: Any,
) -> Reduction:
    """Replace the rows of a file, a DataFrame or a data set by a few prototypes.

    Parameters
    ----------
    method, parameters : a reducer or its name, and values for its parameters.
    prepare : "standard", "keel" or "none".
    test_data : score the prototypes on this, instead of holding rows out.
    holdout : False saves the further runs that estimate the accuracy.
    output, encoder : new files to write the prototypes and their `Encoder` to.
    progress : called with the numbers of finished and of all runs.
    on_read : called with the data set before the first run.
    reading : `target`, `features` and the other options of `read_dataset`.

    >>> table = pd.DataFrame({"kg": [3, 4, 5, 20, 25], "label": ["cat"] * 3 + ["dog"] * 2})
    >>> result = reduce_data(table, "hart")
    >>> result.rows.to_numpy().tolist(), result.reduction, result.training_accuracy
    ([[3, 'cat'], [20, 'dog']], 0.6, 1.0)
    >>> result.predict(pd.DataFrame({"kg": [6, 30]})).tolist()
    ['cat', 'dog']
    """
    require_choice("prepare", str(prepare), PREPARATIONS)
    seed = count_parameter("seed", seed)
    reducer = make_reducer(method, parameters or {})
    _require_new_files(output=output, encoder=encoder)
    file, dataset = load(data, **reading)
    if output is not None:
        output_format(file, Path(output))
    test = None
    if test_data is not None:
        spelling = {key: reading.get(key) for key in ("header", "decimal")}
        test = load(test_data, like=dataset, **spelling)[1]
    on_read(dataset)
    splits = _splits(dataset, seed) if holdout and test is None else []
    fit = partial(fit_prototypes, dataset, reducer, prepare=prepare, seed=seed)

    def held_out(training: Rows, scored: Ints) -> pd.DataFrame:
        return _hits(fit(training=training), training, dataset.X[scored], dataset.y[scored])

    final, *hits = _side_by_side([fit, *(partial(held_out, *s) for s in splits)], progress)
    if test is not None:
        hits = [_hits(final, np.ones(len(dataset.y), dtype=bool), test.X, test.y)]
    scores: dict[str, Any] = {}
    if hits:
        table = pd.concat(hits)
        scores = {**table.mean().to_dict(), "scored_rows": len(table)}
    if len(final.y) * len(dataset.y) <= _MOST_DISTANCES:
        scores["training_accuracy"] = float(np.mean(final.classify(dataset.X) == dataset.y))
    result = Reduction(file=file, prototypes=final, held_out_folds=len(splits), **scores)
    if output is not None:
        result.save(output)
    if encoder is not None:
        result.encoder.save(encoder)
    return result


def _require_new_files(**given: object) -> None:
    paths = [as_path(path, role) for role, path in given.items() if path is not None]
    for path in paths:
        require_new(path)
    if len({str(path.resolve()).casefold() for path in paths}) < len(paths):
        raise InputError("The prototypes and the encoder need a file each. Choose two names.")


def _side_by_side(runs: list[Callable[[], Any]], progress: Progress) -> list[Any]:
    """Kernels release the interpreter's lock, so threads can share the cores."""
    results = {}
    progress(0, len(runs))
    jobs = min(len(runs), threads_for(len(runs) * _WORK_OF_A_RUN))
    # Unlike the standard library's threads, these do not hold up a refusal or Ctrl-C.
    threads = Parallel(jobs, backend="threading", return_as="generator_unordered")
    for k, result in threads(delayed(lambda k: (k, runs[k]()))(k) for k in range(len(runs))):
        results[k] = result
        progress(len(results), len(runs))
    return [results[k] for k in range(len(runs))]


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


def _hits(prototypes: Prototypes, training: Rows, X: Floats, y: Ints) -> pd.DataFrame:
    dataset = prototypes.dataset
    baseline = replace(prototypes, X=dataset.X[training], y=dataset.y[training])
    guesses = {"accuracy": prototypes.classify(X), "baseline_accuracy": baseline.classify(X)}
    if hasattr(prototypes.model, "feature_weights_"):
        guesses["weighted_accuracy"] = prototypes.model.predict(prototypes.preparation.encode(X))
    return pd.DataFrame({name: guess == y for name, guess in guesses.items()})
