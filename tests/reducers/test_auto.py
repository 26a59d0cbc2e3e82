import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime
from scipy.stats import norm
from sklearn.datasets import load_wine, make_blobs, make_moons
from sklearn.metrics import balanced_accuracy_score
from sklearn.neighbors import KNeighborsClassifier

import generation_twins as twins
from rankwise.reducers import AutoPrototypes, InputError
from rankwise.reducers.auto.descent import Descent, Model
from rankwise.reducers.auto.loss import loss_and_gradient, sample_of
from rankwise.reports import plot_size_curve
from support import keel_text, rankwise


def auto(X, y, **parameters):
    return AutoPrototypes(random_state=0, **parameters).fit(X, y)


def two_gaussians(rows, share=0.5, seed=0):
    """Unit Gaussians whose means are 2 apart on the first of three features."""
    rng = np.random.default_rng(seed)
    y = (rng.random(rows) < share).astype(int)
    return rng.normal(size=(rows, 3)) + y[:, None] * [2, 0, 0], y


@pytest.mark.parametrize("rows", [5, 64, 700])
def test_the_loss_and_its_gradient_match_their_twin(rows):
    rng = np.random.default_rng(rows)
    Z, y, weights = rng.normal(size=(rows, 3)), np.arange(rows) % 3, rng.random(rows)
    affine, labels = rng.normal(size=(7, 4)), np.repeat([0, 1, 2], [4, 1, 2])
    loss, gradient = loss_and_gradient(sample_of(Z, y, weights), affine, np.array([0, 4, 5, 7]))

    def twin(flat):
        return twins.smooth_errors(flat.reshape(7, 4), labels, Z, y, weights)

    assert loss == pytest.approx(twin(affine), rel=1e-5)
    assert_allclose(gradient.ravel(), approx_fprime(affine.ravel(), twin), atol=1e-3)


def test_the_scores_that_are_trained_are_euclidean_distances():
    X = np.random.default_rng(0).normal(size=(50, 3)) * [1, 30, 0.01] + 7
    descent, model = (
        Descent(X, np.arange(50) % 2, np.ones(50), 2),
        Model(X[:4], np.arange(4) // 2, 3),
    )
    affine = descent.affine(model)
    scores = descent.standardised(X) @ affine[:, :-1].T + affine[:, -1]
    expected = -twins.squared_distances(X[:4], X) / (2 * 3)
    assert_allclose(scores - scores[:, :1], expected - expected[:, :1], atol=1e-8)


def test_a_straight_boundary_gets_two_prototypes_and_true_chances():
    model, (X, y) = auto(*two_gaussians(1000)), two_gaussians(20_000, seed=1)
    assert len(model.prototypes_) == 2
    assert model.score(X, y) > norm.cdf(1) - 0.01
    true_chances = 1 / (1 + np.exp(2 - 2 * X[:, 0]))
    assert np.abs(model.predict_proba(X)[:, 1] - true_chances).mean() < 0.03


def test_a_curved_boundary_gets_more_and_they_work_in_another_library():
    model, (X, y) = (
        auto(*make_moons(600, noise=0.1, random_state=0)),
        make_moons(2000, noise=0.1, random_state=1),
    )
    assert 2 < len(model.prototypes_) <= 12
    elsewhere = KNeighborsClassifier(1).fit(
        model.prototypes_.astype(np.float32), model.prototype_labels_
    )
    assert_array_equal(elsewhere.predict(X.astype(np.float32)), model.predict(X))
    assert model.score(X, y) > 0.99

    curve = model.curve_.set_index("prototypes")["accuracy"]
    assert curve[2] < 0.92 < 0.98 < curve[len(model.prototypes_)]
    ax = plot_size_curve(model, ax=Figure().subplots())
    assert ax.get_xlabel() == "Prototypes"
    assert len(ax.findobj(lambda artist: artist.get_gid() == "chosen")) == 1


@pytest.mark.parametrize(
    ("parameters", "size"),
    [
        *(({"n_prototypes": n}, min(n, 60)) for n in (1, 2, 3, 17, 55, 99)),
        *(({"reduction": 0.9}, 6), ({"reduction": 1}, 1), ({"reduction": 0}, 60)),
    ],
)
def test_the_size_can_be_set_exactly(parameters, size):
    X, y = make_blobs([10, 30, 20], random_state=0)
    model = auto(X, y, **parameters)
    assert len(model.prototypes_) == size
    assert set(model.prototype_labels_) == set([1, 2, 0][:size])
    assert_array_equal(model.predict_proba(X).argmax(axis=1), model.predict(X))


def test_two_ways_to_set_the_size_are_refused():
    with pytest.raises(InputError, match="only one"):
        auto(*two_gaussians(20), n_prototypes=3, reduction=0.5)


def test_balancing_serves_the_small_class():
    train, (X, y) = two_gaussians(2000, share=0.03), two_gaussians(5000, seed=1)
    plain, balanced = (auto(*train, class_weight=w).predict(X) for w in (None, "balanced"))
    assert balanced_accuracy_score(y, plain) < 0.72
    assert balanced_accuracy_score(y, balanced) > norm.cdf(1) - 0.025


def test_with_levels_the_prototypes_are_possible_rows():
    X, y = two_gaussians(300)
    X[:, 0] = X[:, 0].round()
    model = auto(X, y, feature_levels=[np.unique(X[:, 0]), None, None])
    assert set(model.prototypes_[:, 0]) <= set(X[:, 0])
    assert ((model.prototypes_ >= X.min(axis=0)) & (model.prototypes_ <= X.max(axis=0))).all()
    assert model.score(X, y) > 0.8


def test_it_is_the_default_of_reduce(tmp_path):
    (tmp_path / "wine.dat").write_text(keel_text(*load_wine(return_X_y=True)))
    for name, options in (("default", []), ("auto", ["--method", "auto"])):
        done = rankwise(
            "reduce",
            tmp_path / "wine.dat",
            "--no-holdout",
            *options,
            "-o",
            tmp_path / f"{name}.csv",
        )
        assert done.exit_code == 0
    assert (tmp_path / "default.csv").read_text() == (tmp_path / "auto.csv").read_text()


def test_a_class_of_one_row_does_not_flatter_the_curve():
    X, y = make_blobs([20, 20, 1, 1], cluster_std=0.1, random_state=0)
    model = auto(X, y, class_weight="balanced")
    assert (model.score(X, y), model.curve_["accuracy"].max()) == (1, pytest.approx(0.5))
