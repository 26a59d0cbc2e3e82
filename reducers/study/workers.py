"""Processes that run fits, and are replaced when one hangs or kills them."""

import re
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from loky import ProcessPoolExecutor

from rankwise.reducers.study import clock, evaluate
from rankwise.reducers.study.evaluate import Job, Outcome, failure
from rankwise.reducers.study.processes import new_process, spare

_REHEARSAL_SECONDS = 10

T = TypeVar("T")


class Workers:
    """As many processes as there are threads calling at once.

    A process that has run a user's code may hold an old copy of it, so it is not `reusable`.
    """

    def __init__(self, *, reusable: bool) -> None:
        self._idle = spare if reusable else []
        self._busy: set[ProcessPoolExecutor] = set()
        self._lock = threading.Lock()
        self._closed = False

    def fit(self, jobs: Sequence[Job], time_limit: float | None) -> list[Outcome]:
        """Run the jobs in one go. If that hangs or kills the process, find the one to blame."""
        estimators = list({job.estimator: None for job in jobs})
        try:
            return self._call(partial(evaluate.evaluate, jobs), estimators, time_limit)
        except (TimeoutError, BrokenExecutor) as error:
            if len(jobs) == 1:
                return [_cut_short(error, time_limit)]
        return [outcome for job in jobs for outcome in self.fit([job], time_limit)]

    def objection(self, estimator: bytes) -> str | None:
        with suppress(TimeoutError, BrokenExecutor):
            rehearsal = partial(evaluate.objection, estimator)
            return self._call(rehearsal, [estimator], _REHEARSAL_SECONDS)
        return None

    def close(self) -> None:
        with self._lock:
            self._closed = True
            ending = [*self._busy, *([] if self._idle is spare else self._idle)]
        for process in ending:
            process.shutdown(kill_workers=True)

    def _call(self, function: Callable[[], T], estimators: list[bytes], limit: float | None) -> T:
        task = partial(_work, sys.path, estimators, function)
        if limit is None:
            with self._submitted(partial(task, None)) as future:
                return future.result()
        with tempfile.TemporaryDirectory(prefix="rankwise-") as folder:
            flag = Path(folder, "running")
            with self._submitted(partial(task, flag)) as future:
                return clock.result_within(limit, future, flag)

    @contextmanager
    def _submitted(self, task: Callable[[], T]) -> Iterator[Future[T]]:
        process, future = self._hand_over(task)
        healthy = False
        try:
            yield future
            healthy = True
        finally:
            with self._lock:
                # Once closed, we leave the busy ones to `close`.
                mine = not self._closed
                self._busy.discard(process)
                if mine and healthy:
                    self._idle.append(process)
            if mine and not healthy:
                process.shutdown(kill_workers=True)

    def _hand_over(self, task: Callable[[], T]) -> tuple[ProcessPoolExecutor, Future[T]]:
        with self._lock:
            if self._closed:
                raise CancelledError
            while True:
                try:
                    process = self._idle.pop()
                except IndexError:
                    process = new_process()
                with suppress(BrokenExecutor):  # it died while idle, which is no fit's fault
                    future = process.submit(task)
                    self._busy.add(process)
                    return process, future


def _cut_short(error: Exception, time_limit: float | None) -> Outcome:
    if isinstance(error, TimeoutError):
        return failure(f"Stopped at the time limit of {time_limit:g} s.") | {"limit": time_limit}
    code = re.search(r"exit codes of the workers are \{(.+?)\}", str(error))
    return failure(
        f"The worker process died{f' with {code[1]}' if code else ''}. "
        "It crashed, or ran out of memory."
    )


def _work(
    path: list[str], estimators: list[bytes], function: Callable[[], T], flag: Path | None
) -> T:
    # The process may have started before we knew where the user's modules are.
    sys.path[:] = path
    # Any task may be a process's first: loky replaces one that has idled or grown.
    for estimator in estimators:
        evaluate.warm_up(estimator)
    with nullcontext() if flag is None else clock.running(flag):
        return function()
