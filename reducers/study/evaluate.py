"""Fitting and scoring methods on splits. This runs in a worker process."""

import copy
import pickle
import platform
import random
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from importlib.metadata import version
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from sklearn import config_context

from rankwise._files.errors import InputError
from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Reducer, fill_in
from rankwise.reducers.data.dataset import Dataset
from rankwise.reducers.data.prepare import Rows, prepare
from rankwise.reducers.registry import REDUCERS, method_name
from rankwise.reducers.study.clock import seconds_of
from rankwise.reducers.study.estimators import is_ours, parameters_of, parts_of

# Raised whenever preparation, noise or scoring would give another result for the same fit.
REVISION = 1

Outcome = dict[str, Any]


@dataclass(frozen=True, kw_only=True, eq=False)
class Trial:
    """A split and how to prepare it, which all methods share."""

    dataset: Dataset
    training: Rows
    seed: int
    prepare: str
    snap: bool
    label_noise: float
    ignore_zero_distance: bool


@dataclass(frozen=True, kw_only=True, eq=False)
class Job:
    """All that a worker needs, so that it need not share our disk. Code travels pickled."""

    estimator: bytes
    scorers: Mapping[str, bytes]
    trial: Trial


class _Data(NamedTuple):
    X: Floats
    y: Ints
    X_test: Floats
    y_test: Ints
    feature_levels: object


@cache
def versions() -> dict[str, str]:
    packages = ("rankwise", "numpy", "numba", "scipy", "scikit-learn")
    return {name: version(name) for name in packages} | {"python": platform.python_version()}


def failure(cause: str) -> Outcome:
    return {"status": "failed", "error": cause}


def evaluate(jobs: Iterable[Job]) -> list[Outcome]:
    """Return each fit's columns of results.csv. Jobs in a row share their trial's preparation."""
    outcomes = []
    for trial, sharing in groupby(jobs, attrgetter("trial")):
        data = cache(partial(_prepared, trial))
        outcomes += [_outcome(job, data) for job in sharing]
    return outcomes


def load_reducers(names: Iterable[str]) -> None:
    """Warm up those of the names that are our reducers'."""
    for name in names:
        with suppress(Exception):  # the study will say what is wrong
            _fit_toy_once(REDUCERS[method_name(name)])


@lru_cache(maxsize=256)
def warm_up(estimator: bytes) -> None:
    """Load a method's code and kernels, so that neither its time nor its limit includes that."""
    with suppress(Exception):  # the fit itself will meet and record it
        for part in filter(is_ours, parts_of(pickle.loads(estimator))):
            _fit_toy_once(part.__class__)


def objection(estimator: bytes) -> str | None:
    """Return what one of our reducers says against its parameters, which only `fit` checks."""
    model = pickle.loads(estimator)
    try:
        model.fit(*_toy())
    except Exception as error:
        named = {name for part in parts_of(model) for name in parameters_of(part)}
        if isinstance(error, InputError) and named & set(str(error).split()):
            return str(error)
    return None


def with_noise(y: Ints, share: float, seed: int) -> Ints:
    """Give that share of the rows another of the classes that occur, each equally likely."""
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) > 1:
        # The methods draw from `seed` too, and must not retrace these choices.
        rng = np.random.default_rng([seed, 1])
        rows = rng.choice(len(y), round(share * len(y)), replace=False)
        codes[rows] = (codes[rows] + rng.integers(1, len(classes), len(rows))) % len(classes)
    return classes[codes]


def _outcome(job: Job, data: Callable[[], _Data]) -> Outcome:
    """A fit that raises is recorded with its cause, and one that warns with its first warning."""
    try:
        # Settings that one method changes must not reach the next.
        with (
            warnings.catch_warnings(record=True) as caught,
            config_context(),
            np.errstate(**np.geterr()),
        ):
            seconds, outcome = seconds_of(lambda: _measure(job, data()))
        for warning in caught[:1]:
            first_line = str(warning.message).strip().partition("\n")[0]
            outcome["warning"] = f"{warning.category.__name__}: {first_line}"
        return outcome | {"with_scoring": seconds, "versions": versions()}
    except BaseException as error:  # a method may even call sys.exit
        return failure(f"{type(error).__name__}: {' '.join(str(error).split())}")


def _prepared(trial: Trial) -> _Data:
    prepared = prepare(trial.dataset, trial.training, trial.prepare, snap=trial.snap)
    X, y, training = prepared.X, trial.dataset.y, trial.training
    noisy = with_noise(y[training], trial.label_noise, trial.seed)
    return _Data(X[training], noisy, X[~training], y[~training], prepared.feature_levels)


def _measure(job: Job, data: _Data) -> Outcome:
    """Hand out only copies of the data, since a user's code may write into what it is given."""
    X, y, X_test, y_test, feature_levels = data
    # Unpickled for each fit, the user's globals and class attributes hold nothing of other folds.
    scorers = {name: pickle.loads(scorer) for name, scorer in job.scorers.items()}
    model = _seeded(job.estimator, job.trial.seed, copy.deepcopy(feature_levels))
    seconds, _ = seconds_of(partial(model.fit, X.copy(), y.copy()))

    if job.trial.ignore_zero_distance and isinstance(model, Reducer):
        model.predict = model.predict_apart  # type: ignore[method-assign]
    scores = {
        name: float(scorer(model, X_test.copy(), y_test.copy())) for name, scorer in scorers.items()
    }
    test_accuracy = _accuracy(model, X_test, y_test)
    kept = _rows_kept(model, len(y))
    reduction = 1 - kept / len(y)
    return scores | {
        "status": "ok",
        "error": "",
        "train_accuracy": _accuracy(model, X, y),
        "test_accuracy": test_accuracy,
        "reduction": reduction,
        "acc_red": test_accuracy * reduction,
        "prototypes": kept,
        "seconds": seconds,
    }


def _seeded(estimator: bytes, seed: int, feature_levels: object) -> Any:
    """Return a new estimator, with what the user left open filled in."""
    model = pickle.loads(estimator)
    # Within a pipeline, another step may have changed the features that the levels describe.
    levels = feature_levels if isinstance(model, Reducer) else None
    for part in parts_of(model):
        fill_in(part, random_state=seed, feature_levels=levels)
    # For methods that draw from the global generators.
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    return model


def _accuracy(model: Any, X: Floats, y: Ints) -> float:
    return float(np.mean(np.reshape(model.predict(X.copy()), y.shape) == y))


def _rows_kept(model: Any, rows: int) -> int:
    if hasattr(model, "best_estimator_"):
        return _rows_kept(model.best_estimator_, rows)
    if hasattr(model, "named_steps"):
        return _rows_kept(model.steps[-1][1], rows)
    if hasattr(model, "prototypes_"):
        return len(model.prototypes_)
    return int(getattr(model, "n_samples_fit_", rows))


def _toy() -> tuple[Floats, Ints]:
    y = np.arange(60) % 2
    return np.random.default_rng(0).normal(size=(60, 2)) + y[:, None], y


@cache
def _fit_toy_once(reducer: type[Reducer]) -> None:
    if reducer.family != "combination":
        X, y = _toy()
        reducer().fit(X, y).predict(X)
