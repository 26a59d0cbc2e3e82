"""Where fits run: on this machine, or on a Dask cluster. Both go through `Workers.fit`."""

import multiprocessing
import pickle
import uuid
import warnings
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from importlib.metadata import version
from typing import Any

from rankwise._files.errors import InputError, quoted
from rankwise.reducers.study.evaluate import Job, Outcome
from rankwise.reducers.study.workers import Workers

_PATIENCE_SECONDS = 30

# In a Dask worker, the processes of each study that it serves.
_workers_by_study: dict[str, Workers] = {}


class Local:
    def __init__(self, workers: Workers, jobs: int, time_limit: float | None) -> None:
        self._workers, self._jobs, self._time_limit = workers, jobs, time_limit
        self._threads = ThreadPoolExecutor(jobs)

    def slots(self) -> int:
        return self._jobs

    def submit(self, jobs: list[Job]) -> Future[list[Outcome]]:
        return self._threads.submit(self._workers.fit, jobs, self._time_limit)

    def outcomes(self, future: Future[list[Outcome]]) -> list[Outcome] | None:
        return future.result()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)


class Cluster:
    def __init__(self, scheduler: Any, time_limit: float | None) -> None:
        """`scheduler` is an address, or a `distributed.Client`, which stays open."""
        try:
            from distributed import Client
        except ImportError as error:
            raise InputError("--scheduler needs Dask: pip install 'dask[distributed]'.") from error
        self._study, self._time_limit = uuid.uuid4().hex, time_limit
        self._borrowed = isinstance(scheduler, Client)
        try:
            self._client = scheduler if self._borrowed else Client(scheduler, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"Cannot reach the scheduler {quoted(scheduler)}: {error}") from error
        self._executor = self._client.get_executor(pure=False)
        try:
            self._check_workers()
        except BaseException:
            self.close()
            raise

    def slots(self) -> int:
        try:
            return max(1, sum(self._client.nthreads().values()))
        except Exception as error:
            raise _lost(error) from error

    def submit(self, jobs: list[Job]) -> Future[list[Outcome]]:
        # Pickled here, so that Dask does not look into them for tasks of its own.
        arguments = (self._study, pickle.dumps(jobs), self._time_limit)
        try:
            with warnings.catch_warnings():
                # Scattered data would be lost with its worker. A task's own is sent again.
                warnings.filterwarnings("ignore", "Sending large graph")
                return self._executor.submit(_fit, *arguments)
        except Exception as error:
            raise _lost(error) from error

    def outcomes(self, future: Future[list[Outcome]]) -> list[Outcome] | None:
        """Return None if every Dask worker that tried the batch died."""
        from distributed import KilledWorker

        try:
            return future.result()
        except KilledWorker:
            return None
        except Exception as error:
            raise _lost(error) from error

    def close(self) -> None:
        with suppress(Exception):  # the cluster may be gone
            self._executor.shutdown(wait=False)
            self._client.run(_dismiss, self._study, on_error="ignore")
        if not self._borrowed:
            self._client.close()

    def _check_workers(self) -> None:
        # Defined here to travel as code: a worker without rankwise could not import it.
        def describe() -> tuple[str, bool]:
            return version("rankwise"), multiprocessing.current_process().daemon

        try:
            self._client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except TimeoutError as error:
            raise InputError("The cluster has no workers. Start one with `dask worker`.") from error
        for address, answer in self._client.run(describe, on_error="return").items():
            if isinstance(answer, Exception) or answer[0] != version("rankwise"):
                raise InputError(
                    f"The Dask worker {quoted(address)} lacks rankwise {version('rankwise')}. "
                    "Install the same version on every worker."
                )
            if answer[1]:
                raise InputError(
                    f"The Dask worker {quoted(address)} may not start processes, and each fit "
                    "needs one. Start it with --no-nanny, or with "
                    "DASK_DISTRIBUTED__WORKER__DAEMON=False in its environment."
                )


def _lost(error: Exception) -> InputError:
    return InputError(
        f"The cluster stopped answering ({type(error).__name__}: {error}). Finished fits are kept "
        "in the study's folder, and the same command carries on."
    )


def _fit(study: str, jobs: bytes, time_limit: float | None) -> list[Outcome]:
    workers = _workers_by_study.setdefault(study, Workers(reusable=False))
    return workers.fit(pickle.loads(jobs), time_limit)


def _dismiss(study: str) -> None:
    if workers := _workers_by_study.get(study):
        workers.close()
