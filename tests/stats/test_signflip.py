import numpy as np
import pytest
import scipy.stats

import twins
from rankwise.stats import wilcoxon
from rankwise.stats.signflip import sign_flip_test


def convolved_pvalues(terms):
    """The whole distribution, one tie group at a time. All rows have the same sizes."""
    mass = np.ones(1)
    for size, count in zip(*np.unique(np.abs(terms[0]), return_counts=True), strict=True):
        grown = np.zeros(len(mass) + size * count)
        for chosen, chance in enumerate(scipy.stats.binom.pmf(range(count + 1), count, 0.5)):
            grown[chosen * size :][: len(mass)] += chance * mass
        mass = grown
    smaller = (np.abs(terms).sum(axis=1) - np.abs(terms.sum(axis=1))) // 2
    return np.minimum(2 * np.cumsum(mass)[smaller], 1)


@pytest.mark.parametrize("seed", range(4))
def test_small_cases_match_enumeration(seed):
    terms = np.random.default_rng(seed).integers(-9, 10, size=(20, 14))
    pvalues, exact = sign_flip_test(terms)
    assert exact.all()
    assert pvalues == pytest.approx([twins.sign_flip_pvalue(row) for row in terms], rel=1e-12)


def test_untied_scores_match_scipy():
    a, b = np.random.default_rng(0).normal(size=(2, 64))
    result = wilcoxon(a + 0.5, b)
    assert result.exact
    assert result.pvalue == pytest.approx(scipy.stats.wilcoxon(a + 0.5, b, method="exact").pvalue)


@pytest.mark.parametrize(
    "group_sizes",
    [
        [1] * 65,
        [1] * 300,
        [80, 2],
        [33, 33],
        [150, 150],
        [500, 25],
        [40, 40, 40],
        [3, 200, 3],
        [200, *[1] * 30],
        [*[1] * 30, 200],
        [7] * 10,
        [120, 90, 50, 20, 5, 1],
        [9, 89, 21],
        [19, 1, 380],
        [1500],
    ],
    ids=lambda sizes: f"{len(sizes)} groups, {sum(sizes)} terms",
)
def test_approximation_is_within_a_tenth_however_heavy_the_ties(group_sizes):
    sizes = 2 * scipy.stats.rankdata(np.repeat(range(len(group_sizes)), group_sizes))
    leans = np.linspace(0, 3.5 / np.sqrt(len(sizes)), 80)[:, None]
    draws = np.random.default_rng(0).random((80, len(sizes)))
    terms = np.where(draws < 0.5 + leans, sizes, -sizes).astype(np.int64)
    pvalues, exact = sign_flip_test(terms)
    truth = convolved_pvalues(terms)
    assert pvalues[truth > 1e-10] == pytest.approx(truth[truth > 1e-10], rel=0.1, abs=0)
    assert pvalues[exact] == pytest.approx(truth[exact], rel=1e-9, abs=0)


def test_a_few_dominant_terms_are_exact():
    terms = np.array([[*[1, -1, 2] * 30, 900, -1000, 1100, 950, -990]])
    pvalues, exact = sign_flip_test(terms)
    assert exact[0]
    assert pvalues[0] == pytest.approx(twins.sign_flip_pvalue(terms[0].tolist()), rel=1e-12)


@pytest.mark.parametrize("losses", [0, 1, 40])
def test_a_near_sweep_of_many_data_sets_is_tiny_but_not_zero(losses):
    differences = np.arange(1.0, 5001)
    differences[:losses] *= -1
    assert 0 < wilcoxon(differences, 0 * differences).pvalue < 1e-300
