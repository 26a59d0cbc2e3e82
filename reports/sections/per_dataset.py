"""The tests within each data set, over its runs or folds."""

from functools import partial

from rankwise.reports import numbers
from rankwise.reports.document import Block, Column, Paragraph, Table, Text
from rankwise.reports.sections.bayesian import region_cells
from rankwise.reports.sections.limits import MOST_ROWS
from rankwise.reports.sections.pair_table import (
    Cell,
    Row,
    number,
    pair_table,
    pvalue_cell,
)
from rankwise.reports.wording import first_side
from rankwise.stats import Comparison, PerDataset

_STATISTICS = {"ranksum": ("U", 1), "signed-rank": ("R+", 1), "corrected-t": ("t", 3)}


def per_dataset(result: Comparison) -> list[Block]:
    if (within := result.per_dataset) is None:
        return []
    if result.single_dataset:
        return [tests_table(result, within)]
    text = (
        "Each of these tests speaks of its own data set alone. They are not adjusted for the "
        "number of data sets, and the verdicts do not rest on them."
    )
    return [Paragraph(text), counts_table(result, within), tests_table(result, within)]


def counts_table(result: Comparison, within: PerDataset) -> Table:
    def count(key: str, pair: Row) -> Text:
        return numbers.fixed(pair[key], 0)

    marks = {"+": "wins", "≈": "undecided", "−": "losses"}
    cells = [(Column(mark), partial(count, key)) for mark, key in marks.items()]
    caption = f"The number of data sets with each mark. {within.legend}"
    return pair_table(result, within.counts, cells, name="per-dataset-counts", caption=caption)


def tests_table(result: Comparison, within: PerDataset) -> Table:
    options, tests = result.options, within.tests
    symbol, decimals = _STATISTICS[str(options.per_dataset)]
    notation = partial(numbers.fixed, decimals=decimals)
    cells: list[Cell] = [
        (
            Column("Runs"),
            lambda row: "/".join(map(str, dict.fromkeys([row["runs_a"], row["runs_b"]]))),
        ),
        (Column(symbol), lambda row: number(row["statistic"], notation)),
        (Column("p"), pvalue_cell("pvalue")),
        (Column("Adjusted p"), pvalue_cell("adjusted_pvalue", options.alpha)),
        (Column("Mark", numeric=False), lambda row: row["mark"]),
    ]
    caption = f"Tests within a data set, from the side of {first_side(result)}. {within.legend}"
    if not tests["exact"].all():
        caption += f" {(~tests['exact']).sum():,} of the p-values are approximations."
    if untested := len(result.pairs) * len(result.datasets) - len(tests):
        caption += f" {untested:,} could not be run, for want of two runs to compare."
    if "equivalent" in tests:
        cells += region_cells(result)
        caption += (
            " The probabilities are those of the Bayesian correlated t-test, with a rope of "
            f"±{options.rope:g}."
        )
    return pair_table(result, tests, cells, name="per-dataset", caption=caption, most=MOST_ROWS)
