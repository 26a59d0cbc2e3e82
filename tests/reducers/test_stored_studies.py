"""What a release has stored opens whole in every later one. Never write stored/ anew."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from studies import no_fit, scores

from rankwise.reducers import read_study_file, run_study
from rankwise.stats import read_study
from rankwise.stats.reading.study import read_tables
from support import rankwise

STORED = Path(__file__).with_name("stored")
MEASURES = ["test_accuracy", "reduction", "acc_red", "train_accuracy", "seconds"]


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED, tmp_path / "stored")


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.glob("*.csv")}


def leaves(value, path=()):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {k: v for key, item in items for k, v in leaves(item, (*path, key)).items()}


@pytest.mark.parametrize(
    ("name", "fits", "scorers"),
    [
        ("format-1/study", 12, []),
        ("format-2/study", 16, []),
        ("format-2/study/earlier/1", 16, ["test_f1_macro"]),
    ],
)
def test_a_released_folder_opens_whole(name, fits, scorers):
    results = pd.read_csv(STORED / name / "results.csv")
    for column, found in zip(MEASURES + scorers, read_study(STORED / name), strict=True):
        expected = results.pivot_table(column, "dataset", "method")
        pd.testing.assert_frame_equal(found.table, expected, check_names=False)
        assert len(found.runs) == fits
    assert [len(table) for table in read_tables(STORED / name)] == [2, 2, fits]


def test_a_format_1_folder_is_reported_and_a_run_into_it_keeps_it(stored):
    folder = stored / "format-1/study"
    assert rankwise("report", folder, "-o", folder).exit_code == 0
    assert "LVQ3" in (folder / "report.html").read_text(encoding="utf-8")
    study = run_study(stored / "data", "1nn", folds=3, output=folder)
    for file in (STORED / "format-1/study").glob("[a-z]*"):
        assert (folder / "earlier/1" / file.name).read_bytes() == file.read_bytes()
    assert "earlier" in study.notes[-1]
    before = pd.read_csv(folder / "earlier/1/results.csv").query("method == '1NN'")
    assert scores(study.results) == scores(before)


def test_a_released_study_file_reuses_all_its_released_fits(stored):
    settings, folder = read_study_file(stored / "format-2/study.toml"), stored / "format-2/study"
    study = run_study(**settings, output=folder, progress=no_fit)
    assert (study.reused, study.control) == (16, "Hart")
    assert contents(folder) == contents(STORED / "format-2/study")
    assert [place.name for place in (folder / "earlier").iterdir()] == ["1"]
    # Reusing them is right only while new fits would score alike.
    assert scores(run_study(**settings).results) == scores(study.results)
    assert run_study(**settings | {"methods": "1nn,hart,wilson"}, output=folder).reused == 16


def test_every_number_and_choice_of_a_released_comparison_is_still_written(stored):
    folder = stored / "format-2/study"
    assert rankwise("report", folder, "--control", "Hart", "-o", folder).exit_code == 0
    old, new = (
        leaves(json.loads((place / "comparison.json").read_bytes()))
        for place in (folder.parent, folder)
    )
    facts = {path: value for path, value in old.items() if "notes" not in path}
    assert {path: new[path] for path in facts} == pytest.approx(facts)
