"""The `class_weight` parameter."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rankwise._files.errors import require_choice, unknown_name
from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Reducer
from rankwise.reducers.parameters import share_parameter


def row_weights(given: object, classes: NDArray[Any], y: Ints) -> Floats:
    """Return how much each row counts. y has positions in `classes`."""
    if not isinstance(given, Mapping):
        require_choice("class_weight", given if given is None else str(given), ["balanced"])
        return np.ones(len(y)) if given is None else 1 / np.bincount(y)[y]
    known = classes.tolist()
    for label in given.keys() - set(known):
        raise unknown_name("class in class_weight", label, map(str, known))
    values = (given.get(label, 1) for label in known)
    weights = [share_parameter("class_weight", v, most=1e9, positive=True) for v in values]
    return np.array(weights)[y]


def renumber_weights(reducer: Reducer, classes: Sequence[Any], y: Ints) -> None:
    """Key each dictionary of weights by position in `classes`, less the classes that y lacks."""
    for name, weights in reducer.get_params().items():
        if name.rpartition("__")[2] == "class_weight" and isinstance(weights, Mapping):
            numbered = {_position(label, classes): weight for label, weight in weights.items()}
            reducer.set_params(**{name: {c: w for c, w in numbered.items() if c in y}})


def _position(label: Any, classes: Sequence[Any]) -> int:
    """A file's classes are text, so that 1 also stands for "1" or "1.0"."""
    for spelling in (label, str(label)):
        if spelling in classes:
            return classes.index(spelling)
    for position, known in enumerate(classes):
        with suppress(TypeError, ValueError):
            if float(known) == float(label):
                return position
    raise unknown_name("class in class_weight", label, map(str, classes))
