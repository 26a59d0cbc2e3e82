import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from rankwise.reducers import InputError, as_dataset, read_encoder, reduce_data
from support import rankwise

SMALL = pd.DataFrame(
    {
        "id": [11, 12, 13, 14],
        "age": [20, 30, 60, None],
        "town": ["Oslo", "Rome", "Rome", "Lima"],
        "label": list("aabb"),
    }
)
HALF = 0.5**0.5


def customers(rows, seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "id": rng.permutation(rows) + 1000,
            "income": rng.normal(50_000, 9000, rows).round(2),
            "age": rng.uniform(18, 80, rows).round(3),
            "town": rng.choice(["Oslo", "Rome", "Lima"], rows),
            "member": rng.choice(["TRUE", "FALSE"], rows),
        }
    )
    table["label"] = (table["age"] > 45) ^ (table["town"] == "Oslo") ^ (table["member"] == "TRUE")
    table.loc[::7, "income"] = table.loc[::9, "town"] = None
    return table


@pytest.mark.parametrize("prepare", ["standard", "keel", "none"])
@pytest.mark.parametrize("method", ["hart", "lvq3"])
def test_scikit_learn_gets_the_printed_accuracy(tmp_path, monkeypatch, method, prepare):
    monkeypatch.chdir(tmp_path)
    customers(300, 0).to_csv("train.csv", index=False)
    customers(500, 1).to_csv("test.csv", index=False)
    options = "--method", method, "--prepare", prepare, "--test-data", "test.csv"
    said = rankwise("reduce", "train.csv", *options, "--encoder", "e.json", "-o", "small.csv")
    small, test = pd.read_csv("small.csv"), pd.read_csv("test.csv")
    model = clone(make_pipeline(read_encoder("e.json"), KNeighborsClassifier(1)))
    guesses = model.fit(small, small["label"]).predict(test.drop(columns="label"))
    assert f"{np.mean(guesses == test['label']):.2%} with the prototypes" in said.stdout
    assert_array_equal(model.predict("test.csv"), guesses)


def test_coordinates_are_those_that_the_manual_defines():
    encoder = reduce_data(SMALL, "1nn").encoder
    new = pd.DataFrame({"TOWN": ["Oslo", None, "Kyiv"], "age": [100, None, 20]})
    expected = [[2, 0, HALF, 0], [0.25, 0, 0, HALF], [0, 0, 0, 0]]
    assert_allclose(encoder.transform(new), expected)
    assert_allclose(encoder.transform([[100, "Oslo"], [None, None], [20, "Kyiv"]]), expected)
    assert_allclose(encoder.transform([[5, 100, "Oslo"]]), expected[:1])
    assert list(encoder.get_feature_names_out()) == ["age", "town=Lima", "town=Oslo", "town=Rome"]


def test_format_1_is_read(tmp_path):
    age = {"name": "age", "gap": 30, "low": 20, "span": 40}
    town = {"name": "town", "gap": "b", "categories": ["a", "b", "c"]}
    pet = {"name": "pet", "gap": "cat", "categories": ["cat", "dog"], "points": [0, 1]}
    stored = {"columns": ["age", "town", "pet", "y"], "target": "y"}
    stored |= {"format": 1, "features": [age, town, pet | {"unseen": 0.5}]}
    (tmp_path / "e.json").write_text(json.dumps(stored), encoding="utf-8")
    found = read_encoder(tmp_path / "e.json").transform([[None, None, "eel"]])
    assert_allclose(found, [[0.25, 0, HALF, 0, 0.5]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *((text, "is not a file that") for text in ("", "[1]", "{}", "a,b", '{"format": 1}')),
        ('{"format": 1, "features": [], "columns": [], "target": ""}', "is not a file that"),
        ('{"format": 2}', "later version"),
    ],
)
def test_other_files_are_refused(tmp_path, text, message):
    (tmp_path / "e.json").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_encoder(tmp_path / "e.json")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (SMALL[["age"]], "lacks the training data's 'town'"),
        (SMALL.assign(age="old"), "'old' for 'age', which must be a number"),
        ([[1]], "Cannot tell which of 1 column"),
        (None, "must be a table"),
    ],
)
def test_rows_that_do_not_fit_are_refused(rows, message):
    with pytest.raises(InputError, match=message):
        reduce_data(SMALL, "1nn").encoder.transform(rows)


def test_a_category_that_pandas_took_for_a_gap_is_not_filled_in(tmp_path):
    SMALL.replace("Oslo", "None").to_csv(tmp_path / "a.csv", index=False)
    encoder = reduce_data(tmp_path / "a.csv", "1nn").encoder
    with pytest.raises(InputError, match="keep_default_na"):
        encoder.transform(pd.read_csv(tmp_path / "a.csv"))
    faithful = pd.read_csv(tmp_path / "a.csv", keep_default_na=False)
    assert_allclose(encoder.transform(faithful)[0], [0, 0, HALF, 0])


