import json
from functools import cache
from itertools import chain
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from studies import blobs, write_blobs

from rankwise.reducers import InputError, read_keel, run_study
from rankwise.reducers.data.folds import stratified_folds
from rankwise.reducers.study.evaluate import with_noise
from rankwise.reducers.study.file import read_study_file
from rankwise.reducers.study.schedule import Schedule
from rankwise.stats import load_example, read_study
from support import keel_text, rankwise, shared

CORE = "iris wine bupa glass pima ecoli cleveland haberman wisconsin monks newthyroid"


@pytest.fixture
def data(tmp_path):
    return write_blobs(tmp_path / "data", ["=1+1", "b", "c"])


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
        .read_text("utf-8")
        .startswith(
            "dataset,method,repeat,fold,status,error,train_accuracy,test_accuracy,reduction,acc_red,"
            "prototypes,seconds\n'=1+1,1NN,1,1,ok,,"
        )
    )
    expected = study.results.pivot_table("test_accuracy", "dataset", "method")
    table = read_study(tmp_path / "out")[0].table
    pd.testing.assert_frame_equal(table, expected, check_names=False)


def test_a_newer_format_is_refused(data, tmp_path):
    run_study(data, "1nn", output=tmp_path / "out")
    (tmp_path / "out/study.json").write_text(json.dumps({"format": 3}))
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
    comparisons = json.loads((tmp_path / "comparison.json").read_text("utf-8"))["comparisons"]
    assert [c["options"]["higher_is_better"] for c in comparisons] == [True] * 4 + [False]

    known = pd.read_csv(folder / "index.csv", index_col=0)["measured_1nn_accuracy"]
    ours = read_study(tmp_path)[0].table["1NN"]
    assert ours.tolist() == pytest.approx(known[ours.index].tolist(), abs=5.1e-5)
    # KEEL on the same folds: IPADE 0.797 at 0.980, and LVQ3 0.756 at 0.949.
    accuracy, reduction = (comparison["mean_scores"] for comparison in comparisons[:2])
    assert accuracy["IPADE"] > 0.787
    assert accuracy["LVQ3"] > 0.746
    assert reduction == pytest.approx({"1NN": 0, "IPADE": 0.980, "LVQ3": 0.949}, abs=0.002)


def test_the_studys_protocol_gives_its_1nn_column():
    folder = shared("datasets/keel")
    index = pd.read_csv(folder / "index.csv", index_col=0)
    matching = index[index["seed_1nn_accuracy"] == index["measured_1nn_skip_zero"]]
    assert len(matching) == 40
    published = matching["seed_1nn_accuracy"]
    settings = read_study_file("study:ipade") | {"data": folder, "methods": "1nn", "control": None}
    ours = run_study(**settings, only=published.index).summary.set_index("dataset")
    assert ours["test_accuracy"].to_dict() == pytest.approx(published.to_dict(), abs=5.01e-5)


def test_repeats_draw_new_folds_and_leave_the_first_alone(data):
    once, thrice = (run_study(data / "b.dat", "1nn", folds=3, repeats=n) for n in (1, 3))
    by_repeat = thrice.results.groupby("repeat")["test_accuracy"].agg(tuple)
    assert by_repeat[1] == tuple(once.results["test_accuracy"])
    assert by_repeat.nunique() == 3
    scores = thrice.results["test_accuracy"].to_numpy()
    summary = thrice.summary.loc[0, ["fits", "test_accuracy", "test_accuracy_std"]]
    assert summary.tolist() == pytest.approx([9, scores.mean(), scores.std(ddof=1)])


@pytest.mark.parametrize("by", ["train", "test"])
def test_the_best_variant_is_chosen_and_optimism_is_marked(data, tmp_path, by):
    methods = {"1nn": {}, "lvq3": {"fraction": [0.05, 0.2, 0.9]}}
    options = {"folds": 3, "output": tmp_path / "out"}
    every = run_study(data, methods, **options).results.query("method != '1NN'")
    study = run_study(data, methods, select_by=by, control="lvq3", **options)
    assert study.reused == 36
    means = every.pivot_table(f"{by}_accuracy", "dataset", "method").round(9)
    name = "LVQ3 (optimistic)" if by == "test" else "LVQ3"
    chosen = study.summary.query("method == @name").set_index("dataset")["variant"]
    assert chosen.to_dict() == means.idxmax(axis=1).to_dict()
    assert study.control == name
    for scores in read_study(tmp_path / "out"):
        assert list(scores.table) == ["1NN", name]
        assert "not used" not in " ".join(scores.notes)
        assert ("optimistic" in " ".join(scores.notes)) == (by == "test")


