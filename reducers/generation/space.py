"""Where a generated prototype may lie: inside the training range, and on the legal values."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rankwise._files.errors import InputError
from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.kernels import inlined, kernel, routine
from rankwise.reducers.neighbours.exact import ranges

FeatureLevels = Sequence[ArrayLike | None] | None


class Space(NamedTuple):
    """Feature k's legal values are levels[starts[k]:starts[k + 1]]; with none it is continuous."""

    low: Floats
    high: Floats
    levels: Floats
    starts: Ints


def make_space(X: Floats, feature_levels: FeatureLevels) -> Space:
    given = [None] * X.shape[1] if feature_levels is None else feature_levels
    problem = InputError(
        f"feature_levels needs an entry for each of the {X.shape[1]} features: None, or a list of "
        "the numbers that the feature may take."
    )
    try:
        listed = [np.asarray([] if entry is None else entry, dtype=np.float64) for entry in given]
    except (TypeError, ValueError) as error:
        raise problem from error
    if len(listed) != X.shape[1] or not all(a.ndim == 1 and np.isfinite(a).all() for a in listed):
        raise problem
    levels = [np.unique(values) if len(values) else values for values in listed]
    starts = np.cumsum([0, *map(len, levels)], dtype=np.int64)
    return Space(*ranges(X), np.concatenate(levels), starts)


def to_unit(space: Space, X: Floats) -> Floats:
    """Scale each feature's training range to [0, 1], and a constant feature to 0."""
    return (X - space.low) / np.where(space.high > space.low, space.high - space.low, 1.0)


def from_unit(space: Space, X: Floats) -> Floats:
    return space.low + X * (space.high - space.low)


def settled(space: Space, prototypes: Floats) -> Floats:
    """Return a copy within the training range and on the legal values."""
    return snap(space, prototypes.clip(space.low, space.high))


@inlined
def clipped(space: Space, k: int, value: float) -> float:
    return min(max(value, space.low[k]), space.high[k])


@kernel
def snap(space: Space, prototypes: Floats) -> Floats:
    """Return a copy with each discrete feature on its nearest legal value: the higher on ties."""
    snapped = np.empty_like(prototypes)
    snap_into(space, prototypes, snapped)
    return snapped


@routine
def snap_into(space: Space, prototypes: Floats, snapped: Floats) -> None:
    for k in range(prototypes.shape[1]):
        levels = space.levels[space.starts[k] : space.starts[k + 1]]
        if len(levels) < 2:
            for j in range(len(prototypes)):
                snapped[j, k] = levels[0] if len(levels) else prototypes[j, k]
            continue
        last = len(levels) - 2
        density = (last + 1) / (levels[last + 1] - levels[0])
        for j in range(len(prototypes)):
            # Levels are nearly always evenly spaced, so that the first guess is right.
            value = prototypes[j, k]
            below = int(min(float(last), max(0.0, (value - levels[0]) * density)))
            while below > 0 and levels[below] > value:
                below -= 1
            while below < last and levels[below + 1] < value:
                below += 1
            snapped[j, k] = levels[below + (value - levels[below] >= levels[below + 1] - value)]
