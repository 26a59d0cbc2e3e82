"""`compare`: the one procedure that leads from scores to verdicts."""

from typing import Unpack

import numpy as np
import pandas as pd

from rankwise._files.errors import InputError, counted, names, unknown_name
from rankwise.stats.bayesian import DRAWS
from rankwise.stats.caveats import caveats
from rankwise.stats.gaps import resolve_gaps
from rankwise.stats.matrix import observed_means
from rankwise.stats.omnibus import mean_ranks
from rankwise.stats.options import (
    WITHIN,
    Options,
    check_request,
    count_pairs,
    require_feasible,
    resolve_options,
)
from rankwise.stats.per_dataset import judge_datasets, summarise
from rankwise.stats.ranks import rank_within_rows
from rankwise.stats.reading import Source, read_results
from rankwise.stats.reading.labels import clean_name
from rankwise.stats.reading.options import ReadOptions
from rankwise.stats.result import Comparison
from rankwise.stats.scores import Scores
from rankwise.stats.verdict import contest_for, decide_pairs

MAX_PAIRS = 125_000
MAX_DIFFERENCES = 200_000_000


def compare(
    results: Scores | Source,
    *,
    control: str | None = None,
    higher_is_better: bool | None = None,
    alpha: float = 0.05,
    ranks: str | None = None,
    omnibus: str | None = None,
    scales: str | None = None,
    decide_by: str | None = None,
    adjust: str | None = None,
    zeros: str | None = None,
    wilcoxon_p: str | None = None,
    missing: str | None = None,
    rope: float | None = None,
    bayesian: str | None = None,
    per_dataset: str | None = None,
    per_dataset_adjust: str | None = None,
    test_train_ratio: float | None = None,
    draws: int = DRAWS,
    seed: int = 0,
    robustness: bool = True,
    **reading: Unpack[ReadOptions],
) -> Comparison:
    """Test which methods differ over many data sets.

    Parameters
    ----------
    results : Scores, DataFrame (wide or long), array or path
    control : the method to compare with each other one; all pairs if None.
        Name it before seeing the results: picking the winner triples the false alarms.
    higher_is_better : by default this follows from the metric's name. With no hint, the higher
        method is reported, and never called better.
    alpha : the chance of any false claim among all the comparisons.
    ranks : "aligned", "friedman" or "quade", for the omnibus test and the tests on ranks. The
        default is "aligned" on like scales.
    omnibus : the ranking's own test by default; also "iman-davenport", "skillings-mack", "anova".
    scales : "alike" or "unlike". On unlike scales no raw scores are subtracted or averaged. The
        default judges from the scores.
    decide_by : "wilcoxon", the default, rests each verdict on the pair's own scores, as do "sign"
        and "t". "z" is the IPADE study's procedure: z tests on mean ranks, once the omnibus test
        has rejected. "exact-ranks" is the exact test on the same ranks. "nemenyi" is short for z
        on Friedman's ranks with Nemenyi's adjustment.
    adjust : "holm", the default, "bonferroni", "hochberg", "hommel", "holland", "rom", "finner",
        "li", "fdr-bh", "fdr-by" or "none"; for all pairs also "shaffer", "bergmann-hommel" and
        "nemenyi". `Comparison.caveats` says where the guarantee does not hold.
    zeros : "drop" (the default), "pratt" or "split", for ties in Wilcoxon's and the sign test.
    wilcoxon_p : "exact" (the default) or "normal".
    missing : "drop-datasets", "drop-methods", "worst" or "keep". Gaps are refused by default.
    rope : adds the Bayesian comparison. Differences up to this size, in the scores' own units,
        count as practically equivalent.
    bayesian : "signed-rank" or "sign". The default is "signed-rank" on like scales.
    per_dataset : "ranksum", "signed-rank" or "corrected-t" adds a test within each data set, over
        its runs or folds. With a single data set, this gives the verdict.
    per_dataset_adjust : the adjustment within each data set; by default the same as `adjust`.
    test_train_ratio : test rows over training rows, for "corrected-t"; 1/(folds - 1) by default.
    draws, seed : for the Bayesian posterior. The seed also serves the bootstrap.
    robustness : False leaves the checks of robustness out of reports and JSON.
    **reading : the options of `read_results`.

    Examples
    --------
    >>> from rankwise.stats import load_example
    >>> compare(load_example(), control="IPADE")
    <Comparison of 9 methods on 50 data sets: 8 of 8 pairs differ>
    """
    arguments = locals()
    request = {key: arguments[key] for key in Options.__annotations__ if key in arguments}
    check_request(request)
    if isinstance(results, Scores) and reading:
        raise InputError(f"These scores are already read. Give {names(reading)} to read_results().")

    given = results if isinstance(results, Scores) else read_results(results, **reading)
    if control is not None and not (isinstance(control, str) and control in given.table.columns):
        request["control"] = control = clean_name(control)
    _require_comparable(given, control, bool(per_dataset))
    scores = resolve_gaps(given, missing)
    _require_comparable(scores, control, bool(per_dataset))
    options, notes = resolve_options(scores, request)
    return _run_tests(given, scores, options, (*scores.notes, *notes, *caveats(options, scores)))


