"""Tests of two methods over data sets, as plain functions. All p-values are two-sided."""

from dataclasses import dataclass, fields
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rankwise._files.errors import InputError, quoted, require_choice, unknown_name
from rankwise.stats import paired, ties
from rankwise.stats.matrix import Table, as_pair, require_flag
from rankwise.stats.omnibus import RANKINGS, RankTestResult
from rankwise.stats.ranks import ranked_table
from rankwise.stats.tails import two_sided_normal
from rankwise.stats.verdict import MAX_EXACT_RANK_STEPS, exact_rank_tests

Result = TypeVar("Result", bound=Any)


@dataclass(frozen=True, kw_only=True)
class SignTestResult:
    """`wins` are the data sets where the first score is the higher."""

    wins: int
    ties: int
    losses: int
    pvalue: float


@dataclass(frozen=True, kw_only=True)
class WilcoxonResult(SignTestResult):
    """`r_plus` and `wins` are for the data sets where the first score is the higher."""

    r_plus: float
    r_minus: float
    exact: bool


@dataclass(frozen=True, kw_only=True)
class ZTestResult:
    """`statistic` is positive where the first method has the better mean rank."""

    statistic: float
    pvalue: float


@dataclass(frozen=True, kw_only=True)
class RankSumResult:
    """`statistic` is defined by the test; `exact` is False for an approximate p-value."""

    statistic: float
    pvalue: float
    exact: bool


@dataclass(frozen=True, kw_only=True)
class TTestResult:
    """`statistic` is positive where the first scores are the higher."""

    statistic: float
    degrees_of_freedom: int
    pvalue: float


def first_row(kind: type[Result], columns: paired.Columns) -> Result:
    return kind(**{field.name: columns[field.name][0].item() for field in fields(kind)})


def wilcoxon(
    a: ArrayLike,
    b: ArrayLike,
    *,
    relative: bool = False,
    zeros: str = "drop",
    method: str = "exact",
) -> WilcoxonResult:
    """Run Wilcoxon's signed-rank test on scores paired by data set, or by run.

    Two Series are paired by their labels.

    Parameters
    ----------
    relative : take the differences as (a - b) / (|a| + |b|).
    zeros : "drop" them; rank them, then leave them out ("pratt"); or "split" their ranks.
    method : "exact" allows for tied ranks. "normal" corrects for ties, and not for continuity.

    >>> wilcoxon([3, 5, 7, 9, 11, 13], [2, 3, 4, 5, 6, 7]).pvalue
    0.03125
    """
    require_choice("zeros", zeros, paired.ZERO_RULES)
    require_choice("method", method, paired.WILCOXON_PVALUES)
    require_flag("relative", relative)
    differences, slack = ties.subtract(*as_pair(a, b), relative)
    columns = paired.signed_rank_tests(differences, slack, zeros or "drop", method or "exact")
    return first_row(WilcoxonResult, columns)


def sign_test(a: ArrayLike, b: ArrayLike, *, zeros: str = "drop") -> SignTestResult:
    """Count wins, ties and losses, and run the exact binomial test on them.

    Ties are dropped, or with `zeros="split"` shared out, with an odd one dropped.

    >>> sign_test([2, 2, 2, 2, 1], [1, 1, 1, 1, 1])
    SignTestResult(wins=4, ties=1, losses=0, pvalue=0.125)
    """
    require_choice("zeros", zeros, ("drop", "split"))
    return first_row(SignTestResult, paired.sign_tests(ties.subtract(*as_pair(a, b))[0], zeros))


def paired_t_test(a: ArrayLike, b: ArrayLike) -> TTestResult:
    """Run Student's t-test on scores paired by data set.

    >>> round(paired_t_test([3, 5, 7, 9], [2, 3, 4, 5]).pvalue, 3)
    0.03
    """
    return first_row(TTestResult, paired.t_tests(*ties.subtract(*as_pair(a, b))))


def z_test(omnibus: RankTestResult, a: object, b: object) -> ZTestResult:
    """Divide two methods' difference in mean rank by its published standard error.

    On aligned ranks this is the Kruskal-Wallis-style statistic of the IPADE study.

    >>> from rankwise.stats import friedman_aligned_ranks, load_example
    >>> round(z_test(friedman_aligned_ranks(load_example().table), "IPADE", "1NN").statistic, 3)
    4.879
    """
    if not isinstance(omnibus, RankTestResult):
        raise InputError("z_test takes the result of an omnibus test, such as friedman(scores).")
    ranks = omnibus.mean_ranks
    _require_methods(ranks.index, a, b)
    if np.isnan(omnibus.standard_error):
        raise InputError("With gaps, each pair has its own z: use compare(missing='keep').")
    z = float(ranks.loc[b] - ranks.loc[a]) / omnibus.standard_error
    return ZTestResult(statistic=z, pvalue=float(two_sided_normal(np.array([z]))[0]))


def exact_rank_test(
    scores: Table,
    a: object,
    b: object,
    *,
    ranks: str = "aligned",
    higher_is_better: bool = True,
) -> RankSumResult:
    """Flip the signs of two methods' differences in the table's ranks.

    `statistic` is b's rank sum less a's, so it is positive where a is better.

    >>> exact_rank_test([[3, 2, 1]] * 6, 0, 2, ranks="friedman")
    RankSumResult(statistic=12.0, pvalue=0.03125, exact=True)
    """
    require_choice("ranks", ranks, RANKINGS)
    table = ranked_table(scores, RANKINGS[ranks or "aligned"].ranker, higher_is_better)
    _require_methods(table.columns, a, b)
    columns = exact_rank_tests(
        table[[a]].to_numpy().T, table[[b]].to_numpy().T, MAX_EXACT_RANK_STEPS
    )
    return first_row(RankSumResult, columns | {"statistic": columns["lead"]})


def _require_methods(methods: pd.Index, *given: object) -> None:
    for method in given:
        if method not in methods:
            raise unknown_name("method", method, map(str, methods))
        if methods.tolist().count(method) > 1:
            raise InputError(f"Several methods are called {quoted(method)}. Rename them.")
