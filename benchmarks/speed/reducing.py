"""Fitting the reducers, and predicting with them."""

import csv
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from imblearn import under_sampling
from inputs import clusters
from jobs import Recorded
from sklearn.neighbors import KNeighborsClassifier
from table import Race, Table

from rankwise.reducers import OneNN, reduce_data
from rankwise.reducers.base import filled_in
from rankwise.reducers.registry import REDUCERS

KeelTimes = dict[tuple[str, str], Recorded]
Shape = tuple[int, int, int]

# Rows, features and classes.
PROBLEMS = {
    "1,000 rows × 12": (1000, 12, 5),
    "10,000 × 12": (10_000, 12, 5),
    "1,000 × 784": (1000, 784, 10),
    "3,000 × 12, 100 classes": (3000, 12, 100),
}
LARGE_PROBLEMS = {"100,000 rows × 12": (100_000, 12, 5), "1,000,000": (1_000_000, 12, 5)}
NEARLY_LINEAR = ("Auto", "IPADE", "LVQ3")
PREDICTED_ROWS = 10_000
WILSON = {"sampling_strategy": "all", "kind_sel": "mode"}
IMBALANCED_LEARN = {
    "Hart": under_sampling.CondensedNearestNeighbour(random_state=0),
    "Wilson": under_sampling.EditedNearestNeighbours(**WILSON),
    "RENN": under_sampling.RepeatedEditedNearestNeighbours(**WILSON),
    "AllKNN": under_sampling.AllKNN(**WILSON, allow_minority=True),
    "TomekLinks": under_sampling.TomekLinks(sampling_strategy="all"),
}


def keel_times(path: Path) -> KeelTimes:
    """KEEL's times, as rows of: method, input's name, seconds, 1 if it was stopped or else 0."""
    rows = csv.reader(path.read_text("utf-8").splitlines())
    return {(method, name): Recorded(float(s), stopped == "1") for method, name, s, stopped in rows}


def name_of(shape: Shape) -> str:
    return "-".join(map(str, shape))


def write_inputs(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for shape in PROBLEMS.values():
        X, y = clusters(*shape)
        table = pd.DataFrame(X).add_prefix("x").assign(label=[f"c{label}" for label in y])
        reduce_data(table, "1nn", holdout=False, output=folder / f"{name_of(shape)}.dat")


def fitting(keel: KeelTimes, methods: list[str], shape: Shape) -> Iterator[Race]:
    X, y = clusters(*shape)
    for method in methods:
        model = filled_in(REDUCERS[method](), random_state=0)
        if method == "RMHC":  # as KEEL's: one climb on a tenth of the rows
            model.set_params(n_prototypes=len(X) // 10, steps=10_000, restarts=1)
        peers = {"KEEL": keel[method, name_of(shape)]} if (method, name_of(shape)) in keel else {}
        # Its condensing takes minutes on the other inputs.
        if method in IMBALANCED_LEARN and (method != "Hart" or X.size <= 12_000):
            peers["imbalanced-learn"] = partial(IMBALANCED_LEARN[method].fit_resample, X, y)
        yield Race(method, partial(model.fit_resample, X, y), peers)


def predicting(prototypes: int) -> Iterator[Race]:
    import faiss  # which brings an OpenMP of its own

    for features in (2, 12, 50, 784):
        if prototypes * features > 10**7:
            continue
        X, y = clusters(prototypes + PREDICTED_ROWS, features, 5)
        X, y, rows = X[:prototypes], y[:prototypes], X[prototypes:]
        ours, theirs = (
            partial(model.fit(X, y).predict, rows) for model in (OneNN(), KNeighborsClassifier(1))
        )
        product = "a product in single precision alone", partial(_product, rows, X)
        floor = product if features > 100 else None
        yield Race(f"{features} features", ours, {"scikit-learn": theirs}, floor)
        index = faiss.IndexFlatL2(features)
        index.add(X)
        search = partial(_labels_from, index, y, rows)
        yield Race(f"{features} features, beside inexact search", ours, {"faiss": search})


def _product(rows: np.ndarray, X: np.ndarray) -> np.ndarray:
    return rows.astype(np.float32) @ X.astype(np.float32).T


def _labels_from(index: Any, y: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return y[index.search(rows, 1)[1][:, 0]]


def tables(keel: KeelTimes) -> list[Table]:
    methods = [
        name for name, kind in REDUCERS.items() if kind.family in ("generation", "selection")
    ]
    return [
        Table("Fitting", PROBLEMS, partial(fitting, keel, methods)),
        Table("Large fits", LARGE_PROBLEMS, partial(fitting, keel, NEARLY_LINEAR)),
        Table(
            f"Predicting {PREDICTED_ROWS:,} rows",
            {"30 prototypes": 30, "300": 300, "3,000": 3000, "30,000": 30_000},
            predicting,
        ),
    ]
