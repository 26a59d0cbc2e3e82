"""The things that are timed: Python calls, whole processes, and times measured elsewhere."""

import contextlib
import os
import shutil
import statistics
import subprocess
import time
import tracemalloc
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import psutil

# A job is repeated until it has had this long, and at least LEAST times unless it takes over SLOW.
SECONDS_EACH, LEAST, MOST, SLOW = 0.15, 3, 200, 2.5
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
    if isinstance(job, Command):
        job.clear()
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def median_seconds(jobs: Sequence[Job]) -> list[float]:
    """Alternate the jobs, so that a change in the machine's load hits all alike."""
    times: list[list[float]] = [[] for _ in jobs]
    while waiting := [pair for pair in zip(jobs, times, strict=True) if not _enough(pair[1])]:
        for job, taken in waiting:
            taken.append(seconds_once(job))
    return [statistics.median(taken) for taken in times]


def _enough(times: list[float]) -> bool:
    repeated = len(times) >= LEAST and sum(times) >= SECONDS_EACH
    return repeated or len(times) >= MOST or min(times, default=0) > SLOW
