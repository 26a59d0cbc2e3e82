"""One fit of one method on one fold."""

import time
from functools import cache
from typing import Any

import numpy as np

from rankwise.reducers.data.prepare import Prepared, Rows
from rankwise.reducers.kernels import Ints
from rankwise.reducers.registry import REDUCERS


def evaluate(method: str, prepared: Prepared, y: Ints, training: Rows, seed: int) -> dict[str, Any]:
    """Return the fit's columns of results.csv. A fit that raises is recorded, with its cause."""
    model = REDUCERS[method]()
    settings = {"random_state": seed, "feature_levels": prepared.feature_levels}
    model.set_params(**{key: settings[key] for key in settings.keys() & model.get_params().keys()})
    X_train, y_train = prepared.X[training], y[training]
    try:
        _compile(method)
        started = time.perf_counter()
        model.fit(X_train, y_train)
        seconds = time.perf_counter() - started
        right = model.predict(prepared.X) == y
    except Exception as error:
        return {"status": "failed", "error": f"{type(error).__name__}: {error}"}
    test_accuracy = right[~training].mean()
    return {
        "status": "ok",
        "error": "",
        "train_accuracy": right[training].mean(),
        "test_accuracy": test_accuracy,
        "reduction": model.reduction_,
        "acc_red": test_accuracy * model.reduction_,
        "prototypes": len(model.prototypes_),
        "seconds": seconds,
    }


@cache
def _compile(method: str) -> None:
    """Fit a toy problem, so that no recorded time includes compiling or loading kernels."""
    REDUCERS[method]().fit(np.arange(80.0).reshape(40, 2), np.arange(40) % 2)
