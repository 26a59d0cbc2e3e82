"""The document: prose, tables and figures, free of any format.

A bare string is always text, and renderers escape it. Only `Math` carries markup, and only our
own code builds one.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Math:
    plain: str
    latex: str


@dataclass(frozen=True)
class Strong:
    text: Text


@dataclass(frozen=True)
class Footnote:
    text: Text


Text = str | Math | Strong | Footnote | tuple["Text", ...]


@dataclass(frozen=True)
class Paragraph:
    text: Text


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Text]


@dataclass(frozen=True)
class Column:
    """Neighbouring columns with the same `group` share a heading. A `key` names the row."""

    heading: Text
    numeric: bool = True
    group: str = ""
    key: bool = False


@dataclass(frozen=True, kw_only=True)
class Table:
    name: str
    caption: Text
    columns: Sequence[Column]
    rows: Sequence[Sequence[Text]] = field(repr=False)
    footer: Sequence[Sequence[Text]] = field(default=(), repr=False)

    def to_latex(self) -> str:
        """Return the table for a document that loads booktabs, longtable and array."""
        from rankwise.reports.render.latex_table import table_latex

        return table_latex(self)

    def to_html(self) -> str:
        from rankwise.reports.render.html import table_html

        return table_html(self)

    _repr_html_ = to_html


class Drawing(Protocol):
    def __call__(self, *, ax: Axes) -> object: ...


@dataclass(frozen=True, kw_only=True)
class Figure:
    name: str
    caption: Text
    draw: Drawing
    inches: tuple[float, float]


Block = Paragraph | Bullets | Table | Figure


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block | Section]


@dataclass(frozen=True, kw_only=True)
class Document:
    title: str
    subtitle: str
    sections: Sequence[Section]


def blocks_of(sections: Sequence[Block | Section]) -> list[Block]:
    """Return every block in reading order."""
    return [
        block
        for item in sections
        for block in (blocks_of(item.blocks) if isinstance(item, Section) else [item])
    ]


def plain(text: Text) -> str:
    """Return the words alone, without emphasis or footnotes."""
    match text:
        case str():
            return text
        case Math():
            return text.plain
        case Strong():
            return plain(text.text)
        case Footnote():
            return ""
    return "".join(map(plain, text))
