"""Running a study."""

import warnings
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import replace
from os import PathLike
from typing import Any, Unpack

from loky import cpu_count

from rankwise._files.errors import InputError, quoted
from rankwise._files.study_folder import as_folder
from rankwise.reducers.data.sources import Reading, find_sources
from rankwise.reducers.parameters import count_parameter
from rankwise.reducers.study.evaluate import Outcome, failure
from rankwise.reducers.study.ledger import open_ledger
from rankwise.reducers.study.methods import Methods, Variant, make_variants
from rankwise.reducers.study.plan import Fit, Plan, Protocol, chosen_sources
from rankwise.reducers.study.runners import Cluster, Local
from rankwise.reducers.study.schedule import Schedule
from rankwise.reducers.study.scorers import Scorers, make_scorers
from rankwise.reducers.study.store import require_room, save_study
from rankwise.reducers.study.tables import Study, make_study
from rankwise.reducers.study.tasks import make_task, require_distinct
from rankwise.reducers.study.workers import Workers

_BATCH_SECONDS = 0.1


class FitWarning(UserWarning):
    """Sums up the warnings of one method's fits."""


def run_study(
    data: Any,
    methods: Methods,
    *,
    only: str | Iterable[str] | None = None,
    folds: int | None = None,
    repeats: int = 1,
    seed: int = 0,
    prepare: str = "standard",
    snap: bool = True,
    label_noise: float = 0.0,
    ignore_zero_distance: bool = False,
    scorers: Scorers = (),
    select_by: str | None = None,
    control: str | None = None,
    time_limit: float | None = None,
    jobs: int = 1,
    scheduler: Any = None,
    output: str | PathLike[str] | None = None,
    progress: Callable[[int, int], object] | None = None,
    time_left: Callable[[float], object] | None = None,
    **reading: Unpack[Reading],
) -> Study:
    """Cross-validate each method on each data set, on the same folds.

    Parameters
    ----------
    data : one or a list of: a file, a folder, "sklearn:iris", "openml:61", "keel:iris", a
        `Dataset`, a DataFrame, (X, y), or {"path": ..., "name": ...} with reading options of its
        own. A dictionary names its data sets.
    methods : names such as "1nn", "module:Class" or "file.py:Class", classifiers, or objects with
        `fit_resample`. A dictionary names them, and a value may be {"use": method, parameter:
        value}; a list of values makes one variant each.
    only : the names of the data sets to keep.
    folds : by default, those given with the data, or else 10 stratified ones. A number that
        differs from the given one gives stratified folds.
    repeats : how often to cross-validate. Each repeat after the first draws new folds.
    seed : decides the stratified folds, the noise and every method's random choices.
    prepare : "standard", "keel" or "none".
    snap : under "keel", round prototypes' nominal and integer features to legal values.
    label_noise : the share of the training rows that are given a wrong class.
    ignore_zero_distance : in scoring a reducer, pass over prototypes that equal the row.
    scorers : names of scikit-learn scorers, or a dictionary of scorers, to apply to the test rows.
    select_by : keep each method's best variant on each data set, by "train" or "test" accuracy.
        The second is optimistic, and the method's name then says so.
    control : the method to compare with the others. `Study.control` is its name in the tables.
    time_limit : seconds for each fit with its scoring, after which it counts as failed.
    jobs : how many fits run at once; -1 for one on each core.
    scheduler : a Dask scheduler's address, or a `distributed.Client`, to run the fits on.
    output : a folder for the tables. Each fit is stored there, and a later run reuses it.
    progress : called as progress(done, total), before the first fit and after each.
    time_left : called with an estimate in seconds after each fit, once there is one.
    test_data : a test file to use in place of folds.
    target, features, ignore, nominal, header, decimal, sheet : see `read_dataset`.

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> methods = {"tree": DecisionTreeClassifier(), "1NN": "1nn"}
    >>> study = run_study(["sklearn:iris", "sklearn:wine"], methods, folds=3)
    >>> study.summary[["dataset", "method", "fits"]].to_numpy().tolist()
    [['iris', 'tree', 3], ['iris', '1NN', 3], ['wine', 'tree', 3], ['wine', '1NN', 3]]
    """
    for name, callback in (("progress", progress), ("time_left", time_left)):
        if callback is not None and not callable(callback):
            raise InputError(f"{name} must be a function, but it is {callback!r}.")
    protocol = Protocol(
        prepare=prepare,
        snap=snap,
        seed=seed,
        folds=folds,
        repeats=repeats,
        label_noise=label_noise,
        ignore_zero_distance=ignore_zero_distance,
        select_by=select_by,
        time_limit=time_limit,
    )
    jobs = cpu_count() if jobs == -1 else count_parameter("jobs", jobs, least=1)
    variants = make_variants(methods)
    extra_scorers = make_scorers(scorers, variants)
    tasks = [
        make_task(source, folds=protocol.folds, repeats=protocol.repeats, seed=protocol.seed)
        for source in chosen_sources(find_sources(data, reading), only)
    ]
    require_distinct(tasks)
    plan = Plan(tasks=tasks, variants=variants, scorers=extra_scorers, protocol=protocol)
    control = None if control is None else plan.column_called(str(control))
    folder = None if output is None else as_folder(output)
    if folder is not None:
        require_room(folder)

    with open_ledger(folder) as ledger:
        stored = ledger.outcomes()
        waiting: dict[str, list[Fit]] = {}
        for fit in plan.fits:
            if outcome := _reusable(stored.get(fit.key, {}), protocol.time_limit):
                stored[fit.key] = outcome
            else:
                waiting.setdefault(fit.key, []).append(fit)
        total = len(plan.fits)
        done = reused = total - sum(map(len, waiting.values()))
        announce = progress or (lambda done, total: None)
        announce(done, total)
        distinct = [same[0] for same in waiting.values()]
        with closing(_run(plan, distinct, jobs, scheduler)) as batches:
            for finished, seconds_left in batches:
                for fit, outcome in finished.items():
                    # Failing under a shorter limit must not cost the result of a longer one.
                    if outcome["status"] != "ok" and (success := _success(stored.get(fit.key, {}))):
                        finished[fit] = outcome | {"success": success}
                ledger.commit(finished)
                for fit, outcome in finished.items():
                    stored[fit.key] = outcome
                    done += len(waiting[fit.key])
                    if time_left is not None and seconds_left is not None:
                        time_left(seconds_left)
                    announce(done, total)

        study = make_study(plan, stored, control=control, reused=reused)
        outcomes = (stored[fit.key] for fit in plan.fits)
        if folder is not None and (earlier := save_study(folder, plan, study, outcomes)):
            note = f"The folder held a different study. Its tables are now in {earlier}."
            study = replace(study, notes=(*study.notes, note))
    for line in study.warnings:
        warnings.warn(line, FitWarning, stacklevel=2)
    return study


