"""Names of methods, data sets and runs, held as one small number for each row."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from rankwise._files.errors import printable
from rankwise._files.grid import unguarded
from rankwise._files.numbers import Cells, as_list
from rankwise.stats.arrays import Bools, Ints
from rankwise.stats.reading.vocabulary import spelling

JOINER = " / "


def clean_name(name: object) -> str:
    """Drop the differences that nobody can see: stray blanks and how accents are encoded."""
    if (text := str(name)).isascii() and text.isprintable() and " " not in text:
        return unguarded(text)
    text = unicodedata.normalize("NFC", printable(text)).replace("\u200b", "")
    return unguarded(" ".join(text.replace("\ufeff", "").split()))


@dataclass(frozen=True, eq=False)
class Labels:
    """Row i is called names[codes[i]]. Names are distinct, and in order of first appearance."""

    codes: Ints
    names: list[str]

    @classmethod
    def of(cls, cells: Cells) -> Self:
        try:
            codes, distinct = pd.factorize(cells)
        except TypeError:  # scikit-learn's parameters are dictionaries
            codes, distinct = pd.factorize(np.array(list(map(str, cells)), dtype=object))
        # pandas codes a missing cell as -1, which picks the empty name at the end.
        missing = [""] * bool(codes.min(initial=0) < 0)
        return cls.merged(codes, [*map(clean_name, as_list(distinct)), *missing], bool(missing))

    @classmethod
    def joined(cls, parts: Sequence[Self], joiner: str = JOINER) -> Self:
        """Name each row by several columns, leaving out those that never change."""
        first, *others = [part for part in parts if len(part.names) > 1] or parts[:1]
        for other in others:
            width = len(other.names)
            codes, pairs = pd.factorize(first.codes * width + other.codes)
            halves = [(first.names[i // width], other.names[i % width]) for i in pairs.tolist()]
            first = cls.merged(codes, [joiner.join(filter(None, half)) for half in halves])
        return first

    @classmethod
    def merged(cls, codes: Ints, names: list[str], renumber: bool = False) -> Self:
        """Make one of the names that are equal."""
        if len(set(names)) == len(names) and not renumber:
            return cls(codes, names)
        same, distinct = pd.factorize(np.array(names, dtype=object))
        return cls(same, distinct.tolist()).take(codes)

    def take(self, rows: Ints | Bools) -> Self:
        codes, used = pd.factorize(self.codes[rows])
        return type(self)(codes, [self.names[i] for i in used.tolist()])

    def matching(self, test: Callable[[str], bool]) -> Bools:
        return np.array([test(name) for name in self.names], dtype=bool)[self.codes]

    def picked(self, wanted: str) -> list[str]:
        """Return the names that the user means. 'F1 / Mean' picks from two sets of labels."""
        parts = [wanted, *wanted.split(JOINER)]
        for same in (str.casefold, spelling):
            if found := [name for name in self.names if name and same(name) in map(same, parts)]:
                return found
        return []

    def __getitem__(self, row: int) -> str:
        return self.names[self.codes[row]]
