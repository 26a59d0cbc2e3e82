"""Saving a study to its folder without losing another."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

from rankwise._files.errors import InputError, names, quoted
from rankwise._files.folder import require_replaceable, write_files
from rankwise._files.grid import to_csv
from rankwise._files.study_folder import (
    DATASETS,
    METHODS,
    RECORD,
    RESULTS,
    STUDY_FORMAT,
    read_record,
)
from rankwise.reducers.study.plan import Plan
from rankwise.reducers.study.tables import Study, parameters_of

_OWNER = "study"


def require_room(folder: Path, plan: Plan) -> None:
    """Refuse a folder that holds anything which this study would replace and not redo."""
    require_replaceable(folder, (RECORD, RESULTS, DATASETS, METHODS), owner=_OWNER)
    if not (folder / RECORD).exists():
        return
    stored, planned = read_record(folder), _record(plan)
    lost = [
        name
        for part in ("protocol", "datasets", "methods")
        for name, value in stored[part].items()
        if planned[part].get(name) != value
    ]
    if lost:
        raise InputError(
            f"The folder {quoted(folder)} holds a study that differs in {names(lost)}, and its "
            "results would be lost. Choose another folder with -o."
        )


def save_study(folder: Path, plan: Plan, study: Study) -> None:
    files = {
        RECORD: json.dumps(_record(plan), indent=1),
        RESULTS: to_csv(study.results),
        DATASETS: to_csv(study.datasets),
        METHODS: to_csv(study.methods),
    }
    require_room(folder, plan)
    write_files(folder, files, owner=_OWNER)


def _record(plan: Plan) -> dict[str, Any]:
    return {
        "format": STUDY_FORMAT,
        "protocol": {"prepare": plan.prepare, "snap": plan.snap, "seed": plan.seed},
        "datasets": {task.dataset.name: task.fingerprint() for task in plan.tasks},
        "methods": {method: parameters_of(method) for method in plan.methods},
        "versions": {name: version(name) for name in ("rankwise", "numpy", "numba")},
    }
