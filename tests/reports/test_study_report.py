"""The report of a study."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.neighbors import KNeighborsClassifier

from rankwise.reducers import run_study
from rankwise.reports import Report
from rankwise.reports.document import plain
from support import rankwise

ROWS = {"a": 40, "b": 50, "c": 60, "d": 70}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("study")
    data = {name: make_classification(n, 5, random_state=n) for name, n in ROWS.items()}
    methods = {"1NN": "1nn", "kNN": {"use": KNeighborsClassifier(), "n_neighbors": [3, 9]}}
    run_study(data, methods, folds=3, output=path)
    return path


def test_the_command_writes_every_table_of_the_ipade_material(folder, tmp_path):
    options = ["--group", "small=rows<=50", "--label", "a=Alpha", "--figures", "tradeoff"]
    assert rankwise("report", folder, *options, "-o", tmp_path).exit_code == 0
    measures = [
        *("test-accuracy", "reduction", "accuracy-reduction", "training-accuracy", "fit-time-s"),
        "test-accuracy-of-the-best-variants",
    ]
    tables = {path.stem for path in tmp_path.glob("tables/*.tex")}
    assert {"summary", "tradeoff", "datasets", "parameters"} <= tables
    for number, measure in enumerate(measures, start=1):
        assert {f"{number}-{measure}-{name}" for name in ("scores", "ranks", "holm")} <= tables
    sizes = pd.read_csv(tmp_path / "tables/datasets.csv", index_col=0)["Rows"]
    assert sizes.to_dict() == {"Alpha": 40, "b": 50, "c": 60, "d": 70}
    assert "n_neighbors = 9" in (tmp_path / "tables/parameters.csv").read_text("utf-8")
    groups = json.loads((tmp_path / "groups/1-small.json").read_text("utf-8"))["comparisons"]
    assert groups[0]["datasets"] == ["a", "b"]
    assert {path.stem for path in tmp_path.glob("figures/*")} == {"tradeoff"}


def test_the_best_variants_are_those_that_tested_best(folder):
    report = Report.from_study(folder, control="kNN n_neighbors=9")
    best = report.results["test accuracy of the best variants"]
    fits = pd.read_csv(folder / "results.csv").query("method != '1NN'")
    means = fits.pivot_table("test_accuracy", "dataset", "method")
    assert means.idxmax(axis=1).nunique() == 2
    assert np.allclose(best.scores.table["kNN (optimistic)"], means.max(axis=1))
    assert best.options.control == "kNN (optimistic)"
    assert "standard deviation" in plain(report.table("scores", measure=best.measure).caption)
