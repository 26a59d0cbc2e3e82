"""A data file's column, described by its distinct values so that each is checked once."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rankwise._files.errors import InputError, quoted
from rankwise._files.grid import unguarded
from rankwise._files.numbers import GAP_WORDS
from rankwise.reducers.arrays import Bools, Floats, Ints
from rankwise.reducers.data.datafile import DataFile

_DECLARED_GAPS = frozenset({"", "?", "<null>"})
_GAPS_AMONG_NUMBERS = GAP_WORDS | _DECLARED_GAPS | {"."}
# Among words, "none", "failed" or "-" is a category like any other.
MISSING_WORDS = frozenset({"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"})
_GAPS = _DECLARED_GAPS | MISSING_WORDS
_STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"", "\u200b\ufeff")
_PLAIN = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
# Narrower than a score's spelling: "3*" or "5+" is a category here.
_SPELLED = (
    "[-+−–]?(?:(?:\\d+|\\d{1,3}(?:[ \u00a0\u202f'’,.]\\d{3})+)(?:[.,]\\d*)?|[.,]\\d+)"
    "(?:[eE][-+−]?\\d+)?(?: ?%)?"
)
# The first rows mostly settle whether a column has fractions, or many values.
_GLANCE = 256


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds distinct value `codes[i]`. `texts`, `numbers` and `gaps` describe those."""

    file: DataFile
    name: str

    @property
    def cells(self) -> pd.Series:
        return self.file.by_name[self.name]

    @cached_property
    def _distinct(self) -> tuple[Ints, pa.Array]:
        try:
            codes, distinct = pd.factorize(self.cells, use_na_sentinel=False)
        except (TypeError, NotImplementedError):
            raise InputError(
                f"The column {quoted(self.name)} holds lists or records. Give each of their "
                "values a column, or leave it out with --ignore."
            ) from None
        if self.cells.dtype.kind in "iuf":
            distinct = np.asarray(distinct).astype(str)
        elif self.file.kind == "typed" and not isinstance(self.cells.dtype, pd.StringDtype):
            distinct = [
                "" if gap else str(value).encode(errors="backslashreplace").decode()
                for value, gap in zip(distinct, distinct.isna(), strict=True)
            ]
        return codes, stripped(distinct)

    @property
    def codes(self) -> Ints:
        return self._distinct[0]

    @property
    def texts(self) -> pa.Array:
        return self._distinct[1]

    @cached_property
    def _sorted_out(self) -> tuple[Bools, Bools]:
        declared = self.name in self.file.declared
        numbers = matching(self.texts, _PLAIN if declared else _SPELLED)
        gaps = np.zeros(len(numbers), dtype=bool)
        others = self.texts.filter(~numbers)
        if numbers.any() and only_gaps(others, declared=declared):
            return numbers, ~numbers
        gaps[~numbers] = _among(others, _DECLARED_GAPS if declared else _GAPS)
        # A few numbers among words are words too, and say nothing about the decimal mark.
        return numbers & (declared or numbers.sum() >= (~numbers & ~gaps).sum()), gaps

    @property
    def like_numbers(self) -> Bools:
        return self._sorted_out[0]

    @cached_property
    def gaps(self) -> Bools:
        return self._sorted_out[1]

    @cached_property
    def numbers(self) -> Floats:
        """NaN for a word or a gap. `read_columns` fills in the rest, knowing the decimal mark."""
        return np.full(len(self.texts), np.nan)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.gaps))

    @property
    def words(self) -> Bools:
        return np.isnan(self.numbers) & ~self.gaps

    @cached_property
    def numeric(self) -> bool:
        return not self.words.any()

    @property
    def row_numbers(self) -> Floats:
        return self.numbers[self.codes]

    @property
    def _each_number(self) -> Floats:
        """Every number at least once, in whichever form is at hand."""
        return self.numbers

    @cached_property
    def whole(self) -> bool:
        parts = self._each_number[:_GLANCE], self._each_number
        return self.numeric and not any((np.floor(part) < part).any() for part in parts)

    @cached_property
    def filled(self) -> int:
        return int(self.counts[~self.gaps].sum() if self.gaps.any() else len(self.codes))

    @cached_property
    def variety(self) -> int:
        if self.numeric:
            return _count_distinct(self._each_number)
        return len(self.texts.filter(~self.gaps).unique())

    def has_more_values_than(self, count: int) -> bool:
        plainly = self.numeric and _count_distinct(self._each_number[: _GLANCE + count]) > count
        return plainly or self.variety > count

    @cached_property
    def labels(self) -> list[str]:
        """Spell the values as categories, so that 1, 1.0 and 1,0 are the same."""
        if self.numeric:
            # As floats, neighbours among long whole numbers would be one category.
            pairs = zip(self.numbers, self.texts.to_pylist(), strict=True)
            return [
                t if abs(n) >= 2**53 and t.lstrip("-").isdigit() else spelled(n) for n, t in pairs
            ]
        return [tidied(text) for text in self.texts.to_pylist()]

    def cite(self, values: Bools) -> str:
        """Begin a message about the first row that holds one of the distinct `values`."""
        row = int(values[self.codes].argmax())
        cell = quoted(self.texts[self.codes[row]].as_py())
        return f"{self.file.place(row)} has {cell} for {quoted(self.name)}"


