"""Blocks of a report in the terminal."""

import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby

import click

from rankwise.reports.document import (
    Block,
    Bullets,
    Paragraph,
    Strong,
    Table,
    Text,
    is_strong,
    plain,
)

_WIDEST_PROSE = 100


def show(blocks: Iterable[Block]) -> None:
    for block in blocks:
        match block:
            case Paragraph():
                say(_filled(block.text), bold=isinstance(block.text, Strong))
            case Bullets():
                say("\n".join(_filled(item, bullet="- ") for item in block.items))
            case Table():
                say("\n".join([_filled(block.caption), *_table_lines(block)]))
        say("")


def say(text: str, *, bold: bool = False) -> None:
    # A console or pipe in a legacy encoding has no α; a stand-in beats a crash.
    encoding = sys.stdout.encoding or "utf-8"
    click.secho(text.encode(encoding, "backslashreplace").decode(encoding), bold=bold or None)


def _filled(text: Text, bullet: str = "") -> str:
    return textwrap.fill(
        plain(text),
        min(shutil.get_terminal_size().columns, _WIDEST_PROSE),
        initial_indent=bullet,
        subsequent_indent=" " * len(bullet),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _columns(text: str) -> int:
    """Count the terminal's columns: two for a Chinese character, none for a combining accent."""
    if text.isascii():
        return len(text)
    return sum(
        1 + (unicodedata.east_asian_width(c) in "WF") - bool(unicodedata.combining(c)) for c in text
    )


def _padded(text: str, width: int, *, right: bool) -> str:
    padding = " " * (width - _columns(text))
    return padding + text if right else text + padding


def _table_lines(table: Table) -> list[str]:
    """Never shorten a cell: a table wider than the window comes in parts, and whole in a pipe."""
    rows = [[column.heading for column in table.columns], *table.rows, *table.footer]
    widths = [max(_columns(plain(cell)) for cell in cells) for cells in zip(*rows, strict=True)]
    parts = [list(range(len(widths)))]
    if sys.stdout.isatty():
        from rankwise.reports.render.columns import parts_within

        parts = parts_within(shutil.get_terminal_size().columns + 2, table.columns, widths, gap=2)

    def line(cells: Sequence[Text], part: list[int]) -> str:
        return "  ".join(
            click.style(
                _padded(plain(cells[j]), widths[j], right=table.columns[j].numeric),
                bold=is_strong(cells[j]) or None,
            )
            for j in part
        )

    lines = []
    for part in parts:
        spans = "  ".join(
            (f" {group} " if group else "").center(
                sum(widths[j] + 2 for j in members) - 2, "-" if group else " "
            )
            for group, members in groupby(part, lambda j: table.columns[j].group)
        )
        lines += ["", *([spans] if spans.strip() else []), *(line(row, part) for row in rows)]
    return lines[1:]
