"""Omnibus tests: does any method differ from the others?"""

import html
import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from rankwise._files.errors import InputError
from rankwise.stats.arrays import Floats
from rankwise.stats.matrix import Table, as_matrix, observed_means, oriented, require_flag
from rankwise.stats.ranks import (
    Ranker,
    on_full_scale,
    rank_aligned,
    rank_weighted,
    rank_within_rows,
)
from rankwise.stats.tails import SMALLEST_PVALUE, chi_square_tail, f_tail


@dataclass(frozen=True)
class Ranking:
    label: str
    ranker: Ranker
    # Of a difference between two mean ranks, from n data sets and k methods, as published.
    standard_error: Callable[[int, int], float]


RANKINGS = {
    "aligned": Ranking("aligned", rank_aligned, lambda n, k: math.sqrt(k * (k * n + 1) / 6)),
    "friedman": Ranking(
        "Friedman", rank_within_rows, lambda n, k: math.sqrt(k * (k + 1) / (6 * n))
    ),
    "quade": Ranking(
        "Quade",
        rank_weighted,
        lambda n, k: math.sqrt(k * (k + 1) * (2 * n + 1) * (k - 1) / (18 * n * (n + 1))),
    ),
}


@dataclass(frozen=True)
class Omnibus:
    name: str
    symbol: str
    # The ranking that it tests; None for the scores themselves.
    ranks: str | None
    citation: str


OMNIBUS_TESTS = {
    "aligned": Omnibus("Friedman Aligned Ranks", "T", "aligned", "hodges1962"),
    "friedman": Omnibus("Friedman", "χ²", "friedman", "friedman1937"),
    "iman-davenport": Omnibus("Iman–Davenport", "F", "friedman", "iman1980"),
    "quade": Omnibus("Quade", "F", "quade", "quade1979"),
    "skillings-mack": Omnibus("Skillings–Mack", "χ²", "friedman", "skillings1981"),
    "anova": Omnibus("repeated-measures ANOVA", "F", None, "fisher1925"),
}


def misprinted_standard_error(n: int, k: int) -> float:
    """Return the aligned z denominator as the IPADE material prints it. No test uses it."""
    return math.sqrt(k * (n + 1) / 6)


@dataclass(frozen=True, kw_only=True, eq=False)
class RankTestResult:
    """An omnibus test, with the mean ranks and standard error that its z tests use.

    Only an F statistic has `denominator_degrees_of_freedom`. With gaps, each pair has its own
    standard error, and `standard_error` is NaN.
    """

    test: str
    ranks: str
    symbol: str
    statistic: float
    degrees_of_freedom: int
    denominator_degrees_of_freedom: int | None
    pvalue: float
    standard_error: float
    mean_ranks: pd.Series = field(repr=False)

    def _repr_html_(self) -> str:
        ranks = self.mean_ranks.to_frame("mean rank").to_html(float_format="{:.2f}".format)
        summary = f"{self.test}: statistic {self.statistic:.2f}, p = {self.pvalue:.3g}"
        return f"<p>{html.escape(summary)}</p>{ranks}"


def friedman_aligned_ranks(
    scores: Table, *, higher_is_better: bool = True, tie_correction: bool = True
) -> RankTestResult:
    """Run the Friedman Aligned Ranks test (Hodges and Lehmann, 1962).

    >>> from rankwise.stats import load_example
    >>> round(friedman_aligned_ranks(load_example().table).statistic, 2)
    55.66
    """
    return _on_table("aligned", scores, higher_is_better, tie_correction)


def friedman(
    scores: Table, *, higher_is_better: bool = True, tie_correction: bool = True
) -> RankTestResult:
    """Run Friedman's test (1937). Rows are data sets, columns methods.

    >>> from rankwise.stats import load_example
    >>> round(friedman(load_example().table).statistic, 2)
    64.6
    """
    return _on_table("friedman", scores, higher_is_better, tie_correction)


def iman_davenport(
    scores: Table, *, higher_is_better: bool = True, tie_correction: bool = True
) -> RankTestResult:
    """Run Iman and Davenport's (1980) F form of Friedman's test.

    >>> from rankwise.stats import load_example
    >>> round(iman_davenport(load_example().table).statistic, 2)
    9.44
    """
    return _on_table("iman-davenport", scores, higher_is_better, tie_correction)


def quade(
    scores: Table, *, higher_is_better: bool = True, tie_correction: bool = True
) -> RankTestResult:
    """Run Quade's test (1979), which weighs each data set by the rank of its range.

    >>> from rankwise.stats import load_example
    >>> round(quade(load_example().table).statistic, 2)
    5.89
    """
    return _on_table("quade", scores, higher_is_better, tie_correction)


def skillings_mack(scores: Table, *, higher_is_better: bool = True) -> RankTestResult:
    """Run Skillings and Mack's test (1981) on a table with gaps (NaN), corrected for ties.

    >>> round(skillings_mack([[3, 2, 1], [3, 2, 1], [3, None, 1]]).statistic, 2)
    4.98
    """
    return _on_table("skillings-mack", scores, higher_is_better)


def repeated_measures_anova(scores: Table, *, higher_is_better: bool = True) -> RankTestResult:
    """Run the F test on the scores, which assumes sphericity. `mean_ranks` are Friedman's.

    >>> from rankwise.stats import load_example
    >>> round(repeated_measures_anova(load_example().table).statistic, 2)
    6.92
    """
    return _on_table("anova", scores, higher_is_better)


