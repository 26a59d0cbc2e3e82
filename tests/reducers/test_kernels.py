import os
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import twins
from rankwise.reducers import IPADE, neighbours
from rankwise.reducers.generation import evolution, lvq3
from rankwise.reducers.generation.space import make_space, snap
from rankwise.reducers.generation.start import stratified_start


@pytest.mark.parametrize("features", [1, 3, 4, 9])
@pytest.mark.parametrize("rows", [1, 128, 300])
def test_search_matches_its_twin_on_ties(features, rows):
    rng = np.random.default_rng(features)
    X, prototypes = (
        rng.integers(4, size=(rows, features)) / 3,
        rng.integers(4, size=(20, features)) / 3,
    )
    expected = twins.nearest(prototypes, X)
    assert_array_equal(neighbours.nearest(prototypes, X), expected)

    distances = twins.squared_distances(prototypes, X[:1])[0]
    first, second = np.argsort(distances, kind="stable")[:2]
    wanted = first, distances[first], second, distances[second]
    assert neighbours.two_nearest(prototypes, X[0]) == wanted

    y, labels = rng.integers(3, size=rows), rng.integers(3, size=20)
    scorer = neighbours.make_scorer(X, y, rng.permutation(rows))
    errors = (labels[expected] != y).sum()
    for enough in (1, errors, rows):
        assert neighbours.count_errors(scorer, prototypes, labels, enough) == min(errors, enough)


def test_snap_matches_its_twin():
    points = np.random.default_rng(0).integers(-4, 24, size=(200, 4)) / 4
    levels = [None, [0, 1, 2, 3, 4], [2.0], [4, 0.5, 1]]
    assert_array_equal(snap(make_space(points, levels), points), twins.snap(points, levels))


@pytest.mark.parametrize("seed", range(3))
def test_lvq3_matches_its_twin(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(5, size=(60, 2)).astype(float), np.arange(60) % 3
    order, prototypes = rng.permutation(60), X[:9].copy()
    expected = twins.lvq3(prototypes, y[:9], X, y, np.resize(order, 150), 0.1, 0.3, 0.2)
    lvq3.train(prototypes, y[:9], X, y, order, 150, 0.1, 0.3, 0.2)
    assert not np.allclose(prototypes, X[:9])
    assert_allclose(prototypes, expected, atol=1e-12)


@pytest.mark.parametrize("search", [None, "golden", "climb"])
@pytest.mark.parametrize("seed", range(3))
def test_the_optimiser_matches_its_twin(search, seed):
    rng = np.random.default_rng(seed)
    y = np.repeat([0, 1, 2, 3], [150, 140, 2, 1])
    X = rng.normal(size=(len(y), 3)) + y[:, None]
    levels, rows = [None, np.arange(-3, 7), None], [0, 1, 150, 290, 292]
    problem = evolution.Problem(
        evolution.Donors(X, np.arange(len(y)), np.array([0, 150, 290, 292, 293])),
        make_space(X, levels),
        neighbours.make_scorer(X, y, rng.permutation(len(y))),
        y[rows],
    )
    chances = {"golden_chance": float(search == "golden"), "climb_chance": float(search == "climb")}
    schedule = IPADE(iterations=60, **chances)._schedule()
    found, errors = evolution.optimise(problem, X[rows], schedule, np.random.default_rng(seed))
    twin = twins.evolve(X[rows], y[rows], X, y, levels, 60, search, np.random.default_rng(seed))
    assert not np.allclose(found, X[rows])
    assert_allclose(found, twin[0], atol=1e-12)
    assert errors == twin[1]


@pytest.mark.parametrize("seed", range(5))
def test_stratified_start_is_proportional_and_misses_no_class(seed):
    y = np.repeat([0, 1, 2], [120, 79, 1])
    rows = stratified_start(y, 10, np.random.default_rng(seed))
    assert len(set(rows)) == len(rows) in (10, 11)
    assert (np.bincount(y[rows]) >= [6, 3, 1]).all()


def run_python(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


PREDICT = """
from rankwise.reducers import OneNN, neighbours
print(OneNN().fit([[0], [1]], [0, 1]).predict([[0.9]])[0], len(neighbours.nearest.stats.cache_hits))
"""


def test_a_second_process_does_not_compile(tmp_path):
    runs = [run_python(PREDICT, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2)]
    assert runs == [["1", "0"], ["1", "1"]]


def test_kernels_run_where_no_folder_is_writable():
    refuse_all_folders = """
from numba.core import caching
def refuse(self): raise PermissionError
caching._CacheLocator.ensure_cache_path = refuse
"""
    assert run_python(refuse_all_folders + PREDICT) == ["1", "0"]
