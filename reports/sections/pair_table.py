"""What the tables with a row for each pair have in common."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd

from rankwise.reports import numbers
from rankwise.reports.document import Column, Math, Strong, Table, Text
from rankwise.reports.sections.limits import MOST_SUPPORTING_ROWS, cut_notice
from rankwise.stats import Comparison

Row = Mapping[str, Any]
Cell = tuple[Column, Callable[[Row], Text]]

NOTHING = "–"


def pair_table(
    result: Comparison,
    pairs: pd.DataFrame,
    cells: Sequence[Cell],
    *,
    name: str,
    caption: str,
    most: int = MOST_SUPPORTING_ROWS,
    rest: str = "comparison.json has the others",
) -> Table:
    keys = {"method_a": "First", "method_b": "Second"}
    if result.options.control:
        keys = {"method_b": "Method"}
    if "dataset" in pairs and not result.single_dataset:
        keys = {"dataset": "Data set"} | keys
    return Table(
        name=name,
        caption=caption
        + cut_notice(len(pairs), "rows" if "dataset" in keys else "pairs", rest, most),
        columns=[
            *(Column(heading, numeric=False, key=True) for heading in keys.values()),
            *(column for column, _ in cells),
        ],
        rows=[
            [*(pair[key] for key in keys), *(cell(pair) for _, cell in cells)]
            for pair in records(pairs.head(most))
        ],
    )


def records(table: pd.DataFrame) -> list[Row]:
    """Return the rows as `to_dict("records")` would, which visits each cell in Python."""
    keys, columns = table.columns.tolist(), (column.tolist() for _, column in table.items())
    return [dict(zip(keys, row, strict=True)) for row in zip(*columns, strict=True)]


def pvalue_cell(key: str, level: float | None = None) -> Callable[[Row], Text]:
    return lambda pair: numbers.pvalue(pair[key], level=level)


def winner_cell(key: str, *, decides: bool) -> Callable[[Row], Text]:
    return lambda pair: "n.s." if pair[key] is None else Strong(pair[key]) if decides else pair[key]


def number(value: float, notation: Callable[[float], Text]) -> Text:
    if math.isfinite(value):
        return notation(value)
    return (
        NOTHING
        if math.isnan(value)
        else Math("∞", r"\infty")
        if value > 0
        else Math("−∞", r"-\infty")
    )
