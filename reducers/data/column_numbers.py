"""Reading the numbers of a data file's columns, under one decimal mark."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rankwise._files.errors import InputError, quoted
from rankwise._files.numbers import DecimalMark, as_list, is_number, parse_numbers, plain_numbers
from rankwise.reducers.arrays import Floats
from rankwise.reducers.data.columns import Column, NumberColumn, only_gaps, stripped
from rankwise.reducers.data.datafile import DataFile

# Fewer rows are read sooner than a thread is handed the work.
_ROWS_FOR_THREADS = 5_000
_GLANCE = 20


def read_columns(
    file: DataFile, wanted: Iterable[str], decimal: DecimalMark | None
) -> dict[str, Column]:
    names = list(wanted)
    decimal = "point" if file.declared else decimal
    mark = decimal or _first_mark(file, names)
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        each = pool.map if len(file.cells) >= _ROWS_FOR_THREADS else map
        columns = list(each(lambda name: _column(file, name, mark), names))
    unread = _with_unread_numbers(columns)
    if unread and not decimal and plain_numbers(_bare(_number_texts(unread)), mark) is None:
        # What these mean may depend on how all the other numbers are written.
        columns = [c if c.cells.dtype.kind in "iuf" else Column(file, c.name) for c in columns]
        _read_numbers(_with_unread_numbers(columns), None)
    else:
        _read_numbers(unread, mark)
    return dict(zip(names, columns, strict=True))


def _first_mark(file: DataFile, names: list[str]) -> DecimalMark:
    """Take the comma if the first rows prove it. The other rows must then bear it out."""
    if file.kind == "typed":
        return "point"
    first = (cell for name in names for cell in as_list(file.by_name[name].array[:_GLANCE]))
    commas = list(islice((cell for cell in first if "," in cell and is_number(cell)), _GLANCE**2))
    proved = commas and plain_numbers(np.array(commas, dtype=object), None) is not None
    return "comma" if proved else "point"


def _column(file: DataFile, name: str, mark: DecimalMark) -> Column:
    cells = file.by_name[name]
    if cells.dtype.kind in "iuf":
        return NumberColumn(file, name, _typed_numbers(cells))
    values = None if file.kind == "typed" else plain_numbers(cells.array, mark)
    if values is not None:
        others = np.flatnonzero(~np.isfinite(values))
        if not len(others) or (
            len(others) < len(values)
            and only_gaps(stripped(cells.array[others]), declared=name in file.declared)
        ):
            return NumberColumn(file, name, values)
    column = Column(file, name)
    column.gaps  # noqa: B018 (found here, where a thread may do it)
    return column


def _typed_numbers(cells: pd.Series) -> Floats:
    values = cells.to_numpy(np.float64, na_value=np.nan)
    zeros = values == 0
    signs = np.signbit(values[zeros])
    # 0.0 and -0.0 are one value. The fingerprints that studies store have the first spelling.
    if signs.any() and not isinstance(cells.dtype, pd.ArrowDtype):
        return np.where(zeros, values[zeros.argmax()], values)
    return values


def _with_unread_numbers(columns: list[Column]) -> list[Column]:
    return [c for c in columns if not isinstance(c, NumberColumn) and c.like_numbers.any()]


def _number_texts(columns: list[Column]) -> pa.Array:
    return pa.concat_arrays([column.texts.filter(column.like_numbers) for column in columns])


def _bare(texts: pa.Array) -> pd.arrays.ArrowExtensionArray:
    return pd.arrays.ArrowExtensionArray(pc.utf8_rtrim(texts, "% ").cast(pa.string()))


def _read_numbers(columns: list[Column], decimal: DecimalMark | None) -> None:
    """Fill in the numbers of all columns at once, since one decimal mark holds for a file."""
    if not columns:
        return
    texts = _number_texts(columns)
    ends = np.cumsum([column.like_numbers.sum() for column in columns])

    def place(index: int) -> str:
        which = np.searchsorted(ends, index, side="right")
        column = columns[which]
        value = np.flatnonzero(column.like_numbers)[index - ends[which]]
        row = int((column.codes == value).argmax())
        return f"{quoted(column.name)} in {column.file.place(row).lower()}"

    percent = np.split(pc.ends_with(texts, "%").to_numpy(zero_copy_only=False), ends[:-1])
    values = parse_numbers(_bare(texts), place=place, decimal=decimal, noun="value")
    for column, part, signs in zip(columns, np.split(values, ends[:-1]), percent, strict=True):
        column.numbers[column.like_numbers] = part
        if signs.any() and part[~signs].any():
            bare = np.isin(column.numbers, part[~signs & (part != 0)])
            raise InputError(
                f"{column.cite(bare)}, whose other values are percentages. Write all as "
                "percentages, or none."
            )
