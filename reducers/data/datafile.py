"""A data file's cells under their column names, before any of them is interpreted."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Literal

import pandas as pd

from rankwise._files.errors import InputError, quoted, unknown_name
from rankwise.reducers.arrays import Ints
from rankwise.reducers.data.dataset import Attribute

DATA_SUFFIXES = (".dat", ".arff", ".csv", ".tsv", ".data", ".parquet", ".xlsx", ".xls", ".ods")
_SUFFIXES = "|".join(map(re.escape, (*DATA_SUFFIXES, ".txt", ".png", ".jpg", ".jpeg")))
_ENDING = re.compile(rf"({_SUFFIXES})?(\.gz|\.zip)?$", re.IGNORECASE)

ColumnKey = str | int


@dataclass(frozen=True, kw_only=True, eq=False)
class Source:
    """What it takes to write more of a text file. Lines count from 1.

    `starts` has the first line of every record, blank ones too, and `head` those of the header.
    The data's columns stand at `positions` among `width` fields.
    """

    path: Path
    data: bytes = field(repr=False)
    encoding: str
    separator: str
    starts: Ints
    head: list[int]
    positions: list[int] = field(default_factory=list)
    width: int = 0

    @property
    def written_encoding(self) -> str:
        """Keep the mark by which Excel knows UTF-8."""
        return "utf-8-sig" if self.data.startswith(codecs.BOM_UTF8) else self.encoding


@dataclass(frozen=True, kw_only=True, eq=False)
class DataFile:
    """`cells` is indexed by the numbers of the lines or rows that messages cite.

    A KEEL or ARFF header fills `declared`, and may name `inputs` and an `output`.
    """

    name: str
    kind: Literal["keel", "arff", "text", "typed"]
    cells: pd.DataFrame
    has_header: bool = True
    declared: dict[str, Attribute] = field(default_factory=dict)
    inputs: list[str] | None = None
    output: str | None = None
    notes: tuple[str, ...] = ()
    source: Source | None = None

    @cached_property
    def columns(self) -> list[str]:
        return list(self.cells.columns)

    @cached_property
    def by_name(self) -> dict[str, pd.Series]:
        return dict(self.cells.items())

    @cached_property
    def _by_spelling(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in self.columns:
            found.setdefault(name.casefold(), []).append(name)
        return found

    def place(self, row: int) -> str:
        return f"{'Row' if self.kind == 'typed' else 'Line'} {self.cells.index[row]}"

    def named(self, key: ColumnKey) -> str | None:
        """Find a column by its name, in any letter case if that leaves no doubt."""
        wanted = str(key).strip()
        alike = self._by_spelling.get(wanted.casefold(), [])
        return wanted if wanted in alike else alike[0] if len(alike) == 1 else None

    def column(self, key: ColumnKey) -> str:
        """Find a column by its name, or else by its number from 1."""
        numbered = (name for k, name in enumerate(self.columns, 1) if str(k) == str(key).strip())
        found = self.named(key) or next(numbered, None)
        if found is None:
            raise unknown_name("column", key, self.columns)
        return found


def column_names(header: list[object]) -> list[str]:
    """Name a nameless column by its number, and refuse a name that is used twice."""
    given = [" ".join(str(cell).split()) or str(number) for number, cell in enumerate(header, 1)]
    for name in [name for name, count in Counter(given).items() if count > 1][:1]:
        raise InputError(
            f"Two columns are called {quoted(name)}. Rename one, or pass --no-header if the first "
            "row is data."
        )
    return given


def as_path(path: object, role: str) -> Path:
    if not isinstance(path, str | PathLike):
        raise InputError(f"{role} must be a file's path, but its type is {type(path).__name__}.")
    return Path(path)


def dataset_name(path: Path) -> str:
    return _ENDING.sub("", path.name, count=1)


@contextmanager
def citing(source: object) -> Iterator[None]:
    """Name the file in a refusal, if the source is one."""
    try:
        yield
    except InputError as error:
        if not isinstance(source, str | PathLike):
            raise
        raise InputError(f"In {quoted(Path(source).name)}: {error}") from error