def test_prototypes_without_a_header_keep_their_columns(tmp_path):
    customers(60, 0).to_csv(tmp_path / "a.csv", index=False, header=False)
    options = {"header": False, "ignore": 1, "holdout": False, "output": tmp_path / "b.csv"}
    result = reduce_data(tmp_path / "a.csv", "lvq3", **options)
    expected = result.prototypes.preparation.encode(result.prototypes.X)
    assert_array_equal(result.encoder.transform(tmp_path / "b.csv", header=False), expected)
    assert_array_equal(result.encoder.transform(result.rows), expected)


def test_the_encoder_overwrites_nothing(tmp_path):
    with pytest.raises(InputError, match="a file each"):
        reduce_data(SMALL, "1nn", output=tmp_path / "a.csv", encoder=tmp_path / "A.csv")
    (tmp_path / "e.json").touch()
    with pytest.raises(InputError, match="already exists"):
        reduce_data(SMALL, "1nn", output=tmp_path / "a.csv", encoder=tmp_path / "e.json")
    assert [path.name for path in tmp_path.iterdir()] == ["e.json"]


@pytest.mark.parametrize("method", ["hart", "lvq3"])
def test_a_data_set_is_reduced_as_its_table_is(method):
    train, test = customers(200, 0), customers(300, 1)
    expected = reduce_data(train, method, test_data=test)
    result = reduce_data(as_dataset(train), method, test_data=as_dataset(test))
    assert result.accuracy == expected.accuracy
    assert np.mean(expected.predict(test) == test["label"]) == expected.accuracy
    assert_array_equal(
        result.encoder.transform(result.rows), result.encoder.transform(expected.rows)
    )


def test_arrays_are_reduced_and_keep_their_labels():
    X, y = np.array([[0.0, 5], [1, 5], [9, 7]]), np.array([3, 3, 8])
    result = reduce_data(as_dataset(X, y), "hart")
    assert result.rows.to_numpy().tolist() == [[0, 5, 3], [9, 7, 8]]
    assert result.predict(X).tolist() == [3, 3, 8]
    with pytest.raises(InputError, match="as_dataset"):
        reduce_data(X)
    with pytest.raises(InputError, match="Give 'target' to as_dataset"):
        reduce_data(as_dataset(X, y), target="x1")


def test_a_declared_category_that_pandas_took_for_a_gap_is_not_filled_in(tmp_path):
    rows = "EU,a\nNA,b\nEU,a\nAS,b\n"
    header = "@attribute region {EU,NA,AS}\n@attribute class {a,b}\n@data\n"
    (tmp_path / "a.arff").write_text(header + rows, encoding="utf-8")
    (tmp_path / "new.csv").write_text("region,class\n" + rows, encoding="utf-8")
    encoder = reduce_data(tmp_path / "a.arff", "1nn").encoder
    with pytest.raises(InputError, match=r"'NA'.*keep_default_na"):
        encoder.transform(pd.read_csv(tmp_path / "new.csv"))
    assert_allclose(encoder.transform(tmp_path / "new.csv")[1], [0, HALF, 0])


def test_long_whole_numbers_stay_distinct_categories():
    codes = [2**53, 2**53 + 1]
    table = pd.DataFrame({"shop": codes * 3, "class": codes * 3})
    result = reduce_data(table, "1nn", nominal="shop")
    assert result.dataset.target.values == tuple(map(str, codes))
    assert result.encoder.transform(table[:2]).tolist() == [[0], [1]]


def test_categories_that_pandas_read_as_one_number_are_not_guessed():
    table = pd.DataFrame({"version": ["1.1", "1.10", "a", "b", "c"] * 2, "class": [0, 1] * 5})
    encoder = reduce_data(table, "1nn").encoder
    with pytest.raises(InputError, match=r"'1\.1' and '1\.10'.*dtype=str"):
        encoder.transform(pd.DataFrame({"version": [1.10]}))
    assert_allclose(encoder.transform([["1.10"]]), [[0, HALF, 0, 0, 0]])


@pytest.mark.parametrize("nominal", [None, "size"])
def test_a_gap_in_a_single_row_is_filled_as_among_many(nominal):
    table = pd.DataFrame({"size": ["-", "1", "2", "2", "3", "2"], "class": [0, 1] * 3})
    encoder = reduce_data(table, "1nn", nominal=nominal).encoder
    assert_allclose(encoder.transform(table[:1]), encoder.transform([[2]]))
