"""The verdicts on many subsets of the data sets at once, as if each were compared afresh."""

from functools import cached_property

import numpy as np

from rankwise.stats import paired
from rankwise.stats.adjustments import adjusted
from rankwise.stats.arrays import Bools, Floats, Ints
from rankwise.stats.screening import Screen
from rankwise.stats.verdict import OWN_TESTS, RANK_TESTS, Contest


class Subsets:
    """Each row of `removed` marks the data sets that one subset leaves out.

    No adjusted p-value falls when a raw one rises. So a verdict that is the same at the lowest and
    at the highest possible p-values is settled, and only the few others need their tests run.
    """

    def __init__(self, contest: Contest) -> None:
        self.contest, self._options = contest, contest.options

    def verdicts(self, removed: Bools, asked: Ints | None = None) -> Ints:
        """Return subsets by pairs; or, given a pair for each subset, only that pair's verdict."""
        if self._options.decide_by in RANK_TESTS:
            rests = (self.contest.without_datasets(rows) for rows in removed)
            found = np.array([rest.judge(self._options.decide_by)["verdict"] for rest in rests])
        else:
            pairs = np.arange(len(self.contest.first))
            found = self._settled(removed, True if asked is None else pairs == asked[:, None])
        return found if asked is None else found[np.arange(len(asked)), asked]

    def unadjusted_verdicts(self, removed: Bools) -> Ints:
        """Judge each pair alone, on its own subset."""
        pairs, alpha = np.arange(len(removed)), self._options.alpha
        if self._screen is None:
            high, lead = self._run(removed, pairs, pairs)
        else:
            low, high, lead = self._screen.own_pairs(removed)
            pairs = pairs[(low <= alpha) & (alpha < high)]
            high[pairs], lead[pairs] = self._run(removed, pairs, pairs)
        return np.sign(lead).astype(np.int64) * (high <= alpha)

    def _settled(self, removed: Bools, asked: Bools | bool) -> Ints:
        shape = len(removed), len(self.contest.first)
        # Bergmann and Hommel's adjustment costs more than the tests that bounds would save.
        if self._screen is None or self._options.adjust == "bergmann-hommel":
            high, lead = self._run(removed, *np.indices(shape).reshape(2, -1))
            return np.sign(lead).astype(np.int64).reshape(shape) * self._passes(high.reshape(shape))
        low, high, lead = self._screen.all_pairs(removed)
        sure, possible = self._passes(high), self._passes(low)
        # The pairs in doubt settle Holm's procedure. Some others, such as Li's, may need them all.
        for in_doubt in (possible & ~sure, True):
            if not (rows := np.unique(np.nonzero(possible & ~sure & asked)[0])).size:
                break
            places, pairs = np.nonzero((in_doubt & (low < high))[rows])
            cells = rows[places], pairs
            high[cells], lead[cells] = self._run(removed, *cells)
            low[cells] = high[cells]
            sure[rows], possible[rows] = self._passes(high[rows]), self._passes(low[rows])
        return np.sign(lead).astype(np.int64) * sure

    def _passes(self, pvalues: Floats) -> Bools:
        adjust, alpha = self._options.adjust, self._options.alpha
        return np.array([adjusted(row, adjust, alpha) for row in pvalues]) <= alpha

    def _run(self, removed: Bools, subsets: Ints, pairs: Ints) -> tuple[Floats, Floats]:
        """Return the p-value and the lead of pairs[i] on subsets[i]."""
        contest, test = self.contest, OWN_TESTS[self._options.decide_by]
        pvalues, leads = np.empty((2, len(pairs)))
        for batch in paired.batches(len(pairs), len(contest.merits)):
            a, b = (
                contest.merits.T[side[pairs[batch]]] for side in (contest.first, contest.second)
            )
            a[removed[subsets[batch]]] = np.nan
            columns = test.on_differences(*contest.differences(a, b), self._options)
            pvalues[batch], leads[batch] = columns["pvalue"], columns["lead"]
        return pvalues, leads

    @cached_property
    def _screen(self) -> Screen | None:
        contest, options = self.contest, self._options
        if (options.decide_by, options.zeros, options.wilcoxon_p) != ("wilcoxon", "drop", "exact"):
            return None
        by_method = contest.merits.T
        return Screen(*contest.differences(by_method[contest.first], by_method[contest.second]))