@dataclass(frozen=True, eq=False)
class NumberColumn(Column):
    """A column whose rows were read as numbers at once. Few checks need its distinct values."""

    values: Floats  # NaN for a gap

    @cached_property
    def _of_distinct(self) -> Floats:
        values = np.empty(len(self.texts))
        values[self.codes] = self.values
        return values

    @cached_property
    def gaps(self) -> Bools:
        return np.isnan(self._of_distinct)

    @cached_property
    def numbers(self) -> Floats:
        return np.where(np.isinf(self._of_distinct), np.nan, self._of_distinct)

    @cached_property
    def numeric(self) -> bool:
        return not np.isinf(self.values).any()

    @property
    def row_numbers(self) -> Floats:
        return self.values

    @property
    def _each_number(self) -> Floats:
        return self.values

    @cached_property
    def filled(self) -> int:
        return len(self.values) - int(np.count_nonzero(np.isnan(self.values)))


def spelled(number: float) -> str:
    return repr(float(number) + 0.0).removesuffix(".0")


def stripped(cells: object) -> pa.Array:
    texts = pa.array(cells, from_pandas=True)
    if isinstance(texts, pa.ChunkedArray):
        texts = texts.combine_chunks()
    return pc.utf8_trim_whitespace(texts.cast(pa.large_string()).fill_null(""))


def matching(texts: pa.Array, pattern: str) -> Bools:
    return pc.match_substring_regex(texts, f"^(?:{pattern})$").to_numpy(zero_copy_only=False)


def only_gaps(texts: pa.Array, *, declared: bool) -> bool:
    """Say whether the texts that stand among a column's numbers all mean a gap."""
    if declared:
        return bool(_among(texts, _DECLARED_GAPS).all())
    return bool(_among(pc.utf8_lower(texts), _GAPS_AMONG_NUMBERS).all())


def _among(texts: pa.Array, words: frozenset[str]) -> Bools:
    return pc.is_in(texts, pa.array(words, texts.type)).to_numpy(zero_copy_only=False)


def _count_distinct(numbers: Floats) -> int:
    ordered = np.sort(numbers[~np.isnan(numbers)])
    return len(ordered) - int(np.count_nonzero(ordered[1:] == ordered[:-1]))


def tidied(text: str) -> str:
    """Drop the differences that an editor makes unasked, and a reader cannot see."""
    plain = unicodedata.normalize("NFC", unguarded(text)).translate(_STRAIGHT)
    return " ".join(plain.split())
