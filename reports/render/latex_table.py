"""A table as LaTeX: broken across pages when long, and into parts when wide."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, product, starmap

from rankwise.reports.document import Column, Strong, Table, Text, plain
from rankwise.reports.render.characters import code_point
from rankwise.reports.render.latex_text import is_settable, text_latex

# Widths are in em of the table's font. These are our own document's line, in each font.
_LINES = {"footnotesize": 57.0, "scriptsize": 61.0}
_GAP = 0.8
# A table of this many rows moves to the next page instead of breaking.
_KEPT_TOGETHER = 12
_WIDEST_TEXT = (30.0, 14.0, 10.0, 7.0)


@dataclass(frozen=True)
class _Fit:
    font: str
    widths: list[float]
    wrapped: list[bool]
    parts: list[list[int]]

    def cost(self) -> tuple[bool, int]:
        """Running off the page is worst; after that, fewer parts are better."""
        widest = max(sum(self.widths[j] + _GAP for j in part) for part in self.parts)
        return widest > _LINES[self.font], len(self.parts)


def table_latex(table: Table) -> str:
    fit = _best_fit(table)
    return "\n".join(_longtable(table, fit, part) for part in fit.parts)


def _width(text: Text) -> float:
    """Estimate the width from the kinds of character."""
    return sum(map(_character_width, plain(text))) * (1.15 if isinstance(text, Strong) else 1)


def _character_width(character: str) -> float:
    if not is_settable(character):
        return sum(map(_character_width, code_point(character)))
    if character in " .,ijlt()[]":
        return 0.33
    if character in "⁻⁰¹²³⁴⁵⁶⁷⁸⁹":
        return 0.45
    narrow = character.isdigit() or character.islower() or character in "/-"
    return 0.53 if narrow and character not in "mw" else 0.85


def _best_fit(table: Table) -> _Fit:
    """Shrink the font, and then wrap long names, as far as that saves splitting the table."""
    by_column = zip(*table.rows, *table.footer, strict=True)
    bodies = [max(map(_width, set(cells))) for cells in by_column]
    natural = [max(body, _width(c.heading)) for c, body in zip(table.columns, bodies, strict=True)]

    def fit(widest: float, font: str) -> _Fit:
        widths = [
            min(full, max(widest, body if column.numeric else 0))
            for column, body, full in zip(table.columns, bodies, natural, strict=True)
        ]
        wrapped = [width < full for width, full in zip(widths, natural, strict=True)]
        return _Fit(font, widths, wrapped, _parts(table.columns, widths, _LINES[font]))

    return min(starmap(fit, product(_WIDEST_TEXT, _LINES)), key=_Fit.cost)


def _parts(columns: Sequence[Column], widths: list[float], line: float) -> list[list[int]]:
    """Deal the columns into parts that fit the line. Each repeats the keys; groups stay whole."""
    keys = [j for j, column in enumerate(columns) if column.key]
    others = (j for j, column in enumerate(columns) if not column.key)
    parts = [list(keys)]
    for _, members in groupby(others, lambda j: columns[j].group or j):
        unit = list(members)
        if parts[-1] != keys and sum(widths[j] + _GAP for j in parts[-1] + unit) > line:
            parts.append(list(keys))
        parts[-1] += unit
    return parts


def _longtable(table: Table, fit: _Fit, part: list[int]) -> str:
    widths, wrapped, first = fit.widths, fit.wrapped, part == fit.parts[0]

    def specification(j: int) -> str:
        numeric = table.columns[j].numeric
        if not wrapped[j]:
            return "r" if numeric else "l"
        ragged = r"\raggedleft" if numeric else r"\raggedright"
        return rf">{{{ragged}\arraybackslash}}p{{{widths[j]:.1f}em}}"

    def row(cells: Sequence[Text]) -> str:
        texts = (
            text_latex(cells[j], int(widths[j] * 1.3)) if wrapped[j] else text_latex(cells[j])
            for j in part
        )
        return " & ".join(texts) + (r" \\*" if len(table.rows) <= _KEPT_TOGETHER else r" \\")

    head = [
        r"\toprule",
        *_group_headings([table.columns[j] for j in part]),
        row([column.heading for column in table.columns]),
        r"\midrule",
    ]
    continued = r"\caption[]{(continued)} \\"
    caption = rf"\caption[]{{{text_latex(table.caption)}}}\label{{tab:{table.name}}} \\"
    lines = [
        rf"\begingroup\{fit.font}\setlength{{\tabcolsep}}{{{_GAP / 2}em}}",
        r"\setlength{\LTcapwidth}{\linewidth}" + ("" if first else r"\addtocounter{table}{-1}"),
        rf"\begin{{longtable}}{{@{{}}{''.join(map(specification, part))}@{{}}}}",
        *(caption if first else continued, *head, r"\endfirsthead"),
        *(continued, *head, r"\endhead"),
        *(r"\bottomrule", r"\endfoot"),
        *map(row, table.rows),
        *([r"\midrule", *map(row, table.footer)] if table.footer else []),
        r"\end{longtable}",
        r"\endgroup",
    ]
    return "\n".join(lines) + "\n"


def _group_headings(columns: list[Column]) -> list[str]:
    cells, rules, start = [], [], 1
    for group, members in groupby(columns, lambda column: column.group):
        span = len(list(members))
        cells.append(rf"\multicolumn{{{span}}}{{c}}{{{text_latex(group)}}}")
        if group:
            rules.append(rf"\cmidrule(lr){{{start}-{start + span - 1}}}")
        start += span
    return [" & ".join(cells) + r" \\", "".join(rules)] if rules else []
