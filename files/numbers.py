"""Cells of text as numbers."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from rankwise._files.errors import InputError, quoted

DecimalMark = Literal["point", "comma"]

# What people and programs write where a run gave no score.
GAP_WORDS = frozenset(
    {"", "-", "--", "---", "–", "—", "?", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "none"}
    | {"null", "oom", "oot", "dnf", "timeout", "fail", "failed", "crashed", "missing"}
)

_NUMBER = re.compile(
    r"""(?P<sign>[-+−–]?)
        (?P<digits>\d{1,3}(?:[\s'’]\d{3})+(?:[.,]\d+)? | [.,]?\d[\d.,]*)
        (?P<exponent>[eE][-+−]?\d+)?
        \s*(?P<percent>%?)
        (?:\s*(?:±|\+/?-)\s*[.,]?\d[\d.,]*(?:[eE][-+−]?\d+)?\s*%?)?""",
    re.VERBOSE,
)
# The digits that each decimal mark can explain, with the other mark grouping thousands.
_READINGS = {
    "point": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d*)?"),
    "comma": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?"),
}
_TO_PLAIN = {"point": str.maketrans("", "", ","), "comma": str.maketrans(",", ".", ".")}


def is_gap(cell: object) -> bool:
    return str(cell).strip().casefold() in GAP_WORDS


def is_number(cell: object) -> bool:
    return _NUMBER.fullmatch(str(cell).strip()) is not None


def parse_numbers(
    cells: NDArray[Any], *, place: Callable[[int], str], decimal: DecimalMark | None = None
) -> NDArray[np.float64]:
    """Read cells on the scale they are printed in; a gap becomes NaN.

    `place(i)` says where cell i is, for error messages.
    """
    values = _plain(cells) if decimal != "comma" or cells.dtype != object else None
    if values is None:
        values = _decorated(cells, place, decimal)
    for i in np.flatnonzero(np.isinf(values))[:1]:
        raise InputError(
            f"The score {quoted(cells[i])} for {place(i)} is infinite. If the run failed, empty "
            "the cell and pass --missing worst, which ranks it below every score."
        )
    return values


def _plain(cells: NDArray[Any]) -> NDArray[np.float64] | None:
    try:
        # Python would read 0_5 as 5.
        if cells.dtype == object and "_" in "".join(cells):
            return None
        return cells.astype(np.float64)
    except (TypeError, ValueError):
        return None


def _decorated(
    cells: NDArray[Any], place: Callable[[int], str], decimal: DecimalMark | None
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
                f"The score for {place(i)} is {quoted(cell)}, which is not a number. Correct the "
                "cell, or empty it if there is no score."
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
            f"The score for {place(percent)} is {quoted(cells[percent])} but that for "
            f"{place(bare)} is {quoted(cells[bare])}. Write all scores as percentages, or none."
        )
    mark = decimal or _likely_mark([match["digits"] for _, match in undecided], marks_seen)
    for i, match in undecided:
        if mark is None:
            raise InputError(
                f"The score {quoted(cells[i])} for {place(i)} could have decimals or thousands. "
                "Use one decimal mark throughout, and name it with "
                "--decimal comma or --decimal point."
            )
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
    exponent = (match["exponent"] or "").replace("−", "-")
    return {
        mark: float(sign + digits.translate(_TO_PLAIN[mark]) + exponent)
        for mark, pattern in _READINGS.items()
        if pattern.fullmatch(digits)
    }
