"""The scores themselves."""

import math
from collections.abc import Callable

from rankwise.reports import numbers
from rankwise.reports.document import Block, Column, Strong, Table, Text
from rankwise.reports.sections.limits import MOST_ROWS, cut_notice
from rankwise.reports.wording import capitalised, measure_of, words_for
from rankwise.stats import Comparison


def scores(result: Comparison) -> list[Block]:
    table, spread, n = result.scores.table, result.scores.spread, len(result.datasets)
    as_written = numbers.score_format(result.scores, derived=spread is not None)
    as_derived = numbers.score_format(result.scores, derived=True)

    def cell(score: float, is_best: bool, deviation: float = math.nan) -> Text:
        text = _score(as_written, score, is_best)
        return text if math.isnan(deviation) else (text, " ± ", as_derived(deviation))

    layers = [table, result.best_cells, *([] if spread is None else [spread])]
    rows = [
        [dataset, *map(cell, *values)]
        for dataset, *values in zip(
            result.datasets[:MOST_ROWS],
            *(layer.head(MOST_ROWS).to_numpy().tolist() for layer in layers),
            strict=True,
        )
    ]

    methods = table.columns
    footer: list[list[Text]] = []
    caption = f"{capitalised(measure_of(result))} on each data set"
    if spread is not None:
        caption += " (± standard deviation over runs)"
    caption += f". The {words_for(result).best} score in a row is bold, judged before rounding."
    if result.options.scales == "alike":
        means = zip(result.mean_scores[methods], result.best_means[methods], strict=True)
        footer.append(["Average", *(_score(as_derived, *mean) for mean in means)])
    else:
        caption += " There is no average score, because the data sets are on unlike scales."
    if result.has_failures:
        footer.append(["Scores observed", *(f"{count} of {n}" for count in table.count())])
    return [
        Table(
            name="scores",
            caption=caption + cut_notice(n, "data sets", "all of them are analysed"),
            columns=[Column("Data set", numeric=False, key=True), *map(Column, methods)],
            rows=rows,
            footer=footer,
        )
    ]


def _score(notation: Callable[[float], Text], score: float, is_best: bool) -> Text:
    if math.isnan(score):
        return "failed"
    return Strong(notation(score)) if is_best else notation(score)
