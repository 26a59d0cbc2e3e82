"""The document: prose, tables and figures, free of any format.

A bare string is always text, and renderers escape it. Only `Math` carries markup, and only our
own code builds one.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from rankwise.reports.references import REFERENCES

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from rankwise.reports.plots.chart import Chart
    from rankwise.reports.render.columns import Layout
    from rankwise.reports.render.shapes import Picture


class Number(str):
    """A number as printed, which keeps its exact value for spreadsheets."""

    value: float

    @classmethod
    def of(cls, value: float, printed: str) -> Number:
        number = cls(printed)
        number.value = float(value)
        return number


@dataclass(frozen=True)
class Math:
    plain: str
    latex: str
    value: float | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Cite:
    """Keys of `references.REFERENCES`. It brings its own leading space."""

    keys: tuple[str, ...]


@dataclass(frozen=True)
class Strong:
    text: Text


@dataclass(frozen=True)
class Footnote:
    text: Text


Text = str | Math | Cite | Strong | Footnote | tuple["Text", ...]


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
    highlighted: bool = False


@dataclass(frozen=True, kw_only=True)
class Table:
    """What `Report.table` returns. `name` is that of its files, and its LaTeX label."""

    name: str
    caption: Text
    columns: Sequence[Column]
    rows: Sequence[Sequence[Text]] = field(repr=False)
    footer: Sequence[Sequence[Text]] = field(default=(), repr=False)

    def to_latex(self) -> str:
        """Return the table for a document that loads booktabs, array and graphicx."""
        return self._latex

    @cached_property
    def _latex(self) -> str:
        from rankwise.reports.render.latex_table import table_latex

        return table_latex(self)

    @cached_property
    def layout(self) -> Layout:
        from rankwise.reports.render.columns import lay_out_table

        return lay_out_table(self)

    def to_html(self) -> str:
        """Return the table as a fragment of HTML."""
        from rankwise.reports.render.html import fragment_html

        return fragment_html([self])

    def to_markdown(self) -> str:
        """Return the caption and the table as GitHub's Markdown."""
        from rankwise.reports.render.markdown import table_markdown

        return table_markdown(self)

    def to_csv(self) -> str:
        """Return the table with its numbers at full precision."""
        from rankwise.reports.render.sheets import table_csv

        return table_csv(self)

    def to_xlsx(self) -> bytes:
        """Return the content of a workbook, with the numbers at full precision."""
        from rankwise.reports.render.sheets import table_xlsx

        return table_xlsx(self)

    _repr_html_ = to_html


@dataclass(frozen=True, kw_only=True)
class Figure:
    """A `diagram` is saved as TikZ too."""

    name: str
    caption: Text
    chart: Chart = field(repr=False)
    diagram: bool = False

    def draw(self, *, ax: Axes | None = None) -> Axes:
        from rankwise.reports.render.axes import draw_chart

        return draw_chart(self.chart, ax)

    @cached_property
    def picture(self) -> Picture:
        from rankwise.reports.render.layout import lay_out

        return lay_out(self.chart)

    def to_bytes(self, kind: str) -> bytes:
        """Return the content of a "pdf", "svg", "png" or "tikz" file, the same on every run."""
        renderer = import_module(f"rankwise.reports.render.{kind}")
        return getattr(renderer, f"picture_{kind}")(self.picture)

    @cached_property
    def files(self) -> dict[str, bytes]:
        """The forms that both the page and the folder hold."""
        return {kind: self.to_bytes(kind) for kind in ("pdf", "svg")}


@dataclass(frozen=True, kw_only=True)
class Passage:
    """A paragraph to paste into a paper."""

    name: str
    text: Text

    def to_latex(self) -> str:
        r"""Return the paragraph, with \cite for the keys in references.bib."""
        from rankwise.reports.render.latex_text import text_latex

        return text_latex(self.text).replace(" = ", "~=~") + "\n"

    def to_markdown(self) -> str:
        """Return the paragraph, citing by author and year."""
        from rankwise.reports.render.markdown import text_markdown

        return text_markdown(self.text) + "\n"

    def __str__(self) -> str:
        return plain(self.text)

    def _repr_html_(self) -> str:
        from rankwise.reports.render.html import fragment_html

        return fragment_html([self])


Block = Paragraph | Bullets | Table | Figure | Passage


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block | Section]


@dataclass(frozen=True, kw_only=True)
class Document:
    title: str
    subtitle: str
    sections: Sequence[Section]

    @property
    def cited(self) -> list[str]:
        """The keys that the passages cite, in order of first use."""
        texts = tuple(b.text for b in blocks_of(self.sections) if isinstance(b, Passage))
        cites = (part for part in parts_of(texts) if isinstance(part, Cite))
        return list(dict.fromkeys(key for cite in cites for key in cite.keys))


def blocks_of(sections: Sequence[Block | Section]) -> list[Block]:
    """Return every block in reading order."""
    return [
        block
        for item in sections
        for block in (blocks_of(item.blocks) if isinstance(item, Section) else [item])
    ]


def with_blocks(section: Section, change: Callable[[Block], Block]) -> Section:
    blocks = [
        with_blocks(block, change) if isinstance(block, Section) else change(block)
        for block in section.blocks
    ]
    return replace(section, blocks=blocks)


def parts_of(text: Text) -> list[str | Math | Cite]:
    """Return the pieces that are not empty, without emphasis or footnotes."""
    match text:
        case tuple():
            return [part for inner in text for part in parts_of(inner)]
        case Strong():
            return parts_of(text.text)
        case Footnote() | "":
            return []
    return [text]


def is_strong(text: Text) -> bool:
    return any(map(is_strong, text)) if isinstance(text, tuple) else isinstance(text, Strong)


def plain(text: Text) -> str:
    """Return the words alone, without emphasis or footnotes."""
    match text:
        case str():
            return text
        case Math():
            return text.plain
        case Cite():
            return f" ({'; '.join(REFERENCES[key].short for key in text.keys)})"
        case Strong():
            return plain(text.text)
        case Footnote():
            return ""
    return "".join(map(plain, text))
