"""A reducer's result in the terms of the data file."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Reducer, filled_in
from rankwise.reducers.class_weights import renumber_weights
from rankwise.reducers.data.dataset import Dataset
from rankwise.reducers.data.prepare import Preparation, Rows, learn_preparation
from rankwise.reducers.one_nn import OneNN
from rankwise.reducers.parameters import count_parameter

# Digits that a generated value keeps, counted from the first of its feature's range.
_DIGITS = 6


@dataclass(frozen=True, kw_only=True, eq=False)
class Prototypes:
    """Rows that a file can hold, as a 1-NN classifier. `X` and `y` are coded like the data set's.

    `kept` has their positions in the data set, if they were selected and not generated.
    """

    dataset: Dataset
    model: Reducer
    preparation: Preparation = field(repr=False)
    X: Floats = field(repr=False)
    y: Ints = field(repr=False)
    kept: Ints | None = field(repr=False)

    def classify(self, X: Floats) -> Ints:
        encode = self.preparation.encode
        return OneNN().fit(encode(self.X), self.y).predict(encode(X))

    # What follows lets `plot_regions` take this for a fitted reducer.

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        return self.classes_[self.classify(np.asarray(X, dtype=np.float64))]

    @property
    def classes_(self) -> NDArray[Any]:
        return np.array(self.dataset.target.values)

    @property
    def prototypes_(self) -> Floats:
        filled = self.preparation.decode(self.preparation.encode(self.X))
        return np.where(np.isnan(self.X), filled, self.X)

    @property
    def prototype_labels_(self) -> NDArray[Any]:
        return self.classes_[self.y]


def fit_prototypes(
    dataset: Dataset, reducer: Reducer, *, prepare: str, seed: int, training: Rows | None = None
) -> Prototypes:
    training = np.ones(len(dataset.y), dtype=bool) if training is None else training
    preparation = learn_preparation(dataset, training, prepare)
    X, y = dataset.X[training], dataset.y[training]
    seed = count_parameter("seed", seed)
    model = filled_in(reducer, random_state=seed, feature_levels=preparation.levels())
    renumber_weights(model, dataset.target.values or (), y)
    coordinates = preparation.encode(X)
    model.fit(coordinates, y)
    chosen = (
        np.arange(len(y)) if isinstance(model, OneNN) else getattr(model, "sample_indices_", None)
    )
    if chosen is None:
        from rankwise.reducers.data.legal import made_legal  # which selectors need not load

        model, legal = made_legal(model, preparation, coordinates, y)
        X, y = _rounded(preparation.decode(legal), X), model.prototype_labels_
    else:
        X, y, chosen = X[chosen], y[chosen], np.flatnonzero(training)[chosen]
    return Prototypes(dataset=dataset, model=model, preparation=preparation, X=X, y=y, kept=chosen)


def _rounded(prototypes: Floats, training: Floats) -> Floats:
    """Drop the digits that mean nothing, and stay within the training rows' range."""
    for column, known in zip(prototypes.T, training.T, strict=True):
        low, high = np.fmin.reduce(known), np.fmax.reduce(known)
        if high > low:
            decimals = max(_DIGITS - 1 - math.floor(math.log10(high - low)), 0)
            column[:] = [round(value, decimals) for value in column.tolist()]
        column[:] = column.clip(low, high)  # a feature with no known value becomes a gap
    return prototypes
