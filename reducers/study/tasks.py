"""Data sets with their splits into training and test rows, which every method shares."""

import hashlib
from dataclasses import dataclass, field
from functools import cache, cached_property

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
    """The splits are made on use, so that too many can be refused first."""

    name: str
    dataset: Dataset
    # With the rows of a test file.
    whole: Dataset
    # The first repeats have these, and each of the others `drawn` stratified folds.
    given: list[list[_Deal]]
    drawn: int
    repeats: int
    seed: int
    # "given", "stratified" or "test file".
    fold_source: str
    notes: tuple[str, ...]

    @property
    def split_count(self) -> int:
        given = sum(len(deal.tested) for deals in self.given for deal in deals)
        return given + (self.repeats - len(self.given)) * self.drawn

    @cached_property
    def splits(self) -> list[Split]:
        content = cache(Dataset.fingerprint)
        splits = []
        for repeat in range(1, self.repeats + 1):
            # Seeds depend on nothing that adding a method, a data set or a repeat would change.
            further = [repeat] if repeat > 1 else []
            for deal in self._deals(repeat, [self.seed, *further]):
                for fold in deal.tested:
                    training = deal.folds != fold
                    rows = hashlib.sha256(training.tobytes()).hexdigest()
                    seeds = np.random.SeedSequence([self.seed, fold, *further])
                    split = Split(
                        dataset=deal.dataset,
                        folds=deal.folds,
                        repeat=repeat,
                        fold=fold,
                        seed=int(seeds.generate_state(1)[0]),
                        fingerprint=hash_of(content(deal.dataset), rows),
                        training_rows=int(np.count_nonzero(training)),
                    )
                    splits.append(split)
        return splits

    def fingerprint(self) -> str:
        return hash_of([split.fingerprint for split in self.splits])

    def _deals(self, repeat: int, seed: list[int]) -> list[_Deal]:
        if repeat <= len(self.given):
            return self.given[repeat - 1]
        return [_dealt(self.whole, stratified_folds(self.whole, self.drawn, seed))]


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
    return Task(
        name=source.name,
        dataset=first if fixed else whole,
        whole=whole,
        given=[given] * (repeats if fixed else bool(given)),
        drawn=folds or (count if count > 1 else DEFAULT_FOLDS),
        repeats=repeats,
        seed=seed,
        fold_source="test file" if fixed else "given" if given else "stratified",
        notes=(*source.notes, *(f"{source.name}: {note}" for note in first.notes)),
    )


def require_distinct(tasks: list[Task]) -> None:
    seen: dict[str, Task] = {}
    for task in tasks:
        content = task.whole.fingerprint()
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
