"""The pairs' table: the z procedure in full, with the deciding test beside it."""

import pandas as pd

from rankwise._files.errors import counted
from rankwise.reports import numbers
from rankwise.reports.document import Block, Column, Footnote, Math, Paragraph, Table, Text
from rankwise.reports.sections.adjustments import adjustments_table
from rankwise.reports.sections.limits import MOST_ROWS
from rankwise.reports.sections.pair_table import (
    Cell,
    pair_table,
    pvalue_cell,
    winner_cell,
)
from rankwise.reports.sections.per_dataset import tests_table
from rankwise.reports.wording import (
    capitalised,
    closed_gate,
    first_side,
    measure_of,
    win_tie_loss,
    words_for,
)
from rankwise.stats import Comparison
from rankwise.stats.omnibus import RANKINGS, misprinted_standard_error

_FORMULAS = {
    "aligned": Math("√(k(kn + 1)/6)", r"\sqrt{k(kn+1)/6}"),
    "friedman": Math("√(k(k + 1)/(6n))", r"\sqrt{k(k+1)/(6n)}"),
    "quade": Math(
        "√(k(k + 1)(2n + 1)(k − 1)/(18n(n + 1)))", r"\sqrt{k(k+1)(2n+1)(k-1)/(18n(n+1))}"
    ),
}
_MISPRINT = Math("√(k(n + 1)/6)", r"\sqrt{k(n+1)/6}")
_WILCOXON = "Wilcoxon’s test"
_ZEROS = {
    "drop": "are dropped",
    "pratt": "are ranked and then left out, as Pratt proposed",
    "split": "are ranked, and their ranks split between the two",
}
_OWN_METHODS = {
    "sign": "The sign test counts the data sets that each of the two methods wins.",
    "t": "The paired t-test sets the mean of the two methods’ differences against their spread.",
    "exact-ranks": "The exact test takes the two methods’ difference in rank on each data set. Its "
    "p-value is the share of sign patterns that put their sum at least as far from zero.",
}


def pairs(result: Comparison) -> list[Block]:
    if result.single_dataset:
        return []
    methods = [Paragraph(_z_method(result)), Paragraph(_own_method(result))]
    return [*methods, holm_table(result), *adjustments_table(result)]


def _z_method(result: Comparison) -> Text:
    steps = " It makes no claim unless the omnibus test has rejected."
    if result.options.adjust == "holm":
        steps = (
            " Once the omnibus test has rejected, Holm’s procedure takes the p-values from the "
            "smallest upwards, and stops at the first that exceeds its threshold."
        )
    if result.has_gaps:
        return (
            "The z statistic sums two methods’ differences in rank over the data sets they share, "
            f"with Skillings and Mack’s weights, and divides by the standard error.{steps}"
        )
    n, k, error = len(result.datasets), len(result.methods), result.omnibus.standard_error
    aligned = result.omnibus.ranks == "aligned"
    misprint = misprinted_standard_error(n, k)
    footnote = Footnote(
        (
            "The complementary material to the IPADE study (Triguero, García and Herrera, 2010) "
            "prints the denominator as ",
            _MISPRINT,
            f". That is a misprint. Here it would be {misprint:.3f} in place of {error:.3f}, and "
            f"would make every z {error / misprint:.2f} times too large.",
        )
    )
    return (
        f"The {'Kruskal–Wallis-style z' if aligned else 'z'} statistic is the difference between "
        f"two average {RANKINGS[result.omnibus.ranks].label} ranks, divided by ",
        _FORMULAS[result.omnibus.ranks],
        f" = {error:.3f} for k = {k} methods and n = {n:,} data sets.",
        footnote if aligned else "",
        steps,
    )


