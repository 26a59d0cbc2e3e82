"""A score as papers print it: in bold, with a spread, a unit or a mark of significance."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rankwise._files.errors import InputError, quoted
from rankwise._files.latex import latex_as_text
from rankwise._files.numbers import (
    GAP_WORDS,
    Cells,
    DecimalMark,
    as_list,
    parse_numbers,
    plain_numbers,
    require_clear_points,
)

_NO_SCORE = GAP_WORDS | {
    *("t/o", "m/o", "t.o.", "to", "mo", "tle", "mle", "n/c", "n.c.", "n/d", "n.d.", "n.a", "nat"),
    *("time out", "timed out", "time-out", "out of memory", "out of time", "memout", "killed"),
    *("crash", "failure", "diverged", "err", "error", "×", "✗", "/", "–/–", "-nan"),
    *("todo", "tbd", "pending", "running"),
    *("#div/0!", "#value!", "#num!", "#ref!", "#nv"),
}
_LONGEST = 200
_BARE = re.compile(r"-?\d+(?:\.\d+)?")
_NUMBER_START = re.compile(r"[-+−–]?[.,]?\d")
_EMPHASIS = re.compile(r"\*\*|__|`|</?(?:b|i|u|em|strong)>|^[_*]|_$")
# East Asian keyboards type full-width forms. A zero-width space is dropped.
_AS_ASCII = {0xFEE0 + code: code for code in range(0x21, 0x7F)} | {0x200B: None}
_RAISED = str.maketrans("⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "-+0123456789")
_POWER_OF_TEN = re.compile(
    r"(?:\s*[×x·⋅*]\s*|(?P<alone>(?<![\d.,])(?=10[\^⁻])))10"
    r"(?P<power>\^\s*[-+−–]?\d+|[-−–]\d+|[⁻⁺]?[⁰¹²³⁴-⁹]+)"
)
_SIZE = r"(?:\d{1,3}(?:[\s'’]\d{3})+(?:[.,]\d+)?|[.,]?\d[\d.,]*)(?:[eE][-+−–]?\d+)?"
_UNIT = r"(?:%|ms|s|sec|min|h)"
_PLUS_MINUS = r"(?:±|\+/?[-−])"
MARK = r"[-+−–=≈~∼*∗⋆★†‡§•∙◦∘○●↑↓▲▼△▽⁺⁻ᵃᵇᶜᵈ]"  # noqa: RUF001
_MARKS = rf"(?:\s*(?:{MARK}|\({MARK}\)|\^\s*(?:{MARK}|[a-z](?:,?[a-z])*+))|\sv)*+"
# A gain over a baseline, as in 0.91 (+0.02).
_CHANGE = rf"[-+−–↑↓]\s*{_SIZE}%?"
# Slow to compile, and not needed for names and bare numbers.
_CELL = rf"""(?xi)
        (?P<number>[-+−–]?{_SIZE}) \s*(?P<unit>{_UNIT})? [*†‡]*
        (?: \s*(?:\^\s*)?{_PLUS_MINUS}\s*(?P<spread>{_SIZE}|nan) \s*(?P<last_unit>{_UNIT})?
          | \s*\(\s*{_PLUS_MINUS}?\s*(?P<bracketed>{_SIZE}|nan)\s*{_UNIT}?\s*\)
          | \s*[(\[]\s*[-−]?{_SIZE}\s*[-–,;]\s*[-−]?{_SIZE}\s*[)\]] )?
        (?:\s*[(\[]\d+(?:\.5)?[)\]])?
        (?:\s*_?(?:\({_CHANGE}\)|(?=[↑↓]){_CHANGE}))?
        {_MARKS}"""
_GAP_WITH_TRIMMINGS = re.compile(rf"(.+?)\s*(?:\(\s*\1\s*\)|±\s*\1)?{_MARKS}")


class Printed(NamedTuple):
    """The parts of a cell, still as text. A gap has no number."""

    number: str = ""
    unit: str = ""
    spread: str = ""
    bracketed: str = ""


GAP = Printed()


@lru_cache(maxsize=2**14)
def read_cell(cell: str) -> Printed | None:
    """Take a cell apart, or return None if it is neither a score nor a word for a gap."""
    if len(cell) > _LONGEST:
        return None
    if _BARE.fullmatch(cell):
        return Printed(cell)
    text = latex_as_text(cell) if "\\" in cell or "$" in cell else cell
    text = _EMPHASIS.sub("", text.translate(_AS_ASCII).strip()).strip()
    numeric = _NUMBER_START.match(text)
    if numeric and (match := re.fullmatch(_CELL, _POWER_OF_TEN.sub(_as_exponent, text))):
        unit = match["unit"] or match["last_unit"] or ""
        return Printed(match["number"], unit, match["spread"] or "", match["bracketed"] or "")
    text = text.casefold()
    trimmed = _GAP_WITH_TRIMMINGS.fullmatch(text)
    return GAP if text in _NO_SCORE or (trimmed and trimmed[1] in _NO_SCORE) else None


def _as_exponent(match: re.Match[str]) -> str:
    mantissa = "" if match["alone"] is None else "1"
    return mantissa + "e" + match["power"].lstrip("^ ").translate(_RAISED)


def is_score(cell: object) -> bool:
    return bool((printed := read_cell(str(cell))) and printed.number)


def is_no_score(cell: object) -> bool:
    return read_cell(str(cell)) == GAP


def parse_scores(
    cells: Cells, *, place: Callable[[int], str], decimal: DecimalMark | None = None
) -> tuple[NDArray[np.float64], NDArray[np.float64] | None]:
    """Return the scores, with NaN for a gap, and their printed spreads if any has one."""
    if decimal is None:
        require_clear_points(cells, place)
    if (plain := plain_numbers(cells, decimal)) is not None and not np.isinf(plain).any():
        return plain, None
    if plain is not None:
        return parse_numbers(cells, place=place, decimal=decimal), None
    originals = as_list(cells)
    # A cell that cannot be taken apart goes on whole, to be refused in its own words.
    parts = [read_cell(str(cell)) or Printed(str(cell)) for cell in originals]
    _require_one_unit(parts, originals, place)
    bracketed = [part.bracketed for part in parts if part.bracketed]
    ranks = all(re.fullmatch(r"[1-9]\d*(?:[.,][05]0?)?", text) for text in bracketed)
    ranks &= any(re.fullmatch(r"[12](?:[.,][05]0?)?", text) for text in bracketed)
    spreads = [part.spread or ("" if ranks else part.bracketed) for part in parts]
    numbers = [
        cell if isinstance(cell, float) else part.number
        for cell, part in zip(originals, parts, strict=True)
    ]
    count = len(numbers)
    # Read together, a spread such as 0,02 settles the decimal mark of 1,234.
    both = np.array(numbers + (spreads if any(spreads) else []), dtype=object)
    values = parse_numbers(both, place=lambda i: place(i % count), decimal=decimal)
    return values[:count], values[count:] if any(spreads) else None


def _require_one_unit(parts: list[Printed], cells: list[str], place: Callable[[int], str]) -> None:
    first: dict[str, int] = {}
    for i, part in enumerate(parts):
        if part.unit not in first and is_score(part.number):
            first[part.unit] = i
    if len(first) > 1:
        one, other, *_ = first.values()
        advice = "as percentages, or none" if "%" in first else "in one unit"
        raise InputError(
            f"The score for {place(one)} is {quoted(cells[one])} but that for {place(other)} is "
            f"{quoted(cells[other])}. Write all scores {advice}."
        )
