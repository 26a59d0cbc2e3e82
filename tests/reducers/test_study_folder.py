"""Nothing stored is lost, and nothing stale is reused."""

import json
import sqlite3
import time

import pytest
from sklearn.dummy import DummyClassifier
from studies import blobs, no_fit, scores, write_blobs

from rankwise.reducers import LVQ3, InputError, run_study
from rankwise.reducers.study import ledger
from rankwise.stats import read_study
from support import keel_text


@pytest.fixture
def study(tmp_path):
    data = write_blobs(tmp_path / "data", "ab")
    return {"data": data, "methods": "1nn,lvq3", "folds": 2, "output": tmp_path / "out"}


def test_a_finished_study_starts_no_fit_and_a_new_method_only_its_own(study):
    run_study(**study)
    first = (study["output"] / "results.csv").read_bytes()
    run_study(**study, progress=no_fit)
    assert (study["output"] / "results.csv").read_bytes() == first
    assert run_study(**study | {"methods": "ipade,1nn,lvq3"}).reused == 8
    assert not (study["output"] / "earlier").exists()
    record = json.loads((study["output"] / "study.json").read_text("utf-8"))
    assert record["fitted_with"] == [record["versions"]]
    assert (len(record["seeds"]), list(record["datasets"])) == (2, ["a", "b"])


def test_fits_that_coincide_are_shared_whatever_their_names(study):
    run_study(**study)
    other = {"mine": LVQ3(iterations=500), "lvq3": {"iterations": [300, 500]}}
    assert run_study(**study | {"methods": other}).reused == 8
    assert list(read_study(study["output"] / "earlier/1")[0].table) == ["1NN", "LVQ3"]
    run_study(**study, progress=no_fit)


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 1},
        {"folds": 3},
        {"prepare": "none"},
        {"label_noise": 0.1},
        {"ignore_zero_distance": True},
        {"scorers": "f1_macro"},
        {"features": [1, 2]},
        {"methods": {"lvq3": {"alpha": 0.2}}},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_changed_setting_reuses_nothing(study, change):
    run_study(**study)
    assert run_study(**study | change).reused == 0


def test_changed_data_or_code_is_fitted_again(study, monkeypatch):
    run_study(**study)
    X, y = blobs(0)
    X[5, 0] += 1e-9
    (study["data"] / "a.dat").write_text(keel_text(X, y))
    assert run_study(**study).reused == 4
    monkeypatch.setattr(LVQ3, "revision", LVQ3.revision + 1)
    assert run_study(**study).reused == 4


def test_a_busy_folder_is_refused(study):
    def second_run(done, total):
        with pytest.raises(InputError, match="Another run"):
            run_study(**study)

    assert len(run_study(**study, progress=second_run).results) == 8


def test_after_a_full_disk_the_same_call_finishes(study, monkeypatch):
    study |= {"folds": 10}
    connect = sqlite3.connect

    def with_little_room(*arguments, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA max_page_count = 5")
        return database

    with monkeypatch.context() as patch:
        patch.setattr(ledger.sqlite3, "connect", with_little_room)
        with pytest.raises(InputError, match="disk is full"):
            run_study(**study)
    with pytest.raises(InputError, match="not finished"):
        read_study(study["output"])
    finished = run_study(**study)
    assert 0 < finished.reused < 40
    assert scores(finished.results) == scores(run_study(**study | {"output": None}).results)


@pytest.mark.parametrize("name", ["fits.sqlite", "results.csv", "summary.csv"])
def test_someone_elses_file_is_left_alone(study, name):
    study["output"].mkdir()
    (study["output"] / name).write_text("mine, and long enough to be no empty database")
    with pytest.raises(InputError, match=name):
        run_study(**study, progress=no_fit)
    assert (study["output"] / name).read_text("utf-8").startswith("mine")


def test_a_shorter_time_limit_costs_no_finished_fit(tmp_path):
    class Slow(DummyClassifier):
        def fit(self, X, y):
            time.sleep(0.5)
            return super().fit(X, y)

    def run(**options):
        return run_study(blobs(0), Slow(), test_data=blobs(1), output=tmp_path, **options)

    first = run()
    assert len(run(time_limit=0.05).failures) == 1
    again = run(time_limit=0.05)
    assert (again.reused, len(again.failures)) == (1, 1)
    assert run(progress=no_fit).results.equals(first.results)


def test_switches_may_be_0_or_1(study):
    run_study(**study, snap=False, ignore_zero_distance=True)
    assert run_study(**study, snap=0, ignore_zero_distance=1).reused == 8
