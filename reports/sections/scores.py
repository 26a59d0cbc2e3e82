"""The scores themselves."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from rankwise.reports import numbers
from rankwise.reports.document import Column, Strong, Table, Text
from rankwise.reports.sections.limits import MOST_ROWS, cut_notice
from rankwise.reports.style import Style
from rankwise.reports.wording import (
    PARTIAL_MEANS,
    basis_of,
    capitalised,
    deciding_test,
    words_for,
)
from rankwise.stats import Comparison

Notation = Callable[[float], Text]


def scores_table(result: Comparison, style: Style) -> Table:
    methods, n = style.ordered(result), len(result.datasets)
    derived = numbers.score_format(result.scores, derived=True, digits=style.digits)
    spreads, spread_name = _spreads(result, methods, derived)
    notation = derived if spread_name else numbers.score_format(result.scores, digits=style.digits)
    marks = result.per_dataset.marks if result.per_dataset else None

    def cell(score: float, is_best: bool, failed: bool, spread: Text, mark: str = "") -> Text:
        if math.isnan(score):
            return "failed" if failed else "–"
        text = score_cell(notation, score, is_best)
        return (text, spread, mark and f" {mark}") if spread or mark else text

    layers: list[list[list[Any]]] = [
        *(_shown(t, methods) for t in (result.scores.table, result.best_cells, result.failures)),
        spreads,
        *([] if marks is None else [_shown(marks, methods)]),
    ]
    rows = [
        [dataset, *map(cell, *values)]
        for dataset, *values in zip(result.datasets[:MOST_ROWS], *layers, strict=True)
    ]
    caption = (
        f"{capitalised(basis_of(result))}{spread_name}. The {words_for(result).best} score in a "
        "row is bold, judged before rounding."
    )
    if result.per_dataset and marks is not None:
        caption += f" {result.per_dataset.legend}"
    footer: list[Sequence[Text]] = []
    if not result.single_dataset:
        footer, explanation = _summaries(result, style, derived)
        caption += explanation
    return Table(
        name="scores",
        caption=caption + cut_notice(n, "data sets", "all of them are analysed"),
        columns=[
            Column("Data set", numeric=False, key=True),
            *(
                Column(Strong(m), highlighted=True) if m == style.highlight else Column(m)
                for m in methods
            ),
        ],
        rows=rows,
        footer=footer,
    )


def score_cell(notation: Notation, score: float, is_best: bool) -> Text:
    if math.isnan(score):
        return "–"
    return Strong(notation(score)) if is_best else notation(score)


def _shown(table: pd.DataFrame, methods: list[str]) -> list[list[Any]]:
    return table.head(MOST_ROWS)[methods].to_numpy().tolist()


def _spreads(
    result: Comparison, methods: list[str], notation: Notation
) -> tuple[list[list[Text]], str]:
    """Return what follows each score, and what the caption calls it."""
    scores = result.scores

    def around(*ends: float) -> Text:
        if not ends or math.isnan(ends[0]):
            return ""
        if len(ends) == 1:
            return " ± ", notation(ends[0])
        return " [", notation(ends[0]), ", ", notation(ends[1]), "]"

    tables: Sequence[pd.DataFrame]
    if scores.aggregate == "median" and scores.quartiles is not None:
        tables, name = scores.quartiles, ", as the median over runs with its quartiles"
    elif scores.spread is not None and scores.all_runs is not None:
        tables, name = (scores.spread,), ", as the mean ± standard deviation over runs"
    elif scores.spread is not None:
        tables, name = (scores.spread,), ", with the spread (±) that the source prints"
    else:
        return [[""] * len(methods)] * min(len(scores.table), MOST_ROWS), ""
    layers = zip(*(_shown(table, methods) for table in tables), strict=True)
    return [list(map(around, *row)) for row in layers], name


def _summaries(
    result: Comparison, style: Style, notation: Notation
) -> tuple[list[Sequence[Text]], str]:
    """Return the footer, and the caption's sentences on it."""
    methods, n = style.ordered(result), len(result.datasets)
    footer: list[Sequence[Text]] = []
    caption, incomplete = "", result.has_gaps or result.has_failures
    if result.options.scales == "alike":
        means = zip(result.mean_scores[methods], result.best_means[methods], strict=True)
        footer.append(["Average", *(score_cell(notation, *mean) for mean in means)])
        caption += PARTIAL_MEANS * incomplete
    else:
        caption += " There is no average score, because the data sets are on unlike scales."
    ranks = result.mean_ranks[methods]
    best = ranks == ranks.min()
    footer.append(["Average rank", *map(score_cell, [numbers.fixed] * len(ranks), ranks, best)])

    reference = result.options.control or style.highlight or result.methods[0]
    records = _records(result, reference)
    footer.append(["W/T/L", *(records.get(method, "") for method in methods)])
    caption += (
        f" Ranks are Friedman’s. W/T/L counts the wins, ties and losses of {reference} against "
        f"each method, and * marks a significant difference ({deciding_test(result)})."
    )
    if result.per_dataset and result.options.control:
        tallies = result.per_dataset.counts.set_index("method_b")[["wins", "undecided", "losses"]]
        found = {method: "/".join(map(str, row)) for method, *row in tallies.itertuples()}
        footer.append(["Significant W/T/L", *(found.get(method, "") for method in methods)])
        caption += (
            f" Significant W/T/L counts the marks in the same way, from the side of {reference}."
        )
    if incomplete:
        counts = result.scores.table[methods].count()
        footer.append(["Scores observed", *(f"{count} of {n}" for count in counts)])
    return footer, caption


def _records(result: Comparison, reference: str) -> dict[str, str]:
    """Return the reference's wins, ties and losses against each other method."""
    keys = ("method_a", "method_b", "wins", "ties", "losses", "better")
    records = {}
    for a, b, wins, ties, losses, winner in zip(
        *(result.pairs[k].tolist() for k in keys), strict=True
    ):
        for first, other, won, lost in ((a, b, wins, losses), (b, a, losses, wins)):
            if first == reference:
                records[other] = f"{won}/{ties}/{lost}" + "*" * (winner in (a, b))
    return records
