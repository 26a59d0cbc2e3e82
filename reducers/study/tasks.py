"""Data sets with their splits into training and test rows, which every method shares."""

import hashlib
from dataclasses import dataclass, field

import numpy as np

from rankwise._files.errors import InputError, quoted
from rankwise.reducers.arrays import Ints
from rankwise.reducers.data.dataset import Dataset
from rankwise.reducers.data.folds import given_folds, stratified_folds
from rankwise.reducers.data.prepare import Rows
from rankwise.reducers.data.sources import Source
from rankwise.reducers.study.fingerprint import hash_of

DEFAULT_FOLDS = 10


@dataclass(frozen=True, eq=False)
class _Deal:
    """Rows dealt to folds. Of a pair of files, only the second is a fold to test on."""

    dataset: Dataset
    folds: Ints
    tested: list[int]


@dataclass(frozen=True, kw_only=True, eq=False)
class Split:
    dataset: Dataset
    folds: Ints = field(repr=False)
    repeat: int
    fold: int
    seed: int
    fingerprint: str
    training_rows: int

    @property
    def training(self) -> Rows:
        return self.folds != self.fold


@dataclass(frozen=True, kw_only=True, eq=False)
class Task:
    name: str
    dataset: Dataset
    splits: list[Split]
    # "given", "stratified" or "test file".
    fold_source: str
    test_rows: int | None
    notes: tuple[str, ...]

    def fingerprint(self) -> str:
        return hash_of([split.fingerprint for split in self.splits])


def make_task(source: Source, *, folds: int | None, repeats: int, seed: int) -> Task:
    content = source.read()
    if isinstance(content, Dataset):
        whole = first = content
        numbers = given_folds(whole, source.folder) if source.folder else None
        given = [] if numbers is None else [_dealt(whole, numbers)]
    else:
        given = [_paired(fold, *pair) for fold, pair in content.items()]
        whole, (first, _) = given[0].dataset, next(iter(content.values()))
    count = sum(len(deal.tested) for deal in given)

    fixed = "test_data" in source.options
    if fixed and folds is not None:
        raise InputError("--test-data takes the place of folds. Leave out one or the other.")
    if folds not in (None, count):
        given = []

    splits = []
    for repeat in range(1, repeats + 1):
        # Seeds depend on nothing that adding a method, a data set or a repeat would change.
        further = [repeat] if repeat > 1 else []
        deals = given
        if not given or (further and not fixed):
            wanted = folds or (count if count > 1 else DEFAULT_FOLDS)
            deals = [_dealt(whole, stratified_folds(whole, wanted, [seed, *further]))]
        splits += [split for deal in deals for split in _splits(deal, repeat, seed, further)]
    return Task(
        name=source.name,
        dataset=first if fixed else whole,
        splits=splits,
        fold_source="test file" if fixed else "given" if given else "stratified",
        test_rows=len(whole.y) - len(first.y) if fixed else None,
        notes=(*source.notes, *(f"{source.name}: {note}" for note in first.notes)),
    )


def require_distinct(tasks: list[Task]) -> None:
    seen: dict[str, Task] = {}
    for task in tasks:
        content = task.splits[0].dataset.fingerprint()
        for key, sameness in ((task.name, "name"), (content, "content")):
            if seen.setdefault(key, task) is not task:
                raise InputError(
                    f"The data sets {quoted(seen[key].name)} and {quoted(task.name)} have the "
                    f"same {sameness}. Each must count once: leave one out, or tell them apart."
                )


def _dealt(dataset: Dataset, folds: Ints) -> _Deal:
    return _Deal(dataset, folds, np.unique(folds).tolist())


def _paired(fold: int, training: Dataset, test: Dataset) -> _Deal:
    folds = np.repeat([-1, fold], [len(training.y), len(test.y)])
    return _Deal(training.followed_by(test), folds, [fold])


def _splits(deal: _Deal, repeat: int, seed: int, further: list[int]) -> list[Split]:
    content = deal.dataset.fingerprint()
    splits = []
    for fold in deal.tested:
        training = deal.folds != fold
        splits.append(
            Split(
                dataset=deal.dataset,
                folds=deal.folds,
                repeat=repeat,
                fold=fold,
                seed=int(np.random.SeedSequence([seed, fold, *further]).generate_state(1)[0]),
                fingerprint=hash_of(content, hashlib.sha256(training.tobytes()).hexdigest()),
                training_rows=int(training.sum()),
            )
        )
    return splits
