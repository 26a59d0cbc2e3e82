from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

import twins
from rankwise import stats
from rankwise.stats.groups import undecided_groups
from rankwise.stats.tails import chi_square_tail, two_sided_normal

shapes = st.tuples(st.integers(1, 12), st.integers(2, 5))
whole_tables = arrays(np.int64, shapes, elements=st.integers(60, 68), fill=st.nothing())


@given(whole_tables, st.sampled_from([100, 1000, 1e-3, 1e200]), st.sampled_from(["f8", "f4"]))
def test_decimals_rank_as_in_exact_arithmetic(whole, divisor, dtype):
    scores = (whole / divisor).astype(dtype if divisor < 1e30 else "f8")
    rows = [[Fraction(cell) for cell in row] for row in whole.tolist()]
    assert_array_equal(stats.aligned_ranks(scores), twins.aligned_ranks(rows))
    assert_array_equal(stats.friedman_ranks(scores), [twins.ranks(-row) for row in whole])
    signed = twins.signed_ranks(whole[:, 0], whole[:, 1])
    result = stats.wilcoxon(scores[:, 0], scores[:, 1])
    assert result.r_plus == sum(rank for rank in signed if rank > 0)
    assert result.pvalue == pytest.approx(twins.sign_flip_pvalue(signed), rel=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_friedman_matches_scipy_with_ties(seed):
    scores = np.random.default_rng(seed).integers(4, size=(15, 3 + seed))
    ours, theirs = stats.friedman(scores), scipy.stats.friedmanchisquare(*scores.T)
    assert_allclose([ours.statistic, ours.pvalue], theirs, rtol=1e-12)


@pytest.mark.parametrize("freedom", [1, 2, 3, 8, 39, 198, 199, 2000])
def test_chi_square_tail_matches_scipy(freedom):
    points = scipy.stats.chi2.isf([1 - 1e-9, 0.9, 0.5, 0.05, 1e-9, 1e-46, 1e-250], freedom)
    ours = [chi_square_tail(x, freedom) for x in points]
    assert_allclose(ours, scipy.stats.chi2.sf(points, freedom), rtol=1e-10)


def test_normal_tail_matches_scipy_and_never_reaches_zero():
    z = np.array([0, -1.96, 14.2, 36])
    assert_allclose(two_sided_normal(z), 2 * scipy.stats.norm.sf(np.abs(z)), rtol=1e-12)
    assert two_sided_normal(np.array([99.0]))[0] > 0
    assert chi_square_tail(1e6, 3) > 0


def test_holm_matches_statsmodels_with_ties():
    from statsmodels.stats.multitest import multipletests

    pvalues = np.random.default_rng(0).choice([1e-40, 0.001, 0.002, 0.004, 0.03, 0.6, 1], 20)
    assert_allclose(stats.holm(pvalues), multipletests(pvalues, method="holm")[1], rtol=1e-15)


def test_holm_thresholds_follow_their_pvalues():
    assert_allclose(stats.holm_thresholds([0.3, 0.001, 0.02]), [0.05, 0.05 / 3, 0.025])


def test_none_stands_for_the_default():
    a, b = [1, 2, 3, 4, 5, 6, 0], [1, 2, 0, 0, 0, 0, 1]
    assert stats.wilcoxon(a, b, zeros=None, method=None) == stats.wilcoxon(a, b)
    assert stats.exact_rank_test(np.eye(3), 0, 1, ranks=None).pvalue == 1


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float32[pyarrow]"])
def test_single_precision_splits_no_tie(dtype):
    scores = pd.DataFrame([[0.83, 0.81], [0.66, 0.64], [0.31, 0.29], [0.12, 0.1]]).astype(dtype)
    assert set(stats.aligned_ranks(scores)[0]) == {2.5}
    assert set(stats.compare(scores).omnibus.mean_ranks) == {2.5, 6.5}
    assert stats.wilcoxon(scores[0], scores[1], method="normal").pvalue == pytest.approx(
        0.0455, 0.01
    )


@given(st.lists(st.sampled_from([0, 1e-300, 0.001, 0.01, 0.02, 0.03, 0.3, 1]), max_size=7))
def test_hommel_is_closed_testing_with_simes(pvalues):
    wanted = np.zeros(len(pvalues))
    for size in range(1, len(pvalues) + 1):
        for chosen in map(list, combinations(range(len(pvalues)), size)):
            simes = size * (np.sort(np.take(pvalues, chosen)) / np.arange(1, size + 1)).min()
            wanted[chosen] = np.maximum(wanted[chosen], simes)
    assert_allclose(stats.hommel(pvalues), wanted, rtol=1e-14)


def test_a_control_is_first_looked_up_as_given():
    scores = stats.Scores(table=pd.DataFrame(np.eye(3), [*"xyz"], ["'=x", "a b", "c"]))
    assert stats.compare(scores, control="'=x").options.control == "'=x"
    assert stats.compare(scores, control=" a  b").options.control == "a b"


def test_wilcoxon_pairs_series_by_label():
    a = pd.Series([1.0, 5, 9], index=list("xyz"))
    assert stats.wilcoxon(a, (a - 1)[::-1]).wins == 3


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: stats.holm([0.1, np.nan]), "between 0 and 1"),
        (lambda: stats.wilcoxon([1, 2], [1]), "shapes"),
        (lambda: stats.compare(np.eye(3), higher_is_better="lower"), "True or False"),
        (lambda: stats.friedman(np.eye(3), higher_is_better=None), "True or False"),
        (lambda: stats.z_test(stats.friedman(np.eye(3)), 0, "Z"), "'Z'"),
        (lambda: stats.friedman([[1, np.nan]]), "nan"),
        (lambda: stats.friedman([[1, np.inf]]), "inf"),
        (lambda: stats.aligned_ranks([1, 2, 3]), "two or more methods"),
        (lambda: stats.aligned_ranks([["iris", 1, 2]]), "iris"),
        (lambda: stats.friedman(np.eye(3) * 1j), "complex"),
        (lambda: stats.friedman(np.ma.masked_equal(np.eye(3), 1)), "nan"),
        (lambda: stats.wilcoxon(np.ma.masked_equal([1.0, 2], 1), [3, 4]), "nan"),
        (lambda: stats.wilcoxon([[1], [2, 3]], [1, 2]), "flat lists"),
        (lambda: stats.rank_sum_test({1, 2}, [1, 2]), "flat lists"),
        (lambda: stats.wilcoxon([1, 2], [2, 1], relative="no"), "True or False"),
        (lambda: stats.friedman(np.eye(3), tie_correction="no"), "True or False"),
        (lambda: stats.compare(np.eye(3), robustness="no"), "True or False"),
        (lambda: stats.holm_thresholds([0.1], alpha=5), "between 0 and 1"),
        (lambda: stats.z_test(np.eye(3), 0, 1), "result of an omnibus test"),
        (lambda: stats.exact_rank_test(pd.DataFrame(np.eye(3), columns=[*"aab"]), "a", "b"), "Sev"),
        (lambda: stats.pareto_front([["a", 1]]), "takes numbers"),
        (lambda: stats.tradeoff(3), "study's folder"),
        (lambda: stats.tradeoff_of(np.eye(3), np.eye(3)), "two Scores"),
    ],
)
def test_bad_arguments_are_refused(call, cause):
    with pytest.raises(stats.InputError, match=cause):
        call()


@given(st.sets(st.frozensets(st.sampled_from("abcdef"), min_size=2, max_size=2)))
def test_groups_show_exactly_the_undecided_pairs(undecided):
    groups = undecided_groups(list("abcdef"), undecided)
    in_bars = {frozenset((a, b)) for bar in groups.bars for a in bar for b in bar if a != b}
    assert in_bars | set(map(frozenset, groups.links)) == undecided
    assert all("".join(bar) in "abcdef" for bar in groups.bars)
    assert not any(set(a) < set(b) for a in groups.bars for b in groups.bars)
