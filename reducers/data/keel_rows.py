"""The rows of a KEEL or ARFF file."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rankwise._files.errors import InputError, quoted
from rankwise._files.grid import require_extent
from rankwise.reducers.arrays import Ints
from rankwise.reducers.data.columns import matching
from rankwise.reducers.data.dataset import Attribute

_QUOTED = r"""'(?:[^'\\]|\\.|'')*+'|"(?:[^"\\]|\\.|"")*+" """.strip()
_CELL = re.compile(rf"(?:^|,)(\s*(?:{_QUOTED})\s*(?=,|$)|[^,]*)")
_WORD = re.compile(rf"{_QUOTED}|\S+")
# A value whose quotation marks, if it has any, can simply be dropped.
_SIMPLE = r"""(?:[^,'"]*| *'[^,'"\\]*' *| *"[^,'"\\]*" *)"""

Attributes = dict[str, Attribute | None]  # None for free text


def read_rows(lines: pa.Array, numbers: Ints, attributes: Attributes) -> pd.DataFrame:
    """Split all ordinary lines at once, and the few others one by one."""
    require_extent(len(lines), len(attributes))
    simple = matching(lines, r"""[^{'"][^'"]*""")
    bare = lines
    if not simple.all():
        simple = matching(lines, f"{_SIMPLE}(?:,{_SIMPLE})*") & ~matching(lines, r"\{.*")
        bare = pc.replace_substring(pc.replace_substring(lines, "'", ""), '"', "")
    split = pc.split_pattern(bare, ",")
    cells, offsets = split.flatten(), split.offsets.to_numpy().astype(np.int64)
    starts, widths = offsets[:-1], np.diff(offsets)
    others = np.flatnonzero(~simple | (widths != len(attributes)) | (widths == 1))
    if len(others):
        pairs = zip(lines.take(others).to_pylist(), numbers[others], strict=True)
        rows = [pa.array(_row(line, number, attributes), cells.type) for line, number in pairs]
        starts[others] = len(cells) + len(attributes) * np.arange(len(others))
        cells = pa.concat_arrays([cells, *rows])
    cells = pc.utf8_trim_whitespace(cells).cast(pa.string())
    columns = (
        pd.arrays.ArrowExtensionArray(cells.take(starts + k)) for k in range(len(attributes))
    )
    return pd.DataFrame(dict(zip(attributes, columns, strict=True)), numbers, copy=False)


def _row(line: str, number: int, attributes: Attributes) -> list[str]:
    if line[0] == "{" and line[-1] == "}":
        return _sparse_row(line[1:-1], number, attributes)
    cells = split_values(line)
    if len(cells) == 1:  # ARFF also allows tabs and spaces between values
        cells = [unquoted(word) for word in _WORD.findall(line)]
    if len(cells) != len(attributes):
        raise InputError(
            f"Line {number} has {len(cells)} values, but the header declares {len(attributes)} "
            "attributes. Values are separated by commas, and decimals by a point."
        )
    return cells


def _sparse_row(pairs: str, number: int, attributes: Attributes) -> list[str]:
    """Read ARFF's {position value, ...}, which leaves out zeros and first nominal values."""
    cells = [a.values[0] if a and a.values else "0" for a in attributes.values()]
    for position, value in re.findall(rf"([^\s,]+)\s*({_QUOTED}|[^,]*)", pairs):
        if not (position.isdecimal() and len(position) < 10 and int(position) < len(cells)):
            raise InputError(
                f"Line {number} has {quoted(position)} where an attribute's position from 0 to "
                f"{len(cells) - 1} must be."
            )
        cells[int(position)] = unquoted(value)
    return cells


def split_values(line: str) -> list[str]:
    if "'" not in line and '"' not in line:
        return line.split(",") if line else []
    return [unquoted(cell) for cell in _CELL.findall(" " + line)]


def unquoted(text: str) -> str:
    text = text.strip()
    if len(text) < 2 or text[0] != text[-1] or text[0] not in "'\"":
        return text
    return re.sub(rf"""\\(['"\\])|{text[0]}({text[0]})""", r"\1\2", text[1:-1])
