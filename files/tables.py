"""A file of any kind as tables."""

import re
from codecs import BOM_UTF8
from dataclasses import replace
from pathlib import Path

import pandas as pd

from rankwise._files.dialect import BLANKS, separator_of
from rankwise._files.errors import InputError, names, quoted, unknown_name
from rankwise._files.grid import Table, read_delimited, require_extent
from rankwise._files.html import has_html_table, is_page, read_html
from rankwise._files.latex import is_latex, read_latex
from rankwise._files.logs import is_log, read_log
from rankwise._files.markdown import is_markdown, read_markdown
from rankwise._files.records import is_json, read_json
from rankwise._files.text import decoded, read_bytes, require_size
from rankwise._files.weka import is_weka, read_weka
from rankwise._files.workbooks import XLS_SIGNATURE, ZIP_SIGNATURE, read_workbook

MAX_TYPESET_CHARACTERS = 2**23
_SAMPLE_CHARACTERS = 2**18
# A web page may quote LaTeX, and Markdown may lay out its pictures in an HTML table.
_TYPESET = (
    (is_page, read_html),
    (is_weka, read_weka),
    (is_log, read_log),
    (is_markdown, read_markdown),
    (is_latex, read_latex),
    (has_html_table, read_html),
)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_ARFF_DATA = re.compile(r"^@data\s*$", re.IGNORECASE | re.MULTILINE)
_ARFF_NAME = re.compile(r"^@attribute\s+('[^'\n]*'|\S+)", re.IGNORECASE | re.MULTILINE)


def read_tables(path: Path, *, results: bool = False) -> list[Table]:
    return tables_of(read_bytes(path), path, results=results)


def tables_of(data: bytes, path: Path, *, results: bool = False) -> list[Table]:
    """Go by the content, as a file's name may be wrong and standard input has none.

    For `results`, columns of text may come as Categoricals, some of whose categories are unused,
    and text that is separated by blanks has the limit of typeset text.
    """
    if data.startswith((ZIP_SIGNATURE, XLS_SIGNATURE)):
        return read_workbook(data, path)
    if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
        return [Table(_parquet(data, path, coded=results), typed=True)]
    if data.startswith(b"%PDF"):
        raise InputError(f"{quoted(path.name)} is a PDF. Copy the table's text into a text file.")
    whole, encoding = decoded(data, path)
    text = _TERMINAL_COLOUR.sub("", whole) if "\x1b" in whole else whole
    if text.startswith("```") and text.count("```") == 2:  # as copied from a chat or a README
        text = re.sub(r"```[^\r\n]*", "", text)
    sample = text[:_SAMPLE_CHARACTERS]
    if is_json(sample):
        return [Table(read_json(text), typed=True)]
    for matches, read in _TYPESET:
        if matches(sample):
            _require_typeset_size(text)
            return read(text)
    attributes = _ARFF_NAME.findall(sample) if "@" in sample else []
    if attributes and (start := _ARFF_DATA.search(text)):
        text = ",".join(attributes) + text[start.end() :]
    if results and len(text) > MAX_TYPESET_CHARACTERS and separator_of(text) == BLANKS:
        _require_typeset_size(text)
    unchanged = text is whole and encoding == "utf_8" and not data.startswith(BOM_UTF8)
    table = read_delimited(text, data if unchanged else b"", coded=results)
    return [replace(table, encoding=encoding)]


def _require_typeset_size(text: str) -> None:
    if len(text) > MAX_TYPESET_CHARACTERS:
        raise InputError(
            f"The text is past the limit of {MAX_TYPESET_CHARACTERS >> 20} MiB for Markdown, "
            "LaTeX, HTML, logs and columns separated by blanks. Save the table as CSV."
        )


def choose_table(tables: list[Table], sheet: str | int | None, path: Path) -> Table:
    """Pick a table by its name, in any letter case, or by its number from 1."""
    if not tables:
        raise InputError(f"{quoted(path.name)} is empty: it holds no table.")
    known = [table.name or str(number) for number, table in enumerate(tables, 1)]
    if sheet is None:
        if len(tables) > 1:
            raise InputError(
                f"{quoted(path.name)} holds several tables: {names(known)}. Choose one with "
                "--sheet, by its name or its number."
            )
        return tables[0]
    wanted = str(sheet).strip().casefold()
    found = [t for t in tables if t.name.strip().casefold() == wanted] or [
        t for number, t in enumerate(tables, 1) if str(number) == wanted
    ]
    if len(found) > 1:
        raise InputError(f"Several tables are called {quoted(sheet)}. Give --sheet its number.")
    if not found:
        raise unknown_name("sheet", sheet, known)
    return found[0]


def _parquet(data: bytes, path: Path, coded: bool) -> pd.DataFrame:
    import pyarrow
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data))
        about = file.metadata
        require_extent(about.num_rows, about.num_columns)
        require_size(
            sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)), path
        )
        if coded:
            kinds = pyarrow.string(), pyarrow.large_string()
            texts = [field.name for field in file.schema_arrow if field.type in kinds]
            file = pyarrow.parquet.ParquetFile(
                pyarrow.BufferReader(data), metadata=about, read_dictionary=texts
            )
        return file.read().to_pandas()
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(f"{quoted(path.name)} is a damaged Parquet file ({error}).") from error
