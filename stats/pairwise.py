"""Tests of two methods: Wilcoxon's on their own scores, and z on the table's ranks."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rankwise._files.errors import InputError, unknown_name
from rankwise.stats import ties
from rankwise.stats.arrays import Floats, Ints
from rankwise.stats.matrix import as_matrix, carried_tolerance, observed_means
from rankwise.stats.omnibus import RankTestResult
from rankwise.stats.signflip import sign_flip_test
from rankwise.stats.tails import two_sided_normal

_CELLS_AT_A_TIME = 2**16


@dataclass(frozen=True, kw_only=True)
class WilcoxonResult:
    """`r_plus` and `wins` are for the data sets where the first score is the higher."""

    wins: int
    ties: int
    losses: int
    r_plus: float
    r_minus: float
    pvalue: float
    exact: bool


@dataclass(frozen=True, kw_only=True)
class ZTestResult:
    """`statistic` is positive where the first method has the better mean rank."""

    statistic: float
    pvalue: float


def wilcoxon(a: ArrayLike, b: ArrayLike, *, relative: bool = False) -> WilcoxonResult:
    """Run Wilcoxon's two-sided signed-rank test on scores paired by data set.

    Zero differences are dropped, and the p-value allows for tied ranks. With `relative`, the
    differences are (a - b) / (|a| + |b|). Two Series are paired by their labels.

    >>> wilcoxon([3, 5, 7, 9, 11, 13], [2, 3, 4, 5, 6, 7]).pvalue
    0.03125
    """
    if np.ndim(a) != 1 or np.shape(a) != np.shape(b):
        raise InputError(
            "Wilcoxon's test needs two lists with one score for each data set, "
            f"but the shapes are {np.shape(a)} and {np.shape(b)}."
        )
    table, tolerance = as_matrix({"a": a, "b": b})
    tolerance = max(tolerance, carried_tolerance(a), carried_tolerance(b))
    tests = signed_rank_tests(table.to_numpy(), np.array([0]), np.array([1]), tolerance, relative)
    return WilcoxonResult(**tests.drop(columns="mean_advantage").to_dict("records")[0])


def z_test(omnibus: RankTestResult, a: object, b: object) -> ZTestResult:
    """Divide two methods' difference in mean rank by its standard error; p is two-sided.

    On aligned ranks this is the Kruskal-Wallis-style statistic of the IPADE study.

    >>> from rankwise.stats import friedman_aligned_ranks, load_example
    >>> round(z_test(friedman_aligned_ranks(load_example().table), "IPADE", "1NN").statistic, 3)
    4.879
    """
    methods = omnibus.mean_ranks.index
    for method in {a, b} - set(methods):
        raise unknown_name("method", method, map(str, methods))
    z, pvalues = z_tests(omnibus, np.array([methods.get_loc(a)]), np.array([methods.get_loc(b)]))
    return ZTestResult(statistic=float(z[0]), pvalue=float(pvalues[0]))


def z_tests(omnibus: RankTestResult, first: Ints, second: Ints) -> tuple[Floats, Floats]:
    mean_ranks = omnibus.mean_ranks.to_numpy()
    z = (mean_ranks[second] - mean_ranks[first]) / omnibus.standard_error
    return z, two_sided_normal(z)


def advantages(a: Floats, b: Floats, tolerance: float, relative: bool) -> tuple[Floats, Floats]:
    """Return a - b as Wilcoxon's test sees it, and each difference's possible rounding error.

    A tie is exactly 0, and beating a failure is an infinite advantage.
    """
    size_a, size_b = ties.magnitudes(a), ties.magnitudes(b)
    tied = ties.cells_tie(a, b, tolerance)
    with np.errstate(invalid="ignore", divide="ignore"):
        differences = (a - b) / (size_a + size_b) if relative else a - b
    # Only the pair's own scores set the scale, so that no third method can change its test.
    scale = 1.0 if relative else np.maximum(size_a, size_b)
    return np.where(tied, 0.0, differences), np.where(tied, 0.0, tolerance * scale)


def signed_rank_tests(
    merits: Floats, first: Ints, second: Ints, tolerance: float, relative: bool
) -> pd.DataFrame:
    """Test the columns first[i] and second[i] against each other, for every i."""
    by_method = np.ascontiguousarray(merits.T)
    step = max(1, _CELLS_AT_A_TIME // len(merits))
    batches = [
        _test_batch(
            by_method[first[i : i + step]], by_method[second[i : i + step]], tolerance, relative
        )
        for i in range(0, len(first), step)
    ]
    return pd.DataFrame({key: np.concatenate([b[key] for b in batches]) for key in batches[0]})


def _test_batch(a: Floats, b: Floats, tolerance: float, relative: bool) -> dict[str, ArrayLike]:
    differences, slack = advantages(a, b, tolerance, relative)
    order = np.argsort(np.abs(differences), axis=1)
    ordered = np.take_along_axis(differences, order, axis=1)
    starts = ties.difference_groups(np.abs(ordered), np.take_along_axis(slack, order, axis=1))
    signs = np.sign(ordered).astype(np.int64)
    zeros = (signs == 0).sum(axis=1)
    signed = signs * (ties.doubled_ranks(starts) - 2 * zeros[:, None])
    pvalues, exact = sign_flip_test(signed)

    mean = observed_means(np.where(np.isfinite(a), differences, np.nan), axis=1)
    return {
        "wins": (signs > 0).sum(axis=1),
        "ties": zeros,
        "losses": (signs < 0).sum(axis=1),
        "r_plus": np.maximum(signed, 0).sum(axis=1) / 2,
        "r_minus": np.maximum(-signed, 0).sum(axis=1) / 2,
        "pvalue": pvalues,
        "exact": exact,
        "mean_advantage": np.where(np.abs(mean) <= slack.mean(axis=1), 0.0, mean),
    }
