"""The one decision about each pair, which every table, figure and sentence then reads."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from rankwise.stats import paired, ties
from rankwise.stats.adjust import holm_thresholds
from rankwise.stats.adjustments import adjusted
from rankwise.stats.arrays import Bools, Floats, Ints
from rankwise.stats.gaps import failures_in
from rankwise.stats.omnibus import RANKINGS, RankTestResult, omnibus_test, skillings_mack_scores
from rankwise.stats.options import Options
from rankwise.stats.paired import Columns
from rankwise.stats.scores import Scores
from rankwise.stats.signflip import sign_flip_test
from rankwise.stats.studentized import nemenyi_pvalues
from rankwise.stats.tails import two_sided_normal

MAX_EXACT_RANK_STEPS = 5e10


@dataclass(frozen=True, kw_only=True, eq=False)
class Contest:
    """The pairs first[i], second[i] of the columns of `merits`, and the rules to judge them by."""

    merits: Floats = field(repr=False)
    methods: pd.Index
    first: Ints = field(repr=False)
    second: Ints = field(repr=False)
    tolerance: float
    options: Options
    most_steps: float = MAX_EXACT_RANK_STEPS

    @cached_property
    def ranks(self) -> Floats:
        return RANKINGS[self.options.ranks].ranker(self.merits, self.tolerance)

    @cached_property
    def omnibus(self) -> RankTestResult:
        options = self.options
        return omnibus_test(options.omnibus, self.merits, self.ranks, options.ranks, self.methods)

    def differences(self, a: Floats, b: Floats) -> tuple[Floats, Floats]:
        return ties.subtract(a, b, self.tolerance, self.options.scales == "unlike")

    def only(self, pairs: Ints | Bools) -> Self:
        return replace(self, first=self.first[pairs], second=self.second[pairs])

    def without_datasets(self, removed: Bools) -> Self:
        return replace(self, merits=self.merits[~removed])

    def without_method(self, column: int) -> tuple[Self, Bools]:
        """Also mark the pairs that remain."""
        kept = (self.first != column) & (self.second != column)
        first, second = (side[kept] - (side[kept] > column) for side in (self.first, self.second))
        merits, methods = np.delete(self.merits, column, axis=1), self.methods.delete(column)
        return replace(self, merits=merits, methods=methods, first=first, second=second), kept

    def in_order(self, order: Ints) -> Self:
        """Pair the methods in this order, and keep the ranks that have been worked out."""
        first, second = pairs_in_order(order, self.methods, self.options.control)
        ordered = replace(self, first=first, second=second)
        vars(ordered).update(ranks=self.ranks, omnibus=self.omnibus)
        return ordered

    def names(self, columns: Ints) -> np.ndarray:
        return self.methods.to_numpy(dtype=object)[columns]

    def judge(self, test: str) -> Columns:
        """Add `adjusted_pvalue` and `verdict` to a test's columns: 1 for first, -1 for second."""
        options, columns = self.options, PAIR_TESTS[test].run(self)
        if test == "z" and options.adjust == "nemenyi":
            pvalues = nemenyi_pvalues(columns["lead"], len(self.methods))
        else:
            pvalues = adjusted(columns["pvalue"], options.adjust, options.alpha)
        # The published procedure looks at pairs only after the omnibus test has rejected.
        gate_open = test != "z" or self.omnibus.pvalue <= options.alpha
        significant = (pvalues <= options.alpha) & gate_open
        return columns | {"adjusted_pvalue": pvalues, "verdict": verdicts(columns, significant)}


def contest_for(scores: Scores, options: Options) -> Contest:
    """Orient the scores so that higher is better, with -inf for a failure and NaN for a gap."""
    methods = scores.table.columns
    values = scores.table.to_numpy(dtype=np.float64) * (1 if options.higher_is_better else -1)
    first, second = pairs_in_order(np.arange(len(methods)), methods, options.control)
    return Contest(
        merits=np.where(failures_in(scores, options.missing), -np.inf, values),
        methods=methods,
        first=first,
        second=second,
        tolerance=scores.tolerance,
        options=options,
    )


def pairs_in_order(order: Ints, methods: pd.Index, control: str | None) -> tuple[Ints, Ints]:
    if control is None:
        better, worse = np.nonzero(~np.tri(len(order), dtype=bool))
        return order[better], order[worse]
    others = order[order != methods.get_loc(control)]
    return np.full_like(others, methods.get_loc(control)), others


def verdicts(columns: Columns, significant: Bools) -> Ints:
    return np.sign(columns["lead"]).astype(np.int64) * significant


def winners(verdict: Ints, a: np.ndarray, b: np.ndarray) -> pd.Series:
    better = np.where(verdict > 0, a, b)
    better[verdict == 0] = None
    return pd.Series(better, dtype=object)


def _wilcoxon(differences: Floats, slack: Floats, options: Options) -> Columns:
    return paired.signed_rank_tests(differences, slack, options.zeros, options.wilcoxon_p)


def _sign(differences: Floats, _: Floats, options: Options) -> Columns:
    return paired.sign_tests(differences, options.zeros)


def _t(differences: Floats, slack: Floats, _: Options) -> Columns:
    return paired.t_tests(differences, slack)


