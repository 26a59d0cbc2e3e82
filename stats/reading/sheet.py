"""Named columns, from a file's grid or from a DataFrame."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import compress, count, islice
from typing import Self

import numpy as np
import pandas as pd

from rankwise._files.errors import InputError, counted, names, quoted, unknown_name
from rankwise._files.numbers import Cells, as_list
from rankwise.stats.arrays import Bools
from rankwise.stats.reading.header import find_header, merged, renamed
from rankwise.stats.reading.labels import JOINER, Labels, clean_name
from rankwise.stats.reading.sample import Sample
from rankwise.stats.reading.typesetting import (
    holds_marks,
    remarks_in,
    unmerged,
    with_spreads_raised,
)
from rankwise.stats.reading.vocabulary import spelling, unprefixed

_TOP_ROWS = 200
_ROWS_WORTH_THREADS = 100_000


@dataclass(frozen=True, eq=False)
class Sheet:
    """`layered` and `measure` are as in `Header`.

    A sheet made of several files has columns, `origins`, that name the file, and holds None
    where a file lacks a column.
    """

    header: list[str]
    columns: list[Cells]
    notes: tuple[str, ...] = ()
    layered: bool = False
    measure: str | None = None
    origins: tuple[int, ...] = ()
    _labels: dict[int, Labels] = field(default_factory=dict, init=False, repr=False)
    _samples: dict[int, Sample] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, given: Sequence[str] = ()) -> Self:
        """Take the index as the first columns. `given` renames the columns of scores."""
        index = [frame.index.get_level_values(i) for i in range(frame.index.nlevels)]
        corner = ["" if level.name is None else level.name for level in index]
        levels = [
            [clean_name(name) for name in (*corner, *frame.columns.get_level_values(i))]
            for i in range(frame.columns.nlevels)
        ]
        columns = [_cells(c) for c in (*index, *(column for _, column in frame.items()))]
        sheet = cls(levels[0], columns)
        if len(levels) == 1 and not given:
            return sheet
        scored = [j >= len(index) and sheet.holds_numbers(j) for j in range(len(columns))]
        header = merged(levels, scored)
        header = renamed(header, list(given), scored) if given else header
        return cls(header.names, columns, (), header.layered, header.measure)

    @classmethod
    def from_grid(cls, grid: pd.DataFrame, given: Sequence[str] = ()) -> Self:
        """Find the header, and set aside titles, remarks and whatever is blank."""
        columns = _columns_of(grid)
        filled = np.array([np.asarray(column != "", dtype=bool) for column in columns])
        widths = filled.sum(axis=0, dtype=np.min_scalar_type(len(columns)))
        body = widths > 0
        top = np.fromiter(islice(compress(count(), body), _TOP_ROWS), dtype=np.int64)
        used = np.flatnonzero(filled.any(axis=1))
        if not used.size:
            raise InputError(
                "The file is empty. It needs a header such as 'dataset,A,B', then a row of scores "
                "for each data set."
            )
        heads = {j: as_list(columns[j][top]) for j in used}
        used = used[[j == used[0] or not holds_marks(heads[j]) for j in used]]
        columns, filled = [columns[j] for j in used], filled[used]
        rows = list(zip(*(heads[j] for j in used), strict=True))
        header, span = find_header(rows, filled[:, top].T, list(given))

        remarks = remarks_in(columns, filled, widths) if len(columns) > 1 else {}
        remarks |= {int(top[i]): " ".join(filter(None, rows[i])) for i in range(span.start)}
        body[[*remarks, *top[span]]] = False
        for i in span:  # files that were joined end to end repeat their header
            remarks.pop(top[i], None)
            body[_rows_equal_to(rows[i], columns)] = False
        kept = [j for j, name in enumerate(header.names) if name or (filled[j] & body).any()]
        if not kept:
            raise InputError("The file has no table. It needs a header, then rows of scores.")
        chosen = slice(int(body.argmax()), None) if body[body.argmax() :].all() else body
        header = replace(header, names=[header.names[j] for j in kept])
        sheet = cls(header.names, [columns[j][chosen] for j in kept])
        if given:
            header = renamed(
                header, list(given), [sheet.holds_numbers(j) for j in range(len(kept))]
            )
        lines = names(text for _, text in sorted(remarks.items()))
        notes = (f"Set aside {counted(len(remarks), 'line')} of text: {lines}.",) * bool(remarks)
        columns = unmerged(with_spreads_raised(sheet.columns), header.names, sheet.holds_text)
        return cls(header.names, columns, notes, header.layered, header.measure)

    def __len__(self) -> int:
        return len(self.columns[0])

    def matches(self, name: str) -> list[int]:
        """Return the columns that the user may mean, forgiving case, punctuation and prefix."""
        for same in (clean_name, spelling, lambda text: spelling(unprefixed(text))):
            wanted = same(str(name))
            if found := [j for j, known in enumerate(self.header) if same(known) == wanted]:
                return found
        return []

    def find(self, name: str) -> int:
        found = self.matches(name)
        if len(found) > 1:
            raise InputError(f"Several columns are called {quoted(name)}. Rename all but one.")
        if not found:
            raise unknown_name("column", name, filter(None, self.header))
        return found[0]

    def labels(self, columns: Sequence[int], joiner: str = JOINER) -> Labels:
        self.label_together(columns)
        return Labels.joined([self._labels[j] for j in columns], joiner)

    def label_together(self, columns: Sequence[int]) -> None:
        """Find the distinct values of long columns side by side."""
        new = list(set(columns) - self._labels.keys())
        cells = [self.columns[j] for j in new]
        if len(new) > 1 and len(self) > _ROWS_WORTH_THREADS:
            with ThreadPoolExecutor() as pool:
                self._labels.update(zip(new, pool.map(Labels.of, cells), strict=True))
        else:
            self._labels.update(zip(new, map(Labels.of, cells), strict=True))

    def rows(self, chosen: Bools) -> Self:
        return replace(self, columns=[column[chosen] for column in self.columns])

    def noting(self, note: str) -> Self:
        return replace(self, notes=(*self.notes, note))

    def with_column(self, name: str, cells: Cells) -> Self:
        """Add a column, whose number is that of the columns before it."""
        return replace(self, header=[*self.header, name], columns=[*self.columns, cells])

    def holds_numbers(self, column: int) -> bool:
        return self._sample(column).numeric

    def holds_text(self, column: int) -> bool:
        return bool(self.sample(column)) and not self.holds_numbers(column)

    def holds_fractions(self, column: int) -> bool:
        """Say whether the column looks like measurements, not like names or counters."""
        return self._sample(column).fractional

    def holds_counts(self, column: int) -> bool:
        return self.holds_numbers(column) and not self.holds_fractions(column)

    def sample(self, column: int) -> list[str]:
        """Return cells from all along the column, without the gaps."""
        return self._sample(column).cells

    def _sample(self, column: int) -> Sample:
        if column not in self._samples:
            self._samples[column] = Sample.of(self.columns[column])
        return self._samples[column]


def _cells(column: pd.Series | pd.Index) -> Cells:
    """Take durations as seconds and dates as text. As floats, a missing one would be -9e18."""
    if _holds_strings(column.dtype) and not column.hasnans:
        return column.array
    cells = column.to_numpy()
    if cells.dtype.kind == "m":
        return cells / np.timedelta64(1, "s")
    return cells.astype(str).astype(object) if cells.dtype.kind == "M" else cells


def _holds_strings(dtype: object) -> bool:
    if isinstance(dtype, pd.CategoricalDtype):
        return dtype.categories.inferred_type == "string"
    return isinstance(dtype, pd.StringDtype)


def _columns_of(grid: pd.DataFrame) -> list[Cells]:
    if isinstance(grid.iloc[:, 0].dtype, pd.ArrowDtype | pd.CategoricalDtype):
        return [column.array for _, column in grid.items()]
    return list(grid.to_numpy().T)


def _rows_equal_to(row: Sequence[str], columns: list[Cells]) -> np.ndarray:
    rows = np.flatnonzero(np.asarray(columns[0] == row[0], dtype=bool))
    # If there is only one, it is that row itself.
    for cell, column in zip(row[1:], columns[1:], strict=True) if len(rows) > 1 else ():
        rows = rows[np.asarray(column[rows] == cell, dtype=bool)]
    return rows
