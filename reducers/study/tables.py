"""The plain tables that a study ends in."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from rankwise._files.errors import counted
from rankwise._files.study_folder import FIT_LABELS, FIT_MEASURES
from rankwise.reducers.base import Reducer
from rankwise.reducers.study.evaluate import Outcome
from rankwise.reducers.study.methods import Variant
from rankwise.reducers.study.plan import Plan
from rankwise.reducers.study.tasks import Task

_NO_REDUCER = "Its reduction counts as 0, unless it ends in prototypes or nearest neighbours."


@dataclass(frozen=True, kw_only=True, eq=False)
class Study:
    """What a study found.

    Attributes
    ----------
    results : a row for each fit. Under `select_by`, only those of the chosen variants.
    datasets, methods : what was run.
    variants : under `select_by`, the fits of all variants.
    control : the control's name in the tables.
    reused : how many fits were taken from the folder.
    notes : what was set aside in reading the data, and where earlier tables went.
    warnings : a line for each method whose fits gave any.
    """

    results: pd.DataFrame = field(repr=False)
    datasets: pd.DataFrame = field(repr=False)
    methods: pd.DataFrame = field(repr=False)
    variants: pd.DataFrame | None = field(default=None, repr=False)
    control: str | None = None
    reused: int = 0
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def fits(self) -> pd.DataFrame:
        """A row for each fit, whether or not its variant was chosen."""
        return self.results if self.variants is None else self.variants

    @property
    def failures(self) -> pd.DataFrame:
        """The fits that failed, with the cause in `error`."""
        return self.fits[self.fits["status"] != "ok"]

    @property
    def undefined(self) -> pd.DataFrame:
        """The dataset, method and `measure` of each score that a fit gave as NaN."""
        scores = self.results[self.results["status"] == "ok"].set_index(["dataset", "method"])
        missing = scores.filter(regex="^test_").isna().rename_axis(columns="measure").stack()
        return missing[missing].index.to_frame(index=False)

    @property
    def summary(self) -> pd.DataFrame:
        """Each measure's mean and sample standard deviation over the fits that succeeded."""
        keys = [key for key in ("dataset", "method", "variant") if key in self.results]
        measures = [name for name in self.results if name not in (*FIT_LABELS, *keys)]
        cells = self.results.assign(failed=self.results["status"] != "ok").groupby(keys, sort=False)
        columns = {"fits": cells.size(), "failed": cells["failed"].sum()}
        for name in measures:
            columns |= {name: cells[name].mean(), f"{name}_std": cells[name].std()}
        return pd.DataFrame(columns).reset_index()

    def _repr_html_(self) -> str:
        means = self.summary.pivot(index="dataset", columns="method", values="test_accuracy")
        table = means.loc[self.datasets["dataset"], self.methods["method"]]
        failed = f" {len(self.failures):,} failed and are left out: see <code>failures</code>."
        return (
            f"<p>Mean test accuracy in a study of {counted(len(self.fits), 'fit')}."
            f"{failed if len(self.failures) else ''}</p>"
            + table.to_html(float_format="{:.4f}".format, max_rows=60, max_cols=20)
        )


def make_study(
    plan: Plan, outcomes: Mapping[str, Outcome], *, control: str | None, reused: int
) -> Study:
    fits = pd.DataFrame(
        [fit.place | outcomes[fit.key] for fit in plan.fits],
        columns=[*FIT_LABELS, *FIT_MEASURES, *(scorer.column for scorer in plan.scorers)],
    ).astype({"prototypes": "Int64"})
    selecting = plan.protocol.select_by is not None
    return Study(
        results=_best_variants(plan, fits) if selecting else fits,
        variants=fits if selecting else None,
        datasets=pd.DataFrame([_dataset_row(task) for task in plan.tasks]),
        methods=pd.DataFrame([_method_row(plan, *column) for column in plan.columns.items()]),
        control=control,
        reused=reused,
        notes=tuple(dict.fromkeys(note for task in plan.tasks for note in task.notes)),
        warnings=_warnings(plan, outcomes),
    )


def as_json(value: object, **options: Any) -> str:
    def plain(other: object) -> object:
        if isinstance(other, np.ndarray | np.generic):
            return other.tolist()
        return re.sub(r" at 0x\w+", "", " ".join(repr(other).split()))

    # JSON has no NaN or Infinity, so they become text.
    loose = json.dumps(value, default=plain, skipkeys=True)
    return json.dumps(json.loads(loose, parse_constant=str), **options)


def _warnings(plan: Plan, outcomes: Mapping[str, Outcome]) -> tuple[str, ...]:
    given: dict[str, Counter[str]] = defaultdict(Counter)
    for fit in plan.fits:
        if warning := outcomes[fit.key].get("warning"):
            given[fit.variant.name][warning] += 1
    return tuple(
        f"{name} warned in {counted(seen.total(), 'fit')}, most often {seen.most_common(1)[0][0]}"
        for name, seen in given.items()
    )


def _best_variants(plan: Plan, fits: pd.DataFrame) -> pd.DataFrame:
    """Keep each method's variant with the fewest failures, then the best mean, then the first."""
    column_of = {v.name: name for name, group in plan.columns.items() for v in group}
    fits = fits.assign(variant=fits["method"], method=fits["method"].map(column_of))
    cells = fits.groupby(["dataset", "variant"], sort=False)[f"{plan.protocol.select_by}_accuracy"]
    # Rounded, so that the order of a sum breaks no tie.
    merit = fits.assign(finished=cells.transform("count"), mean=cells.transform("mean").round(12))
    ranked = merit.sort_values(["finished", "mean"], ascending=False, kind="stable")
    best = ranked.groupby(["dataset", "method"])["variant"].transform("first").sort_index()
    return fits[fits["variant"] == best].reset_index(drop=True)


def _dataset_row(task: Task) -> dict[str, Any]:
    return {
        "dataset": task.name,
        "rows": len(task.dataset.y),
        "features": len(task.dataset.features),
        "classes": len(np.unique(task.dataset.y)),
        "class_column": task.dataset.target.name,
        "folds": sum(split.repeat == 1 for split in task.splits),
        "fold_source": task.fold_source,
        "repeats": task.repeats,
        "test_rows": len(task.whole.y) - len(task.dataset.y) or "",
    }


def _method_row(plan: Plan, name: str, group: list[Variant]) -> dict[str, Any]:
    estimator = group[0].estimator
    reduces = isinstance(estimator, Reducer)
    parameters = {}
    for key in group[0].parameters:
        values = [variant.parameters.get(key) for variant in group]
        distinct = list({as_json(value): value for value in values}.values())
        parameters[key] = distinct if len(distinct) > 1 else distinct[0]
    return {
        "method": name,
        "parameters": as_json(parameters),
        "kind": getattr(estimator, "kind", "reducer") if reduces else "classifier",
        "caveats": estimator.caveat if reduces else _NO_REDUCER,
        "variant_of": group[0].method,
        "selected_by": plan.protocol.select_by if len(group) > 1 else "",
        "optimistic": plan.is_optimistic(group),
    }
