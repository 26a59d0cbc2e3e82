"""`compare`: the one procedure that leads from scores to verdicts."""

from typing import Unpack

import numpy as np
import pandas as pd

from rankwise._files.errors import InputError, counted, names, require_choice, unknown_name
from rankwise.stats.arrays import Ints
from rankwise.stats.direction import resolve_direction
from rankwise.stats.gaps import MISSING_RULES, resolve_gaps
from rankwise.stats.matrix import observed_means, oriented
from rankwise.stats.omnibus import RANKINGS, rank_test
from rankwise.stats.pairwise import signed_rank_tests
from rankwise.stats.reading import Source, read_results
from rankwise.stats.reading.labels import clean_name
from rankwise.stats.reading.options import ReadOptions
from rankwise.stats.result import Comparison, Options
from rankwise.stats.scales import SCALES, resolve_scales
from rankwise.stats.scores import Scores
from rankwise.stats.verdict import DECIDERS, decide_pairs

ADJUSTMENTS = ("holm",)
MAX_PAIRS = 125_000
MAX_DIFFERENCES = 200_000_000


def compare(
    results: Scores | Source,
    *,
    control: str | None = None,
    higher_is_better: bool | None = None,
    alpha: float = 0.05,
    ranks: str | None = None,
    scales: str | None = None,
    decide_by: str = "wilcoxon",
    adjust: str = "holm",
    missing: str | None = None,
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
    ranks : "aligned" or "friedman", for the omnibus and z tests. The default is "aligned" on like
        scales.
    scales : "alike" or "unlike". On unlike scales no raw scores are subtracted or averaged. The
        default judges from the scores.
    decide_by : "wilcoxon" rests each verdict on the pair's own scores. "z" is the IPADE study's
        procedure: z tests on mean ranks, once the omnibus test has rejected.
    adjust : "holm".
    missing : "drop-datasets", "drop-methods" or "worst". Gaps are refused by default.
    **reading : the options of `read_results`.

    Examples
    --------
    >>> from rankwise.stats import load_example
    >>> compare(load_example(), control="IPADE")
    <Comparison of 9 methods on 50 data sets: 8 of 8 pairs differ>
    """
    for option, value, choices in (
        ("ranks", ranks, RANKINGS),
        ("scales", scales, SCALES),
        ("decide_by", decide_by, DECIDERS),
        ("adjust", adjust, ADJUSTMENTS),
        ("missing", missing, MISSING_RULES),
    ):
        require_choice(option, value, choices)
    if not 0 < alpha < 1:
        raise InputError(f"alpha must lie between 0 and 1, such as 0.05, but it is {alpha}.")
    if isinstance(results, Scores) and reading:
        raise InputError(f"These scores are already read. Give {names(reading)} to read_results().")

    scores = results if isinstance(results, Scores) else read_results(results, **reading)
    control = None if control is None else clean_name(control)
    _require_comparable(scores, control)
    scores = resolve_gaps(scores, missing)
    _require_comparable(scores, control)
    direction, direction_notes = resolve_direction(scores, higher_is_better)
    scales, ranks, scale_notes = resolve_scales(scores, scales, ranks)
    options = Options(
        control=control,
        alpha=float(alpha),
        higher_is_better=direction is not False,
        direction_assumed=direction is None,
        ranks=ranks,
        scales=scales,
        decide_by=decide_by,
        adjust=adjust,
        missing=missing,
    )
    return _run_tests(scores, options, (*scores.notes, *direction_notes, *scale_notes))


def _run_tests(scores: Scores, options: Options, notes: tuple[str, ...]) -> Comparison:
    table, tolerance = scores.table, scores.tolerance
    merits = oriented(table, options.higher_is_better)
    ranks = {
        name: pd.DataFrame(RANKINGS[name].ranker(merits, tolerance), table.index, table.columns)
        for name in {"friedman", options.ranks}
    }
    omnibus = rank_test(ranks[options.ranks], options.ranks)
    mean_ranks = ranks["friedman"].mean()
    # Names settle the last ties, so that the order of the columns never shows in the result.
    order = np.lexsort((table.columns.to_numpy(dtype=str), omnibus.mean_ranks, mean_ranks))
    first, second = _pairs(order, table.columns, options.control)
    signed_ranks = signed_rank_tests(merits, first, second, tolerance, options.scales == "unlike")
    return Comparison(
        scores=scores,
        options=options,
        ranks=ranks["friedman"],
        mean_ranks=mean_ranks.iloc[order],
        mean_scores=pd.Series(observed_means(table.to_numpy(), axis=0), table.columns).iloc[order],
        omnibus=omnibus,
        pairs=decide_pairs(
            first, second, signed_ranks, omnibus, decide_by=options.decide_by, alpha=options.alpha
        ),
        notes=notes,
    )


def _pairs(order: Ints, methods: pd.Index, control: str | None) -> tuple[Ints, Ints]:
    if control is None:
        better, worse = np.triu_indices(len(order), k=1)
        return order[better], order[worse]
    others = order[order != methods.get_loc(control)]
    return np.full_like(others, methods.get_loc(control)), others


def _require_comparable(scores: Scores, control: str | None) -> None:
    n, k = scores.table.shape
    # Notes say what was left out, which may be why the table is too small.
    context = "".join(f" {note}" for note in scores.notes)
    if k < 2:
        found = f"only one method, {names(scores.table.columns)}" if k else "no method"
        raise InputError(
            f"The table has {found}. A comparison needs two or more: give each its own column, "
            f"or its own name in a 'method' column.{context}"
        )
    if n < 2:
        found = f"only one data set, {names(scores.table.index)}" if n else "no data set"
        raise InputError(
            f"The table has {found}. These tests count data sets; folds and seeds of one data "
            f"set are not independent and cannot stand in for them. Add more data sets.{context}"
        )
    if control is not None and control not in scores.table.columns:
        error = unknown_name("control", control, scores.table.columns)
        raise InputError(f"{error}{context}")
    pairs = k * (k - 1) // 2 if control is None else k - 1
    if pairs > MAX_PAIRS or pairs * n > MAX_DIFFERENCES:
        raise InputError(
            f"{counted(pairs, 'pair')} on {counted(n, 'data set')} is past the limit of "
            f"{MAX_PAIRS:,} pairs, or {MAX_DIFFERENCES:,} pairs times data sets. Name a --control, "
            "or choose methods with --only. If the methods are in rows, pass --methods-in-rows."
        )
