"""Tables and text as GitHub's Markdown."""

import re
from collections.abc import Sequence

from rankwise.reports.document import Number, Strong, Table, Text, plain
from rankwise.reports.render.columns import flat_headings

_MARKUP = re.compile(r"[\\`*_\[\]<>|$&~#]")


def text_markdown(text: Text) -> str:
    match text:
        case Number():
            return text
        case Strong():
            return f"**{text_markdown(text.text)}**"
        case tuple():
            return "".join(map(text_markdown, text))
    return _MARKUP.sub(r"\\\g<0>", plain(text)).replace("\n", " ")


def table_markdown(table: Table) -> str:
    def row(cells: Sequence[Text]) -> str:
        return f"| {' | '.join(map(text_markdown, cells))} |"

    rule = "|" + "".join("---:|" if column.numeric else ":---|" for column in table.columns)
    lines = [row(flat_headings(table)), rule, *map(row, [*table.rows, *table.footer])]
    return "\n".join([text_markdown(table.caption), "", *lines]) + "\n"
