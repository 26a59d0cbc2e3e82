"""Cells of text as numbers."""

import re
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import product
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.extensions import ExtensionArray

from rankwise._files.errors import InputError, quoted

DecimalMark = Literal["point", "comma"]
Cells: TypeAlias = NDArray[Any] | ExtensionArray

# What people and programs write where a run gave no score.
GAP_WORDS = frozenset(
    {"", "-", "--", "---", "–", "—", "−", "?", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "none"}
    | {"null", "oom", "oot", "dnf", "timeout", "fail", "failed", "crashed", "missing"}
)

_CELLS_TO_A_THREAD = 2**17
_SAMPLE = 200
_PROBED = 32
_NUMBER = re.compile(
    r"""(?P<sign>[-+−–]?)
        (?P<digits>\d{1,3}(?:[\s'’]\d{3})+(?:[.,]\d+)? | [.,]?\d[\d.,]*)
        (?P<exponent>[eE][-+−–]?\d+)?
        \s*(?P<percent>%?)""",
    re.VERBOSE,
)
_TYPED_NUMBERS = ("floating", "integer", "mixed-integer-float")
_SWAPPED_MARKS = bytes.maketrans(b",.", b".,")
_SURE_DECIMAL_COMMA = r"^[-+]?(0|\d{4,}),|,(\d\d?|\d{4,})(\D|$)"
# The digits that each decimal mark can explain, with the other mark grouping thousands.
_READINGS = {
    "point": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d*)?"),
    "comma": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?"),
}
_TO_PLAIN = {"point": str.maketrans("", "", ","), "comma": str.maketrans(",", ".", ".")}


def as_list(cells: Cells) -> list[Any]:
    """Several times as fast as the `tolist` of pandas' own arrays."""
    return (cells if isinstance(cells, np.ndarray) else cells.to_numpy(object)).tolist()


def interleaved(columns: list[Cells]) -> Cells:
    """Return the cells of the first row, then those of the second, and so on."""
    if any(isinstance(column, np.ndarray) for column in columns):
        kind = None if all(column.dtype.kind in "fiub" for column in columns) else object
        return np.column_stack([np.asarray(column, dtype=kind) for column in columns]).ravel()
    import pyarrow

    # A Python object for each text would take ten times the memory.
    texts = [pyarrow.array(column).cast(pyarrow.large_string()) for column in columns]
    whole = pyarrow.concat_arrays([part for text in texts for part in _chunks(text)])
    order = np.arange(len(whole)).reshape(len(columns), -1).T.ravel()
    return pd.arrays.ArrowExtensionArray(whole.take(order))


def _chunks(array: Any) -> list[Any]:
    return getattr(array, "chunks", [array])


def is_gap(cell: object) -> bool:
    return str(cell).strip().casefold() in GAP_WORDS


def is_number(cell: object) -> bool:
    return _NUMBER.fullmatch(str(cell).strip()) is not None


def is_run_of_numbers(word: str) -> bool:
    """Know digits that no decimal mark explains as one number, such as 1,0.5,0.6."""
    match = _NUMBER.fullmatch(word)
    return match is not None and not _readings(match)


