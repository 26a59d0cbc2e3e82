"""Average ranks and the omnibus tests."""

from collections.abc import Collection

import pandas as pd

from rankwise._files.errors import counted
from rankwise.reports import numbers
from rankwise.reports.document import Block, Column, Math, Paragraph, Strong, Table, Text
from rankwise.reports.sections.pair_table import number
from rankwise.reports.wording import capitalised, confidence, measure_of, words_for
from rankwise.stats import Comparison, RankTestResult
from rankwise.stats.bootstrap import resamples_for
from rankwise.stats.omnibus import RANKINGS

_METHOD = Column("Method", numeric=False, key=True)


def ranks(result: Comparison) -> list[Block]:
    if result.single_dataset:
        return []
    return [
        _omnibus(result),
        ranks_table(result),
        _intervals_table(result),
        *_omnibus_table(result),
    ]


def _omnibus(result: Comparison) -> Paragraph:
    test, options = result.omnibus, result.options
    corrected = "" if options.omnibus == "anova" else ", corrected for ties,"
    outcome = "rejects" if test.pvalue <= options.alpha else "does not reject"
    return Paragraph(
        (
            f"The {test.test} test{corrected} gives ",
            omnibus_statistic(result),
            f". At α = {options.alpha:g} it {outcome} the hypothesis that all "
            f"{len(result.methods)} methods perform alike.",
        )
    )


def omnibus_statistic(result: Comparison) -> Text:
    test = result.omnibus
    freedom = counted(test.degrees_of_freedom, "degree")
    if test.denominator_degrees_of_freedom is not None:
        freedom = f"{_freedom(test)} degrees"
    return (
        *(_symbol(test), " = ", number(test.statistic, numbers.fixed)),
        f" with {freedom} of freedom, ",
        numbers.p_equals(test.pvalue, level=result.options.alpha),
    )


def _symbol(test: RankTestResult) -> Text:
    return Math("χ²", r"\chi^2") if test.symbol == "χ²" else test.symbol


def _freedom(test: RankTestResult) -> str:
    degrees = (test.degrees_of_freedom, test.denominator_degrees_of_freedom)
    return " and ".join(f"{count:,}" for count in degrees if count is not None)


def ranks_table(result: Comparison) -> Table:
    options, n = result.options, len(result.datasets)
    shown = {
        Column(f"{capitalised(RANKINGS[options.ranks].label)} rank"): result.omnibus.mean_ranks
    }
    shown[Column("Friedman rank")] = result.mean_ranks
    remarks = ""
    if result.has_gaps:
        remarks += (
            f" Ranks on a data set with gaps are stretched to the scale 1 to {len(result.methods)}."
        )
    if options.adjust == "nemenyi":
        remarks += f" Nemenyi’s critical difference is {result.critical_difference:.3f}."
    return Table(
        name="ranks",
        caption=(
            f"Average ranks by {measure_of(result)} on {n:,} data sets. Rank 1 is the "
            f"{words_for(result).best} score. {capitalised(result.omnibus.test)} test: ",
            omnibus_statistic(result),
            f".{remarks}",
        ),
        columns=[_METHOD, *shown],
        rows=_by_method(result, shown.values()),
    )


def _by_method(result: Comparison, columns: Collection[pd.Series]) -> list[list[Text]]:
    values = [column.to_dict() for column in columns]
    return [[m, *(numbers.fixed(value[m]) for value in values)] for m in result.methods]


def _intervals_table(result: Comparison) -> Table:
    intervals, n = result.rank_intervals, len(result.datasets)
    return Table(
        name="rank-intervals",
        caption=f"Average Friedman ranks with {confidence(result)} intervals, "
        f"each for its method alone, from {resamples_for(n):,} bootstrap resamples of the data "
        f"sets.{' On so few data sets they tend to be too narrow.' if n < 20 else ''}",
        columns=[_METHOD, *map(Column, ("Friedman rank", "From", "To"))],
        rows=_by_method(result, [intervals[key] for key in ("mean_rank", "low", "high")]),
    )


def _omnibus_table(result: Comparison) -> list[Block]:
    if len(result.omnibus_tests) < 2:
        return []
    rows: list[list[Text]] = [
        [
            Strong(capitalised(test.test)) if test is result.omnibus else test.test,
            (_symbol(test), " = ", number(test.statistic, numbers.fixed)),
            _freedom(test),
            numbers.pvalue(test.pvalue, level=result.options.alpha),
        ]
        for test in result.omnibus_tests
    ]
    caption = (
        f"Tests of the hypothesis that all {len(result.methods)} methods perform alike. The one in "
        "bold belongs to the procedure; the others are for reference. Rank tests are corrected "
        "for ties."
    )
    headings = map(Column, ("Statistic", "Degrees of freedom", "p"))
    columns = [Column("Test", numeric=False, key=True), *headings]
    return [Table(name="omnibus", caption=caption, columns=columns, rows=rows)]
