"""Turning a data set's columns into coordinates for Euclidean distance."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rankwise.reducers.data.dataset import Attribute, Dataset
from rankwise.reducers.kernels import Floats

Rows = NDArray[np.bool_]

# An integer feature with more values than this is as good as continuous.
_MOST_LEVELS = 100_000


@dataclass(frozen=True, eq=False)
class Prepared:
    """All rows' coordinates, and each coordinate's legal values if prototypes are to be snapped."""

    X: Floats
    feature_levels: list[Floats | None] | None


def prepare(dataset: Dataset, training: Rows, how: str, *, snap: bool = True) -> Prepared:
    """Encode every row, learning only from the `training` ones."""
    encode = PREPARATIONS[how]
    columns = list(zip(dataset.features, dataset.X.T, strict=True))
    X = np.column_stack([encode(feature, column, training) for feature, column in columns])
    snapping = snap and how == "keel"
    return Prepared(
        X, [_levels(f, column[training]) for f, column in columns] if snapping else None
    )


def _standard(feature: Attribute, column: Floats, training: Rows) -> Floats:
    column = _filled(feature, column, training)
    if feature.values is None:
        return _scaled(column, _observed_range(column[training]))
    if len(feature.values) <= 2:
        return column
    # A mismatch differs in two of these columns, and so adds 1 to the squared distance.
    return (column[:, None] == np.arange(len(feature.values))) * math.sqrt(0.5)


def _keel(feature: Attribute, column: Floats, training: Rows) -> Floats:
    return np.nan_to_num(_scaled(column, _declared_range(feature, column[training])))


def _unchanged(feature: Attribute, column: Floats, training: Rows) -> Floats:
    column = _filled(feature, column, training)
    if feature.values is None:
        return column
    try:
        return np.array(feature.values, dtype=np.float64)[column.astype(np.int64)]
    except ValueError:  # words have no number but their position
        return column


PREPARATIONS: dict[str, Callable[[Attribute, Floats, Rows], Floats]] = {
    "standard": _standard,
    "keel": _keel,
    "none": _unchanged,
}


def _filled(feature: Attribute, column: Floats, training: Rows) -> Floats:
    """Fill gaps with the training rows' median, or with their commonest nominal value."""
    gaps = np.isnan(column)
    if not gaps.any():
        return column
    seen = column[training & ~gaps]
    if not seen.size:
        return np.zeros_like(column)
    nominal = feature.values is not None
    typical = np.bincount(seen.astype(np.int64)).argmax() if nominal else np.median(seen)
    return np.where(gaps, typical, column)


def _observed_range(column: Floats) -> tuple[float, float]:
    seen = column[~np.isnan(column)]
    return (seen.min(), seen.max()) if seen.size else (0.0, 0.0)


def _declared_range(feature: Attribute, training_column: Floats) -> tuple[float, float]:
    if feature.values is not None:
        return 0, len(feature.values) - 1
    return feature.bounds or _observed_range(training_column)


def _scaled(column: Floats, bounds: tuple[float, float]) -> Floats:
    low, high = bounds
    return (column - low) / (high - low) if high > low else np.zeros_like(column)


def _levels(feature: Attribute, training_column: Floats) -> Floats | None:
    low, high = _declared_range(feature, training_column)
    if (feature.values is None and not feature.integer) or high - low > _MOST_LEVELS:
        return None
    return _scaled(np.arange(math.ceil(low), math.floor(high) + 1.0), (low, high))
