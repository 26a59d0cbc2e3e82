"""Lines such as 'dataset=iris model=kNN accuracy=0.95' as a grid of text."""

import re

from rankwise._files.errors import InputError, quoted
from rankwise._files.grid import Table, grid_of, require_extent

# A comma belongs to a value only between digits, as a decimal mark.
_PAIR = re.compile(r"""([\w./@-]++)=("[^"]*+"|'[^']*+'|(?:[^\s,;=|]|(?<=\d),(?=\d))*+)""")
_LINE = re.compile(rf"\s*+(?:{_PAIR.pattern}[\s,;|]*+){{3,}}")
_LINES_PROBED = 3


def is_log(sample: str) -> bool:
    lines = list(filter(str.strip, sample[:4096].splitlines()))[:_LINES_PROBED]
    return bool(lines) and all(map(_LINE.fullmatch, lines))


def read_log(text: str) -> list[Table]:
    records = []
    for line in filter(str.strip, text.splitlines()):
        pairs = _PAIR.findall(line) if _LINE.fullmatch(line) else []
        if not pairs or len(dict(pairs)) < len(pairs):
            raise InputError(
                f"The line {quoted(line)} is not made of distinct NAME=VALUE pairs like the first. "
                "Remove it, or put quotation marks around a value with blanks."
            )
        records.append({key: value.strip("\"'") for key, value in pairs})
    keys = list(dict.fromkeys(key for record in records for key in record))
    require_extent(len(records), len(keys))
    return [Table(grid_of([keys, *([record.get(key, "") for key in keys] for record in records)]))]
