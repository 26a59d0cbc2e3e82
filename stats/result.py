"""The outcome of a comparison, and its JSON form."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from rankwise._files.errors import InputError, counted, unknown_name
from rankwise.stats import extras, ties
from rankwise.stats.adjustments import ADJUSTMENTS, datasets_needed
from rankwise.stats.arrays import Floats
from rankwise.stats.bayesian import Posterior, posterior_of
from rankwise.stats.bootstrap import bootstrap_ranks
from rankwise.stats.caveats import caveats
from rankwise.stats.citations import citations
from rankwise.stats.effects import EffectSize, effect_of
from rankwise.stats.gaps import failures_in, has_kept_gaps
from rankwise.stats.groups import Groups, undecided_groups
from rankwise.stats.json_entry import as_text, entry
from rankwise.stats.matrix import oriented
from rankwise.stats.omnibus import RankTestResult
from rankwise.stats.options import WITHIN, Options
from rankwise.stats.per_dataset import WITHIN_TESTS, PerDataset
from rankwise.stats.robustness import Robustness, examine
from rankwise.stats.scores import Scores
from rankwise.stats.studentized import NemenyiResult, critical_difference, nemenyi_on_ranks
from rankwise.stats.verdict import PAIR_TESTS, Contest

JSON_FORMAT = 1


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Comparison:
    """What `compare` found. Effect sizes, robustness and the like are worked out on first use.

    Attributes
    ----------
    scores : the table that was compared, after the rule for gaps.
    given : the scores before that rule.
    ranks : Friedman's ranks, data sets by methods.
    mean_ranks, mean_scores : by method, from best to worst mean rank.
    omnibus : the test of all methods at once, with the mean ranks on `options.ranks`.
    pairs : one row for each comparison.

        - `method_a` is the control, or else the better-ranked method. `wins`, `ties`, `losses`,
          `r_plus`, `r_minus`, `mean_advantage` and `z` are from its side.
        - `pvalue`, `adjusted_pvalue` and `better` are the verdict. `better` is None without a
          significant difference. `approximate` marks an exact test's p-value that was approximated.
        - The `wilcoxon_*` and `z_*` columns give both tests, whichever decided. `exact` is False
          where Wilcoxon's p-value is an approximation.
    per_dataset : the tests within each data set, if they were asked for.
    notes : what a reader must know about the input and the choices made.
    """

    scores: Scores
    given: Scores
    options: Options
    contest: Contest
    ranks: pd.DataFrame
    mean_ranks: pd.Series
    mean_scores: pd.Series
    omnibus: RankTestResult
    pairs: pd.DataFrame
    per_dataset: PerDataset | None
    notes: tuple[str, ...]

    @property
    def measure(self) -> str | None:
        """The score's name, if the source gave one."""
        return self.scores.measure

    @property
    def datasets(self) -> list[str]:
        """In the order of the input."""
        return self.scores.table.index.tolist()

    @property
    def methods(self) -> list[str]:
        """From best to worst mean Friedman rank."""
        return self.mean_ranks.index.tolist()

    @property
    def single_dataset(self) -> bool:
        """Whether there is one data set, so that the test over its runs gave the verdicts."""
        return self.options.decide_by == WITHIN

    @property
    def failures(self) -> pd.DataFrame:
        """True for the cells that have no score and rank last. Any other NaN is a kept gap."""
        table = self.scores.table
        return pd.DataFrame(
            failures_in(self.scores, self.options.missing), table.index, table.columns
        )

    @property
    def has_failures(self) -> bool:
        """Whether any cell ranks last for want of a score."""
        return bool(failures_in(self.scores, self.options.missing).any())

    @property
    def has_gaps(self) -> bool:
        """Whether `missing="keep"` left cells without a score."""
        return has_kept_gaps(self.scores, self.options.missing)

    @property
    def test_name(self) -> str:
        """The test that gave the verdicts."""
        if self.single_dataset:
            return WITHIN_TESTS[str(self.options.per_dataset)][0]
        return PAIR_TESTS[self.options.decide_by].title(self.options)

    @property
    def z_name(self) -> str:
        """The z test, with its ranking."""
        return PAIR_TESTS["z"].title(self.options)

    @property
    def adjustment_name(self) -> str:
        """The adjustment that the verdicts used, as a sentence would name it."""
        return ADJUSTMENTS[self.options.adjust].title

    @property
    def caveats(self) -> tuple[str, ...]:
        """The notes that say where the chosen procedure's guarantee does not hold."""
        return caveats(self.options, self.scores)

    @property
    def citations(self) -> dict[str, tuple[str, ...]]:
        """Bibliography keys for each part of the procedure."""
        return citations(self.options)

    @property
    def datasets_needed(self) -> int:
        """The fewest data sets on which an exact test could find any difference here."""
        return datasets_needed(len(self.pairs), self.options.adjust, self.options.alpha)

    @property
    def best_cells(self) -> pd.DataFrame:
        """True for the best score on each data set, ties included."""
        return self.ranks.eq(self.ranks.min(axis=1), axis=0) & self.scores.table.notna()

    @property
    def best_means(self) -> pd.Series:
        """True for the best mean score, ties included, unless that mean leaves out a data set."""
        merits = oriented(self.mean_scores.to_frame(), self.options.higher_is_better)[:, 0]
        best = ties.cells_tie(merits, merits.max(keepdims=True), self.scores.tolerance)
        return self.scores.table.notna().all()[self.methods] & best

    @property
    def gate_closed(self) -> bool:
        """Whether the z procedure stops at the omnibus test, whatever its pairs' p-values."""
        return self.omnibus.pvalue > self.options.alpha

    def groups(self) -> Groups:
        """Return the methods that a diagram may join as not significantly different."""
        undecided = self.pairs.loc[self.pairs["better"].isna(), ["method_a", "method_b"]]
        return undecided_groups(self.methods, undecided.itertuples(index=False, name=None))

    def advantages(self, a: str, b: str) -> pd.Series:
        """Return a's lead over b on each data set they share, exactly as Wilcoxon's test saw it."""
        leads, _ = self.contest.differences(*self._merits(a, b))
        return pd.Series(leads, index=self.scores.table.index).dropna()

    def effect(self, a: str, b: str) -> EffectSize:
        """Return a's lead over b, positive where a is better, with intervals at level 1 - alpha."""
        return effect_of(*self.contest.differences(*self._merits(a, b)), self.options.alpha)

    def posterior(self, a: str, b: str) -> Posterior:
        """Return the Bayesian comparison of a with b, with its draws."""
        options = self.options
        if options.bayesian is None or options.rope is None:
            raise InputError("A posterior needs two or more data sets, and compare(rope=...).")
        leads = ties.subtract(*self._merits(a, b), self.scores.tolerance)
        return posterior_of(options.bayesian, *leads, options.rope, options.draws, options.seed)

    def _merits(self, a: str, b: str) -> tuple[Floats, Floats]:
        methods, merits = self.contest.methods, self.contest.merits
        for method in (a, b):
            if method not in methods:
                raise unknown_name("method", method, self.methods)
        return merits[:, methods.get_loc(a)], merits[:, methods.get_loc(b)]

    @cached_property
    def effects(self) -> pd.DataFrame:
        """`effect` for each row of `pairs`; on a very large table, for the closest in rank."""
        return extras.effects(self.contest, self.methods)

    @cached_property
    def bayesian(self) -> pd.DataFrame | None:
        """With a rope, `a_better`, `equivalent` and `b_better` for each row of `pairs`."""
        return extras.posteriors(self.contest) if self.options.bayesian else None

    @cached_property
    def rank_intervals(self) -> pd.DataFrame:
        """Each method's `mean_rank`, with a bootstrap interval from `low` to `high`."""
        return bootstrap_ranks(self.ranks, self.options.alpha, self.options.seed).loc[self.methods]

    @cached_property
    def critical_difference(self) -> float | None:
        """Nemenyi's, on mean Friedman ranks, whichever test decided. None with gaps."""
        n, k = self.ranks.shape
        return None if self.has_gaps else critical_difference(k, n, alpha=self.options.alpha)

    @cached_property
    def nemenyi(self) -> NemenyiResult | None:
        """Nemenyi's test of all pairs, whichever test decided. None with gaps."""
        if self.has_gaps:
            return None
        return nemenyi_on_ranks(self.mean_ranks, len(self.ranks), self.options.alpha)

    @cached_property
    def omnibus_tests(self) -> tuple[RankTestResult, ...]:
        """`omnibus`, then the other rank tests that suit the table."""
        return extras.omnibus_tests(self.contest)

    @cached_property
    def adjusted_pvalues(self) -> pd.DataFrame:
        """The deciding test's p-values under each adjustment that suits the pairs."""
        return extras.adjusted_pvalues(self.contest, self.pairs)

    @cached_property
    def contrasts(self) -> pd.DataFrame | None:
        """Each row method's score less each column method's, by `contrast_estimation`.

        None on unlike scales, where scores are absent, and on a very large table.
        """
        return extras.contrasts(self.scores.table[self.methods], self.options)

    @cached_property
    def robustness(self) -> Robustness | None:
        """What would change each verdict. None if it was turned off, or with one data set."""
        if not self.options.robustness:
            return None
        return examine(self.contest, self.pairs, self.scores.table.index, self.given)

    def rerun(self, scores: Scores, *, control: str | None = None) -> "Comparison":
        """Apply the same resolved options to other scores, such as a group of the data sets.

        `control` gives the control's name there, if it differs.
        """
        from rankwise.stats.comparison import compare_with  # which builds this class

        return compare_with(scores, replace(self.options, control=control or self.options.control))

    def to_dict(self) -> dict[str, Any]:
        """Return this comparison's entry in comparison.json."""
        return entry(self)

    def __repr__(self) -> str:
        return (
            f"<Comparison of {len(self.methods)} methods on "
            f"{counted(len(self.datasets), 'data set')}: "
            f"{self.pairs['better'].count()} of {len(self.pairs)} pairs differ>"
        )

    def _repr_html_(self) -> str:
        from rankwise.reports import Report  # the one import against the layers' direction

        return Report(self)._repr_html_()


def to_json(comparisons: Iterable[Comparison]) -> str:
    """Return the text of comparison.json."""
    entries = [comparison.to_dict() for comparison in comparisons]
    return as_text({"format": JSON_FORMAT, "comparisons": entries})
