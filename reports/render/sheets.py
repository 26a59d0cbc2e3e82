"""Tables for spreadsheets: numbers are exact, and text is never a formula."""

import io
import math
import re
from datetime import datetime
from functools import cache
from typing import Any

import pandas as pd

from rankwise._files.grid import to_csv
from rankwise.reports.document import Table, Text, is_strong, parts_of, plain
from rankwise.reports.render.columns import flat_headings

_PLAIN_NUMBER = re.compile(r"[−-]?\d+(?:\.\d+)?")
_WIDEST = 60


def table_csv(table: Table) -> str:
    rows = [
        [_exact(cell, column.numeric) for cell, column in zip(row, table.columns, strict=True)]
        for row in [*table.rows, *table.footer]
    ]
    # The headings are names too, so they go through as a row, under a header that is dropped.
    text = to_csv(pd.DataFrame([flat_headings(table), *rows], dtype=object)).partition("\n")[2]
    # Without the byte order mark, Excel reads the file in a legacy encoding.
    return "\ufeff" + text


def table_xlsx(table: Table) -> bytes:
    import xlsxwriter

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        # A fixed date keeps the bytes the same from run to run.
        book.set_properties({"created": datetime(2000, 1, 1), "comments": plain(table.caption)})
        sheet = book.add_worksheet("Table")

        @cache
        def look(bold: bool, numeric: bool, digits: str = "General") -> Any:
            align = "right" if numeric else "left"
            return book.add_format({"bold": bold, "align": align, "num_format": digits})

        for j, heading in enumerate(flat_headings(table)):
            numeric = table.columns[j].numeric
            cells = [row[j] for row in [*table.rows, *table.footer]]
            sheet.write_string(0, j, heading, look(True, numeric))
            for i, cell in enumerate(cells, start=1):
                value, bold = _exact(cell, numeric), is_strong(cell)
                if isinstance(value, str):
                    sheet.write_string(i, j, value, look(bold, numeric))
                else:
                    sheet.write_number(i, j, value, look(bold, numeric, _number_format(cell)))
            sheet.set_column(j, j, min(max(map(len, [heading, *map(plain, cells)])) + 3, _WIDEST))
        sheet.freeze_panes(1, sum(column.key for column in table.columns))
    return buffer.getvalue()


def _exact(cell: Text, numeric: bool) -> str | float:
    """Return a cell's number, or else its text with every number in it at full precision."""
    if not numeric:
        return plain(cell)
    pieces = [_value(cell)] if isinstance(cell, str) else list(map(_value, parts_of(cell)))
    if len(pieces) == 1:
        return pieces[0]
    # Text that began with a hyphen would be taken for a formula.
    return re.sub("^-", "−", "".join(map(str, pieces)))


def _value(part: Text) -> str | float:
    value = getattr(part, "value", None)
    if value is not None and math.isfinite(value):
        return value
    text = plain(part)
    if not _PLAIN_NUMBER.fullmatch(text):
        return text
    return (float if "." in text else int)(text.replace("−", "-"))


def _number_format(cell: Text) -> str:
    """Show a number as it is printed in the other formats."""
    mantissa, times, _ = plain(cell).partition("×")
    _, point, decimals = mantissa.partition(".")
    return f"0{point}{'0' * len(decimals)}{times and 'E+00'}"
