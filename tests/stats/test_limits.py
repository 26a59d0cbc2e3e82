"""The limits in docs/comparing.md and docs/tests.md, just below and just above."""

import numpy as np
import pandas as pd
import pytest

from rankwise import stats
from rankwise.stats import InputError, Scores, compare


def scores(n, k):
    values = np.random.default_rng(0).normal(size=(n, k))
    return Scores(table=pd.DataFrame(values).add_prefix("m").add_prefix("d", axis=0))


@pytest.mark.parametrize(
    ("shape", "options", "cause"),
    [
        ((3, 501), {}, "limit of 125,000 pairs"),
        ((10_051, 200), {}, "200,000,000 pairs times data sets"),
        ((3, 15), {"adjust": "bergmann-hommel"}, "at most 14 methods"),
        ((3, 201), {"adjust": "rom"}, "at most 20,000 comparisons"),
        ((60, 160), {"decide_by": "exact-ranks"}, "would take too long"),
        ((7_548, 10), {"rope": 0.1}, "would take too long"),
        ((3, 2), {"rope": 0.1, "draws": 10**7 + 1}, "at most 10,000,000"),
    ],
)
def test_just_past_a_limit_is_refused(shape, options, cause):
    with pytest.raises(InputError, match=cause):
        compare(scores(*shape), **options)


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((3, 500), {"adjust": "hommel"}),
        ((3, 14), {"adjust": "bergmann-hommel"}),
        ((3, 200), {"adjust": "rom"}),
        ((7_547, 10), {"rope": 0.1}),
    ],
)
def test_just_within_a_limit_is_answered(shape, options):
    pairs = compare(scores(*shape), **options).pairs
    assert len(pairs) == shape[1] * (shape[1] - 1) // 2
    assert pairs["adjusted_pvalue"].between(pairs["pvalue"], 1).all()


def test_where_exact_tests_end():
    a, b = np.random.default_rng(0).normal(size=(2, 100))
    assert [stats.rank_sum_test(a[:n], b[:n]).exact for n in (51, 52)] == [True, False]
    leads = np.arange(1, 101) * (-1) ** np.arange(100)
    leads[-1] += 1  # with a tie, the tail takes too many steps
    assert [stats.wilcoxon(leads[-n:], np.zeros(n)).exact for n in (64, 65)] == [True, False]


def test_hommels_adjustment_leaves_room_for_robustness_on_many_methods():
    result = compare(scores(10, 110), adjust="hommel", robustness=True)
    assert result.robustness.pairs["pivotal_datasets"].notna().all()
