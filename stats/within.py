"""Tests of two methods within one data set, over its runs or folds, as plain functions."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rankwise._files.errors import InputError
from rankwise.stats import ties
from rankwise.stats.arrays import Floats
from rankwise.stats.bayesian import REGIONS, require_rope
from rankwise.stats.matrix import as_pair
from rankwise.stats.options import require_ratio
from rankwise.stats.paired import Columns, mean_differences, t_tests
from rankwise.stats.pairwise import RankSumResult, TTestResult, first_row
from rankwise.stats.ranksum import rank_sum
from rankwise.stats.tails import t_tail


@dataclass(frozen=True, kw_only=True)
class CorrelatedTResult:
    """The posterior probability that the mean of a - b lies above, in and below the rope."""

    a_better: float
    equivalent: float
    b_better: float


def rank_sum_test(a: ArrayLike, b: ArrayLike) -> RankSumResult:
    """Run the two-sided rank-sum (Mann–Whitney) test on two lists of independent runs.

    `statistic` is U: the pairs of runs in which a is higher, with a tie as half.

    >>> rank_sum_test([4, 5, 6], [1, 2, 3])
    RankSumResult(statistic=9.0, pvalue=0.1, exact=True)
    """
    (first, _, own), (second, _, other) = as_pair(a, a), as_pair(b, b)
    statistic, pvalue, exact = rank_sum(first[0], second[0], max(own, other))
    return RankSumResult(statistic=float(statistic), pvalue=pvalue, exact=exact)


def corrected_t_test(a: ArrayLike, b: ArrayLike, *, test_train_ratio: float) -> TTestResult:
    """Run Nadeau and Bengio's (2003) corrected resampled t-test on scores paired by fold.

    `test_train_ratio` is test rows over training rows: 1/9 for ten folds, however often repeated.

    >>> a, b = [0.91, 0.93, 0.90, 0.94, 0.92], [0.90, 0.90, 0.91, 0.89, 0.88]
    >>> round(corrected_t_test(a, b, test_train_ratio=1 / 4).pvalue, 3)
    0.212
    """
    return first_row(TTestResult, t_tests(*_over_folds(a, b, test_train_ratio), test_train_ratio))


def bayesian_correlated_t_test(
    a: ArrayLike, b: ArrayLike, *, rope: float, test_train_ratio: float
) -> CorrelatedTResult:
    """Run the corrected t-test's Bayesian twin (Corani and Benavoli, 2015).

    >>> a, b = [0.91, 0.93, 0.90, 0.94, 0.92], [0.90, 0.90, 0.91, 0.89, 0.88]
    >>> round(bayesian_correlated_t_test(a, b, rope=0.01, test_train_ratio=1 / 4).a_better, 3)
    0.782
    """
    require_rope(rope)
    differences, slack = _over_folds(a, b, test_train_ratio)
    means = mean_differences(differences, slack, test_train_ratio)
    return first_row(CorrelatedTResult, t_posteriors(means, slack, rope))


def _over_folds(a: ArrayLike, b: ArrayLike, ratio: float) -> tuple[Floats, Floats]:
    require_ratio(ratio)
    differences, slack = ties.subtract(*as_pair(a, b))
    if differences.size < 2:
        raise InputError("The corrected t-test needs two or more folds.")
    return differences, slack


def t_posteriors(tests: Columns, slack: Floats, rope: float) -> Columns:
    """The posterior of the mean is Student's t, with the corrected standard error as its scale."""
    chances = []
    for mean, error, freedom, noise in zip(
        *(tests[key].tolist() for key in ("lead", "standard_error", "degrees_of_freedom")),
        slack.max(axis=1).tolist(),
        strict=True,
    ):
        size = abs(mean)
        if error:
            short = t_tail((size - rope) / error, freedom)
            beyond, opposite = (t_tail((rope + s) / error, freedom) for s in (-size, size))
        else:
            beyond, opposite = float(size - noise > rope), 0.0
            short = 1 - beyond
        regions = [beyond, max(short - opposite, 0.0), opposite]
        chances.append(regions if mean >= 0 else regions[::-1])
    return dict(zip(REGIONS, np.array(chances).T, strict=True))
