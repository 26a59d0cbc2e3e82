"""Named columns, from a file's grid or from a DataFrame."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rankwise._files.errors import InputError, counted, names, quoted, unknown_name
from rankwise._files.numbers import is_gap, is_number
from rankwise.stats.arrays import Bools
from rankwise.stats.reading.labels import Labels, clean_name
from rankwise.stats.reading.vocabulary import means, spelling

_SAMPLE_ROWS = 200


@dataclass(frozen=True, eq=False)
class Sheet:
    header: list[str]
    columns: list[NDArray[Any]]
    notes: tuple[str, ...] = ()

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> Self:
        """Take the index as the first columns."""
        if frame.columns.nlevels > 1:
            raise InputError(
                "The DataFrame has several levels of column names. Select one score, so that each "
                "column is a method."
            )
        levels = [frame.index.get_level_values(i) for i in range(frame.index.nlevels)]
        header = ["" if level.name is None else level.name for level in levels]
        columns = [*levels, *(column for _, column in frame.items())]
        return cls(
            [clean_name(name) for name in (*header, *frame.columns)],
            [_cells(column.to_numpy()) for column in columns],
        )

    @classmethod
    def from_grid(cls, grid: pd.DataFrame) -> Self:
        """Find the header, and set aside titles, remarks and whatever is blank."""
        cells = grid.to_numpy()
        filled = cells != ""
        used = np.ix_(filled.any(axis=1), filled.any(axis=0))
        cells, filled = cells[used], filled[used]
        if not cells.size:
            raise InputError(
                "The file is empty. It needs a header such as 'dataset,A,B', then a row of scores "
                "for each data set."
            )
        top = _header_row(filled)
        header = [clean_name(name) for name in cells[top]]
        _require_header(header)

        aside = np.arange(len(cells)) < top
        if len(header) > 1:
            # A sentence alone on its row is a remark; a few words may be a data set with gaps.
            for row in np.flatnonzero(filled.sum(axis=1) == 1):
                text = str(cells[row, filled[row].argmax()]).strip()
                aside[row] |= text.count(" ") > 3 or ": " in text or text.startswith(("#", "*"))
        remarks = [" ".join(filter(None, row)) for row in cells[aside]]
        # Files that were joined end to end repeat their header.
        body = ~aside & (cells != cells[top]).any(axis=1)
        kept = [j for j, name in enumerate(header) if name or filled[body, j].any()]
        note = f"Set aside {counted(len(remarks), 'line')} of text: {names(remarks)}."
        return cls(
            [header[j] for j in kept], [cells[body, j] for j in kept], (note,) if remarks else ()
        )

    def find(self, name: str) -> int:
        """Return the column that the user means, forgiving letter case and punctuation."""
        for same in (clean_name, spelling):
            found = [j for j, known in enumerate(self.header) if same(known) == same(str(name))]
            if len(found) > 1:
                raise InputError(f"Several columns are called {quoted(name)}. Rename all but one.")
            if found:
                return found[0]
        raise unknown_name("column", name, filter(None, self.header))

    def labels(self, columns: list[int]) -> Labels:
        return Labels.joined([Labels.of(self.columns[j]) for j in columns])

    def rows(self, chosen: Bools) -> Self:
        return replace(self, columns=[column[chosen] for column in self.columns])

    def holds_numbers(self, column: int) -> bool:
        """Judge by the majority, so that a typo does not disguise a column of scores."""
        sample = self.sample(column)
        return 2 * sum(map(is_number, sample)) >= len(sample) > 0

    def holds_fractions(self, column: int) -> bool:
        """Say whether the column looks like measurements, not like names or counters."""
        return self.holds_numbers(column) and any(
            is_number(cell) and not cell.removesuffix(".0").isdigit()
            for cell in self.sample(column)
        )

    def sample(self, column: int) -> list[str]:
        """Return cells from all along the column, without the gaps."""
        cells = self.columns[column]
        spaced = cells[:: max(1, len(cells) // _SAMPLE_ROWS)].tolist()
        return [str(cell).strip() for cell in spaced if not is_gap(cell)]


def _cells(column: NDArray[Any]) -> NDArray[Any]:
    """Take durations as seconds and dates as text. As floats, a missing one would be -9e18."""
    if column.dtype.kind == "m":
        return column / np.timedelta64(1, "s")
    return column.astype(str).astype(object) if column.dtype.kind == "M" else column


def _header_row(filled: Bools) -> int:
    """Return the first row that is as wide as most are. A title is narrower."""
    sample = filled[:_SAMPLE_ROWS]
    widths = sample.shape[1] - sample[:, ::-1].argmax(axis=1)
    tabular = sample.sum(axis=1) > 1
    if not tabular.any():
        return 0
    tally = Counter(widths[tabular].tolist())
    usual = max(tally, key=lambda width: (tally[width], width))
    return int((tabular & (widths >= usual)).argmax())


def _require_header(header: list[str]) -> None:
    named = any(means(name, "dataset") or means(name, "method") for name in header)
    if any(map(is_number, header)) and not named and not means(header[0], "row name"):
        raise InputError(
            f"The first full row, {names(header)}, looks like scores, not like a header. Start "
            "the table with a name for every column, and call the first 'dataset'."
        )
