"""Delimited text as a grid of cells, and back."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from rankwise._files.dialect import BLANKS, quote_of, separator_of
from rankwise._files.errors import InputError
from rankwise._files.numbers import is_number

MAX_LINES = 5_000_000
MAX_GRID_CELLS = 60_000_000
MAX_TABLES = 1_000
_SAMPLE_CHARACTERS = 64 * 1024
_WORTH_ARROW = 2**15
_WORTH_CODING = 2**20
_CODING_ROWS = 600
_FORMULA_START = r"(?='*[=+\-@])"


@dataclass(frozen=True, eq=False)
class Table:
    """One table of a file. `name` is its sheet's name, or its heading or caption.

    `cells` is a grid of text, header and titles included, with "" for an empty cell. If `typed`,
    it has the column names and the types that the file itself declares. Delimited text also has
    its `separator` and `encoding`, and the index of `cells` is the line a row starts on. Where
    blanks separate the columns, `text` is kept, as it may be split in other ways.
    """

    cells: pd.DataFrame
    name: str = ""
    typed: bool = False
    text: str = ""
    separator: str = ""
    encoding: str = ""


def require_extent(rows: int, columns: int, most_cells: int = MAX_GRID_CELLS) -> None:
    if rows > MAX_LINES or rows * columns > most_cells:
        raise InputError(
            f"A table of {rows:,} rows by {columns:,} columns is past the limit of {MAX_LINES:,} "
            f"lines or {most_cells:,} cells. Remove what is not needed, or average the runs."
        )


def require_table_count(count: int) -> None:
    if count > MAX_TABLES:
        raise InputError(f"The file has more than the limit of {MAX_TABLES:,} tables. Keep one.")


def grid_of(rows: Sequence[Sequence[str]]) -> pd.DataFrame:
    width = max([1, *map(len, rows)])
    require_extent(len(rows), width)
    padded = [[*row, *[""] * (width - len(row))] for row in rows]
    return pd.DataFrame(padded, columns=range(width), dtype=object)


def read_delimited(text: str, utf8: bytes = b"", *, coded: bool = False) -> Table:
    """Split text at commas, semicolons, tabs, bars or blanks. Short rows are padded.

    `utf8` saves encoding the text again, where the caller has it. If `coded`, a long column
    that repeats its values may come as a Categorical.
    """
    data = utf8 or text.encode()
    lines = _line_feeds(data) or text.count("\r")
    if lines > MAX_LINES:
        raise InputError(
            f"The file has more than the limit of {MAX_LINES:,} lines. Average the runs first."
        )
    lines += not text.endswith(("\n", "\r"))
    separator = separator_of(text)
    if separator == BLANKS:
        cells = grid_of([line.split() for line in text.splitlines()])
    else:
        cells = _split(text, data, separator, lines, coded)
    cells.index = pd.RangeIndex(1, len(cells) + 1)
    if len(cells) < lines:  # a quoted cell holds a line break
        breaks = cells.apply(lambda column: column.str.count("\n")).sum(axis=1).to_numpy(int)
        cells.index += breaks.cumsum() - breaks
    return Table(cells, text=text if separator == BLANKS else "", separator=separator)


def _line_feeds(data: bytes) -> int:
    """Five times as fast as `data.count`."""
    parts = np.array_split(np.frombuffer(data, np.uint8), 1 + len(data) // _SAMPLE_CHARACTERS)
    return sum(int(np.count_nonzero(part == ord("\n"))) for part in parts)


def _split(text: str, data: bytes, separator: str, lines: int, coded: bool) -> pd.DataFrame:
    sample = text[:_SAMPLE_CHARACTERS]
    quote = quote_of(sample, separator)
    escape = "\\" if quote == "'" else None

    def first_rows() -> Iterator[list[str]]:
        return csv.reader(io.StringIO(sample, newline=None), delimiter=separator, quotechar=quote)

    try:
        width = max(1, len(next(first_rows(), [])))
        if len(text) > _SAMPLE_CHARACTERS and not re.search("[\r\n]", sample):
            width = re.split("[\r\n]", text, maxsplit=1)[0].count(separator) + 1
        require_extent(lines, width)
        # pyarrow keeps the blanks that start a cell, and sees no quotation mark behind them.
        starts = (edge + " " in text for edge in (separator, "\n", "\r") if edge in text)
        padded = " " in text and (text[0] == " " or any(starts))
        if len(text) > _WORTH_ARROW and quote == '"' and not (padded and ' "' in text):
            coded = coded and not padded and len(text) > _WORTH_CODING
            repeating = _repeating(first_rows()) if coded else []
            regular = _split_regular(data, separator, width, repeating, padded)
            # An unclosed quotation mark would swallow lines.
            if regular is not None and len(regular) == lines:
                return regular
        # A title above the header is narrower than the table.
        width = max([width, *map(len, first_rows())])
        require_extent(lines, width)
        return pd.read_csv(
            io.BytesIO(data),
            sep=separator,
            quotechar=quote,
            escapechar=escape,
            header=None,
            names=range(width),
            dtype=object,
            na_filter=False,
            skipinitialspace=True,
            skip_blank_lines=False,
        )
    except (pd.errors.ParserError, csv.Error) as error:
        raise InputError(
            f"The file is not a regular table ({str(error).split('C error: ')[-1].strip()}). "
            "Look there for a stray separator or an unclosed quotation mark."
        ) from error


def _repeating(rows: Iterator[list[str]]) -> list[int]:
    """Find the columns that look like keys, not like measurements or identifiers."""
    columns = zip(*islice(rows, _CODING_ROWS), strict=False)
    return [
        j
        for j, cells in enumerate(columns)
        if len(set(cells)) < 0.97 * len(cells) and (cells[-1].isdigit() or not is_number(cells[-1]))
    ]


def _split_regular(
    data: bytes, separator: str, width: int, coded: list[int], padded: bool
) -> pd.DataFrame | None:
    """Split rows of one width on all cores, without making a Python object of each cell."""
    import pyarrow
    import pyarrow.compute
    import pyarrow.csv

    text = pyarrow.string()
    types = dict.fromkeys(map(str, range(width)), text)
    types |= dict.fromkeys(map(str, coded), pyarrow.dictionary(pyarrow.int32(), text))
    try:
        table = pyarrow.csv.read_csv(
            pyarrow.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=list(types)),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=types, check_utf8=False),
        )
    except pyarrow.ArrowInvalid:
        return None
    if padded:
        trimmed = [pyarrow.compute.ascii_ltrim(column, " ") for column in table.columns]
        table = pyarrow.table(trimmed, table.column_names)
    # Taking a few rows from a column in pieces would copy all of it, each time.
    columns = [
        pd.arrays.ArrowExtensionArray(c.combine_chunks()) if c.type == text else c.to_pandas().array
        for c in table.columns
    ]
    return pd.DataFrame(dict(enumerate(columns)), copy=False)


def to_csv(table: pd.DataFrame) -> str:
    """Write CSV in which no text can act as a spreadsheet formula."""

    def guarded(cell: object) -> object:
        return re.sub("^" + _FORMULA_START, "'", cell) if isinstance(cell, str) else cell

    return table.astype(object).map(guarded).to_csv(index=False, lineterminator="\n")


def unguarded(cell: str) -> str:
    """Undo the guard that `to_csv` puts before formula-like text."""
    return re.sub("^'" + _FORMULA_START, "", cell) if cell.startswith("'") else cell
