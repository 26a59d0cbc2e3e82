"""The shortcuts behind the checks of robustness, against tests run in full on each subset."""

import numpy as np
import pytest

from rankwise.stats import compare, paired, ties
from rankwise.stats.screening import Screen, untied_bound
from rankwise.stats.signflip import sign_flip_tail
from rankwise.stats.subsets import Subsets


def pvalues_of_untied_ranks(count):
    mass = np.ones(1)
    for rank in range(1, count + 1):
        mass = (np.pad(mass, (0, rank)) + np.pad(mass, (rank, 0))) / 2
    totals = np.arange((len(mass) + 1) // 2)
    return len(mass) - 1 - 2 * totals, np.minimum(2 * np.cumsum(mass)[totals], 1)


@pytest.mark.parametrize("count", [0, 1, 2, 7, 30, 64, 65, 66, 70, 80, 100, 150, 250, 500])
def test_the_bounds_hold_every_untied_pvalue_and_its_approximation(count):
    distances, truth = pvalues_of_untied_ranks(count)
    low, high = (untied_bound(np.full(len(truth), count), distances, side) for side in (-1, 1))
    error = 0.1 * (count > 64)
    assert (low <= truth * (1 - error)).all()
    assert (np.minimum(truth * (1 + error), 1) <= high).all()
    assert (high < 3 * low)[truth > 1e-4].all()


def test_the_bounds_hold_on_very_many_data_sets():
    count = 20_000
    distances = (np.linspace(0, 8, 30) * (count**3 / 3) ** 0.5).astype(np.int64) // 2 * 2
    found, _ = sign_flip_tail(np.tile(np.arange(1, count + 1), (30, 1)), distances)
    low, high = (untied_bound(np.full(30, count), distances, side) for side in (-1, 1))
    assert ((low <= found) & (found <= high)).all()


@pytest.mark.parametrize("decimals", [0, 2, 9])
@pytest.mark.parametrize("n", [5, 30, 70, 200])
def test_the_screen_holds_each_subsets_pvalue(n, decimals):
    rng = np.random.default_rng([n, decimals])
    a, b = rng.normal(size=(2, 12, n)).round(decimals)
    a += np.linspace(0, 7 / n**0.5, 12).round(decimals)[:, None]
    a[0, 0], a[1, :2], b[2, 0] = np.nan, -np.inf, -np.inf
    removed = rng.random((12, n)) < np.linspace(0, 0.3, 12)[:, None]
    screen = Screen(*ties.subtract(a, b, 1e-13))
    bounds = np.array(screen.all_pairs(removed))
    assert np.array_equal(screen.own_pairs(removed), bounds.diagonal(axis1=1, axis2=2))
    for rows, low, high, lead in zip(removed, *bounds, strict=True):
        test = paired.signed_rank_tests(*ties.subtract(a[:, ~rows], b[:, ~rows], 1e-13))
        assert ((low <= test["pvalue"]) & (test["pvalue"] <= high)).all()
        assert (lead * test["lead"] > 0)[high < 0.9].all()


@pytest.mark.parametrize("n", [16, 80])
@pytest.mark.parametrize(
    "options",
    [
        *({"adjust": name} for name in ("holm", "hommel", "li", "shaffer", "fdr-bh", "none")),
        *({"decide_by": name} for name in ("sign", "t")),
        {"zeros": "pratt", "scales": "unlike"},
    ],
    ids=str,
)
def test_verdicts_are_those_of_the_whole_procedure(options, n):
    rng = np.random.default_rng(n)
    scores = (rng.normal(5, size=(n, 5)) + np.arange(5) * 2 / n**0.5).round(2)
    contest = compare(scores, **options).contest
    removed = rng.random((25, n)) < 0.12
    wanted = np.array(
        [contest.without_datasets(r).judge(contest.options.decide_by)["verdict"] for r in removed]
    )
    assert (wanted != wanted[0]).any()
    assert np.array_equal(Subsets(contest).verdicts(removed), wanted)
    asked = rng.integers(10, size=25)
    assert np.array_equal(Subsets(contest).verdicts(removed, asked), wanted[range(25), asked])
