import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV

import selection_twins as twins
from rankwise import reducers
from rankwise.reducers import CHC, FCNN, GA, LPD, LVQ3, MC1, RMHC, SSMA, Chain, Hart, Wilson
from rankwise.reducers.base import generator_from
from rankwise.reducers.selection import ssma, subsets
from support import tied_problem
from twins import squared_distances

TWINS = {
    **{"Hart": twins.hart, "Wilson": twins.wilson, "WilsonHart": twins.wilson_hart},
    **{"RNGE": twins.rnge, "RNN": twins.rnn, "RENN": twins.renn, "AllKNN": twins.all_knn},
    **{"TomekLinks": twins.tomek, "GabrielEditing": twins.gabriel, "MSS": twins.mss},
    **{"DROP3": twins.drop3, "ICF": twins.icf, "LSSm": twins.lssm, "LSBo": twins.lsbo},
}


@pytest.fixture(params=[(seed, features) for seed in range(3) for features in (1, 2, 4)], ids=str)
def tied(request):
    X, y = tied_problem(request.param[0], 70, request.param[1])
    return X, y, squared_distances(X, X)


@pytest.fixture(params=range(3))
def consistent(request):
    """A grid with no contradictory duplicates."""
    X, y = tied_problem(request.param, 250, 3)
    _, first, same = np.unique(X, axis=0, return_index=True, return_inverse=True)
    return X, y[first][same.ravel()], squared_distances(X, X)


def kept(model, X, y):
    if isinstance(model, str):
        model = getattr(reducers, model)()
    return model.fit(X, y).sample_indices_.tolist()


@pytest.mark.parametrize("name", TWINS)
def test_each_method_equals_its_twin_on_ties(name, tied):
    X, y, D = tied
    assert kept(name, X, y) == TWINS[name](D, y)


def test_fcnn_equals_its_twin_on_ties(tied):
    X, y, D = tied
    to_centres = squared_distances(np.array([X[y == c].mean(axis=0) for c in range(3)]), X)
    central = [np.where(y == c, to_centres[:, c], np.inf).argmin() for c in range(3)]
    assert kept(FCNN(), X, y) == twins.fcnn(D, y, central)


@pytest.mark.parametrize("size", [1, 5, 20])
@pytest.mark.parametrize(
    ("Method", "twin", "budget"),
    [
        (MC1, twins.mc1, {"trials": 60}),
        (RMHC, twins.rmhc, {"steps": 50, "restarts": 3}),
        (GA, twins.ga, {"population": 6, "generations": 12}),
    ],
)
def test_each_search_equals_its_twin_on_ties(Method, twin, budget, size, tied):
    X, y, D = tied
    model = Method(n_prototypes=size, random_state=1, **budget)
    assert kept(model, X, y) == twin(D, y, size, *budget.values(), generator_from(1))
    assert model.fitness_ == pytest.approx(model.score(X, y))


def test_chc_equals_its_twin_on_ties(tied):
    X, y, D = tied
    model = CHC(population=6, evaluations=150, random_state=1)
    assert kept(model, X, y) == twins.chc(D, y, 6, 150, generator_from(1))


def test_ssma_equals_its_twin_on_ties(tied):
    X, y, D = tied
    model = SSMA(population=6, evaluations=150, mutation=0.02, random_state=1)
    assert kept(model, X, y) == twins.ssma(D, y, 6, 150, 0.02, generator_from(1))


@pytest.mark.parametrize("threshold", [-1, 0, 1])
def test_the_local_search_equals_its_twin_on_ties(threshold, tied):
    X, y, D = tied
    subset = np.arange(len(y)) % 3 > 0
    expected, cost = twins.local_search(D, y, subset, threshold, generator_from(1))
    assert ssma.improve(subsets.make_judge(X, y, 0.5), subset, threshold, generator_from(1)) == cost
    assert_array_equal(subset, expected)


@pytest.mark.parametrize("Method", [CHC, SSMA])
def test_evolved_fitness_is_true_and_never_falls(Method):
    """Early subsets of this size are scored from neighbour lists, and later ones whole."""
    X, y = tied_problem(0, 600, 4)
    D, found = squared_distances(X, X), []
    for evaluations in (0, 100, 300, 2000):
        model = Method(population=10, evaluations=evaluations, random_state=0)
        subset = np.isin(np.arange(600), kept(model, X, y))
        assert model.fitness_ == pytest.approx(twins.subset_fitness(D, y, subset))
        found.append(model.fitness_)
    assert found == sorted(found)
    assert found[-1] > found[0] + 0.15


@pytest.mark.parametrize("name", ["Hart", "RNN", "FCNN", "MSS"])
def test_condensing_is_consistent(name, consistent):
    X, y, D = consistent
    assert twins.right_rows(D, y, kept(name, X, y)).all()


