"""The one way that kernels are compiled and cached."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import numba
import numpy as np
import platformdirs
from numpy.typing import NDArray

from rankwise.reducers.arrays import Ints

P = ParamSpec("P")
R = TypeVar("R")

# No fastmath, which would move ties.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
# Counting references to arrays would cost more than the arithmetic of an inner loop.
_INNER = _OPTIONS | {"_nrt": False, "no_cpython_wrapper": True}
_COMPILED = re.compile(rb"@kernel|@routine|@inlined|(import|from) numba")


def routine(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a part of a kernel. Python may not call it, and it may not allocate an array.

    Nor may it return one, even an argument: its caller would free that array twice.
    """
    return numba.njit(**_INNER)(function)


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a routine so short that a call would cost more than its work."""
    return numba.njit(forceinline=True, **_INNER)(function)


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile with numba on first use, and keep the result on disk."""
    chosen_by_user = numba.config.CACHE_DIR
    # numba notices edits only to a kernel's own file, and would keep stale copies of the kernels
    # it calls. A folder named after all the sources cannot be stale. numba reads the setting
    # while decorating, so other code never sees the change.
    try:
        root = Path(chosen_by_user or platformdirs.user_cache_dir(), "rankwise")
        numba.config.CACHE_DIR = str(root / _source_hash())
        return numba.njit(cache=True, **_OPTIONS)(function)
    except (RuntimeError, UnicodeError):  # no folder can be named or written
        return numba.njit(**_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = chosen_by_user


@cache
def _source_hash() -> str:
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    compiled = (text for text in sources if _COMPILED.search(text))
    return hashlib.sha256(b"".join(compiled)).hexdigest()[:16]


@inlined
def draw(rng: np.random.Generator, count: int) -> int:
    """Return one of 0 to count - 1. `rng.integers` is slow both to compile and to call."""
    return int(rng.random() * count)


@inlined
def copy_row(source: NDArray[Any], target: NDArray[Any]) -> None:
    """Assigning to a slice would add seconds of compiling, for its error message."""
    for k in range(len(source)):
        target[k] = source[k]


@inlined
def copy_rows(source: NDArray[Any], target: NDArray[Any]) -> None:
    for j in range(len(source)):
        copy_row(source[j], target[j])


@kernel
def rows_at(source: NDArray[Any], indices: Ints) -> NDArray[Any]:
    """Return source[indices], which numba's own indexing is slow at."""
    rows = np.empty((len(indices), source.shape[1]), dtype=source.dtype)
    for i in range(len(indices)):
        for k in range(source.shape[1]):
            rows[i, k] = source[indices[i], k]
    return rows


@inlined
def spin(rng: np.random.Generator, weights: NDArray[Any]) -> int:
    """Draw an index in proportion to its weight, or return -1 if all are 0."""
    total, last = 0.0, -1
    for index in range(len(weights)):
        total, last = total + weights[index], index if weights[index] else last
    left = rng.random() * total
    for index in range(last):
        left -= weights[index]
        if left < 0:
            return index
    return last


@routine
def shuffle_front(rng: np.random.Generator, items: Ints, count: int) -> None:
    """Bring a uniform sample of `count` items to the front."""
    for i in range(count):
        j = i + draw(rng, len(items) - i)
        items[i], items[j] = items[j], items[i]
