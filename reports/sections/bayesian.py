"""The Bayesian comparison: how probable a difference is that matters in practice."""

from functools import partial

from rankwise.reports.document import Block, Column, Paragraph, Strong, Text
from rankwise.reports.numbers import chance
from rankwise.reports.sections.pair_table import Cell, Row, pair_table
from rankwise.reports.wording import capitalised, first_side, measure_of, words_for
from rankwise.stats import Comparison
from rankwise.stats.bayesian import REGIONS


def bayesian(result: Comparison) -> list[Block]:
    if result.bayesian is None:
        return []
    options = result.options
    method = (
        "Its prior puts a weight of 1 on the rope, and the probabilities are found by quadrature."
        if options.bayesian == "sign"
        else "Its prior puts a weight of 0.5 on a difference of zero. The probabilities come from "
        f"{options.draws:,} draws (seed {options.seed}), so each has a standard error of about "
        f"{0.5 / options.draws**0.5:.1g} or less."
    )
    text = (
        f"The Bayesian {options.bayesian} test takes differences in {measure_of(result)} of up to "
        f"±{options.rope:g} as practically equivalent: this is the rope. {method} Each pair is "
        "analysed alone, with no adjustment, and the verdicts do not rest on this."
    )
    caption = (
        f"For {first_side(result)} against the other, the posterior probability that each outcome "
        f"is the most probable one (Bayesian {options.bayesian} test, rope ±{options.rope:g}). "
        f"Values of {1 - options.alpha:g} or more are bold."
    )
    cells = region_cells(result)
    table = pair_table(result, result.bayesian, cells, name="bayesian", caption=caption)
    return [Paragraph(text), table]


def region_cells(result: Comparison) -> list[Cell]:
    def cell(region: str, pair: Row) -> Text:
        sure = pair[region] >= 1 - result.options.alpha
        return Strong(chance(pair[region])) if sure else chance(pair[region])

    words = words_for(result)
    headings = (words.better, "equivalent", words.worse)
    return [
        (Column(capitalised(heading), group="Posterior probability"), partial(cell, region))
        for heading, region in zip(headings, REGIONS, strict=True)
    ]
