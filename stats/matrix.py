"""Checking the arrays and DataFrames that the plain functions take."""

from contextlib import suppress
from numbers import Integral, Real
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rankwise._files.errors import InputError, quoted
from rankwise.stats.arrays import Floats
from rankwise.stats.ties import tolerance_for

# Sums and differences of scores must stay finite.
LARGEST_SCORE = 1e300
# A table read from float32 holds doubles, and carries its wider tie tolerance under this key.
TOLERANCE_ATTRIBUTE = "rankwise_tolerance"


Table: TypeAlias = ArrayLike | pd.DataFrame


class Matrix(NamedTuple):
    """Data sets by methods, with the tie tolerance. A plain array has no labels."""

    values: Floats
    tolerance: float
    datasets: pd.Index | None = None
    methods: pd.Index | None = None


def as_matrix(scores: Table, *, allow_gaps: bool = False) -> Matrix:
    # Building a DataFrame takes longer than most tests, so a sound array goes without.
    if isinstance(scores, np.ndarray) and _is_sound(scores, 2) and scores.shape[1] > 1:
        return Matrix(np.asarray(scores, dtype=np.float64), tolerance_for([scores.dtype]))
    try:
        given = pd.DataFrame(scores)
        types = set(given.dtypes)
        if any(dtype.kind == "c" for dtype in types):
            raise TypeError("complex numbers have no order")
        table = given.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"Scores must be a table of numbers, data sets by methods ({error}). Put the names "
            "in the index, or use compare(), which finds them."
        ) from error
    if len(table) < 1 or table.shape[1] < 2:
        raise InputError(
            "Scores need a row for each data set and a column for each of two or more methods, "
            f"but the shape is {table.shape}."
        )
    values = table.to_numpy()
    require_usable(table, (np.abs(values) <= LARGEST_SCORE) | (allow_gaps & np.isnan(values)))
    tolerance = max(tolerance_for(types), carried_tolerance(scores))
    return Matrix(values, tolerance, table.index, table.columns)


def as_pair(a: ArrayLike, b: ArrayLike) -> tuple[Floats, Floats, float]:
    """Return two paired lists as one-row arrays, and their tie tolerance. Series pair by label."""
    first, second = _as_list(a), _as_list(b)
    if first.shape != second.shape:
        raise InputError(
            "A paired test needs two lists with one score for each data set or run, "
            f"but the shapes are {first.shape} and {second.shape}."
        )
    shuffled = isinstance(a, pd.Series) and isinstance(b, pd.Series) and not a.index.equals(b.index)
    if not shuffled and _is_sound(first, 1) and _is_sound(second, 1):
        tolerance = tolerance_for({first.dtype, second.dtype})
    else:
        values, tolerance, *_ = as_matrix({"a": a, "b": b})
        first, second = values.T
    tolerance = max(tolerance, carried_tolerance(a), carried_tolerance(b))
    return first.astype(np.float64)[None], second.astype(np.float64)[None], tolerance


def _as_list(scores: ArrayLike) -> np.ndarray:
    with suppress(ValueError):  # rows of unequal lengths
        if (values := np.asanyarray(scores)).ndim == 1:
            return values
    raise InputError("This test takes two flat lists, with one score for each data set or run.")


def _is_sound(values: np.ndarray, dimensions: int) -> bool:
    plain = type(values) is np.ndarray and values.dtype.kind in "fiu" and values.ndim == dimensions
    return plain and values.size > 0 and float(np.abs(values).max()) <= LARGEST_SCORE


def require_level(alpha: float) -> None:
    if not (isinstance(alpha, Real) and 0 < alpha < 1):
        raise InputError(f"alpha must lie between 0 and 1, such as 0.05, but it is {alpha!r}.")


def require_whole(name: str, value: object, *, least: int) -> None:
    if not (isinstance(value, Integral) and int(value) >= least):
        raise InputError(f"{name} must be a whole number, {least} or more, but it is {value!r}.")


def carried_tolerance(scores: object) -> float:
    return getattr(scores, "attrs", {}).get(TOLERANCE_ATTRIBUTE, 0.0)


def require_flag(name: str, value: object) -> None:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {value!r}.")


def require_direction(higher_is_better: object) -> None:
    require_flag("higher_is_better", higher_is_better)


def require_usable(table: pd.DataFrame, usable: ArrayLike) -> None:
    for row, column in np.argwhere(np.logical_not(usable))[:1]:
        raise InputError(
            f"The score for {quoted(table.columns[column])} on data set "
            f"{quoted(table.index[row])} is {table.iat[row, column]}. Scores must be numbers "
            f"within ±{LARGEST_SCORE:g}; for gaps, use compare() with missing=."
        )


def oriented(table: Floats | pd.DataFrame, higher_is_better: bool) -> Floats:
    """Return merits: the higher the better, with a gap as a failure below every score."""
    require_direction(higher_is_better)
    values = np.asarray(table, dtype=np.float64)
    return np.fmax(values if higher_is_better else -values, -np.inf)


def observed_means(values: Floats, axis: int) -> Floats:
    """Average a table's finite values, summed in sorted order so that no layout changes a digit."""
    terms = (values if axis else values.T).copy()
    counts: Floats | int = terms.shape[1]
    if not (observed := np.isfinite(terms)).all():
        terms[~observed] = 0.0
        counts = np.where(observed.any(axis=1), observed.sum(axis=1), np.nan)
    terms.sort()
    return terms.sum(axis=1) / counts
