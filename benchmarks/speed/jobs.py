"""The things that are timed: Python calls, whole processes, and times measured elsewhere."""

import contextlib
import os
import shutil
import statistics
import subprocess
import time
import tracemalloc
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

# In each round a job is repeated for this long. Once it has had SLOW seconds, it has no more.
ROUNDS, SECONDS_EACH, SLOW = 5, 0.03, 2.5
# Removed before each run of a command, so that none finds its work done.
OUTPUT = "out"
ERRORS = "errors.txt"


@dataclass(frozen=True)
class Command:
    """A whole process, start-up included."""

    arguments: Sequence[object]
    environment: dict[str, str] = field(default_factory=dict)

    def clear(self) -> None:
        shutil.rmtree(OUTPUT, ignore_errors=True)
        Path(OUTPUT).mkdir()

    def start(self) -> psutil.Popen:
        arguments, environment = list(map(str, self.arguments)), os.environ | self.environment
        with Path(ERRORS).open("wb") as errors:
            return psutil.Popen(
                arguments, env=environment, stdout=subprocess.DEVNULL, stderr=errors
            )

    def finish(self, process: psutil.Popen) -> None:
        process.communicate()
        if process.returncode:
            raise RuntimeError(f"{process.args} failed:\n{Path(ERRORS).read_text('utf-8')}")

    def __call__(self) -> None:
        self.finish(self.start())


@dataclass(frozen=True)
class Forgetful:
    """A call that may not use what the last one remembered."""

    call: Callable[[], object]
    caches: Collection[Any]

    def clear(self) -> None:
        for cache in self.caches:
            cache.cache_clear()

    def __call__(self) -> None:
        self.call()


@dataclass(frozen=True)
class Recorded:
    """A time from the user's file. If the run was stopped, it would have taken longer."""

    seconds: float
    stopped: bool


Job = Callable[[], object]


def peak_bytes(job: Job) -> int:
    """Return the most that a call allocates, or that a command's processes hold together."""
    if not isinstance(job, Command):
        tracemalloc.start()
        job()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak
    job.clear()
    process, peak = job.start(), 0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):  # one of them has just ended
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.01)
    job.finish(process)
    return peak


def seconds_once(job: Job) -> float:
    if isinstance(job, Command | Forgetful):
        job.clear()
    call = job.call if isinstance(job, Forgetful) else job
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def median_seconds(jobs: Sequence[Job]) -> list[float]:
    """Take the jobs in turn, so that a change in the machine's load hits all alike."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(ROUNDS):
        for job, taken in zip(jobs, times, strict=True):
            _wait_until_idle()
            spent = SECONDS_EACH if sum(taken) > SLOW else 0.0
            while spent < SECONDS_EACH:
                taken.append(seconds_once(job))
                spent += taken[-1]
    return [statistics.median(taken) for taken in times]


def _wait_until_idle() -> None:
    """The threads of BLAS and OpenMP spin on after their work, and would slow the next job."""
    for _ in range(100):
        before = time.process_time()
        time.sleep(0.005)
        if time.process_time() - before < 0.001:
            return
