"""Undoing what makes a table pleasant to read: merged cells, remarks, marks and small print."""

import re
from collections.abc import Callable

import numpy as np

from rankwise._files.numbers import Cells
from rankwise._files.printed import MARK
from rankwise.stats.arrays import Bools, Ints
from rankwise.stats.reading.vocabulary import means

_MARK_OR_TALLY = re.compile(rf"\s*(?:{MARK}+|v|±|\(?\d+/\d+/\d+\)?)?\s*")
_SMALL_PRINT = re.compile(r"\s*(?:\(.+\)|±.+)\s*")


def holds_marks(texts: list[str]) -> bool:
    """Find a column without a name that has only the marks for the scores beside it."""
    return all(map(_MARK_OR_TALLY.fullmatch, texts)) and sum(map(bool, texts)) > 1


def remarks_in(columns: list[Cells], filled: Bools, widths: Ints) -> dict[int, str]:
    """A sentence alone on its row is a remark; a few words may be a data set with gaps."""
    found = {}
    for row in np.flatnonzero(widths == 1).tolist():
        text = str(columns[filled[:, row].argmax()][row]).strip()
        sentence = text.count(" ") > 3 or ": " in text or text.endswith(":")
        if sentence or text.startswith(("#", "*", "%", "†")) or means(text, "section"):
            found[row] = text.removesuffix(":")
    return found


def with_spreads_raised(columns: list[Cells]) -> list[Cells]:
    """Join a row such as '(0.01), (0.02)' to the scores above it."""
    if len(columns) < 2:
        return columns
    unnamed = np.flatnonzero(np.asarray(columns[0] == "", dtype=bool))
    rows = [
        row
        for row in unnamed[unnamed > 0].tolist()
        if all(_SMALL_PRINT.fullmatch(column[row]) or not column[row] for column in columns)
    ]
    if not rows:
        return columns
    grid = np.column_stack([np.asarray(column, dtype=object) for column in columns])
    grid[np.array(rows) - 1] += grid[rows]
    return list(np.delete(grid, rows, axis=0).T)


def unmerged(
    columns: list[Cells], header: list[str], holds_text: Callable[[int], bool]
) -> list[Cells]:
    """Repeat the names that stand once for a group of rows, as merged cells do."""
    columns = list(columns)
    for j, following in enumerate(header[1:]):
        keyed = means(following, "run") or means(following, "problem size")
        named = np.asarray(columns[j] != "", dtype=bool)
        if named.all() or not named[0] or not (keyed or holds_text(j + 1)):
            break
        written = columns[j][named]
        # A name that is merely forgotten is repeated on other rows, and is rare.
        repeated = len(set(written.tolist())) < len(written)
        if repeated and (j == 0 or 3 * (~named).sum() < len(named)):
            break
        columns[j] = written[named.cumsum() - 1]
    return columns
