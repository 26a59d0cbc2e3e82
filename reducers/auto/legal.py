"""Descent for prototypes that must be possible rows: in range, and on the legal values."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from rankwise.reducers.arrays import Bools, Floats, Ints
from rankwise.reducers.auto.descent import Descent, Model
from rankwise.reducers.generation.space import Space, snap

_FIXED_SHARES = (0.5, 0.8, 1.0)
_EFFORT = 0.4


class Features(NamedTuple):
    """Each feature's number of coordinates, whether it is discrete, and each coordinate's range."""

    nearest_legal: Callable[[Floats], Floats]
    widths: Ints
    discrete: Bools
    ranges: tuple[Floats, Floats]


def settled(space: Space, descent: Descent, model: Model, penalty: float) -> Model:
    discrete = np.diff(space.starts) > 0
    widths = np.ones(len(discrete), dtype=np.int64)
    features = Features(partial(snap, space), widths, discrete, (space.low, space.high))
    return rounded_in_stages(features, descent, model, penalty, _FIXED_SHARES, _EFFORT)


def rounded_in_stages(
    features: Features,
    descent: Descent,
    model: Model,
    penalty: float,
    shares: Sequence[float],
    effort: float,
) -> Model:
    """Fix a rising share of the discrete features, the surest first, and descend on the rest."""
    nearest_legal, widths, discrete, ranges = features
    for share in shares if discrete.any() else ():
        legal = nearest_legal(model.prototypes)
        moves = np.add.reduceat((legal - model.prototypes) ** 2, widths.cumsum() - widths, axis=1)
        surest = discrete & (moves <= np.quantile(moves[:, discrete], share))
        low, high = (np.where(surest.repeat(widths, axis=1), legal, end) for end in ranges)
        model = descent.improved_within(model, penalty, low, high, effort)
    return model
