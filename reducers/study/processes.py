"""Starting a worker process. This imports nothing large, so that one can start before we do."""

import os
import signal
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import psutil
from loky import ProcessPoolExecutor, cpu_count

from rankwise._files.imports import import_for_good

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
        return _executor(())


@contextmanager
def started_early(jobs: int, methods: Sequence[str]) -> Iterator[None]:
    """Let workers load their libraries and these methods while we load ours. They end with this."""
    wanted = cpu_count() if jobs == -1 else min(jobs, cpu_count())
    started = [_executor(methods) for _ in range(wanted - len(spare))]
    try:
        for process in started:
            process.submit(int)  # an executor starts its process with the first task
        _unused.extend(started)
        yield
    finally:
        _unused.clear()
        spare[:] = [process for process in spare if process not in started]
        for process in started:
            process.shutdown(kill_workers=True)


def _executor(methods: Sequence[str]) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(
        1,
        timeout=_IDLE_SECONDS,
        env=_ONE_THREAD | _GROWTH,
        initializer=_settle_in,
        initargs=(os.getpid(), methods),
    )


def _settle_in(parent: int, methods: Sequence[str]) -> None:
    # Ctrl-C reaches every process of the terminal, and is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    import_for_good("rankwise.reducers.study.evaluate").load_reducers(methods)


def _end_with(parent: int) -> None:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)
