"""Turning a data set's columns into coordinates for Euclidean distance."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from rankwise._files.errors import InputError, counted, quoted
from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.data.dataset import Attribute, Dataset

Rows = NDArray[np.bool_]

# An integer feature with more values than this is as good as continuous.
_MOST_LEVELS = 100_000
# A mismatch differs on two axes, and so adds 1 to the squared distance.
ONE_HOT = math.sqrt(0.5)
# Categories may expand a data set to 1 GiB.
MOST_COORDINATES = 2**27


@dataclass(frozen=True, eq=False)
class Prepared:
    """All rows' coordinates, and each coordinate's legal values if prototypes are to be snapped."""

    X: Floats
    feature_levels: list[Floats | None] | None


@dataclass(frozen=True, kw_only=True, eq=False)
class Scale:
    """How a numeric feature becomes a coordinate. `gap` stands in for a gap before scaling."""

    gap: float
    low: float = 0.0
    span: float = 1.0
    whole_range: tuple[float, float] | None = None
    width = 1

    def encode(self, column: Floats) -> Floats:
        filled = np.where(np.isnan(column), self.gap, column)
        return (filled - self.low) / self.span if self.span else np.zeros_like(column)

    def decode(self, block: Floats) -> Floats:
        values = block[:, 0] * self.span + self.low
        return values if self.whole_range is None else np.floor(values + 0.5)

    def levels(self) -> list[Floats | None]:
        low, high = self.whole_range or (0, math.inf)
        if high - low > _MOST_LEVELS:
            return [None]
        return [self.encode(np.arange(math.ceil(low), math.floor(high) + 1.0))]


@dataclass(frozen=True, kw_only=True, eq=False)
class Codes:
    """How a nominal feature becomes coordinates.

    `known` lists the positions of the categories that may be used. Each lies at its entry of
    `points` or, without those, on an axis of its own.
    """

    known: Ints
    gap: int
    points: Floats | None
    unseen: float = 0.0

    @property
    def width(self) -> int:
        return len(self.known) if self.points is None else 1

    def encode(self, column: Floats) -> Floats:
        filled = np.where(np.isnan(column), self.gap, column)
        if self.points is None:
            return (self.known[:, None] == filled).T * ONE_HOT
        places = np.searchsorted(self.known, filled).clip(max=len(self.known) - 1)
        return np.where(self.known[places] == filled, self.points[places], self.unseen)

    def decode(self, block: Floats) -> Floats:
        closeness = block if self.points is None else -np.abs(block - self.points)
        return self.known[closeness.argmax(axis=1)].astype(np.float64)

    def levels(self) -> list[Floats | None]:
        return [None] * self.width if self.points is None else [self.points]


@dataclass(frozen=True, eq=False)
class Preparation:
    """What was learnt from the training rows: the way from a data set's X to coordinates."""

    parts: list[Scale | Codes]

    def encode(self, X: Floats) -> Floats:
        pairs = zip(self.parts, X.T, strict=True)
        return np.ascontiguousarray(np.vstack([part.encode(x).T for part, x in pairs]).T)

    def decode(self, coordinates: Floats) -> Floats:
        """Return the nearest rows whose nominal and integer features have legal values."""
        pairs = zip(self.parts, self.blocks, strict=True)
        return np.column_stack([part.decode(coordinates[:, block]) for part, block in pairs])

    def legal(self, coordinates: Floats) -> Floats:
        return self.encode(self.decode(coordinates))

    @property
    def blocks(self) -> list[slice]:
        """Each feature's coordinates."""
        ends = accumulate((part.width for part in self.parts), initial=0)
        return [slice(*pair) for pair in pairwise(ends)]

    def levels(self) -> list[Floats | None]:
        return [levels for part in self.parts for levels in part.levels()]


