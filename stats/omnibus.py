"""Omnibus tests: does any method differ from the others?"""

import html
import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rankwise.stats.ranks import Ranker, rank_aligned, rank_within_rows, ranked_table
from rankwise.stats.tails import chi_square_tail


@dataclass(frozen=True)
class Ranking:
    test: str
    ranker: Ranker
    # Of a difference between two mean ranks, from n data sets and k methods.
    standard_error: Callable[[int, int], float]


RANKINGS = {
    "aligned": Ranking(
        "Friedman Aligned Ranks", rank_aligned, lambda n, k: math.sqrt(k * (k * n + 1) / 6)
    ),
    "friedman": Ranking(
        "Friedman", rank_within_rows, lambda n, k: math.sqrt(k * (k + 1) / (6 * n))
    ),
}


def misprinted_standard_error(n: int, k: int) -> float:
    """Return the aligned z denominator as the IPADE material prints it. No test uses it."""
    return math.sqrt(k * (n + 1) / 6)


@dataclass(frozen=True, kw_only=True, eq=False)
class RankTestResult:
    """An omnibus test, with the mean ranks and standard error that its z tests use."""

    test: str
    ranks: str
    statistic: float
    degrees_of_freedom: int
    pvalue: float
    standard_error: float
    mean_ranks: pd.Series = field(repr=False)

    def _repr_html_(self) -> str:
        ranks = self.mean_ranks.to_frame("mean rank").to_html(float_format="{:.2f}".format)
        summary = f"{self.test}: statistic {self.statistic:.2f}, p = {self.pvalue:.3g}"
        return f"<p>{html.escape(summary)}</p>{ranks}"


def friedman_aligned_ranks(
    scores: ArrayLike | pd.DataFrame, *, higher_is_better: bool = True
) -> RankTestResult:
    """Run the Friedman Aligned Ranks test (Hodges and Lehmann, 1962), corrected for ties.

    >>> from rankwise.stats import load_example
    >>> round(friedman_aligned_ranks(load_example().table).statistic, 2)
    55.66
    """
    return rank_test(ranked_table(scores, rank_aligned, higher_is_better), "aligned")


def friedman(scores: ArrayLike | pd.DataFrame, *, higher_is_better: bool = True) -> RankTestResult:
    """Run Friedman's test (1937), corrected for ties. Rows are data sets, columns methods."""
    return rank_test(ranked_table(scores, rank_within_rows, higher_is_better), "friedman")


def rank_test(ranks: pd.DataFrame, ranking: str) -> RankTestResult:
    """Set the spread of the methods' rank sums against the spread of ranks within data sets.

    Taking the latter from the ranks themselves, not from a formula in n and k, is the tie
    correction. The same expression serves both rankings.
    """
    values = ranks.to_numpy()
    n, k = values.shape
    totals = values.sum(axis=0)
    # These are multiples of a half, hence exact; sorting fixes the order of the inexact sums.
    between = np.sort((totals - totals.sum() / k) ** 2).sum()
    within = np.sort((k * values - values.sum(axis=1, keepdims=True)) ** 2, axis=None).sum() / k**2
    statistic = float((k - 1) * between / within) if within else 0.0
    return RankTestResult(
        test=RANKINGS[ranking].test,
        ranks=ranking,
        statistic=statistic,
        degrees_of_freedom=k - 1,
        pvalue=chi_square_tail(statistic, k - 1),
        standard_error=RANKINGS[ranking].standard_error(n, k),
        mean_ranks=pd.Series(totals / n, index=ranks.columns),
    )