def require_clear_points(cells: Cells, place: Callable[[int], str]) -> None:
    """Refuse 1.048 among 784 and 912, as a German spreadsheet prints whole numbers."""
    head = as_list(cells[:_SAMPLE])
    texts = [cell.strip() if isinstance(cell, str) else "0.0" for cell in head]
    dotted = [i for i, text in enumerate(texts) if "." in text or "," in text]
    if not (dotted and all(re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", texts[i]) for i in dotted)):
        return
    # 100 is whole among percentages too.
    if len({text for text in texts if re.fullmatch(r"[1-9]\d\d", text)} - {"100"}) > 1:
        raise _unclear_mark("score", cells[dotted[0]], place(dotted[0]))


def _unclear_mark(noun: str, cell: object, place: str) -> InputError:
    return InputError(
        f"The {noun} {quoted(cell)} for {place} could have decimals or thousands. Use one decimal "
        "mark throughout, and name it with --decimal comma or --decimal point."
    )


def parse_numbers(
    cells: Cells,
    *,
    place: Callable[[int], str],
    decimal: DecimalMark | None = None,
    noun: str = "score",
) -> NDArray[np.float64]:
    """Read cells on the scale they are printed in; a gap becomes NaN.

    `place(i)` says where cell i is, and `noun` what it is, for error messages.
    """
    values = plain_numbers(cells, decimal)
    if values is None:
        values = _one_by_one(cells, place, decimal, noun)
    for i in np.flatnonzero(np.isinf(values))[:1]:
        advice = (
            "If the run failed, empty the cell and pass --missing worst, which ranks it below "
            "every score."
            if noun == "score"
            else "Correct the cell, or empty it."
        )
        raise InputError(f"The {noun} {quoted(cells[i])} for {place(i)} is infinite. {advice}")
    return values


def plain_numbers(cells: Cells, decimal: DecimalMark | None) -> NDArray[np.float64] | None:
    """Read all cells at once if each is a gap or a bare number with the same decimal mark."""
    if isinstance(cells, pd.Categorical):
        codes, distinct = pd.factorize(cells)
        values = plain_numbers(np.asarray(distinct), decimal)
        return None if values is None else np.append(values, np.nan)[codes]
    if cells.dtype.kind in "fiub":
        return np.array(cells, dtype=np.float64)
    if not len(cells):
        return np.empty(0)
    import pyarrow
    import pyarrow.compute as pc

    if cells.dtype == object and pd.api.types.infer_dtype(cells) in _TYPED_NUMBERS:
        with suppress(OverflowError, TypeError):
            return np.array(cells, dtype=np.float64)
    try:
        text = pyarrow.array(cells, pyarrow.string(), from_pandas=True)
    except (pyarrow.ArrowException, UnicodeError):
        return None

    def commas_are_decimal() -> bool:
        found = (pc.match_substring_regex(part, _SURE_DECIMAL_COMMA) for part in (head, text))
        return any(pc.any(sure).as_py() for sure in found)

    head = text[:_PROBED]
    for mark, worded in product([decimal] if decimal else ["point", "comma"], (False, True)):
        with suppress(pyarrow.ArrowInvalid):
            # A cast words an error for every cell that fails, which takes ten times as long.
            _cast(head, mark, worded)
            if mark == "point" or decimal or commas_are_decimal():
                return _cast(text, mark, worded)
    return None


def _cast(text: Any, mark: str, worded: bool) -> NDArray[np.float64]:
    """Convert Arrow's text. Blanks and words for gaps cost more, and are allowed if `worded`."""
    import pyarrow
    import pyarrow.compute as pc

    def part(start: int) -> NDArray[np.float64]:
        cells = text[start : start + _CELLS_TO_A_THREAD]
        cells = pc.utf8_trim_whitespace(cells) if worded else cells
        gaps = (
            pc.is_in(pc.ascii_lower(cells), pyarrow.array(GAP_WORDS))
            if worded
            else pc.equal(cells, pyarrow.scalar("", cells.type))
        )
        if pc.any(gaps).as_py():
            # A copy, since older versions of Arrow garble a slice here.
            cells = pc.if_else(gaps, None, pyarrow.concat_arrays(_chunks(cells)))
        if mark == "comma":
            cells = _with_marks_swapped(cells)
        return pc.cast(cells, pyarrow.float64()).to_numpy(zero_copy_only=False)

    if len(text) <= _CELLS_TO_A_THREAD:
        return np.array(part(0))
    with ThreadPoolExecutor(pyarrow.cpu_count()) as pool:
        return np.concatenate(list(pool.map(part, range(0, len(text), _CELLS_TO_A_THREAD))))


def _with_marks_swapped(text: Any) -> Any:
    """Commas become points. A point becomes a comma, so that its cell is not read as a number."""
    import pyarrow

    own = pyarrow.concat_arrays(_chunks(text))  # a slice shares all the bytes
    *layout, characters = own.buffers()
    swapped = pyarrow.py_buffer(bytes(characters or b"").translate(_SWAPPED_MARKS))
    return pyarrow.Array.from_buffers(own.type, len(own), [*layout, swapped])


def _one_by_one(
    cells: Cells, place: Callable[[int], str], decimal: DecimalMark | None, noun: str
) -> NDArray[np.float64]:
    values = np.full(len(cells), np.nan)
    undecided: list[tuple[int, re.Match[str]]] = []
    marks_seen: Counter[str] = Counter()
    first_by_unit: dict[str, int] = {}
    for i, cell in enumerate(cells):
        if is_gap(cell):
            continue
        if isinstance(cell, float):
            values[i] = cell
            continue
        match = _NUMBER.fullmatch(str(cell).strip())
        readings = _readings(match) if match else {}
        if match is None or not readings:
            raise InputError(
                f"The {noun} for {place(i)} is {quoted(cell)}, which is not a number. Correct the "
                f"cell, or empty it if there is no {noun}."
            )
        first_by_unit.setdefault(match["percent"], i)
        if len(set(readings.values())) > 1:
            undecided.append((i, match))
        else:
            values[i] = next(iter(readings.values()))
            marks_seen.update(list(readings) if len(readings) == 1 else [])

    if len(first_by_unit) > 1:
        percent, bare = first_by_unit["%"], first_by_unit[""]
        raise InputError(
            f"The {noun} for {place(percent)} is {quoted(cells[percent])} but that for "
            f"{place(bare)} is {quoted(cells[bare])}. Write all {noun}s as percentages, or none."
        )
    mark = decimal or _likely_mark([match["digits"] for _, match in undecided], marks_seen)
    for i, match in undecided:
        if mark is None:
            raise _unclear_mark(noun, cells[i], place(i))
        values[i] = _readings(match)[mark]
    return values


def _likely_mark(undecided: list[str], marks_seen: Counter[str]) -> str | None:
    """Choose the decimal mark for numbers such as 1,234 from what the other cells use."""
    if not marks_seen:
        return None if any("," in digits for digits in undecided) else "point"
    (mark, evidence), *rivals = marks_seen.most_common()
    as_thousands = sum(("," in digits) == (mark == "point") for digits in undecided)
    # One mistyped mark must not multiply all the other scores by a thousand.
    return None if rivals or as_thousands > evidence else mark


def _readings(match: re.Match[str]) -> dict[str, float]:
    """Return the number's value under each decimal mark that can explain it."""
    digits = re.sub(r"[\s'’]", "", match["digits"])
    sign = "" if match["sign"] in ("", "+") else "-"
    exponent = (match["exponent"] or "").replace("−", "-").replace("–", "-")
    return {
        mark: float(sign + digits.translate(_TO_PLAIN[mark]) + exponent)
        for mark, pattern in _READINGS.items()
        if pattern.fullmatch(digits)
    }