def _on_table(
    test: str, scores: Table, higher_is_better: bool, tie_correction: bool = True
) -> RankTestResult:
    require_flag("tie_correction", tie_correction)
    table, tolerance, _, methods = as_matrix(scores, allow_gaps=test == "skillings-mack")
    if len(table) < 2 and OMNIBUS_TESTS[test].symbol == "F":
        raise InputError("An F test needs two or more data sets, but the table has one row.")
    merits = np.where(np.isnan(table), np.nan, oriented(table, higher_is_better))
    ranking = OMNIBUS_TESTS[test].ranks or "friedman"
    ranks = RANKINGS[ranking].ranker(merits, tolerance)
    return omnibus_test(test, merits, ranks, ranking, methods, tie_correction)


def omnibus_test(
    test: str,
    merits: Floats,
    ranks: Floats,
    ranking: str,
    methods: pd.Index | None,
    tie_correction: bool = True,
) -> RankTestResult:
    """Set the spread of the methods' sums against the spread within data sets.

    Taking the latter from the ranks themselves, not from a formula in n and k, is the tie
    correction. The same two sums serve every test of a complete table.
    """
    n, k = ranks.shape
    kind, freedom = OMNIBUS_TESTS[test], k - 1
    denominator = (n - 1) * (k - 1) if kind.symbol == "F" else None
    if test == "skillings-mack":
        statistic, freedom = _skillings_mack(ranks)
    else:
        values = _centred(merits) if test == "anova" else ranks
        between, within = _sums_of_squares(values, are_ranks=values is ranks)
        within = within if tie_correction else _within_untied(ranks, ranking)
        statistic = (k - 1) * between / within if within else 0.0
    if denominator is None:
        pvalue = chi_square_tail(statistic, freedom)
    elif (residual := n * (k - 1) - statistic) > 1e-12 * statistic:
        statistic *= (n - 1) / residual
        pvalue = f_tail(statistic, freedom, denominator)
    else:
        statistic, pvalue = math.inf, _chance_of_full_agreement(ranks)

    return RankTestResult(
        test=kind.name,
        ranks=ranking,
        symbol=kind.symbol,
        statistic=statistic,
        degrees_of_freedom=freedom,
        denominator_degrees_of_freedom=denominator,
        pvalue=pvalue,
        standard_error=math.nan
        if np.isnan(ranks).any()
        else RANKINGS[ranking].standard_error(n, k),
        mean_ranks=pd.Series(mean_ranks(ranks, ranking), methods, copy=False),
    )


def mean_ranks(ranks: Floats, ranking: str) -> Floats:
    if np.isnan(ranks).any():
        return observed_means(on_full_scale(ranks), axis=0)
    n = len(ranks)
    return ranks.sum(axis=0) / (n * (n + 1) / 2 if ranking == "quade" else n)


def _centred(merits: Floats) -> Floats:
    """Return deviations from each row's mean, at most 1 in size so that squares stay finite."""
    shifted = merits - merits.max(axis=1, keepdims=True)
    deviations = shifted - observed_means(shifted, axis=1)[:, None]
    return deviations / (np.abs(deviations).max() or 1.0)


def _sums_of_squares(values: Floats, are_ranks: bool) -> tuple[float, float]:
    k = values.shape[1]
    # Small multiples of a quarter add up exactly. Otherwise, sorting fixes the order of the sums.
    exact = are_ranks and k * (4 * values.size * values.max()) ** 2 < 2**53

    def total(terms: Floats) -> Floats:
        return (terms if exact else np.sort(np.ascontiguousarray(terms))).sum(axis=-1)

    totals = total(values.T)
    between = total((totals - total(totals) / k) ** 2)
    within = total(((k * values - total(values)[:, None]) ** 2).ravel()) / k**2
    return float(between), float(within)


def _within_untied(ranks: Floats, ranking: str) -> float:
    """Return the spread within data sets as the papers' formulas have it, blind to ties."""
    n, k = ranks.shape
    if ranking == "aligned":
        return k * n * (k * n + 1) * (2 * k * n + 1) / 6 - float((ranks.sum(axis=1) ** 2).sum()) / k
    squared_weights = n * (n + 1) * (2 * n + 1) / 6 if ranking == "quade" else n
    return squared_weights * k * (k * k - 1) / 12


def _chance_of_full_agreement(ranks: Floats) -> float:
    """Return the chance that all data sets repeat the first one's order, where F is infinite."""
    n, k = ranks.shape
    tied = np.unique(ranks[0], return_counts=True)[1].tolist()
    log_orders = math.lgamma(k + 1) - math.fsum(math.lgamma(count + 1) for count in tied)
    return max(math.exp((1 - n) * log_orders), SMALLEST_PVALUE)


def skillings_mack_scores(ranks: Floats) -> Floats:
    """Centre each data set's ranks and weigh them by how many there are. A gap scores 0."""
    present = np.count_nonzero(~np.isnan(ranks), axis=1, keepdims=True)
    return np.nan_to_num(np.sqrt(12 / (present + 1)) * (ranks - (present + 1) / 2))


def _skillings_mack(ranks: Floats) -> tuple[float, int]:
    scores, present = skillings_mack_scores(ranks), ~np.isnan(ranks)
    counts = np.maximum(present.sum(axis=1), 2)
    # The covariance under shuffling within each data set. Without ties each variance is `counts`.
    variances = (scores**2).sum(axis=1) / (counts - 1)
    covariance = np.diag(variances @ present) - (present.T * (variances / counts)) @ present
    strengths, axes = np.linalg.eigh(covariance)
    informative = strengths > 1e-10 * strengths.max()
    statistic = ((scores.sum(axis=0) @ axes[:, informative]) ** 2 / strengths[informative]).sum()
    # Rounding hides the last digits, which depend on the order of the rows and columns.
    return round(float(statistic), 9), int(informative.sum())