def _own_method(result: Comparison) -> str:
    options = result.options
    if options.decide_by in _OWN_METHODS:
        shared = "split between the two" if options.zeros == "split" else "dropped"
        ties = f" Ties are {shared}." if options.decide_by == "sign" else ""
        exactness = "" if options.decide_by == "t" else f" {_exactness(result)}"
        return f"{_OWN_METHODS[options.decide_by]}{ties}{exactness} It gives the verdicts."
    role = (
        "It gives the verdicts, because the z test can raise false alarms at several times "
        "the promised rate, and a third method can create or reverse its answer."
        if options.decide_by == "wilcoxon"
        else "It is shown for reference: as requested, the z test gives the verdicts."
    )
    exactness = _exactness(result)
    if options.wilcoxon_p == "normal":
        exactness = "As requested, its p-values are normal approximations, corrected for ties."
    return (
        "Wilcoxon’s signed-rank test uses only the two methods’ own scores. Data sets on which "
        f"they tie {_ZEROS[options.zeros]}, and equal differences share a rank. {exactness} {role}"
    )


def _approximated(result: Comparison) -> pd.Series:
    """Mark the approximate p-values of the test that is printed beside z."""
    return (
        ~result.pairs["exact"] if result.options.decide_by == "z" else result.pairs["approximate"]
    )


def _exactness(result: Comparison) -> str:
    if count := int(_approximated(result).sum()):
        return (
            f"The p-values of {counted(count, 'pair')}, marked ≈, are saddlepoint approximations; "
            "any others are exact."
        )
    return "Its p-values are exact."


def holm_table(result: Comparison) -> Table:
    """Return the table of verdicts, whichever adjustment was used."""
    if result.single_dataset and result.per_dataset:
        return tests_table(result, result.per_dataset)
    options = result.options
    subject = f"{options.control} against each other method" if options.control else "All pairs"
    decider = {"wilcoxon": _WILCOXON, "z": "The z test"}.get(options.decide_by)
    adjustment = result.adjustment_name
    if options.adjust == "nemenyi":
        adjustment += " for z and Holm’s for Wilcoxon’s test"
    # Holm's own order, so that the thresholds rise down the table.
    ordered = result.pairs.assign(approximate=_approximated(result)).sort_values("z_threshold")
    caption = (
        f"{subject}, by {measure_of(result)} on {len(result.datasets):,} data sets. "
        f"Two-sided p-values with {adjustment}, α = {options.alpha:g}. The sign of z and the "
        f"wins, ties and losses (W/T/L) are from the side of {first_side(result)}. "
        f"{decider or f'The {result.test_name}'} gives the verdict, in bold; n.s. is no "
        "significant difference."
    )
    if options.adjust == "holm":
        caption += " Threshold is Holm’s bound on the z test’s p."
    return pair_table(
        result,
        ordered,
        [*_z_cells(result), *_own_cells(result)],
        name="holm",
        caption=" ".join([caption, *closed_gate(result)]),
        most=MOST_ROWS,
        rest="comparison.json has them all",
    )


def _z_cells(result: Comparison) -> list[Cell]:
    group, options = result.z_name, result.options
    threshold = (Column("Threshold", group=group), pvalue_cell("z_threshold"))
    return [
        (Column("z", group=group), lambda pair: numbers.fixed(pair["z"], 3)),
        (Column("p", group=group), pvalue_cell("z_pvalue")),
        *[threshold] * (options.adjust == "holm"),
        *_outcome_cells(result, group, "z_", decides=options.decide_by == "z"),
    ]


def _own_cells(result: Comparison) -> list[Cell]:
    decide_by = result.options.decide_by
    group = capitalised(result.test_name) if decide_by in _OWN_METHODS else _WILCOXON
    prefix = "wilcoxon_" if decide_by == "z" else ""
    pvalue = pvalue_cell(f"{prefix}pvalue")
    return [
        (Column("W/T/L", group=group), win_tie_loss),
        (Column("p", group=group), lambda p: ("≈", pvalue(p)) if p["approximate"] else pvalue(p)),
        *_outcome_cells(result, group, prefix, decides=decide_by != "z"),
    ]


def _outcome_cells(result: Comparison, group: str, prefix: str, *, decides: bool) -> list[Cell]:
    better = Column(capitalised(words_for(result).better), numeric=False, group=group)
    adjusted = pvalue_cell(f"{prefix}adjusted_pvalue", result.options.alpha)
    return [
        (Column("Adjusted p", group=group), adjusted),
        (better, winner_cell(f"{prefix}better", decides=decides)),
    ]
