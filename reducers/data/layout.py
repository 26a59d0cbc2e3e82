"""Finding the titles, the header and the rows in a grid of text."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from rankwise._files.errors import InputError, names, quoted
from rankwise._files.grid import Table
from rankwise._files.numbers import as_list, is_gap, is_number
from rankwise.reducers.arrays import Bools
from rankwise.reducers.data.columns import stripped
from rankwise.reducers.data.datafile import DataFile, Source, column_names, dataset_name
from rankwise.reducers.data.vocabulary import names_a_class

_SAMPLE_ROWS, _FIRST_ROWS, _GLANCE = 2000, 50, 20
_STRAY_SHARE = 0.1


def from_table(table: Table, data: bytes, path: Path, header: bool | None) -> DataFile:
    """Without `header`, the cells tell whether there is one."""
    whole = table.cells if table.separator else table.cells.set_axis(range(1, len(table.cells) + 1))
    grid = _without_blanks(whole)
    if grid.empty:
        raise InputError("There are no rows.")
    titles = _count_titles(grid)
    notes = [f"Set aside line {number}: a title." for number in grid.index[:titles]]
    if titles:
        grid = _without_blanks(grid.iloc[titles:])
    first = [cell.strip() for cell in grid.iloc[0]]
    if header is None:
        header = _is_header(first, grid.iloc[1:])
    cells = grid.iloc[int(header) :].set_axis(
        column_names([*first] if header else [""] * len(first)), axis=1
    )
    if not header or not first[-1]:
        _require_no_overflow(cells, header=header)
    if not header:
        notes.append("There is no header, so the columns are numbered from 1.")
    source = Source(
        path=path,
        data=data,
        encoding=table.encoding,
        separator=table.separator,
        starts=whole.index.to_numpy(),
        head=grid.index[: int(header)].tolist(),
        positions=whole.columns.get_indexer(grid.columns).tolist(),
        width=whole.shape[1],
    )
    return DataFile(
        name=dataset_name(path),
        kind="text",
        cells=cells,
        has_header=header,
        notes=tuple(notes),
        source=source if table.separator else None,
    )


def _blank(cells: pd.Series) -> Bools:
    return pc.equal(stripped(cells.array), "").to_numpy(zero_copy_only=False)


def _without_blanks(grid: pd.DataFrame) -> pd.DataFrame:
    # Looking at a few rows first, and then only at rows still blank, spares a large table.
    empty = [
        key
        for key, cells in grid.items()
        if not any(map(str.strip, as_list(cells.array[:_FIRST_ROWS]))) and _blank(cells).all()
    ]
    grid = grid.drop(columns=empty) if empty else grid
    rows = np.arange(len(grid))
    for _, cells in grid.items():
        rows = rows[_blank(cells if len(rows) == len(grid) else cells.iloc[rows])]
        if not len(rows):
            return grid
    return grid.drop(grid.index[rows])


def _count_titles(grid: pd.DataFrame) -> int:
    """Count the first rows that are text, and shorter than the rows below."""
    columns = (map(str.strip, as_list(cells.array[:_FIRST_ROWS])) for _, cells in grid.items())
    rows = list(zip(*columns, strict=True))
    widths = [next(i for i in range(len(row), 0, -1) if row[i - 1]) for row in rows]
    usual = sorted(widths)[len(widths) * 3 // 4]
    wordy = [not any(map(is_number, row)) for row in rows]
    for count, (row, width) in enumerate(zip(rows, widths, strict=True)):
        filled = [cell for cell in row if cell]
        alone = len(filled) == 1 and usual > 2
        above_header = wordy[count + 1 : count + 3] == [True, False]
        short = width <= usual / 2 or (width < usual and (above_header or row[0].startswith("#")))
        if is_number(filled[0]) or not (alone or short):
            return count
    return 0


def _require_no_overflow(cells: pd.DataFrame, *, header: bool) -> None:
    """Refuse a nameless last column that a stray separator has made, shifting its row's cells."""
    filled = ~_blank(cells.iloc[:, -1])
    if filled.any() and (header or filled.mean() < _STRAY_SHARE):
        raise InputError(
            f"Line {cells.index[filled.argmax()]} has more cells than "
            f"{'the header has names' if header else 'most others'}. Look there for a stray "
            "separator, or give every column a name."
        )


def _is_header(first: list[str], below: pd.DataFrame) -> bool:
    """A header's words stand above numbers, or above categories that they are not one of."""
    numbered = first == [str(k) for k in range(len(first))]  # as pandas writes nameless columns
    above_numbers, strangers, members, numbers = 0, [], 0, 0
    for cell, (_, column) in zip(first, below.items(), strict=True):
        sample = _sample(column, _SAMPLE_ROWS if numbered else _GLANCE)
        numeric = bool(sample) and all(map(is_number, sample))
        if not numeric:
            sample = _sample(column, _SAMPLE_ROWS)
            numeric = sum(n for text, n in sample.items() if is_number(text)) > sample.total() / 2
        if numbered and not (numeric and all(map(str.isdecimal, sample))):
            return True
        if is_gap(cell):
            continue
        if numeric:
            numbers += is_number(cell)
            above_numbers += not is_number(cell) and cell not in sample
        elif cell in sample or pc.index(stripped(column.array), cell).as_py() >= 0:
            members += 1
        elif len(sample) <= sample.total() / 2 or names_a_class(cell):
            strangers.append(cell)
        if above_numbers + len(strangers) > len(first) / 2:
            return True
    against = numbers + members
    if not above_numbers and not strangers:
        return below.empty or not against
    if above_numbers + len(strangers) > against or any(map(names_a_class, first)):
        return True
    if not above_numbers and members > len(strangers):
        return False
    raise InputError(
        f"The first row ({names(first[:6])}, ending in {quoted(first[-1])}) could be a header or "
        "data. Say which with --header or --no-header."
    )


def _sample(cells: pd.Series, size: int) -> Counter[str]:
    """Count the texts in evenly spaced rows, leaving out gaps."""
    texts = Counter(map(str.strip, as_list(cells.array[:: len(cells) // size + 1])))
    return Counter({text: count for text, count in texts.items() if not is_gap(text)})
