"""The one way that kernels are compiled and cached."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import ParamSpec, TypeVar

import numba
import numpy as np
import platformdirs
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

P = ParamSpec("P")
R = TypeVar("R")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile with numba, without the GIL and without fastmath, which would move ties."""
    chosen_by_user = numba.config.CACHE_DIR
    # numba notices edits only to a kernel's own file, and would keep stale copies of the kernels
    # it calls. A folder named after all the sources cannot be stale. numba reads the setting
    # while decorating, so other code never sees the change.
    root = Path(chosen_by_user or platformdirs.user_cache_dir(), "rankwise")
    numba.config.CACHE_DIR = str(root / _source_hash())
    try:
        return numba.njit(cache=True, nogil=True)(function)
    except RuntimeError:  # no folder is writable: compile in each process
        return numba.njit(nogil=True)(function)
    finally:
        numba.config.CACHE_DIR = chosen_by_user


@cache
def _source_hash() -> str:
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    return hashlib.sha256(b"".join(text for text in sources if b"@kernel" in text)).hexdigest()[:16]
