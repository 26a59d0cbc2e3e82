"""No guess that is meant for strangers' tables may refuse, drop or rename a study's own."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from studies import blobs, write_blobs

from rankwise.reducers import InputError, run_study
from rankwise.stats import compare, read_results, read_study
from rankwise.stats.reading.study import read_tables
from support import rankwise

NAMES = [
    *("mean", "Mean", "average", "rank", "total", "NA", "nan", "None", "1", "01", "1.0", "True"),
    *("kNN_seed1", "kNN_seed2", "kNN", "kNN_std", "accuracy", "error", "fold1", "#rows", "3/1/2"),
    *("dataset", "method", "a,b", 'a;"b"', "a b", "a  b", "x", "x.", "=1", "'=1", "é"),
]


def means(study, column):
    return study.results.groupby(["dataset", "method"], sort=False)[column].mean()


@pytest.mark.parametrize("role", ["dataset", "method"])
def test_every_name_reads_back_with_its_own_scores(tmp_path, role):
    datasets, methods = (NAMES, ["p", "q"]) if role == "dataset" else (["p", "q"], NAMES)
    study = run_study(
        {name: blobs(seed) for seed, name in enumerate(datasets)},
        {name: ("1nn", "hart", "wilson")[i % 3] for i, name in enumerate(methods)},
        folds=2,
        output=tmp_path,
    )
    columns = ["test_accuracy", "reduction", "acc_red", "train_accuracy", "seconds"]
    for column, scores in zip(columns, read_study(tmp_path), strict=True):
        assert (list(scores.table.index), list(scores.table)) == (datasets, methods)
        assert scores.table.to_numpy().ravel() == pytest.approx(means(study, column).to_numpy())
    assert [list(table.iloc[:, 0]) for table in read_tables(tmp_path)[:2]] == [datasets, methods]
    assert sorted(compare(read_study(tmp_path)[0]).mean_ranks.index) == sorted(methods)


def test_a_method_whose_scores_are_the_mean_of_the_others_stays(tmp_path):
    run_study([{"path": blobs(i), "name": i + 1} for i in range(4)], "1nn,hart", output=tmp_path)
    results = pd.read_csv(tmp_path / "results.csv")
    results["test_accuracy"] = np.random.default_rng(0).random(len(results))
    mean = results.groupby(["dataset", "fold"], as_index=False)["test_accuracy"].mean()
    mean = mean.merge(results.drop(columns="test_accuracy").query("method == 'Hart'"))
    pd.concat([results, mean.assign(method="mean")]).to_csv(tmp_path / "results.csv", index=False)
    assert list(read_study(tmp_path)[0].table) == ["1NN", "Hart", "mean"]


def test_identical_scores_and_constant_measures_end_in_a_report(tmp_path):
    write_blobs(tmp_path / "data", ["mean", "total", "NA", "1"])
    methods = 'knn = "1nn"\nKNN = "1nn"\naverage = "1nn"'
    (tmp_path / "s.toml").write_text(f'data = "data"\ncontrol = "KNN"\n[methods]\n{methods}')
    done = rankwise("run", tmp_path / "s.toml", "--folds", 2, "-o", tmp_path / "out")
    assert done.exit_code == 0, done.output
    found = json.loads((tmp_path / "out/comparison.json").read_bytes())["comparisons"]
    assert len(found) == 5
    for comparison in found:
        assert sorted(comparison["methods"]) == ["KNN", "average", "knn"]
        assert comparison["datasets"] == ["1", "NA", "mean", "total"]
        assert comparison["options"]["control"] == "KNN"


def test_the_table_of_fits_alone_is_not_guessed_at_either(tmp_path):
    data = {name: blobs(seed) for seed, name in enumerate(["mean", "NA", "total"])}
    study = run_study(data, {"a": "1nn", "A": "hart", "<rank>": "1nn"}, folds=2, output=tmp_path)
    expected = read_study(tmp_path)[0].table
    for source in (study.results, tmp_path / "results.csv"):
        pd.testing.assert_frame_equal(read_results(source, score="test_accuracy").table, expected)
    assert "&lt;rank&gt;" in study._repr_html_()
    assert f"{expected.loc['NA', 'A']:.4f}" in study._repr_html_()


def test_a_control_that_could_be_two_methods_is_refused():
    with pytest.raises(InputError, match="'ab' and 'AB'"):
        run_study(blobs(0), {"ab": DummyClassifier(), "AB": DummyClassifier()}, control="Ab")


def test_an_accent_as_macos_spells_it_is_the_same_in_every_table(tmp_path):
    run_study({"e\u0301": blobs(0), "b": blobs(1)}, "1nn", folds=2, output=tmp_path)
    datasets = read_tables(tmp_path)[0]["dataset"]
    assert list(read_study(tmp_path)[0].table.index) == list(datasets) == ["é", "b"]


def test_the_options_of_reading_apply_to_a_study(tmp_path):
    data = {name: blobs(seed) for seed, name in enumerate(["mean", "b", "c"])}
    study = run_study(data, "1nn,hart,wilson", folds=3, output=tmp_path)
    options = {"only": "Hart,Wilson", "exclude": "b", "where": {"fold": 2}}
    (scores,) = read_study(tmp_path, score="Test accuracy", **options)
    kept = study.results.query("fold == 2 and dataset != 'b' and method != '1NN'")
    assert scores.table.to_numpy().ravel().tolist() == kept["test_accuracy"].tolist()
    assert (scores.measure, scores.higher_is_better) == ("test accuracy", True)


@pytest.mark.parametrize("content", ["", "dataset;method\na;b", 'dataset\n"a'])
def test_a_damaged_table_is_named(tmp_path, content):
    run_study(blobs(0), "1nn", folds=2, output=tmp_path)
    (tmp_path / "results.csv").write_text(content)
    with pytest.raises(InputError, match=r"results\.csv' is damaged"):
        read_study(tmp_path)


@pytest.mark.parametrize(("sep", "decimal"), [(";", ","), (";", "."), ("\t", ",")])
def test_results_that_a_spreadsheet_saved_again_read_the_same(tmp_path, sep, decimal):
    study = run_study({"a,b": blobs(0), "c;d": blobs(1)}, "1nn,hart", folds=2, output=tmp_path)
    scores, results = read_study(tmp_path), read_tables(tmp_path)[2]
    study.results.to_csv(tmp_path / "results.csv", sep=sep, decimal=decimal, index=False)
    pd.testing.assert_frame_equal(read_tables(tmp_path)[2], results)
    for before, after in zip(scores, read_study(tmp_path), strict=True):
        pd.testing.assert_frame_equal(before.table, after.table)
