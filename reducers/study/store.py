"""Saving a study's tables to its folder without losing another's."""

import itertools
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rankwise._files.folder import require_replaceable, write_files
from rankwise._files.grid import to_csv
from rankwise._files.study_folder import (
    DATASETS,
    EARLIER,
    FILES,
    METHODS,
    RECORD,
    RESULTS,
    STUDY_FORMAT,
    SUMMARY,
    VARIANTS,
    read_record,
)
from rankwise.reducers.study.evaluate import Outcome, versions
from rankwise.reducers.study.plan import Plan
from rankwise.reducers.study.tables import Study, as_json

_OWNER = "study"


def require_room(folder: Path) -> None:
    require_replaceable(folder, FILES, owner=_OWNER)
    if (folder / RECORD).exists():
        read_record(folder)


def save_study(folder: Path, plan: Plan, study: Study, outcomes: Iterable[Outcome]) -> Path | None:
    """Return where the folder's earlier tables went, if these do not include them."""
    tables = {
        RESULTS: study.results,
        DATASETS: study.datasets,
        METHODS: study.methods,
        SUMMARY: study.summary,
        VARIANTS: study.variants,
    }
    files = {name: to_csv(table).encode() for name, table in tables.items() if table is not None}
    files[RECORD] = as_json(_record(plan, outcomes), indent=1).encode()
    require_room(folder)
    stored = _stored(folder)
    earlier = _set_aside(folder, stored) if _would_lose(stored, files) else None
    if stored.get(RESULTS) != files[RESULTS]:
        # A report would describe results that are no longer the folder's.
        write_files(folder, {}, owner="report")
    write_files(folder, files, owner=_OWNER)
    return earlier


def _stored(folder: Path) -> dict[str, bytes]:
    return {name: (folder / name).read_bytes() for name in FILES if (folder / name).is_file()}


def _would_lose(stored: dict[str, bytes], files: dict[str, bytes]) -> bool:
    def successes(tables: dict[str, bytes]) -> set[bytes]:
        lines = (
            line for name in (RESULTS, VARIANTS) for line in tables.get(name, b"").splitlines()
        )
        return {line for line in lines if b",ok," in line}

    return not successes(stored) <= successes(files)


def _set_aside(folder: Path, stored: dict[str, bytes]) -> Path:
    places = (folder / EARLIER / str(number) for number in itertools.count(1))
    place = next(place for place in places if not place.exists() or _stored(place) == stored)
    if not place.exists():
        write_files(place, stored, owner=_OWNER)
    return place


def _record(plan: Plan, outcomes: Iterable[Outcome]) -> dict[str, Any]:
    fitted_with = {as_json(o["versions"]): o["versions"] for o in outcomes if "versions" in o}
    seeds = {
        f"{split.repeat}/{split.fold}": split.seed for task in plan.tasks for split in task.splits
    }
    return {
        "format": STUDY_FORMAT,
        "protocol": asdict(plan.protocol) | {"scorers": [s.column for s in plan.scorers]},
        "datasets": {task.name: task.fingerprint() for task in plan.tasks},
        "methods": {variant.name: variant.parameters for variant in plan.variants},
        "method_hashes": {variant.name: variant.fingerprint for variant in plan.variants},
        "seeds": seeds,
        "versions": versions(),
        "fitted_with": list(fitted_with.values()),
    }
