import json

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from rankwise.reducers import LVQ3, InputError, read_keel, run_study
from rankwise.reducers.data.folds import stratified_folds
from rankwise.stats import read_study
from support import keel_text, rankwise, shared

CORE = "iris wine bupa glass pima ecoli cleveland haberman wisconsin monks newthyroid"


def blobs(seed):
    return make_blobs(90, n_features=3, cluster_std=5, random_state=seed)


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data").mkdir()
    for seed, name in enumerate(["=1+1", "b", "c"]):
        (tmp_path / f"data/{name}.dat").write_text(keel_text(*blobs(seed)))
    return tmp_path / "data"


def test_given_folds_give_what_scikit_learn_gets(data):
    folds = np.arange(90) % 5
    (data / "b.folds.txt").write_text("\n".join(map(str, folds + 1)))
    model = make_pipeline(MinMaxScaler(), KNeighborsClassifier(1))
    expected = cross_val_score(model, *blobs(1), cv=PredefinedSplit(folds))
    assert run_study(data / "b.dat", "1nn").results["test_accuracy"].tolist() == expected.tolist()
    assert run_study(data / "b.dat", "1nn", folds=3).datasets["fold_source"][0] == "stratified"


def test_drawn_folds_are_stratified(data):
    dataset = read_keel(data / "b.dat")
    assert (pd.crosstab(stratified_folds(dataset, 10, seed=0), dataset.y) == 3).all(axis=None)


def test_a_result_depends_on_the_seed_and_not_on_its_company(data):
    def accuracies(*arguments, **options):
        results = run_study(*arguments, **options).results
        return results.query("dataset == 'c' and method == 'IPADE'")["test_accuracy"].tolist()

    assert accuracies(data, "lvq3,ipade") == accuracies(data / "c.dat", ["IPADE"])
    assert accuracies(data / "c.dat", "ipade") != accuracies(data / "c.dat", "ipade", seed=1)


def test_the_folder_reads_back_and_holds_no_formula(data, tmp_path):
    calls = []
    study = run_study(
        data, "1nn,lvq3", output=tmp_path / "out", progress=lambda *a: calls.append(a)
    )
    assert calls == [(done, 60) for done in range(61)]
    assert (
        (tmp_path / "out/results.csv")
        .read_text()
        .startswith(
            "dataset,method,repeat,fold,status,error,train_accuracy,test_accuracy,reduction,acc_red,"
            "prototypes,seconds\n'=1+1,1NN,1,1,ok,,"
        )
    )
    expected = study.results.pivot_table("test_accuracy", "dataset", "method")
    table = read_study(tmp_path / "out")[0].table
    pd.testing.assert_frame_equal(table, expected, check_names=False)


def test_a_different_study_never_replaces_the_stored_one(data, tmp_path):
    out = tmp_path / "out"
    run_study(data, "1nn", output=out)
    run_study(data, "1nn,lvq3", output=out)
    stored = (out / "results.csv").read_bytes()
    for methods, options, difference in (("1nn", {}, "LVQ3"), ("1nn,lvq3", {"seed": 1}, "seed")):
        with pytest.raises(InputError, match=difference):
            run_study(data, methods, output=out, **options)
    assert (out / "results.csv").read_bytes() == stored


def test_a_newer_format_is_refused(data, tmp_path):
    run_study(data, "1nn", output=tmp_path / "out")
    (tmp_path / "out/study.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(InputError, match="Upgrade"):
        read_study(tmp_path / "out")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("copy.dat", keel_text(*blobs(1)), "same content"),
        ("d-10-1tra.dat", keel_text(*blobs(7)), "partitioned"),
        ("b.folds.txt", "1\n2\n", "90 rows"),
        ("d.dat", "a,b\n1,2", "d.dat"),
    ],
    ids=["copy", "partition", "folds", "not KEEL"],
)
def test_bad_data_is_refused_before_any_fit(data, tmp_path, name, content, message):
    (data / name).write_text(content)
    with pytest.raises(InputError, match=message):
        run_study(data, "1nn", output=tmp_path / "out", progress=lambda *_: pytest.fail("started"))
    assert not (tmp_path / "out").exists()


def test_failed_fits_are_recorded_and_give_status_1(data, tmp_path, monkeypatch):
    monkeypatch.setattr(LVQ3, "_reduce", lambda *_: 1 / 0)
    out = tmp_path / "out"
    done = rankwise("run", data, "--methods", "1nn,lvq3", "-o", out)
    assert done.exit_code == 1
    assert done.stderr.count("ZeroDivisionError") == 1
    statuses = pd.read_csv(out / "results.csv")["status"]
    assert statuses.value_counts().to_dict() == {"ok": 30, "failed": 30}
    assert rankwise("report", out, "--failed-runs", "worst", "-o", out).exit_code == 0


def test_an_edited_report_stops_a_study_before_it_starts(data, tmp_path):
    (tmp_path / "report.tex").write_text("mine")
    assert rankwise("run", data, "--methods", "1nn,lvq3", "-o", tmp_path).exit_code == 2
    assert not (tmp_path / "results.csv").exists()


def test_one_direction_is_not_applied_to_all_of_a_studys_measures(data, tmp_path):
    run_study(data, "1nn,lvq3", output=tmp_path / "out")
    assert rankwise("compare", tmp_path / "out", "--higher-is-better").exit_code == 2


def test_the_core_sets_end_in_a_report_with_the_known_accuracies(tmp_path):
    folder = shared("datasets/keel")
    files = [folder / f"{name}.dat.gz" for name in CORE.split()]
    done = rankwise(
        "run", *files, "--methods", "1nn,ipade,lvq3", "--prepare", "keel", "-o", tmp_path
    )
    assert done.exit_code == 0
    assert "Test accuracy" in (tmp_path / "report.html").read_text(encoding="utf-8")
    comparisons = json.loads((tmp_path / "comparison.json").read_text())["comparisons"]
    assert [c["options"]["higher_is_better"] for c in comparisons] == [True] * 4 + [False]

    known = pd.read_csv(folder / "index.csv", index_col=0)["measured_1nn_accuracy"]
    ours = read_study(tmp_path)[0].table["1NN"]
    assert ours.tolist() == pytest.approx(known[ours.index].tolist(), abs=5.1e-5)
    # KEEL on the same folds: IPADE 0.797 at 0.980, and LVQ3 0.756 at 0.949.
    accuracy, reduction = (comparison["mean_scores"] for comparison in comparisons[:2])
    assert accuracy["IPADE"] > 0.787
    assert accuracy["LVQ3"] > 0.746
    assert reduction == pytest.approx({"1NN": 0, "IPADE": 0.980, "LVQ3": 0.949}, abs=0.002)
