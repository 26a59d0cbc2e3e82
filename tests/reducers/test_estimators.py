import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import make_pipeline
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris, make_moons
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.utils.estimator_checks import parametrize_with_checks

from rankwise.reducers import IPADE, LVQ3, InputError, OneNN

X, y = load_iris(return_X_y=True)
generators = pytest.mark.parametrize("Method", [IPADE, LVQ3])


@parametrize_with_checks([OneNN(), IPADE(iterations=50), LVQ3()])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


def test_one_nn_agrees_with_scikit_learn():
    train, test = np.random.default_rng(0).normal(size=(2, 150, 7))
    expected = KNeighborsClassifier(1).fit(train, y).predict(test)
    assert_array_equal(OneNN().fit(train, y).predict(test), expected)


@generators
def test_a_pipeline_step_on_dataframes_with_text_labels(Method):
    frame, labels = pd.DataFrame(X, columns=list("abcd")), pd.Series(list("pqr")).repeat(50)
    small, small_labels = Method(random_state=0).fit_resample(frame, labels)
    assert (list(small), set(small_labels)) == (list("abcd"), set("pqr"))
    pipeline = make_pipeline(Method(random_state=0), KNeighborsClassifier(1)).fit(frame, labels)
    assert_array_equal(
        pipeline.predict(frame), Method(random_state=0).fit(frame, labels).predict(frame)
    )


@generators
def test_units_do_not_matter_and_the_input_is_untouched(Method):
    stretched = X * 2.0**30
    unit, large = (Method(random_state=3).fit(rows, y) for rows in (X, stretched))
    assert_array_equal(large.prototypes_, unit.prototypes_ * 2.0**30)
    assert_array_equal(stretched, X * 2.0**30)
    assert ((unit.prototypes_ >= X.min(axis=0)) & (unit.prototypes_ <= X.max(axis=0))).all()
    assert not np.array_equal(Method(random_state=4).fit(X, y).prototypes_, unit.prototypes_)


@generators
def test_prototypes_are_snapped(Method):
    model = Method(feature_levels=[[5, 6, 7], None, None, None], random_state=0).fit(X, y)
    assert set(model.prototypes_[:, 0]) <= {5, 6, 7}


@generators
@pytest.mark.parametrize(
    ("rows", "labels"),
    [
        ([[1.0]], [0]),
        ([[1.0], [2]], [0, 0]),
        ([[1.0]] * 4, [0, 1, 0, 1]),
        ([[0.0], [1], [9]], [0, 0, 1]),
    ],
    ids=["one row", "one class", "contradictory duplicates", "one-row class"],
)
def test_degenerate_data_keep_one_prototype_for_each_class(Method, rows, labels):
    model = Method(random_state=0).fit(rows, labels)
    assert sorted(model.prototype_labels_) == sorted(set(labels))
    assert np.isfinite(model.prototypes_).all()


def test_ipade_stays_at_the_centroids_when_they_make_no_error():
    centroids = NearestCentroid().fit(X[:100], y[:100]).centroids_
    assert_allclose(IPADE(random_state=0).fit(X[:100], y[:100]).prototypes_, centroids)


@pytest.mark.parametrize("local_search", ["keel", "sflsde"])
def test_ipade_adds_prototypes_where_centroids_cannot_do(local_search):
    moons = make_moons(300, noise=0.05, random_state=0)
    model = IPADE(local_search=local_search, random_state=0).fit(*moons)
    assert 2 < len(model.prototypes_) < 12
    assert model.score(*moons) > NearestCentroid().fit(*moons).score(*moons) + 0.1


def test_lvq3_counts_passes_in_rows():
    by_passes, by_rows = LVQ3(passes=2, random_state=0), LVQ3(iterations=300, random_state=0)
    assert_array_equal(by_passes.fit(X, y).prototypes_, by_rows.fit(X, y).prototypes_)


@pytest.mark.parametrize(
    ("Method", "name", "value"),
    [
        *((IPADE, "iterations", -1), (IPADE, "iterations", 2.5), (IPADE, "local_search", "often")),
        *((IPADE, "feature_levels", [None]), (LVQ3, "fraction", 5), (LVQ3, "alpha", np.nan)),
    ],
)
def test_an_impossible_parameter_is_named(Method, name, value):
    with pytest.raises(InputError, match=name):
        Method(**{name: value}).fit(X, y)


@pytest.mark.parametrize("value", [np.nan, np.inf, -1e200])
def test_an_unusable_value_is_located(value):
    with pytest.raises(InputError, match=r"'width'.*row 1"):
        OneNN().fit(pd.DataFrame({"height": [1, 2], "width": [1, value]}), [0, 1])
