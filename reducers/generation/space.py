"""Where a generated prototype may lie: inside the training range, and on the legal values."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rankwise._files.errors import InputError
from rankwise.reducers.kernels import Floats, Ints, kernel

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
    levels = [np.unique(values) for values in listed]
    starts = np.cumsum([0, *map(len, levels)], dtype=np.int64)
    return Space(X.min(axis=0), X.max(axis=0), np.concatenate(levels), starts)


@kernel
def snap(space: Space, prototypes: Floats) -> Floats:
    """Return a copy with each discrete feature on its nearest legal value: the higher on ties."""
    snapped = prototypes.copy()
    for k in range(prototypes.shape[1]):
        if space.starts[k] == space.starts[k + 1]:
            continue
        for j in range(len(prototypes)):
            value, below, above = prototypes[j, k], space.starts[k], space.starts[k + 1] - 1
            while above - below > 1:
                middle = (below + above) // 2
                if space.levels[middle] <= value:
                    below = middle
                else:
                    above = middle
            nearer_below = value - space.levels[below] < space.levels[above] - value
            snapped[j, k] = space.levels[below if nearer_below else above]
    return snapped
