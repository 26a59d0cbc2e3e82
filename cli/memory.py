"""Living under `ulimit -v`. SciPy's OpenBLAS hangs, rather than fails, if it cannot get buffers."""

import os
import sys

_MIB = 2**20
# Loading numba, SciPy and scikit-learn takes nearly this much address space.
_FOR_REDUCERS = 768 * _MIB
_USE_REDUCERS = ("run", "reduce", "methods", "regions")
_FOR_A_THREAD = 1024 * _MIB


def fit_the_limit(command: str) -> None:
    """Call before NumPy is imported."""
    if sys.platform == "linux":
        import resource

        limit, _ = resource.getrlimit(resource.RLIMIT_AS)
        if limit != resource.RLIM_INFINITY:
            if command in _USE_REDUCERS and limit < _FOR_REDUCERS:
                raise MemoryError
            os.environ.setdefault("OPENBLAS_NUM_THREADS", str(max(1, limit // _FOR_A_THREAD)))
