"""Adjusting p-values for the number of comparisons."""

import numpy as np
from numpy.typing import ArrayLike

from rankwise._files.errors import InputError
from rankwise.stats.arrays import Floats, Ints


def holm(pvalues: ArrayLike) -> Floats:
    """Return Holm's (1979) adjusted p-values, in the order given.

    >>> holm([0.04, 0.01, 0.25]).tolist()
    [0.08, 0.03, 0.25]
    """
    values, order, remaining = _steps(pvalues)
    adjusted = np.empty_like(values)
    adjusted[order] = np.minimum(np.maximum.accumulate(values[order] * remaining), 1.0)
    return adjusted


def holm_thresholds(pvalues: ArrayLike, *, alpha: float = 0.05) -> Floats:
    """Return the level that each raw p-value faces in Holm's procedure, in the order given.

    The procedure goes from the smallest p upwards and stops at the first that misses its level.
    """
    values, order, remaining = _steps(pvalues)
    thresholds = np.empty_like(values)
    thresholds[order] = alpha / remaining
    return thresholds


def _steps(pvalues: ArrayLike) -> tuple[Floats, Ints, Ints]:
    values = np.asarray(pvalues, dtype=np.float64)
    if values.ndim != 1 or not np.all((values >= 0) & (values <= 1)):
        raise InputError("Holm's adjustment takes a flat list of p-values between 0 and 1.")
    return values, np.argsort(values, kind="stable"), np.arange(len(values), 0, -1)
