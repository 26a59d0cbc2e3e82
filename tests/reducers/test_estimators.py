import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import make_pipeline
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris, make_blobs, make_moons
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.utils.estimator_checks import parametrize_with_checks

from rankwise.reducers import (
    HYB,
    IPADE,
    LPD,
    LVQ3,
    AutoPrototypes,
    Chain,
    Hart,
    InputError,
    OneNN,
    Wilson,
    run_study,
)
from rankwise.reducers.registry import REDUCERS

X, y = load_iris(return_X_y=True)
SMALL_BUDGET = {
    "iterations": 50,
    "evaluations": 300,
    "trials": 200,
    "generations": 10,
    "restarts": 2,
}


def quick(Method, **parameters):
    model = Method()
    given = SMALL_BUDGET | {"random_state": 0} | parameters
    return model.set_params(**{key: given[key] for key in given.keys() & model.get_params().keys()})


GENERATORS = [Method for Method in REDUCERS.values() if Method.family == "generation"]
generators = pytest.mark.parametrize("Method", GENERATORS)
all_methods = pytest.mark.parametrize("Method", REDUCERS.values())


@parametrize_with_checks([*map(quick, REDUCERS.values()), Chain([Wilson(), Hart()])])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


def test_one_nn_agrees_with_scikit_learn():
    train, test = np.random.default_rng(0).normal(size=(2, 150, 7))
    expected = KNeighborsClassifier(1).fit(train, y).predict(test)
    assert_array_equal(OneNN().fit(train, y).predict(test), expected)


@all_methods
def test_a_pipeline_step_on_dataframes_with_text_labels(Method):
    frame, labels = pd.DataFrame(X, columns=list("abcd")), pd.Series(list("pqr")).repeat(50)
    small, small_labels = quick(Method).fit_resample(frame, labels)
    assert (list(small), set(small_labels)) == (list("abcd"), set("pqr"))
    pipeline = make_pipeline(quick(Method), OneNN()).fit(frame, labels)
    assert_array_equal(pipeline[-1].prototypes_, small)
    assert GridSearchCV(quick(Method), {}, cv=3).fit(frame, labels).best_score_ > 0.75


@all_methods
def test_units_do_not_matter_and_the_input_is_untouched(Method):
    stretched = X * 2.0**30
    unit, large = (quick(Method).fit(rows, y) for rows in (X, stretched))
    assert_array_equal(large.prototypes_, unit.prototypes_ * 2.0**30)
    assert_array_equal(stretched, X * 2.0**30)
    assert not np.shares_memory(large.prototypes_, stretched)
    if Method not in (LPD, AutoPrototypes):
        assert ((unit.prototypes_ >= X.min(axis=0)) & (unit.prototypes_ <= X.max(axis=0))).all()
    if "random_state" in unit.get_params():
        other = quick(Method, random_state=4, shuffle=True).fit(X, y)
        assert not np.array_equal(other.prototypes_, unit.prototypes_)


@generators
def test_a_distant_origin_and_a_constant_feature_do_no_harm(Method):
    shifted = np.c_[X - 1e6, np.full(len(X), 0.1)]
    assert quick(Method).fit(shifted, y).score(shifted, y) > 0.85


@generators
def test_prototypes_are_snapped(Method):
    model = quick(Method, feature_levels=[[5, 6, 7], None, None, None]).fit(X, y)
    assert set(model.prototypes_[:, 0]) <= {5, 6, 7}


@all_methods
@pytest.mark.parametrize(
    ("rows", "labels"),
    [
        ([[1.0]], [0]),
        ([[1.0], [2]], [0, 0]),
        ([[1.0]] * 40, [0, 1] * 20),
        ([[0.0], [1], [9]], [0, 0, 1]),
        ([[0.0, 5], [1, 5]] * 20, [0, 1] * 20),
    ],
    ids=["one row", "one class", "contradictory duplicates", "one-row class", "duplicates"],
)
def test_degenerate_data(Method, rows, labels):
    model = quick(Method).fit(rows, labels)
    assert 0 <= model.reduction_ < 1
    assert np.isfinite(model.prototypes_).all()
    assert set(model.predict(rows)) <= set(labels)
    if Method.__name__ in (
        "AutoPrototypes",
        "IPADE",
        "MixtGauss",
        "AMPSO",
        "HYB",
        "LVQ3",
        "PSO",
        "LPD",
    ):
        assert set(model.prototype_labels_) == set(labels)


@all_methods
def test_many_distinct_classes_are_told_apart(Method):
    rows, labels = make_blobs(1500, 8, centers=60, random_state=0)
    sized = {"n_prototypes": 300} if Method.family == "selection" else {}
    assert quick(Method, **sized).fit(rows, labels).score(rows, labels) > 0.7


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
    ("Method", "name"),
    [
        (Method, name)
        for Method in (*REDUCERS.values(), Chain)
        for name in Method().get_params()
        if name != "n_jobs"
    ],
)
@pytest.mark.parametrize("value", [-1, np.nan, "often"])
def test_an_impossible_parameter_is_named(Method, name, value):
    model = Chain([LVQ3()]) if Method is Chain else quick(Method, shuffle=True)
    with pytest.raises(InputError, match=name):
        model.set_params(**{name: value}).fit(X, y)


def test_a_quadratic_method_refuses_too_many_rows():
    with pytest.raises(InputError, match=r"at most 100,000 rows.*Partitioned"):
        HYB().fit(np.zeros((100_001, 1)), np.arange(100_001) % 2)


@pytest.mark.parametrize("value", [np.nan, np.inf, -1e200])
def test_an_unusable_value_is_located(value):
    with pytest.raises(InputError, match=r"'width'.*row 1"):
        OneNN().fit(pd.DataFrame({"height": [1, 2], "width": [1, value]}), [0, 1])


def test_a_notebook_shows_what_was_learned_as_text():
    page = (
        Hart().fit([[0], [1], [5], [6]], ["<b>", "<b>", "c", "c"])._repr_mimebundle_()["text/html"]
    )
    assert "2 prototypes, a reduction of 50.00%. By class, &lt;b&gt;: 1 and c: 1." in page


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (IPADE(iterations=10**30), "iterations"),
        (REDUCERS["PSO"](particles=10**12), "particles"),
        (HYB(gamma=1e9, degree=50), "gamma"),
    ],
)
def test_an_absurdly_large_parameter_is_named(model, name):
    with pytest.raises(InputError, match=name):
        model.fit(X, y)


def test_a_study_sees_the_reduction_inside_a_search():
    methods = {"plain": Hart(), "tuned": GridSearchCV(make_pipeline(Hart()), {}, cv=2)}
    fits = run_study("sklearn:iris", methods, folds=2).results.groupby("method")["reduction"].mean()
    assert fits["tuned"] == fits["plain"] > 0.5


def test_one_prototype_for_each_of_many_classes_draws_no_warning():
    assert OneNN().fit(np.arange(30.0)[:, None], np.arange(30)).predict([[7.2]]) == [7]
