"""Fitting a table's columns to a printed page, and lining up their decimal points."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby, product, starmap

from rankwise.reports.document import Column, Table, Text, is_strong, plain
from rankwise.reports.render.characters import code_point
from rankwise.reports.render.latex_text import is_settable

# Widths are in em of the table's font. These are a full page's line, in each of LaTeX's sizes.
_LINES = {"footnotesize": 57.0, "scriptsize": 66.0}
# The estimates are generous, and a table a little too wide is better scaled down than split.
_SQUEEZE = 1.2
GAP = 0.8
_WIDEST_TEXT = (30.0, 14.0, 10.0, 7.0)
_SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_ZEROED = str.maketrans("123456789" + _SUPERSCRIPT_DIGITS, "0" * 9 + "⁰" * 10)
_AFTER_THE_UNITS = re.compile(r"[≈<−+]?[\d,]+([.×].*| [±\[+−≈].*|)")


@dataclass(frozen=True)
class Fit:
    """`parts` lists the columns of each piece into which a wide table is split."""

    font: str
    widths: list[float]
    wrapped: list[bool]
    parts: list[list[int]]

    @property
    def width(self) -> float:
        return max(sum(self.widths[j] + GAP for j in part) for part in self.parts)

    def cost(self) -> tuple[bool, int]:
        """Running off the page is worst; after that, fewer parts are better."""
        return self.width > _LINES[self.font], len(self.parts)


@dataclass(frozen=True)
class Layout:
    """`paddings` has, for each column's rows and footer, unseen text that lines up the points."""

    fit: Fit
    paddings: list[list[str]]


def flat_headings(table: Table) -> list[str]:
    """Return headings for a format that has only one row of them."""
    return [(f"{c.group}: " if c.group else "") + plain(c.heading) for c in table.columns]


def width_of(text: Text) -> float:
    """Estimate the width from the kinds of character."""
    return _width(_shape(text), is_strong(text))


def _shape(text: Text) -> str:
    """Return the text with its digits as zeros, which makes most cells of a column alike."""
    return plain(text).translate(_ZEROED)


def _width(shape: str, strong: bool) -> float:
    return _plain_width(shape) * (1.15 if strong else 1)


@lru_cache(maxsize=2**14)
def _plain_width(text: str) -> float:
    return sum(map(_character_width, text))


@cache
def _character_width(character: str) -> float:
    if not is_settable(character):
        return _plain_width(code_point(character))
    if character in " .,ijlt()[]":
        return 0.33
    if character in "⁻" + _SUPERSCRIPT_DIGITS:
        return 0.45
    narrow = character.isdigit() or character.islower() or character in "/-"
    return 0.53 if narrow and character not in "mw" else 0.85


def lay_out_table(table: Table) -> Layout:
    lines = [*table.rows, *table.footer]
    bodies, paddings = [], []
    for j, column in enumerate(table.columns):
        cells = [line[j] for line in lines]
        shapes = list(map(_shape, cells))
        looks = set(zip(shapes, map(is_strong, cells), strict=True))
        bodies.append(max(starmap(_width, looks), default=0))
        paddings.append(_paddings(shapes) if column.numeric else [""] * len(lines))
    return Layout(_best_fit(table, bodies), paddings)


def _paddings(shapes: Sequence[str]) -> list[str]:
    found = {shape: _AFTER_THE_UNITS.fullmatch(shape) for shape in dict.fromkeys(shapes)}
    tails = {shape: match[1] for shape, match in found.items() if match}
    longest = max(tails.values(), key=_plain_width, default="")

    def padding(tail: str) -> str:
        if longest.startswith(tail):
            return longest[len(tail) :]
        return "0" * round((_plain_width(longest) - _plain_width(tail)) / _plain_width("0"))

    by_shape = {shape: padding(tail) for shape, tail in tails.items()}
    return [by_shape.get(shape, "") for shape in shapes]


def _best_fit(table: Table, bodies: list[float]) -> Fit:
    """Shrink the font, and then wrap long names, as far as that saves splitting the table."""
    natural = [max(b, width_of(c.heading)) for c, b in zip(table.columns, bodies, strict=True)]

    def fit(widest: float, font: str) -> Fit:
        widths = [
            min(full, max(widest, body if column.numeric else 0))
            for column, body, full in zip(table.columns, bodies, natural, strict=True)
        ]
        wrapped = [width < full for width, full in zip(widths, natural, strict=True)]
        return Fit(font, widths, wrapped, parts_within(_LINES[font], table.columns, widths, GAP))

    best = min(starmap(fit, product(_WIDEST_TEXT, _LINES)), key=Fit.cost)
    whole = Fit("scriptsize", natural, [False] * len(natural), [list(range(len(natural)))])
    return whole if best.parts[1:] and whole.width <= _SQUEEZE * _LINES[whole.font] else best


def parts_within(
    line: float, columns: Sequence[Column], widths: Sequence[float], gap: float
) -> list[list[int]]:
    """Deal the columns into parts that fit the line. Each repeats the keys; groups stay whole."""
    keys = [j for j, column in enumerate(columns) if column.key]
    others = (j for j, column in enumerate(columns) if not column.key)
    parts = [list(keys)]

    def overflows(chosen: list[int]) -> bool:
        return sum(widths[j] + gap for j in chosen) > line

    for _, members in groupby(others, lambda j: columns[j].group or j):
        group = list(members)
        for unit in [[j] for j in group] if overflows(keys + group) else [group]:
            if parts[-1] != keys and overflows(parts[-1] + unit):
                parts.append(list(keys))
            parts[-1] += unit
    return parts