def compare_with(given: Scores, options: Options) -> Comparison:
    """Compare by options that are already resolved."""
    scores = resolve_gaps(given, options.missing)
    _require_comparable(scores, options.control, options.decide_by == WITHIN)
    require_feasible(options, scores)
    return _run_tests(given, scores, options, (*scores.notes, *caveats(options, scores)))


def _run_tests(
    given: Scores, scores: Scores, options: Options, notes: tuple[str, ...]
) -> Comparison:
    table, contest = scores.table, contest_for(scores, options)
    ranks = contest.ranks
    if options.ranks != "friedman":
        ranks = rank_within_rows(contest.merits, scores.tolerance)
    means = mean_ranks(ranks, "friedman")
    # Names settle the last ties, so that the order of the columns never shows in the result.
    keys = (table.columns.to_numpy(dtype=str), contest.omnibus.mean_ranks.to_numpy(), means)
    order = np.lexsort(keys)
    contest, methods = contest.in_order(order), table.columns[order]
    judged = judge_datasets(scores, contest) if options.per_dataset else {}
    within = judged[table.index[0]] if options.decide_by == WITHIN else None
    return Comparison(
        scores=scores,
        given=given,
        options=options,
        contest=contest,
        ranks=pd.DataFrame(ranks, table.index, table.columns),
        mean_ranks=pd.Series(means[order], methods),
        mean_scores=pd.Series(observed_means(table.to_numpy(), axis=0)[order], methods),
        omnibus=contest.omnibus,
        pairs=decide_pairs(contest, within),
        per_dataset=summarise(judged, table.index, contest) if judged else None,
        notes=notes,
    )


def _require_comparable(scores: Scores, control: str | None, one_will_do: bool) -> None:
    n, k = scores.table.shape
    # Notes say what was left out, which may be why the table is too small.
    context = "".join(f"\n{note}" for note in scores.notes)
    if k < 2:
        found = f"only one method, {names(scores.table.columns)}" if k else "no method"
        raise InputError(
            f"The table has {found}. A comparison needs two or more: give each its own column, "
            f"or its own name in a 'method' column.{context}"
        )
    if n < (1 if one_will_do else 2):
        found = f"only one data set, {names(scores.table.index)}" if n else "no data set"
        raise InputError(
            f"The table has {found}. These tests count data sets; folds and seeds of one data "
            f"set are not independent and cannot stand in for them. Add more data sets, or "
            "test within this one: --per-dataset corrected-t over folds, or --per-dataset ranksum "
            f"over independent runs.{context}"
        )
    if control is not None and control not in scores.table.columns:
        error = unknown_name("control", control, scores.table.columns)
        raise InputError(f"{error}{context}")
    pairs = count_pairs(k, control)
    if pairs > MAX_PAIRS or pairs * n > MAX_DIFFERENCES:
        raise InputError(
            f"{counted(pairs, 'pair')} on {counted(n, 'data set')} is past the limit of "
            f"{MAX_PAIRS:,} pairs, or {MAX_DIFFERENCES:,} pairs times data sets. Name a --control, "
            "or choose methods with --only. If the methods are in rows, pass --methods-in-rows."
        )
