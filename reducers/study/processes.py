"""Starting a worker process. This imports nothing large, so that one can start before we do."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker

import psutil
from loky import ProcessPoolExecutor, cpu_count

from rankwise._files.imports import for_good

# Sums in BLAS and OpenMP depend on the number of threads, and scores must not.
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
# By default loky takes 300 MB of growth for a leak, which compiling kernels can reach.
_GROWTH = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e9"}
_IDLE_SECONDS = 300

# Starting a worker takes seconds, so the next study in this process takes these over.
spare: list[ProcessPoolExecutor] = []
_unused: list[ProcessPoolExecutor] = []


def new_process() -> ProcessPoolExecutor:
    """Return one that has run no fit yet."""
    try:
        return _unused.pop()
    except IndexError:
        return _start(())


@contextmanager
def started_early(jobs: int, methods: Sequence[str]) -> Iterator[None]:
    """Let workers load their libraries and these methods while we load ours. They end with this."""
    wanted = cpu_count() if jobs == -1 else min(jobs, cpu_count())
    started: list[ProcessPoolExecutor] = []
    try:
        started.extend(_start(methods) for _ in range(wanted - len(spare)))
        _unused.extend(started)
        yield
    finally:
        _unused.clear()
        spare[:] = [process for process in spare if process not in started]
        for process in started:
            process.shutdown(kill_workers=True)


def _start(methods: Sequence[str]) -> ProcessPoolExecutor:
    process = ProcessPoolExecutor(
        1,
        timeout=_IDLE_SECONDS,
        env=_ONE_THREAD | _GROWTH,
        initializer=_settle_in,
        initargs=(os.getpid(), methods),
    )
    with _interrupts_held():
        process.submit(int)  # an executor starts its process with the first task
    return process


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A new process inherits this, and so prints no traceback for a Ctrl-C while it starts."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # which would let them through again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _settle_in(parent: int, methods: Sequence[str]) -> None:
    # Ctrl-C reaches every process of the terminal, and is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    with for_good():
        from rankwise.reducers.study.evaluate import load_reducers
    load_reducers(methods)


def _end_with(parent: int) -> None:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)
