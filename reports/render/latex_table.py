"""A table as LaTeX floats: several, under one number, when it is long or wide.

Floats work in documents of one column and of two, where longtable does not.
"""

import math
from collections.abc import Sequence
from functools import partial
from itertools import groupby

from rankwise.reports.document import Column, Table, Text
from rankwise.reports.render.columns import GAP, Fit, width_of
from rankwise.reports.render.latex_text import UNBROKEN, text_latex, within_the_line

# In em of the table's font: what surely fits one column of two, and both.
_COLUMN, _ROOMY_PAGE = 29.0, 57.0
_LINES_ON_A_PAGE = 57
# LaTeX holds only so many floats that wait for a page.
_FLOATS_AT_A_TIME = 12


def table_latex(table: Table) -> str:
    fit = table.layout.fit
    pieces = [(part, rows) for part in fit.parts for rows in _pages(table, fit, part)]
    environment = "table*" if fit.width > _COLUMN else "table"
    # Columns stand further apart where that keeps the table within its column or page.
    room = _COLUMN if environment == "table" else _ROOMY_PAGE
    gap = 1.5 * GAP if fit.width + GAP / 2 * len(table.columns) <= room else GAP
    lines = []
    for i, (part, rows) in enumerate(pieces):
        if i and not i % _FLOATS_AT_A_TIME:
            lines.append(r"\clearpage")
        lines += [
            rf"\begin{{{environment}}}[!tp]\centering",
            r"\addtocounter{table}{-1}\caption[]{(continued)}"
            if i
            else rf"\caption[]{{{text_latex(table.caption)}}}\label{{tab:{table.name}}}",
            rf"\{fit.font}\setlength{{\tabcolsep}}{{{gap / 2:.1f}em}}",
            within_the_line(_tabular(table, part, rows)),
            rf"\end{{{environment}}}",
        ]
    return "\n".join(lines) + "\n"


def _pages(table: Table, fit: Fit, part: list[int]) -> list[range]:
    """Deal the rows evenly over as few pages as hold them. The footer counts as rows."""
    wrapped = [j for j in part if fit.wrapped[j]]

    def lines(cells: Sequence[Text]) -> int:
        shares = (width_of(cells[j]) / fit.widths[j] for j in wrapped)
        return max((math.ceil(1.2 * share) for share in shares if share > 1), default=1)

    heights = [lines(cells) if wrapped else 1 for cells in [*table.rows, *table.footer]]
    room = max(_LINES_ON_A_PAGE - lines([column.heading for column in table.columns]), 1)
    share = min(
        room, sum(heights) / math.ceil(max(sum(heights), 1) / room) + max(heights, default=0)
    )
    starts, used = [0], 0
    for i, height in enumerate(heights):
        if used and used + height > share and i < len(table.rows):
            starts.append(i)
            used = 0
        used += height
    return list(map(range, starts, [*starts[1:], len(heights)]))


def _tabular(table: Table, part: list[int], rows: range) -> list[str]:
    fit, body = table.layout.fit, [*table.rows, *table.footer]

    def specification(j: int) -> str:
        numeric = table.columns[j].numeric
        if not fit.wrapped[j]:
            return "r" if numeric else "l"
        ragged = r"\raggedleft" if numeric else r"\raggedright"
        return rf">{{{ragged}\arraybackslash}}p{{{fit.widths[j]:.1f}em}}"

    def column(j: int) -> list[str]:
        """The heading, and then the cells."""
        write = partial(
            text_latex, unbroken=int(fit.widths[j] * 1.3) if fit.wrapped[j] else UNBROKEN
        )
        paddings = table.layout.paddings[j]
        phantoms = {p: p and rf"\hphantom{{{text_latex(p)}}}" for p in set(paddings)}
        cells = [write(body[i][j]) + phantoms[paddings[i]] for i in rows]
        return [write(table.columns[j].heading), *cells]

    heading, *lines = (" & ".join(row) + r" \\" for row in zip(*map(column, part), strict=True))
    return [
        rf"\begin{{tabular}}{{@{{}}{''.join(map(specification, part))}@{{}}}}",
        r"\toprule",
        *_group_headings([table.columns[j] for j in part]),
        heading,
        r"\midrule",
        *(
            "\\midrule\n" * (i == len(table.rows)) + line
            for i, line in zip(rows, lines, strict=True)
        ),
        r"\bottomrule",
        r"\end{tabular}",
    ]


def _group_headings(columns: list[Column]) -> list[str]:
    cells, rules, start = [], [], 1
    for group, members in groupby(columns, lambda column: column.group):
        span = len(list(members))
        cells.append(rf"\multicolumn{{{span}}}{{c}}{{{text_latex(group)}}}")
        if group:
            rules.append(rf"\cmidrule(lr){{{start}-{start + span - 1}}}")
        start += span
    return [" & ".join(cells) + r" \\", "".join(rules)] if rules else []
