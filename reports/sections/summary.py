"""Several measures at a glance."""

import math
from collections.abc import Mapping
from typing import Any

from rankwise.reports import numbers
from rankwise.reports.document import Block, Bullets, Column, Paragraph, Strong, Table, Text
from rankwise.reports.sections.scores import Notation, score_cell
from rankwise.reports.sections.verdict import claims
from rankwise.reports.style import Style
from rankwise.reports.wording import PARTIAL_MEANS, capitalised
from rankwise.stats import Comparison


def headlines(results: Mapping[str, Comparison]) -> list[Block]:
    first, *others = ((f"{capitalised(name)}: ", claims(r)[0]) for name, r in results.items())
    return [Paragraph(Strong(first)), Bullets(others)]


def summary_table(results: Mapping[str, Comparison], style: Style) -> Table:
    methods = list(dict.fromkeys(m for result in results.values() for m in style.ordered(result)))
    columns, cells = [Column("Method", numeric=False, key=True)], []
    for measure, result in results.items():
        ranks = result.mean_ranks
        shown: dict[str, tuple[Notation, Any, Any]] = {
            "Rank": (numbers.fixed, ranks, ranks == ranks.min())
        }
        if result.options.scales == "alike":
            notation = numbers.score_format(result.scores, derived=True, digits=style.digits)
            shown = {"Mean": (notation, result.mean_scores, result.best_means)} | shown
        for heading, (notation, values, best) in shown.items():
            columns.append(Column(heading, group=capitalised(measure)))
            cells.append(
                [score_cell(notation, values.get(m, math.nan), best.get(m, False)) for m in methods]
            )
    caption: Text = "Mean score and average Friedman rank over the data sets, for each measure. "
    caption = (caption, "The first-placed value in a column is bold.")
    if any(result.options.scales == "unlike" for result in results.values()):
        caption += (" A measure whose data sets are on unlike scales has no mean.",)
    if any(result.has_gaps or result.has_failures for result in results.values()):
        caption += (PARTIAL_MEANS,)
    rows = [list(row) for row in zip(methods, *cells, strict=True)]
    return Table(name="summary", caption=caption, columns=columns, rows=rows)
