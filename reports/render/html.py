"""The document as one HTML page that needs no other file."""

import base64
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING

from rankwise.reports.document import (
    Block,
    Bullets,
    Column,
    Document,
    Figure,
    Footnote,
    Math,
    Paragraph,
    Section,
    Strong,
    Table,
    Text,
    plain,
)

if TYPE_CHECKING:
    import jinja2


def document_html(document: Document, pictures: Mapping[str, bytes]) -> str:
    """`pictures` holds each figure's SVG, by name."""
    writer = _Writer(pictures)
    body = [writer.block(section, anchor=f"s{i}") for i, section in enumerate(document.sections, 1)]
    return _templates().get_template("page.html.jinja").render(document=document, body=body)


def fragment_html(blocks: Sequence[Block | Section]) -> str:
    """Return unstyled HTML without figures, which takes on the look of the page around it."""
    return "\n".join(map(_Writer().block, blocks))


def table_html(table: Table) -> str:
    return fragment_html([table])


@cache
def _templates() -> "jinja2.Environment":
    import jinja2

    loader = jinja2.PackageLoader("rankwise.reports.render", "templates")
    return jinja2.Environment(loader=loader, autoescape=True, keep_trailing_newline=True)


class _Writer:
    """Numbers tables, figures and footnotes as it meets them."""

    def __init__(self, pictures: Mapping[str, bytes] | None = None) -> None:
        self._pictures = pictures
        self._counts: Counter[str] = Counter()
        self._footnotes: list[str] = []

    def block(self, block: Block | Section, *, level: int = 2, anchor: str = "") -> str:
        match block:
            case Section():
                inside = [self.block(part, level=level + 1) for part in block.blocks]
                footnotes, self._footnotes = self._footnotes, []
                opening = f'<section id="{anchor}">' if anchor else "<section>"
                heading = f"<h{level}>{escape(block.title)}</h{level}>"
                return "\n".join([opening, heading, *inside, *footnotes, "</section>"])
            case Paragraph(text=Strong()):
                return f'<p class="headline">{self._text(block.text)}</p>'
            case Paragraph():
                return f"<p>{self._text(block.text)}</p>"
            case Bullets():
                return f"<ul>{''.join(f'<li>{self._text(item)}</li>' for item in block.items)}</ul>"
            case Table():
                return self._table(block)
            case Figure():
                return self._figure(block)

    def _text(self, text: Text) -> str:
        match text:
            case str() | Math():
                return escape(plain(text))
            case Strong():
                return f"<strong>{self._text(text.text)}</strong>"
            case Footnote():
                n = self._next("footnote")
                self._footnotes.append(
                    f'<p class="footnote" id="note{n}"><sup>{n}</sup> {self._text(text.text)}</p>'
                )
                return f'<sup><a href="#note{n}">{n}</a></sup>'
        return "".join(map(self._text, text))

    def _next(self, kind: str) -> int:
        self._counts[kind] += 1
        return self._counts[kind]

    def _caption(self, kind: str, caption: Text) -> str:
        label = "" if self._pictures is None else f"<b>{kind} {self._next(kind)}.</b> "
        return f"<figcaption>{label}{self._text(caption)}</figcaption>"

    def _figure(self, figure: Figure) -> str:
        data = base64.b64encode((self._pictures or {})[figure.name]).decode()
        image = (
            f'<img alt="{escape(plain(figure.caption))}" src="data:image/svg+xml;base64,{data}">'
        )
        return f"<figure>{image}{self._caption('Figure', figure.caption)}</figure>"

    def _table(self, table: Table) -> str:
        def cell(tag: str, column: Column, text: Text) -> str:
            look = "" if column.numeric else ' class="text"'
            return f"<{tag}{look}>{self._text(text)}</{tag}>"

        def rows(lines: Sequence[Sequence[Text]]) -> str:
            return "\n".join(
                "<tr>"
                + "".join(
                    cell("th" if column.key else "td", column, text)
                    for column, text in zip(table.columns, line, strict=True)
                )
                + "</tr>"
                for line in lines
            )

        head = f"<tr>{''.join(cell('th', c, c.heading) for c in table.columns)}</tr>"
        if any(column.group for column in table.columns):
            spans = (
                f'<th class="group" colspan="{len(list(members))}">{escape(group)}</th>'
                for group, members in groupby(table.columns, lambda column: column.group)
            )
            head = f"<tr>{''.join(spans)}</tr>{head}"
        foot = f"<tfoot>{rows(table.footer)}</tfoot>" if table.footer else ""
        return (
            f'<figure>{self._caption("Table", table.caption)}<div class="scroll"><table>\n'
            f"<thead>{head}</thead>\n<tbody>{rows(table.rows)}</tbody>{foot}</table></div></figure>"
        )
