"""The tables of a web page as grids of text."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from itertools import product

from rankwise._files.errors import InputError
from rankwise._files.grid import Table, grid_of, require_extent, require_table_count

# What an inline tag means for a score: 0.9<sub>0.01</sub> has a spread, 10<sup>-3</sup> a power.
INLINE_TAGS = {"br": " ", "sup": "^", "sub": "\0"}
_HEADINGS = ("caption", "figcaption", "h1", "h2", "h3", "h4", "h5", "h6")
_UNSEEN = ("script", "style")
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
    column: int = 0
    cells: dict[tuple[int, int], int] = field(default_factory=dict)
    contents: list[list[str]] = field(default_factory=lambda: [[]])

    def add(self, height: int, width: int) -> list[str]:
        row = max(self.rows - 1, 0)
        while (row, self.column) in self.cells:
            self.column += 1
        places = product(range(row, row + height), range(self.column, self.column + width))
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
        self._hidden = False
        self._covered = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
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
            self._open[-1].rows += 1
            self._open[-1].column = 0
        elif tag in ("td", "th") and self._open:
            height, width = (_span(dict(attrs).get(name)) for name in ("rowspan", "colspan"))
            self._covered += height * width
            require_extent(1, self._covered, _MOST_CELLS)
            self._pieces = self._open[-1].add(height, width)
        else:
            self._hidden = tag in _UNSEEN
            self._pieces.append(INLINE_TAGS.get(tag, " " if tag in ("p", "div") else ""))

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        if tag == "table" and self._open:
            self._open.pop()
        if tag in ("table", "td", "th") or (tag in _HEADINGS and not self._open):
            self._pieces = []

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self._pieces.append(data)


def _span(value: str | None) -> int:
    digits = re.match(r"\s*(\d{1,4})", value or "")
    return max(1, int(digits[1])) if digits else 1


def _joined(pieces: list[str]) -> str:
    return " ".join(inline_text(pieces).split())


def inline_text(pieces: list[str]) -> str:
    """Join text and the marks of INLINE_TAGS. Only after a score is small print a spread."""
    return _SMALL_PRINT.sub(r"\1 ± ", "".join(pieces)).replace("\0", "")
