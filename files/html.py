"""The tables of a web page as grids of text."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from itertools import pairwise, product

from rankwise._files.errors import InputError
from rankwise._files.grid import Table, grid_of, require_extent, require_table_count

# What an inline tag means for a score: 0.9<sub>0.01</sub> has a spread, 10<sup>-3</sup> a power.
INLINE_TAGS = {"br": " ", "sup": "^", "sub": "\0"}
_HEADINGS = ("caption", "figcaption", "h1", "h2", "h3", "h4", "h5", "h6")
_SECTIONS = ("thead", "tbody", "tfoot")
_STRUCTURE = ("table", "caption", *_SECTIONS, "tr", "td", "th")
# A formula's annotations repeat it, and what is struck out no longer holds.
_UNSEEN = ("script", "style", "annotation", "annotation-xml", "del", "s", "strike")
_EMPTY = ("br", "hr", "img", "input", "wbr")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_MOST_CELLS = 2_000_000
_SMALL_PRINT = re.compile(r"([\d%*†‡])\s*(?:±\s*)?\0\s*±?")


def is_page(sample: str) -> bool:
    return re.match(r"\s*<(?:!doctype html|html|table)\b", sample, re.IGNORECASE) is not None


def has_html_table(sample: str) -> bool:
    tags = ("<table", "<tr", "</td>")
    return "<" in sample and all(tag in sample.lower() for tag in tags)


def read_html(text: str) -> list[Table]:
    """Each table is named by its caption, or else by the heading above it."""
    parser = _Parser()
    parser.feed(text)
    parser.close()
    tables = [Table(grid_of(draft.grid()), _joined(draft.name)) for draft in parser.drafts]
    if not (filled := [table for table in tables if table.cells.size]):
        raise InputError(
            "The web page holds no table. If a script draws it, copy the table from the browser "
            "into a text file or a spreadsheet."
        )
    return filled


@dataclass
class _Draft:
    """`cells` says which of `contents` covers each row and column. The first is empty."""

    name: list[str]
    rows: int = 0
    column: int | None = None  # None between rows
    cells: dict[tuple[int, int], int] = field(default_factory=dict)
    contents: list[list[str]] = field(default_factory=lambda: [[]])
    spanned: list[tuple[int, int]] = field(default_factory=list)

    def start_row(self) -> None:
        self.rows += 1
        self.column = 0

    def end_section(self) -> None:
        """A cell of the head cannot reach into the body, whatever its rowspan."""
        for row, column in self.spanned:
            if row >= self.rows:
                self.cells.pop((row, column), None)
        self.spanned, self.column = [], None

    def add(self, height: int, width: int) -> list[str]:
        if self.column is None:
            self.start_row()
        row, column = self.rows - 1, self.column or 0
        while (row, column) in self.cells:
            column += 1
        self.column = column + width
        places = list(product(range(row, row + height), range(column, self.column)))
        self.spanned += places[width:]
        self.cells |= dict.fromkeys(places, len(self.contents))
        self.contents.append([])
        return self.contents[-1]

    def grid(self) -> list[list[str]]:
        width = max((j + 1 for _, j in self.cells), default=0)
        require_extent(self.rows, width, _MOST_CELLS)
        texts = list(map(_joined, self.contents))
        rows = [[self.cells.get((i, j), 0) for j in range(width)] for i in range(self.rows)]
        # One cell across the whole row is a title.
        return [
            [f"{texts[row[0]]}:"]
            if width > 1 and row[0] == row[-1] > 0
            else [texts[n] for n in row]
            for row in rows
            if any(texts[n] for n in row)
        ]


class _Parser(HTMLParser):
    """End tags of cells and rows are optional, so the next start tag ends them too."""

    def __init__(self) -> None:
        super().__init__()
        self.drafts: list[_Draft] = []
        self._open: list[_Draft] = []
        self._heading: list[str] = []
        self._pieces: list[str] = []
        self._hidden: list[str] = []  # the tag that hides, and those of its name inside it
        self._covered = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _STRUCTURE:  # a whole table may be hidden, in a tab that is not open
            self._hidden = []
        if tag == "table":
            self._open.append(_Draft(self._heading))
            self.drafts.append(self._open[-1])
            require_table_count(len(self.drafts))
            self._pieces = []
        elif tag == "caption" and self._open:
            self._pieces = self._open[-1].name = []
        elif tag in _HEADINGS and not self._open:
            self._pieces = self._heading = []
        elif tag == "tr" and self._open:
            self._open[-1].start_row()
        elif tag in _SECTIONS and self._open:
            self._open[-1].end_section()
        elif tag in ("td", "th") and self._open:
            height, width = (_span(dict(attrs).get(name)) for name in ("rowspan", "colspan"))
            self._covered += height * width
            require_extent(1, self._covered, _MOST_CELLS)
            self._pieces = self._open[-1].add(height, width)
        elif self._hidden:
            self._hidden += [tag] * (tag == self._hidden[0])
        elif tag in _UNSEEN or (self._open and tag not in _EMPTY and _is_hidden(dict(attrs))):
            self._hidden = [tag]
        elif mark := INLINE_TAGS.get(tag, " " if tag in ("p", "div") else ""):
            self._pieces.append(mark)

    def handle_endtag(self, tag: str) -> None:
        if tag in _STRUCTURE:
            self._hidden = []
        elif tag in self._hidden[:1]:
            self._hidden.pop()
        if tag == "table" and self._open:
            self._open.pop()
        elif tag == "tr" and self._open:
            self._open[-1].column = None
        if tag in ("table", "td", "th") or (tag in _HEADINGS and not self._open):
            self._pieces = []

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self._pieces.append(data)


def _is_hidden(attributes: dict[str, str | None]) -> bool:
    """Know a sort key, and the drawn copy of a formula."""
    return (
        "hidden" in attributes
        or attributes.get("aria-hidden") == "true"
        or "sortkey" in (attributes.get("class") or "").split()
        or _HIDING_STYLE.search(attributes.get("style") or "") is not None
    )


def _span(value: str | None) -> int:
    digits = re.match(r"\s*(\d{1,4})", value or "")
    return max(1, int(digits[1])) if digits else 1


def _joined(pieces: list[str]) -> str:
    """Digits on both sides of a tag, such as a score and its footnote, are not one number."""
    apart = [" " * (a[-1:] + b[:1]).isdecimal() + b for a, b in pairwise(["", *pieces])]
    return " ".join(inline_text(apart).split())


def inline_text(pieces: list[str]) -> str:
    """Join text and the marks of INLINE_TAGS. Only after a score is small print a spread."""
    return _SMALL_PRINT.sub(r"\1 ± ", "".join(pieces)).replace("\0", "")