def _reusable(outcome: Outcome, time_limit: float | None) -> Outcome | None:
    """A failure is tried again, since its cause may have passed, unless it would time out again."""
    success = _success(outcome)
    if success and (time_limit is None or success["with_scoring"] <= time_limit):
        return success
    return outcome if time_limit is not None and time_limit <= outcome.get("limit", 0) else None


def _success(outcome: Outcome) -> Outcome | None:
    return outcome if outcome.get("status") == "ok" else outcome.get("success")


def _run(
    plan: Plan, fits: list[Fit], jobs: int, scheduler: Any
) -> Generator[tuple[dict[Fit, Outcome], float | None], None, None]:
    """Yield the outcomes of each batch as it ends, and the seconds that the rest will take."""
    if not fits:
        return
    limit = plan.protocol.time_limit
    reusable = all(v.ours for v in plan.variants) and all(s.from_library for s in plan.scorers)
    schedule = Schedule(fits)
    with (
        closing(Workers(reusable=reusable)) as workers,
        closing(
            Local(workers, jobs, limit) if scheduler is None else Cluster(scheduler, limit)
        ) as runner,
    ):
        _rehearse({fit.variant: None for fit in fits}, workers, jobs)
        running: dict[Future[list[Outcome]], list[Fit]] = {}
        while schedule or running:
            slots = runner.slots()
            # One more for each slot, so that none idles while a result is stored.
            while schedule and len(running) < 2 * slots:
                # A batch would wait out the limit once more for a fit that hangs in it.
                batch = schedule.pop(_BATCH_SECONDS if limit is None else 0)
                running[runner.submit(plan.jobs(batch))] = batch
            # On Windows, Ctrl-C is seen only between waits.
            for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                batch = running.pop(future)
                outcomes = runner.outcomes(future)
                if outcomes is None and len(batch) > 1:  # find the one to blame
                    running |= {runner.submit(plan.jobs([fit])): [fit] for fit in batch}
                    continue
                outcomes = outcomes or [failure("Every Dask worker that tried it died.")]
                finished = dict(zip(batch, outcomes, strict=True))
                for fit, outcome in finished.items():
                    schedule.finished(fit, outcome.get("with_scoring") or outcome.get("limit", 0))
                work = schedule.seconds_left()
                yield finished, None if work is None else work / slots


def _rehearse(variants: Iterable[Variant], workers: Workers, jobs: int) -> None:
    """Refuse a parameter value that one of our reducers rejects on a toy problem."""
    doubtful = [variant for variant in variants if variant.ours and not variant.at_defaults]
    threads = ThreadPoolExecutor(jobs)
    try:
        objections = threads.map(workers.objection, [variant.pickled for variant in doubtful])
        for variant, objection in zip(doubtful, objections, strict=True):
            if objection:
                raise InputError(f"In the method {quoted(variant.name)}: {objection}")
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
