"""The document as one HTML page that needs no other file."""

import base64
from collections import Counter
from collections.abc import Sequence
from html import escape
from itertools import groupby
from pathlib import Path
from string import Template

from rankwise.reports.document import (
    Block,
    Bullets,
    Cite,
    Column,
    Document,
    Figure,
    Footnote,
    Math,
    Number,
    Paragraph,
    Passage,
    Section,
    Strong,
    Table,
    Text,
    plain,
)
from rankwise.reports.references import REFERENCES
from rankwise.reports.render.bibtex import bibliography
from rankwise.reports.render.latex import figure_latex

# Fewer columns fit a printed page by wrapping their text.
_MOST_COLUMNS_IN_PRINT = 11
# Figures are set in small print, for paper. A screen shows this many pixels to a point.
_ZOOM = 2.25
_NOTEBOOK_STYLE = """<style>
div.rankwise figure { margin: 1em 0; }
div.rankwise table { margin: 0.4em 0; border-collapse: collapse; border-block: 2px solid; }
div.rankwise thead { border-bottom: 1px solid; }
div.rankwise tfoot { border-top: 1px solid; }
div.rankwise :is(th, td) { padding: 0.2em 0.6em; text-align: right; white-space: nowrap; }
div.rankwise :is(tbody, tfoot) th { font-weight: normal; }
div.rankwise .text { text-align: left; white-space: normal; }
div.rankwise .group { text-align: center; }
</style>"""


def document_html(document: Document) -> str:
    writer, sections = _PageWriter(), document.sections
    body = [writer.block(section, anchor=f"s{i}") for i, section in enumerate(sections, 1)]
    contents = _contents(sections, "s")
    if cited := document.cited:
        items = "".join(f"<li>{escape(r)}</li>" for r in sorted(REFERENCES[k].full for k in cited))
        source = _source("BibTeX", bibliography(cited))
        inside = f"<h2>References</h2>\n<ul>{items}</ul>\n{source}"
        body.append(f'<section id="references">\n{inside}\n</section>')
        contents += '<li><a href="#references">References</a></li>'
    page, style, script = (
        Path(__file__).with_name("templates").joinpath(f"page.{kind}").read_text("utf-8")
        for kind in ("html", "css", "js")
    )
    return Template(page).substitute(
        title=escape(document.title),
        subtitle=escape(document.subtitle),
        contents=contents,
        body="\n".join(body),
        style=style,
        script=script,
    )


def _contents(parts: Sequence[Block | Section], anchor: str, levels: int = 2) -> str:
    items = []
    for i, part in enumerate(parts, 1):
        if levels and isinstance(part, Section):
            inner = _contents(part.blocks, f"{anchor}{i}-", levels - 1)
            link = f'<a href="#{anchor}{i}">{escape(part.title)}</a>'
            items.append(f"<li>{link}{inner and f'<ol>{inner}</ol>'}</li>\n")
    return "".join(items)


def fragment_html(blocks: Sequence[Block | Section]) -> str:
    """Return HTML that sets no colours, and so follows a notebook's theme."""
    inside = "\n".join(_Writer().block(block, level=3) for block in blocks)
    # The classes keep MathJax from reading names between dollar signs as mathematics.
    return f'{_NOTEBOOK_STYLE}<div class="rankwise tex2jax_ignore mathjax_ignore">{inside}</div>'