def prepare(dataset: Dataset, training: Rows, how: str, *, snap: bool = True) -> Prepared:
    """Encode every row, learning only from the `training` ones."""
    preparation = learn_preparation(dataset, training, how)
    snapping = snap and how == "keel"
    return Prepared(preparation.encode(dataset.X), preparation.levels() if snapping else None)


def learn_preparation(dataset: Dataset, training: Rows, how: str) -> Preparation:
    # Sorted, a column shows its range and median, and has its gaps at the end.
    columns = np.compress(training, dataset.X.T, axis=1)
    columns.sort()
    filled = columns.shape[1] - np.isnan(columns).sum(axis=1)
    seen = zip(dataset.features, columns, filled, strict=True)
    parts = [PREPARATIONS[how](feature, column[:count]) for feature, column, count in seen]
    widths = [part.width for part in parts]
    if max(widths) > 1 and len(dataset.y) * sum(widths) > MOST_COORDINATES:
        raise InputError(
            f"In {quoted(dataset.name)}, the {max(widths):,} categories of "
            f"{quoted(dataset.features[np.argmax(widths)].name)} bring "
            f"{counted(len(dataset.y), 'row')} past the limit of {MOST_COORDINATES:,} coordinates. "
            "Leave the column out, or use --prepare keel, which gives each feature one."
        )
    return Preparation(parts)


def _standard(feature: Attribute, seen: Floats) -> Scale | Codes:
    if feature.values is None:
        low, high = _observed_range(seen)
        return _numeric(feature, seen, low=low, span=high - low)
    known = _known(feature, seen)
    points = np.arange(float(len(known))) if len(known) <= 2 else None
    return Codes(known=known, gap=_commonest(seen), points=points, unseen=0.5)


def _keel(feature: Attribute, seen: Floats) -> Scale | Codes:
    if feature.values is None:
        low, high = feature.bounds or _observed_range(seen)
        whole_range = (low, high) if feature.integer else None
        return Scale(gap=low, low=low, span=high - low, whole_range=whole_range)
    known = _known(feature, seen)
    return Codes(known=known, gap=known[0], points=np.arange(len(known)) / max(len(known) - 1, 1))


def _unchanged(feature: Attribute, seen: Floats) -> Scale | Codes:
    if feature.values is None:
        return _numeric(feature, seen, low=0.0, span=1.0)
    known = _known(feature, seen)
    try:
        points = np.array(feature.values, dtype=np.float64)
    except ValueError:
        points = np.array([np.nan])
    if np.isfinite(points).all():
        return Codes(known=np.arange(len(points)), gap=_commonest(seen), points=points)
    # Words have no number but their position.
    return Codes(known=known, gap=_commonest(seen), points=np.arange(float(len(known))), unseen=-1)


# Each takes a feature, and its values in the training rows: sorted, and without gaps.
PREPARATIONS: dict[str, Callable[[Attribute, Floats], Scale | Codes]] = {
    "standard": _standard,
    "keel": _keel,
    "none": _unchanged,
}


def _numeric(feature: Attribute, seen: Floats, *, low: float, span: float) -> Scale:
    if not seen.size:
        return Scale(gap=0.0, span=0.0)
    whole_range = _observed_range(seen) if feature.integer else None
    median = float(seen[(len(seen) - 1) // 2] + seen[len(seen) // 2]) / 2
    return Scale(gap=median, low=low, span=span, whole_range=whole_range)


def _known(feature: Attribute, seen: Floats) -> Ints:
    """Return the declared categories or, where none were declared, the training rows'."""
    if not feature.collected:
        return np.arange(len(feature.values or ()))
    return np.flatnonzero(np.bincount(seen.astype(np.int64) if seen.size else [0]))


def _commonest(seen: Floats) -> int:
    return int(np.bincount(seen.astype(np.int64), minlength=1).argmax())


def _observed_range(seen: Floats) -> tuple[float, float]:
    return (seen[0], seen[-1]) if seen.size else (0.0, 0.0)
