"""Tables drawn with bars, as in Markdown or in a terminal, as grids of text."""

import re
from functools import cache
from itertools import groupby, pairwise
from typing import Any

from rankwise._files.grid import Table, grid_of, require_table_count
from rankwise._files.html import INLINE_TAGS, inline_text

_BAR = re.compile(r"(?<!\\)[|│┃]")
_RULE = re.compile(r"(?=.*[-─━═=])(?=.*[|+\u2500-\u257f])[-=:|+\s\u2500-\u257f]+")
_STYLES = {"b", "i", "u", "em", "strong", "ins", "span", "font", "small", "mark", *INLINE_TAGS}


def is_markdown(sample: str) -> bool:
    lines = sample.splitlines() if any(bar in sample for bar in "|│┃") else []
    return any(
        _RULE.fullmatch(rule) and len(_BAR.findall(above)) >= max(1, len(_BAR.findall(rule)))
        for above, rule in pairwise(lines)
    )


def read_markdown(text: str) -> list[Table]:
    """Each table is named by the heading above it."""
    tables: list[Table] = []
    heading = ""
    for drawn, block in groupby(text.splitlines(), _is_drawn):
        lines = [line.strip() for line in block]
        if not drawn:
            heading = next((h.strip("# ") for h in reversed(lines) if h[:1] == "#"), heading)
        elif any(map(_RULE.fullmatch, lines)):
            require_table_count(len(tables) + 1)
            rows = [_cells(line) for line in lines if not _RULE.fullmatch(line)]
            tables.append(Table(grid_of(rows), _as_text(heading)))
    return tables


def _is_drawn(line: str) -> bool:
    return bool(_BAR.search(line) or _RULE.fullmatch(line))


def _cells(line: str) -> list[str]:
    cells = _BAR.split(line)
    return [_as_text(cell.strip()) for cell in cells[not cells[0] :]]


def _as_text(source: str) -> str:
    if not re.search(r"[*_`\\<\[&]", source):
        return source
    pieces = []
    for token in _parser().parseInline(source)[0].children:
        tag = re.match(r"<(/?)(\w+)", token.content) if token.type == "html_inline" else None
        if tag and tag[2] in _STYLES:
            pieces.append("" if tag[1] else INLINE_TAGS.get(tag[2], ""))
        else:
            pieces.append(token.content)
    return inline_text(pieces)


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt()