def _z(contest: Contest) -> Columns:
    first, second, omnibus = contest.first, contest.second, contest.omnibus
    if np.isnan(omnibus.standard_error):
        z = _z_on_shared_datasets(contest.ranks, first, second)
    else:
        mean_ranks = omnibus.mean_ranks.to_numpy()
        z = (mean_ranks[second] - mean_ranks[first]) / omnibus.standard_error
    return {"lead": z, "pvalue": two_sided_normal(z), "exact": np.ones(len(z), dtype=bool)}


def _z_on_shared_datasets(ranks: Floats, first: Ints, second: Ints) -> Floats:
    """Compare Skillings and Mack's scores. Without gaps this is the z on Friedman's ranks."""
    present = ~np.isnan(ranks)
    variances = 2 * present.sum(axis=1)

    def z(a: Floats, b: Floats) -> Columns:
        total = np.sort(np.nan_to_num(b - a), axis=1).sum(axis=1).round(9)
        return {"z": total / np.sqrt(np.maximum(~np.isnan(b - a) @ variances, 1))}

    scores = np.where(present, skillings_mack_scores(ranks), np.nan)
    return paired.over_pairs(z, scores, first, second)["z"]


def exact_rank_tests(a: Floats, b: Floats, most_steps: float) -> Columns:
    # Ranks are multiples of a half, or of a quarter under Quade's weights.
    terms = np.nan_to_num(4 * (b - a)).astype(np.int64)
    pvalues, exact = sign_flip_test(terms, most_steps)
    return {"lead": terms.sum(axis=1) / 4, "pvalue": pvalues, "exact": exact}


def _exact_ranks(contest: Contest) -> Columns:
    ranks, steps_a_pair = contest.ranks, contest.most_steps / len(contest.first)

    def smaller_totals(a: Floats, b: Floats) -> Columns:
        return {"total": np.minimum(np.fmax(a - b, 0).sum(axis=1), np.fmax(b - a, 0).sum(axis=1))}

    # The longest convolutions go first, so that a refusal comes before the work.
    totals = paired.over_pairs(smaller_totals, ranks, contest.first, contest.second)["total"]
    batches = paired.batches(len(totals), len(ranks))
    by_method, found = np.ascontiguousarray(ranks.T), {}
    for batch in sorted(batches, key=lambda batch: -totals[batch].mean()):
        a, b = by_method[contest.first[batch]], by_method[contest.second[batch]]
        found[batch.start] = exact_rank_tests(a, b, steps_a_pair * len(a))
    return paired.joined([found[start] for start in sorted(found)])


@dataclass(frozen=True)
class OwnTest:
    """A test that sees only the pair's own differences."""

    name: str
    on_differences: Callable[[Floats, Floats, Options], Columns]
    citation: str

    def run(self, contest: Contest) -> Columns:
        def test(a: Floats, b: Floats) -> Columns:
            return self.on_differences(*contest.differences(a, b), contest.options)

        return paired.over_pairs(test, contest.merits, contest.first, contest.second)

    def title(self, _: Options) -> str:
        return self.name


@dataclass(frozen=True)
class RankTest:
    """A test on the ranks among all the methods."""

    name: str
    run: Callable[[Contest], Columns]
    citation: str

    def title(self, options: Options) -> str:
        return f"{self.name} on {RANKINGS[options.ranks].label} ranks"


OWN_TESTS = {
    "wilcoxon": OwnTest("Wilcoxon signed-rank test", _wilcoxon, "wilcoxon1945"),
    "sign": OwnTest("sign test", _sign, "dixon1946"),
    "t": OwnTest("paired t-test", _t, "student1908"),
}
RANK_TESTS = {
    "exact-ranks": RankTest("exact test", _exact_ranks, "pitman1937"),
    "z": RankTest("z test", _z, "garcia2010"),
}
PAIR_TESTS: dict[str, OwnTest | RankTest] = {**OWN_TESTS, **RANK_TESTS}


def decide_pairs(contest: Contest, within: Columns | None = None) -> pd.DataFrame:
    """Return `Comparison.pairs`. On a single data set, the verdict is given as `within`."""
    a, b = contest.names(contest.first), contest.names(contest.second)
    tests = {name: contest.judge(name) for name in ("wilcoxon", "z")}
    decide_by = contest.options.decide_by
    deciding = within or tests.get(decide_by) or contest.judge(decide_by)

    def outcome(test: Columns, prefix: str = "") -> dict[str, object]:
        pvalues = {prefix + key: test[key] for key in ("pvalue", "adjusted_pvalue")}
        return pvalues | {f"{prefix}better": winners(test["verdict"], a, b)}

    own, z = tests.values()
    return pd.DataFrame(
        {"method_a": a, "method_b": b}
        | {key: own[key] for key in ("wins", "ties", "losses")}
        | outcome(deciding)
        | {key: own[key] for key in ("mean_advantage", "r_plus", "r_minus", "exact")}
        | outcome(own, "wilcoxon_")
        | {"z": z["lead"], "z_threshold": holm_thresholds(z["pvalue"], alpha=contest.options.alpha)}
        | outcome(z, "z_")
        | {"approximate": ~deciding["exact"]},
        copy=False,
    )
