"""The sheets of an xlsx, xls or ods workbook as grids of text."""

import io
import re
import zipfile
from collections import Counter
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rankwise._files.errors import InputError, quoted
from rankwise._files.grid import Table, require_extent, require_table_count
from rankwise._files.text import require_size

ZIP_SIGNATURE = b"PK\x03\x04"
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
MAX_SHEET_CELLS = 10_000_000
# A cell that is only formatted closes its own tag.
_FILLED_COLUMN = re.compile(rb' r="([A-Z]{1,3})\d+"[^<>/]*>')
_FILLED_ROW = re.compile(rb' r="[A-Z]+(\d{1,10})"[^<>/]*>')
# Ten columns of under a million rows are within the limit.
_FAR_CELL = re.compile(rb' r="(?:[K-Z]|[A-J](?:[A-Z]|\d{7}))')
_SHARED_TEXTS = "sharedStrings.xml"
# The copy of a text this short takes about as much room as its cell's own markup.
_SHORT_TEXT = 64
_SHARED_TEXT = re.compile(rb' t="s"[^<>]*><v>(\d+)')
_ODS_TAG = re.compile(rb"<table:table(-row|-cell)?(?![-\w])([^<>]*)>")
_ODS_REPEATS = re.compile(rb'-repeated="(\d{1,18})')


def read_workbook(data: bytes, path: Path) -> list[Table]:
    """Return the sheets that are neither empty nor hidden."""
    import python_calamine as calamine

    tables = []
    try:
        if data.startswith(ZIP_SIGNATURE):
            _require_modest(zipfile.ZipFile(io.BytesIO(data)), path)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        require_table_count(len(book.sheet_names))
        cells = 0
        for about in book.sheets_metadata:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            if sheet.height and about.visible == calamine.SheetVisibleEnum.Visible:
                cells += sheet.height * sheet.width
                require_extent(cells // sheet.width, sheet.width, MAX_SHEET_CELLS)
                tables.append(Table(_grid(sheet), about.name))
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in the library's Rust is no Exception
        raise InputError(
            f"{quoted(path.name)} is not a text file, nor a workbook that can be opened ({error}). "
            "Save it again as xlsx or CSV, without a password."
        ) from error
    return tables


def _require_modest(archive: zipfile.ZipFile, path: Path) -> None:
    """The library unpacks a sheet whole, and makes room for every cell up to the farthest."""
    require_size(sum(member.file_size for member in archive.infolist()), path)
    lengths: list[int] = []
    # Shared texts come first, so that each sheet can be weighed as it is read.
    members = sorted(archive.infolist(), key=lambda m: not m.filename.endswith(_SHARED_TEXTS))
    copied = 0
    for member in members:
        # A member that is larger than it claims fails its checksum here.
        with archive.open(member) as file:
            content = file.read(member.file_size + 1)
        if member.filename.endswith(_SHARED_TEXTS):
            # The first piece starts with the file's own heading.
            lengths = list(map(len, content[content.find(b"<si") :].split(b"</si>")))
        elif member.filename == "content.xml":
            require_extent(*_ods_extent(content), MAX_SHEET_CELLS)
        elif member.filename.endswith(".xml"):
            if _FAR_CELL.search(content):
                require_extent(*_xlsx_extent(content), MAX_SHEET_CELLS)
            if max(lengths, default=0) > _SHORT_TEXT:
                # A text is stored once, and copied into every cell that has it.
                uses = Counter(map(int, _SHARED_TEXT.findall(content)))
                copied += sum(lengths[i] * count for i, count in uses.items() if i < len(lengths))
                require_size(copied, path)


def _xlsx_extent(sheet: bytes) -> tuple[int, int]:
    columns = (
        sum((letter - ord("@")) * 26**i for i, letter in enumerate(reversed(column)))
        for column in set(_FILLED_COLUMN.findall(sheet))
    )
    return max(map(int, _FILLED_ROW.findall(sheet)), default=0), max(columns, default=0)


def _ods_extent(content: bytes) -> tuple[int, int]:
    """Count all sheets as one. A few bytes can repeat a cell a million times."""
    height = width = row = column = earlier_sheets = 0
    for tag in _ODS_TAG.finditer(content):
        repeats = int(match[1]) if (match := _ODS_REPEATS.search(tag[2])) else 1
        if not tag[1]:
            earlier_sheets, row = height, 0
        elif tag[1] == b"-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"value-type" in tag[2]:
                height, width = earlier_sheets + row, max(width, column)
    return height, width


def _grid(sheet: Any) -> pd.DataFrame:
    # Rows that are all held as lists keep the garbage collector busy.
    rows = islice(sheet.iter_rows(), sheet.start[0], None)
    cells = np.fromiter(chain.from_iterable(rows), dtype=object).reshape(-1, sheet.width)
    return pd.DataFrame(np.column_stack(list(map(_texts, cells.T))), dtype=object)


def _texts(column: NDArray[Any]) -> NDArray[Any]:
    """Spell each distinct value once. As TRUE equals 1, a column that has one is spelled whole."""
    codes, distinct = (
        (slice(None), column)
        if bool in set(map(type, column))
        else pd.factorize(column, use_na_sentinel=False)
    )
    return np.array(list(map(_text, distinct.tolist())), dtype=object)[codes]


def _text(cell: object) -> str:
    # A workbook has no integers: fold 1 is stored as 1.0.
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()
