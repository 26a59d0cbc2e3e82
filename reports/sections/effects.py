"""How large the differences are."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from rankwise.reports import numbers
from rankwise.reports.document import Block, Column, Table, Text
from rankwise.reports.sections.pair_table import Cell, Row, number, pair_table
from rankwise.reports.wording import confidence, first_side, measure_of, words_for
from rankwise.stats import Comparison

_MOST_CONTRAST_METHODS = 20


def effects(result: Comparison) -> list[Block]:
    return [] if result.single_dataset else [_effects_table(result), *_contrasts_table(result)]


def _notation(values: pd.DataFrame) -> Callable[[float], Text]:
    """Give the typical difference three digits, and the whole table the same notation."""
    sizes = np.abs(values.to_numpy(dtype=float))
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    power = int(np.floor(np.log10(np.median(sizes)))) if sizes.size else 0
    if -5 < power < 6:
        return partial(numbers.fixed, decimals=max(2 - power, 0))
    return numbers.scientific


def _effects_table(result: Comparison) -> Table:
    sizes, options = result.effects, result.options
    relative = options.scales == "unlike"

    def cells(key: str, group: str, notation: Callable[[float], Text]) -> list[Cell]:
        def cell(column: str, pair: Row) -> Text:
            return number(pair[column], notation)

        ends = {"Estimate": key, "From": f"{key}_low", "To": f"{key}_high"}
        return [(Column(title, group=group), partial(cell, end)) for title, end in ends.items()]

    units = "relative, (a − b)/(|a| + |b|)" if relative else f"in units of {measure_of(result)}"
    caption = (
        f"Effect sizes from the side of {first_side(result)}, with {confidence(result)} "
        f"confidence intervals. The lead is the Hodges–Lehmann estimate, {units}; it is positive "
        f"where {first_side(result)} is {words_for(result).better}. The chance of winning a data "
        "set counts a tie as half. Each interval holds for its pair alone and keeps the ties, so "
        "it need not agree with the adjusted verdict."
    )
    leads = sizes.filter(like="difference")
    if np.isinf(leads.to_numpy()).any():
        cause = " or too many failures" if result.has_failures else ""
        caption += f" An infinite value means too few data sets{cause} for a bound."
    if len(sizes) < len(result.pairs):
        caption += f" They were worked out for the {len(sizes):,} pairs closest in rank."
    columns = [
        *cells("difference", "Relative lead" if relative else "Lead", _notation(leads)),
        *cells("win_chance", "Chance of winning", numbers.fixed),
    ]
    return pair_table(result, sizes, columns, name="effects", caption=caption)


def _contrasts_table(result: Comparison) -> list[Block]:
    if not 2 < len(result.methods) <= _MOST_CONTRAST_METHODS or result.contrasts is None:
        return []
    contrasts, notation = result.contrasts, _notation(result.contrasts)
    return [
        Table(
            name="contrasts",
            caption=f"Contrast estimation based on medians: the {measure_of(result)} of the row’s "
            "method less that of the column’s. These estimates add up across pairs.",
            columns=[Column("Method", numeric=False, key=True), *map(Column, contrasts.columns)],
            rows=[[method, *map(notation, row)] for method, *row in contrasts.itertuples()],
        )
    ]
