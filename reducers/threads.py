"""Sharing work among the cores. No result depends on their number."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import pairwise
from typing import TypeVar

from threadpoolctl import ThreadpoolController, threadpool_limits

# A thread is worth starting for about this many multiply-adds.
_WORK_PER_THREAD = 2e7

T = TypeVar("T")
R = TypeVar("R")

_blas_lock = threading.Lock()
_blas_limits = ExitStack()
_blas_users = 0


@cache
def _machine() -> tuple[int, ThreadpoolController]:
    import joblib
    import sklearn  # noqa: F401  (which loads OpenMP)

    return joblib.cpu_count(), ThreadpoolController().select(user_api="openmp")


def threads_for(work: float) -> int:
    """Follow OpenMP's limit as scikit-learn does, and so joblib's and `threadpool_limits`."""
    if work < 2 * _WORK_PER_THREAD:
        return 1
    cores, openmp = _machine()
    limits = (library.num_threads for library in openmp.lib_controllers)
    return min(int(work / _WORK_PER_THREAD), cores, *limits)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """More would be slower on our small products, and could change their rounding.

    OpenBLAS has one limit for the whole process, so it is lifted only by the last to leave.
    """
    global _blas_users
    with _blas_lock:
        _blas_limits.enter_context(threadpool_limits(1, user_api="blas"))
        _blas_users += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_users -= 1
            if not _blas_users:
                _blas_limits.close()


def mapped(function: Callable[[T], R], items: Sequence[T], threads: int) -> list[R]:
    if min(threads, len(items)) < 2:
        return list(map(function, items))
    # A pool that was kept would not survive a fork.
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(function, items))


def in_slices(function: Callable[[slice], R], rows: int, work_per_row: float) -> list[R]:
    threads = threads_for(rows * work_per_row)
    bounds = [rows * part // threads for part in range(threads + 1)]
    return mapped(function, [slice(*pair) for pair in pairwise(bounds)], threads)
