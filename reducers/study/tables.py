"""The three plain tables that a study ends in."""

import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from rankwise.reducers.registry import REDUCERS
from rankwise.reducers.study.plan import Plan

RESULT_COLUMNS = (
    *("dataset", "method", "repeat", "fold", "status", "error"),
    *("train_accuracy", "test_accuracy", "reduction", "acc_red", "prototypes", "seconds"),
)
_SET_BY_THE_STUDY = ("random_state", "feature_levels")


@dataclass(frozen=True, kw_only=True, eq=False)
class Study:
    """`results` has a row for each fit; `datasets` and `methods` describe what was run."""

    results: pd.DataFrame = field(repr=False)
    datasets: pd.DataFrame = field(repr=False)
    methods: pd.DataFrame = field(repr=False)

    @property
    def failures(self) -> pd.DataFrame:
        return self.results[self.results["status"] != "ok"]


def parameters_of(method: str) -> dict[str, Any]:
    parameters = REDUCERS[method]().get_params()
    return {name: value for name, value in parameters.items() if name not in _SET_BY_THE_STUDY}


def make_study(plan: Plan, fits: list[dict[str, Any]]) -> Study:
    datasets = [
        {
            "dataset": task.dataset.name,
            "rows": len(task.dataset.y),
            "features": len(task.dataset.features),
            "classes": len(np.unique(task.dataset.y)),
            "class_column": task.dataset.target.name,
            "folds": len(task.fold_numbers),
            "fold_source": "given" if task.folds_given else "stratified",
        }
        for task in plan.tasks
    ]
    methods = [
        {
            "method": method,
            "parameters": json.dumps(parameters_of(method)),
            "kind": REDUCERS[method].kind,
            "caveats": REDUCERS[method].caveat,
        }
        for method in plan.methods
    ]
    return Study(
        results=pd.DataFrame(fits, columns=RESULT_COLUMNS).astype({"prototypes": "Int64"}),
        datasets=pd.DataFrame(datasets),
        methods=pd.DataFrame(methods),
    )
