import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from rankwise.reducers import InputError, read_keel
from rankwise.reducers.data.prepare import prepare
from support import shared

CLEAN = """@relation sample
@attribute size real [0.0, 10.0]
@attribute legs integer [2, 6]
@attribute colour {red, green, blue}
@attribute Class {-1.0, 1.0}
@inputs size, legs, colour
@outputs Class
@data
0.5, 2, red, 1.0
?, 4, blue, -1.0
2.5, 4, blue, 1.0
8.5, 6, ?, -1.0
"""
TRAINING = np.array([True, True, True, False])


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "sample.dat").write_bytes(text.encode())
        return read_keel(tmp_path / "sample.dat")

    return read


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *(("", ""), ("\n", "\r\n"), ("\n", " \n\n"), (", ", ","), (", ", " ,\t"), (" [", "[")),
        *((" {", "{"), ("@inputs", "@input"), ("@outputs", "@output"), ("@outputs Class\n", "")),
        *(("@inputs size, legs, colour\n@outputs Class\n", ""), ("?", "<null>"), ("0.5", ".5")),
        *(("2.5", "25E-1"), ("size", "'size'"), ("@attribute", "@ATTRIBUTE"), ("[2,", "[2.0,")),
        *(
            ("@data", "% a comment\n@DATA"),
            ("red, 1.0", "'red', 1"),
            ("@relation", "\ufeff@relation"),
        ),
    ],
)
def test_quirks_change_nothing(read, old, new):
    data = read(CLEAN.replace(old, new))
    assert_array_equal(data.X, [[0.5, 2, 0], [np.nan, 4, 2], [2.5, 4, 2], [8.5, 6, np.nan]])
    assert data.y.tolist() == [1, 0, 1, 0]
    assert [feature.bounds for feature in data.features] == [(0, 10), (2, 6), None]


def test_the_class_may_come_first_and_an_attribute_may_be_unused(read):
    data = read(
        "@attribute c {a,b}\n@attribute id integer\n@attribute x real\n"
        "@inputs x\n@outputs c\n@data\nb,1,7\na,2,8"
    )
    assert (data.X.tolist(), data.y.tolist()) == ([[7], [8]], [1, 0])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2.5, 4", "2,5, 4", "Line 11 has 5 values"),
        ("2.5", "2.S", "Line 11 has '2.S' for 'size'"),
        ("2.5", "inf", "Line 11 has 'inf'"),
        ("2, red", "2, pink", "Line 9 has 'pink' for 'colour'"),
        ("red, 1.0", "red, ?", "Line 9 has no class"),
        ("{-1.0, 1.0}", "real", "declared as a real number"),
        ("@outputs Class", "@outputs Klass", "Did you mean 'Class'"),
        ("legs integer", "size integer", "'size' again"),
        ("[2, 6]", "[6, 2]", "Line 3"),
        ("@data\n", "", "Line 8"),
        (CLEAN, "", "no @data"),
    ],
)
def test_refusals_name_the_line(read, old, new, message):
    with pytest.raises(InputError, match=f"sample.dat.*{message}"):
        read(CLEAN.replace(old, new))


def test_keel_preparation_uses_the_header(read):
    prepared = prepare(read(CLEAN), TRAINING, "keel")
    assert_allclose(prepared.X, [[0.05, 0, 0], [0, 0.5, 1], [0.25, 0.5, 1], [0.85, 1, 0]])
    size, legs, colour = prepared.feature_levels
    assert (size, legs.tolist(), colour.tolist()) == (None, [0, 0.25, 0.5, 0.75, 1], [0, 0.5, 1])
    assert prepare(read(CLEAN), TRAINING, "keel", snap=False).feature_levels is None


def test_standard_preparation_learns_from_training_rows_only(read):
    X = prepare(read(CLEAN), TRAINING, "standard").X
    assert_allclose(X[:, :2], [[0, 0], [0.5, 1], [1, 1], [4, 2]])
    assert ((X[0, 2:] - X[1, 2:]) ** 2).sum() == pytest.approx(1)
    assert_array_equal(X[3, 2:], X[1, 2:])


def test_no_preparation_keeps_the_numbers(read):
    X = prepare(read(CLEAN), TRAINING, "none").X
    assert_array_equal(X, [[0.5, 2, 0], [1.5, 4, 2], [2.5, 4, 2], [8.5, 6, 2]])


@pytest.mark.parametrize("collection", ["keel", "extra", "keel-complete-cases"])
def test_real_files_have_their_catalogued_sizes(collection):
    folder = shared(f"datasets/{collection}")
    for entry in pd.read_csv(folder / "index.csv").itertuples():
        data = read_keel(folder / f"{entry.name}.dat.gz")
        assert (*data.X.shape, len(set(data.y))) == (entry.rows, entry.features, entry.classes)
