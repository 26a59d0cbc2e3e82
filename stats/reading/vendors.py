"""What the columns of well-known exports mean, where their names alone do not say it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from rankwise._files.records import unpack_dictionaries
from rankwise.stats.reading.sheet import Sheet
from rankwise.stats.reading.vocabulary import spelling


@dataclass(frozen=True, kw_only=True)
class Vendor:
    """A file is a vendor's if it has all the columns in `signature`.

    `roles` replaces what the columns' names suggest, and `also` adds to it. `score` is the main
    score, and `bookkeeping` is never taken for one. `packed` columns hold a dictionary in each
    cell. With `names_all_settings`, every other column is something that a run produced.
    """

    name: str = ""
    signature: tuple[str, ...] = ()
    roles: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    also: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    score: str | None = None
    bookkeeping: tuple[str, ...] = ()
    packed: tuple[str, ...] = ()
    rows_are_folds: bool = False
    names_all_settings: bool = False
    joiner: str = " / "


VENDORS = (
    *(
        Vendor(
            name="scikit-learn's cv_results_",
            signature=("params", column),
            also={"method": ("params",)},
            score="test_score",
            bookkeeping=("mean_fit_time", "mean_score_time"),
        )
        for column in ("mean_fit_time", "mean_test_score")
    ),
    Vendor(
        name="scikit-learn's cross_validate",
        signature=("fit_time", "score_time"),
        score="test_score",
        bookkeeping=("fit_time", "score_time"),
        rows_are_folds=True,
    ),
    Vendor(
        name="Weka's Experimenter",
        signature=("Key_Dataset", "Key_Scheme"),
        roles={"method": ("Key_Scheme", "Key_Scheme_options")},
        score="Percent_correct",
        names_all_settings=True,
        joiner=" ",
    ),
    # Its seed follows from the fold, and differs between frameworks.
    Vendor(
        name="AutoML Benchmark",
        signature=("task", "framework", "fold", "result", "utc"),
        roles={"run": ("fold",)},
        score="result",
        names_all_settings=True,
    ),
    Vendor(
        name="Weights & Biases",
        signature=("Name", "State", "Runtime"),
        bookkeeping=("Runtime", "_step", "_timestamp"),
    ),
    Vendor(
        name="Weights & Biases",
        signature=("summary", "config", "name"),
        packed=("summary", "config"),
    ),
    Vendor(name="MLflow", signature=("run_id", "experiment_id")),
    Vendor(name="MLflow", signature=("Run ID", "Start Time"), bookkeeping=("Duration",)),
    # Its state says whether a process is connected to the run, not how the run ended.
    Vendor(
        name="Neptune",
        signature=("sys/id", "sys/failed"),
        roles={"status": ()},
        bookkeeping=("sys/running_time", "sys/monitoring_time", "sys/size", "sys/state"),
    ),
    Vendor(
        name="Ray Tune",
        signature=("trial_id", "training_iteration", "time_total_s"),
        bookkeeping=(
            *("training_iteration", "iterations_since_restore", "done", "pid", "node_ip"),
            *("time_total_s", "time_this_iter_s", "time_since_restore"),
        ),
    ),
    Vendor(
        name="jMetal",
        signature=("IndicatorName", "ExecutionId", "IndicatorValue"),
        score="IndicatorValue",
    ),
)


_SIGNATURES = [(vendor, set(map(spelling, vendor.signature))) for vendor in (*VENDORS, Vendor())]


def vendor_of(header: list[str]) -> Vendor:
    present = set(map(spelling, header))
    return next(vendor for vendor, signature in _SIGNATURES if present >= signature)


def unpacked(sheet: Sheet) -> Sheet:
    """Add a column for each key of the dictionaries that a vendor keeps in single cells."""
    for name in vendor_of(sheet.header).packed:
        columns, j = list(sheet.columns), sheet.find(name)
        frame = unpack_dictionaries(columns[j].tolist(), name)
        columns[j] = np.full(len(sheet), "", dtype=object)
        sheet = replace(sheet, columns=columns)
        for key, column in frame.items():
            if not key.startswith(f"{name}._"):  # such keys are the tracker's own
                sheet = sheet.with_column(key, np.asarray(column))
    return sheet