class _Writer:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._footnotes: list[str] = []

    def block(self, block: Block | Section, *, level: int = 2, anchor: str = "") -> str:
        match block:
            case Section():
                inside = [
                    self.block(part, level=level + 1, anchor=anchor and f"{anchor}-{i}")
                    for i, part in enumerate(block.blocks, 1)
                ]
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
            case Passage():
                inside = [f"<blockquote>{self._text(block.text)}</blockquote>"]
            case Table():
                inside = [self._caption("Table", block.caption), self._table(block)]
            case Figure():
                inside = [_image(block), self._caption("Figure", block.caption)]
        return f"<figure>{''.join(inside)}{self._tools(block)}</figure>"

    def _text(self, text: Text) -> str:
        match text:
            case Number():
                return text
            case str() | Math() | Cite():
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
        return f"<figcaption>{self._number(kind)}{self._text(caption)}</figcaption>"

    def _number(self, kind: str) -> str:
        return ""

    def _tools(self, block: Table | Figure | Passage) -> str:
        return ""

    def _table(self, table: Table) -> str:
        return f'<div style="overflow-x:auto">{self._grid(table, range(len(table.columns)))}</div>'

    def _grid(self, table: Table, part: Sequence[int]) -> str:
        columns, lines = table.columns, [*table.rows, *table.footer]
        looks = {j: _look(columns[j]) for j in part}

        def cells(j: int) -> list[str]:
            tag, pads = "th" if columns[j].key else "td", table.layout.paddings[j]
            more = {pad: looks[j] + (pad and f' data-pad="{escape(pad)}"') for pad in set(pads)}
            return [
                f"<{tag}{more[pad]}>{self._text(line[j])}</{tag}>"
                for line, pad in zip(lines, pads, strict=True)
            ]

        rows = [f"<tr>{''.join(row)}</tr>\n" for row in zip(*map(cells, part), strict=True)]
        headings = (
            f'<th scope="col"{looks[j]}>{self._text(columns[j].heading)}</th>' for j in part
        )
        head = f"<tr>{''.join(headings)}</tr>"
        if any(columns[j].group for j in part):
            spans = (
                f'<th class="group" colspan="{len(list(members))}">{escape(group)}</th>'
                for group, members in groupby(part, lambda j: columns[j].group)
            )
            head = f"<tr>{''.join(spans)}</tr>{head}"
        body, foot = "".join(rows[: len(table.rows)]), "".join(rows[len(table.rows) :])
        foot = foot and f"<tfoot>{foot}</tfoot>"
        return f"<table>\n<thead>{head}</thead>\n<tbody>{body}</tbody>{foot}</table>"


class _PageWriter(_Writer):
    """Adds what only the page has: numbers, sources to copy, downloads and a form for print."""

    def _number(self, kind: str) -> str:
        return f"<b>{kind} {self._next(kind)}.</b> "

    def _tools(self, block: Table | Figure | Passage) -> str:
        if not isinstance(block, Figure):
            return _source("LaTeX", block.to_latex())
        # The page's script makes the SVG and the PNG from the image, so they need no second copy.
        addresses = {kind: f"figures/{block.name}.{kind}" for kind in ("pdf", "svg", "png")}
        addresses["pdf"] = _address("application/pdf", block.files["pdf"])
        links = "".join(
            f'<a download="{block.name}.{kind}" href="{address}">{kind.upper()}</a>'
            for kind, address in addresses.items()
        )
        return _source("LaTeX", figure_latex(block), links)

    def _table(self, table: Table) -> str:
        whole = self._grid(table, range(len(table.columns)))
        parts = table.layout.fit.parts if table.columns[_MOST_COLUMNS_IN_PRINT:] else []
        if len(parts) < 2:
            return f'<div class="scroll" tabindex="0">{whole}</div>'
        pieces = "".join(self._grid(table, part) for part in parts)
        screen = f'<div class="scroll screen" tabindex="0">{whole}</div>'
        return f'{screen}<div class="print">{pieces}</div>'


def _look(column: Column) -> str:
    return ' class="ours"' if column.highlighted else "" if column.numeric else ' class="text"'


def _source(language: str, code: str, links: str = "") -> str:
    """Offer code to read and select. The page's script adds a button that copies it."""
    return (
        f'<div class="tools">{links}<details data-language="{language}">'
        f"<summary>{language} source</summary><pre>{escape(code, quote=False)}</pre>"
        "</details></div>"
    )


def _image(figure: Figure) -> str:
    width, height = figure.picture.size
    return (
        f'<img alt="{escape(plain(figure.caption))}" width="{_ZOOM * width:.0f}" '
        f'height="{_ZOOM * height:.0f}" style="max-width:100%;height:auto" '
        f'src="{_address("image/svg+xml", figure.files["svg"])}">'
    )


def _address(media: str, data: bytes) -> str:
    return f"data:{media};base64,{base64.b64encode(data).decode()}"