def test_a_test_file_takes_the_place_of_folds(tmp_path):
    X, y = blobs(3)
    (tmp_path / "a.dat").write_text(keel_text(X[:60], y[:60]))
    (tmp_path / "b.dat").write_text(keel_text(X[60:] * 1.5, y[60:]))
    model = make_pipeline(MinMaxScaler(), KNeighborsClassifier(1)).fit(X[:60], y[:60])
    study = run_study(tmp_path / "a.dat", "1nn", test_data=tmp_path / "b.dat")
    assert study.results["test_accuracy"].tolist() == [model.score(X[60:] * 1.5, y[60:])]
    assert study.datasets.loc[0, ["rows", "test_rows"]].tolist() == [60, 30]


@pytest.mark.parametrize("seed", range(5))
def test_noise_changes_exactly_its_share_to_classes_that_occur(seed):
    y = np.random.default_rng(seed).choice([0, 2, 5], 200)
    noisy = with_noise(y, 0.15, seed)
    assert (noisy != y).sum() == 30
    assert set(noisy) == {0, 2, 5}


def test_noise_spares_the_test_rows():
    y = np.arange(100) % 2
    points = (np.arange(100.0)[:, None], y)
    results = run_study(points, "1nn", test_data=points, label_noise=0.2, repeats=2).results
    assert results["test_accuracy"].tolist() == [0.8, 0.8]


@cache
def split_of(rows):
    return Mock(training_rows=rows, dataset=SimpleNamespace(features=[0]))


def fit(method, rows):
    return SimpleNamespace(variant=SimpleNamespace(name=method), split=split_of(rows))


def test_the_longest_fits_come_first():
    pace = {"quick": 1, "slow": 100}
    schedule = Schedule([fit(method, rows) for rows in (4, 400, 100) for method in pace])
    order, left = [], []
    while schedule:
        (current,) = schedule.pop(0)
        order.append(current.split.training_rows**1.5 * pace[current.variant.name])
        schedule.finished(current, order[-1])
        left.append(schedule.seconds_left())
    # Each method is tried once before its pace is known.
    assert (set(order[:2]), order[2:]) == ({8000, 800_000}, [100_000, 1000, 800, 8])
    assert left == [None, 101_808, 1808, 808, 8, 0]


def test_only_fits_known_to_be_quick_go_together_and_split_by_split():
    times = {"a": 0.01, "b": 0.02, "slow": 5, "fails": 0}
    schedule = Schedule([fit(method, rows) for rows in range(100, 120) for method in times])
    batches = []
    while schedule:
        batches.append(schedule.pop(0.1))
        for current in batches[-1]:
            schedule.finished(current, times[current.variant.name])
    places = [[(f.variant.name, f.split.training_rows) for f in batch] for batch in batches]
    assert sorted(chain(*places)) == sorted((m, rows) for rows in range(100, 120) for m in times)
    together = [batch for batch in places if len(batch) > 1]
    assert together[0] == [(name, rows) for rows in (118, 117, 116) for name in "ba"]
    assert all(name in "ab" for batch in together for name, _ in batch)


def test_georges_files_give_the_articles_first_rows():
    folder = shared("datasets/george")
    files = {"data": folder / "DataGeorge.csv", "test_data": folder / "GeorgeTheFish.csv.gz"}
    settings = read_study_file("study:george") | files | {"methods": "1nn,hart", "jobs": 1}
    # With the clean labels and the noisy ones: the rows kept, and the error in percent.
    for target, expected in ((3, [[1000, 6.68], [211, 7.9]]), (4, [[1000, 16.24], [415, 20.0]])):
        study = run_study(**settings | {"target": target})
        found = study.results.assign(error=100 - 100 * study.results["test_accuracy"])
        assert found[["prototypes", "error"]].round(2).to_numpy().tolist() == expected
        assert study.datasets.loc[0, ["features", "test_rows"]].tolist() == [2, 300_679]


def test_table_11_ships_as_printed():
    table = load_example("ipade_table11").table
    assert table.loc["heart"].to_dict() == {"PSO": 0.84, "LPD": 0.73, "1NN": 0.784, "IPADE": 0.8481}
    assert set(table.index) == set(read_study_file("study:ipade-table11")["only"])