def test_no_member_of_the_reduced_set_can_go(consistent):
    X, y, D = consistent
    members = kept("RNN", X, y)
    assert not any(twins.right_rows(D, y, list(set(members) - {one})).all() for one in members)


@pytest.mark.parametrize(
    ("part", "whole"),
    [("RNN", "Hart"), ("LSBo", "LSSm")]
    + [(name, "Wilson") for name in ("WilsonHart", "RENN", "AllKNN", "DROP3", "ICF")],
)
def test_one_result_lies_within_another(part, whole, consistent):
    X, y, _ = consistent
    assert set(kept(part, X, y)) <= set(kept(whole, X, y))


def test_what_editing_leaves(consistent):
    X, y, _ = consistent
    rows = kept("RENN", X, y)
    assert len(kept("Wilson", X[rows], y[rows])) == len(rows)
    linked = set(range(len(y))) - set(kept("TomekLinks", X, y))
    assert len(linked) % 2 == 0
    assert not linked & set(kept(Wilson(k=1), X, y))
    assert set(y[kept("ICF", X, y)]) == set(y[kept("Wilson", X, y)])
    for part, whole in (("WilsonHart", "Wilson"), ("LSBo", "LSSm")):
        rows = kept(whole, X, y)
        assert getattr(reducers, part)().fit(X, y).score(X[rows], y[rows]) == 1


@pytest.mark.parametrize("name", ["Wilson", "RENN", "RNGE", "GabrielEditing", "FCNN", "MSS", "ICF"])
def test_without_ties_the_order_of_rows_is_irrelevant(name):
    rng = np.random.default_rng(0)
    X, order = rng.normal(size=(200, 2)), rng.permutation(200)
    y = (X[:, 0] + rng.normal(0, 0.5, 200) > 0).astype(int)
    assert sorted(order[kept(name, X[order], y[order])]) == kept(name, X, y)


def test_hart_can_visit_rows_in_a_random_order(consistent):
    X, y, _ = consistent
    model = Hart(shuffle=True, random_state=0)
    assert kept(model, X, y) != kept("Hart", X, y)
    assert model.score(X, y) == 1


@pytest.mark.parametrize(
    "name", ["Wilson", "RENN", "AllKNN", "TomekLinks", "RNGE", "GabrielEditing"]
)
def test_editing_that_would_drop_every_row_drops_none(name):
    assert kept(name, [[0], [1]], [0, 1]) == [0, 1]


def test_editing_may_empty_a_class():
    assert kept("Wilson", [[0], [1], [2], [3], [9]], [0, 0, 0, 0, 1]) == [0, 1, 2, 3]


@pytest.mark.parametrize("Method", [MC1, RMHC, GA])
def test_a_size_past_the_rows_keeps_them_all(Method):
    assert kept(Method(n_prototypes=9), [[0], [0], [1]], [0, 1, 1]) == [0, 1, 2]


def test_selected_rows_keep_their_index_and_types():
    frame = pd.DataFrame({"count": [2**60 + 1, 2**60 + 3, 5]}, index=list("pqr"))
    labels = pd.Series(["a", "a", "b"], index=frame.index, dtype="category")
    rows, classes = Hart().fit_resample(frame, labels)
    pd.testing.assert_frame_equal(rows, frame.loc[["p", "r"]])
    pd.testing.assert_series_equal(classes, labels.loc[["p", "r"]])


def test_a_chain_is_its_steps_in_turn():
    X, y = load_iris(return_X_y=True)
    edited = Wilson().fit_resample(X, y)
    chain = Chain([Wilson(), Hart()])
    assert kept(chain, X, y) == kept("WilsonHart", X, y)

    chain.set_params(steps=[Wilson(), LVQ3()], random_state=5).fit(X, y)
    assert_array_equal(chain.prototypes_, LVQ3(random_state=5).fit(*edited).prototypes_)
    assert not hasattr(chain, "sample_indices_")
    assert chain.reduction_ == 1 - len(chain.prototypes_) / 150

    last = LPD(iterations=20, random_state=0)
    assert_array_equal(Chain([Wilson(), last]).fit(X, y).predict(X), last.fit(*edited).predict(X))


def test_the_steps_of_a_chain_can_be_tuned():
    grid = {"wilson-2__k": [5], "hart__shuffle": [False]}
    search = GridSearchCV(Chain([Wilson(), Wilson(), Hart()]), grid, cv=2)
    steps = search.fit(*load_iris(return_X_y=True)).best_estimator_.steps_
    assert [step.k for step in steps[:2]] == [3, 5]


@pytest.mark.parametrize("name", ["RNGE", "GabrielEditing"])
def test_graphs_on_many_copies_of_two_points(name):
    X, y = np.arange(30_000)[:, None] % 2, np.arange(30_000) % 3 == 0
    assert kept(name, X, y) == np.flatnonzero(~y).tolist()
