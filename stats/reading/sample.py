"""A few cells of a column, which tell what kind of column it is."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rankwise._files.numbers import Cells, as_list
from rankwise._files.printed import GAP, Printed, read_cell

_ROWS = 60
# Steps of the golden ratio fall in with no period of the rows.
_PLACES = np.sort(np.arange(_ROWS) * 0.618034 % 1)


@dataclass(frozen=True)
class Sample:
    """`cells` has no gaps. A `numeric` column is `fractional` unless it only counts."""

    cells: list[str]
    numeric: bool
    fractional: bool

    @classmethod
    def of(cls, column: Cells) -> Self:
        if len(column) > _ROWS:
            column = column[np.unique((_PLACES * len(column)).astype(np.int64))]
        texts = list(map(str, as_list(column)))
        parts = {text: read_cell(text) for text in set(texts)}
        gaps = {text for text, part in parts.items() if part == GAP}
        scores = {text: part for text, part in parts.items() if part and part.number}
        cells = [text.strip() for text in texts if text not in gaps]
        # Judge by the majority, so that a typo does not disguise a column of scores.
        numeric = 2 * sum(map(scores.__contains__, texts)) >= len(cells) > 0
        return cls(cells, numeric, numeric and not all(map(_is_count, scores.values())))


def _is_count(cell: Printed) -> bool:
    return cell.number.removesuffix(".0").isdigit() and not any(cell[1:])
