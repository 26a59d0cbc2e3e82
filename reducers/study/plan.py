"""Everything that a study will do, read and checked before any fit starts."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from rankwise._files.errors import InputError, quoted, require_choice
from rankwise.reducers.base import count_parameter
from rankwise.reducers.data.dataset import Dataset
from rankwise.reducers.data.folds import given_folds, stratified_folds
from rankwise.reducers.data.keel import dataset_name, read_keel
from rankwise.reducers.data.prepare import PREPARATIONS
from rankwise.reducers.kernels import Ints
from rankwise.reducers.registry import method_name

DEFAULT_FOLDS = 10
_PARTITION = re.compile(r".*\d(tra|tst)")

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]


@dataclass(frozen=True, eq=False)
class Task:
    """A data set with the test fold of each row, which every method shares."""

    dataset: Dataset
    folds: Ints
    folds_given: bool

    @property
    def fold_numbers(self) -> list[int]:
        return np.unique(self.folds).tolist()

    def fingerprint(self) -> str:
        content = self.dataset.fingerprint().encode() + self.folds.tobytes()
        return hashlib.sha256(content).hexdigest()


@dataclass(frozen=True, kw_only=True, eq=False)
class Plan:
    tasks: list[Task]
    methods: list[str]
    prepare: str
    snap: bool
    seed: int

    @property
    def fits(self) -> int:
        return len(self.methods) * sum(len(task.fold_numbers) for task in self.tasks)


def make_plan(
    data: Paths,
    methods: str | Sequence[str],
    *,
    folds: int | None,
    seed: int,
    prepare: str,
    snap: bool,
) -> Plan:
    require_choice("prepare", str(prepare), PREPARATIONS)
    seed = count_parameter("seed", seed)
    folds = None if folds is None else count_parameter("folds", folds, least=2)
    requested = methods.split(",") if isinstance(methods, str) else methods
    chosen = list(dict.fromkeys(method_name(str(name)) for name in requested))
    tasks = [_task(path, folds, seed) for path in _data_files(data)]
    if not chosen or not tasks:
        raise InputError("A study needs at least one method and one data set.")
    _require_distinct([task.dataset for task in tasks])
    return Plan(tasks=tasks, methods=chosen, prepare=prepare, snap=snap, seed=seed)


def _data_files(data: Paths) -> list[Path]:
    files = []
    for path in map(Path, [data] if isinstance(data, str | PathLike) else data):
        found = sorted([*path.glob("*.dat"), *path.glob("*.dat.gz")]) if path.is_dir() else [path]
        if not found:
            raise InputError(f"The folder {quoted(path)} holds no .dat or .dat.gz file.")
        # A shell pattern such as iris.* also matches the folds beside the data.
        files += [file for file in found if ".folds.txt" not in file.name]
    for file in files:
        if _PARTITION.fullmatch(dataset_name(file)):
            raise InputError(
                f"{quoted(file.name)} is one part of a partitioned data set, and would be counted "
                "as a data set of its own. Give the whole set's .dat file."
            )
    return files


def _task(path: Path, folds: int | None, seed: int) -> Task:
    dataset = read_keel(path)
    given = given_folds(dataset, path.parent)
    if given is not None and folds in (None, len(np.unique(given))):
        return Task(dataset, given, folds_given=True)
    return Task(dataset, stratified_folds(dataset, folds or DEFAULT_FOLDS, seed), folds_given=False)


def _require_distinct(datasets: list[Dataset]) -> None:
    seen: dict[str, Dataset] = {}
    for dataset in datasets:
        for key, sameness in ((dataset.name, "name"), (dataset.fingerprint(), "content")):
            if seen.setdefault(key, dataset) is not dataset:
                raise InputError(
                    f"The data sets {quoted(seen[key].name)} and {quoted(dataset.name)} have the "
                    f"same {sameness}. Each must count once: leave one out, or tell them apart."
                )
