"""Running a study."""

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from rankwise.reducers.data import prepare as preparation
from rankwise.reducers.study.evaluate import evaluate
from rankwise.reducers.study.plan import Paths, make_plan
from rankwise.reducers.study.store import require_room, save_study
from rankwise.reducers.study.tables import Study, make_study


def run_study(
    data: Paths,
    methods: str | Sequence[str],
    *,
    folds: int | None = None,
    seed: int = 0,
    prepare: str = "standard",
    snap: bool = True,
    output: str | PathLike[str] | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Study:
    """Cross-validate each method on each data set, on the same folds.

    Parameters
    ----------
    data : KEEL .dat or .dat.gz files, or folders of them.
    methods : names such as "1nn", "ipade" and "lvq3".
    folds : by default, those in NAME.folds.txt[.gz] beside the data, or else 10 stratified ones.
        A number that differs from the file's gives stratified folds.
    seed : decides the stratified folds and every method's random choices.
    prepare : "standard", "keel" or "none".
    snap : under "keel", round prototypes' nominal and integer features to legal values.
    output : a folder to write results.csv, datasets.csv and methods.csv to.
    progress : called as progress(done, total), before the first fit and after each.
    """
    plan = make_plan(data, methods, folds=folds, seed=seed, prepare=prepare, snap=snap)
    if output is not None:
        require_room(Path(output), plan)
    total = plan.fits
    fits: list[dict[str, Any]] = []
    announce = progress or (lambda done, total: None)
    announce(0, total)
    for task in plan.tasks:
        for fold in task.fold_numbers:
            training = task.folds != fold
            prepared = preparation.prepare(task.dataset, training, plan.prepare, snap=plan.snap)
            # The seed depends on nothing that adding a method or a data set would change.
            fit_seed = int(np.random.SeedSequence([plan.seed, fold]).generate_state(1)[0])
            for method in plan.methods:
                fits.append(
                    {"dataset": task.dataset.name, "method": method, "repeat": 1, "fold": fold}
                    | evaluate(method, prepared, task.dataset.y, training, fit_seed)
                )
                announce(len(fits), total)
    study = make_study(plan, fits)
    if output is not None:
        save_study(Path(output), plan, study)
    return study
