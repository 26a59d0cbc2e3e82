"""Everything that a study will do, read and checked before any fit starts."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

from rankwise._files.errors import InputError, names, quoted, require_choice, unknown_name
from rankwise._files.study_folder import SELECTIONS
from rankwise.reducers.data.catalogue import catalogue
from rankwise.reducers.data.prepare import PREPARATIONS
from rankwise.reducers.data.sources import Source
from rankwise.reducers.parameters import count_parameter, flag_parameter, share_parameter
from rankwise.reducers.study import evaluate
from rankwise.reducers.study.estimators import default_name
from rankwise.reducers.study.fingerprint import hash_of
from rankwise.reducers.study.methods import Variant
from rankwise.reducers.study.scorers import Scorer
from rankwise.reducers.study.tasks import Split, Task

MOST_REPEATS = 1000
MOST_FITS = 1_000_000
_LONGEST_LIMIT = 1e6


@dataclass(kw_only=True)
class Protocol:
    """See `run_study`."""

    prepare: str
    snap: bool
    seed: int
    folds: int | None
    repeats: int
    label_noise: float
    ignore_zero_distance: bool
    select_by: str | None
    time_limit: float | None

    def __post_init__(self) -> None:
        require_choice("prepare", str(self.prepare), PREPARATIONS)
        require_choice("select_by", self.select_by, SELECTIONS)
        self.snap = _switch("snap", self.snap)
        self.ignore_zero_distance = _switch("ignore_zero_distance", self.ignore_zero_distance)
        self.seed = count_parameter("seed", self.seed)
        if self.folds is not None:
            self.folds = count_parameter("folds", self.folds, least=2)
        self.repeats = count_parameter("repeats", self.repeats, least=1)
        if self.repeats > MOST_REPEATS:
            raise InputError(f"repeats is {self.repeats:,}, past the limit of {MOST_REPEATS:,}.")
        self.label_noise = share_parameter("label_noise", self.label_noise)
        if (limit := self.time_limit) is not None:
            if not isinstance(limit, Real) or not 0 < float(limit) <= _LONGEST_LIMIT:
                raise InputError(
                    f"time_limit must be a number of seconds, above 0 and up to "
                    f"{_LONGEST_LIMIT:,.0f}, but it is {limit!r}."
                )
            self.time_limit = float(limit)

    @property
    def of_a_fit(self) -> dict[str, Any]:
        """The settings that a worker applies."""
        keys = ("prepare", "snap", "label_noise", "ignore_zero_distance")
        return {key: getattr(self, key) for key in keys}


@dataclass(frozen=True, eq=False)
class Fit:
    task: Task
    split: Split
    variant: Variant
    # A hash of all that decides the result, and of nothing else: no name enters it.
    key: str

    @property
    def place(self) -> dict[str, Any]:
        names = {"dataset": self.task.name, "method": self.variant.name}
        return names | {"repeat": self.split.repeat, "fold": self.split.fold}


@dataclass(frozen=True, kw_only=True, eq=False)
class Plan:
    tasks: list[Task]
    variants: list[Variant]
    scorers: list[Scorer]
    protocol: Protocol

    def __post_init__(self) -> None:
        if not self.variants or not self.tasks:
            raise InputError("A study needs at least one method and one data set.")
        count = len(self.variants) * sum(task.split_count for task in self.tasks)
        if count > MOST_FITS:
            raise InputError(f"The study has {count:,} fits, past the limit of {MOST_FITS:,}.")
        rows, name = max((s.training_rows, task.name) for task in self.tasks for s in task.splits)
        for variant in self.variants:
            if rows > (most := getattr(variant.estimator, "most_rows", None) or rows):
                raise InputError(
                    f"{quoted(variant.name)} takes at most {most:,} rows, but {quoted(name)} has "
                    f"{rows:,} to train on. Leave one of them out, or use Partitioned."
                )

    @cached_property
    def fits(self) -> list[Fit]:
        scorers = sorted((scorer.column, scorer.fingerprint) for scorer in self.scorers)
        shared = hash_of(evaluate.REVISION, self.protocol.of_a_fit, scorers)
        return [
            Fit(task, split, v, hash_of(shared, split.fingerprint, split.seed, v.fingerprint))
            for task in self.tasks
            for split in task.splits
            for v in self.variants
        ]

    @cached_property
    def columns(self) -> dict[str, list[Variant]]:
        """The methods of the final tables, each with the variants that it is chosen from."""
        if self.protocol.select_by is None:
            return {variant.name: [variant] for variant in self.variants}
        groups: dict[str, list[Variant]] = {}
        for variant in self.variants:
            groups.setdefault(variant.method, []).append(variant)
        # In the name, the mark reaches every table, plot and sentence made from the results.
        return {
            f"{method} (optimistic)" if self.is_optimistic(group) else method: group
            for method, group in groups.items()
        }

    def is_optimistic(self, group: list[Variant]) -> bool:
        return self.protocol.select_by == "test" and len(group) > 1

    def column_called(self, given: str) -> str:
        """Find a method by its exact name, or else by the one name that it could stand for."""
        known = {name: name for name in self.columns}
        if self.protocol.select_by:
            known = {group[0].method: name for name, group in self.columns.items()} | known
        spellings = [given.strip()]
        with suppress(InputError):
            spellings.append(default_name(given))
        for spelling in spellings:
            if spelling in known:
                return known[spelling]
            found = {
                name: None for key, name in known.items() if key.casefold() == spelling.casefold()
            }
            if len(found) > 1:
                raise InputError(f"The control {quoted(given)} could be any of {names(found)}.")
            if found:
                return next(iter(found))
        raise unknown_name("control", given, self.columns)

    def jobs(self, fits: list[Fit]) -> list[evaluate.Job]:
        scorers = {scorer.column: scorer.pickled for scorer in self.scorers}
        trials = {
            s: evaluate.Trial(
                dataset=s.dataset, training=s.training, seed=s.seed, **self.protocol.of_a_fit
            )
            for s in {fit.split for fit in fits}
        }
        return [
            evaluate.Job(estimator=fit.variant.pickled, scorers=scorers, trial=trials[fit.split])
            for fit in fits
        ]


def chosen_sources(sources: list[Source], only: str | Iterable[str] | None) -> list[Source]:
    """Keep the named data sets. One of the IPADE study's answers to KEEL's name for it too."""
    if only is None:
        return sources
    wanted = (
        only if isinstance(only, Iterable) and not isinstance(only, str) else str(only).split(",")
    )
    usual = {entry.keel_name: entry.name for entry in catalogue()}
    present = {usual.get(source.name, source.name) for source in sources}
    kept = {usual.get(name, name) for name in (str(name).strip() for name in wanted)}
    for name in sorted(kept - present):
        raise unknown_name("data set", name, [source.name for source in sources])
    return [source for source in sources if usual.get(source.name, source.name) in kept]


def _switch(name: str, value: object) -> bool:
    return flag_parameter(
        name, bool(value) if isinstance(value, int) and value in (0, 1) else value
    )
