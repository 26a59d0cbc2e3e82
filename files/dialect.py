"""What separates and what quotes the cells of delimited text."""

import re
from itertools import filterfalse

from rankwise._files.errors import InputError
from rankwise._files.numbers import is_number, is_run_of_numbers

BLANKS = " "
_LINES = 500
_CHARACTERS = 2**16
_STRONG_MARK = re.compile("[;\t|]")
_DECIMAL_COMMA = re.compile(r",(?<=\d,)(?=\d)")
_OTHER_COMMA = re.compile(r",(?:(?!\d)|(?<!\d,))")


def separator_of(text: str) -> str:
    """Return the comma, semicolon, tab or bar that separates the columns, or BLANKS."""
    sample = text[:_CHARACTERS]
    lines = list(filter(str.strip, sample.splitlines()))[:_LINES]
    if _is_spaced(lines):
        return BLANKS
    marks = [mark for mark in ",;\t|" if mark in sample]
    if len(marks) <= 1:
        return marks[0] if marks else ","
    if 2 * len(list(filter(_STRONG_MARK.search, lines))) > len(lines):
        lines = _DECIMAL_COMMA.sub(".", "\n".join(lines)).split("\n")
    coverage = {mark: len([line for line in lines if mark in line]) for mark in marks}
    present = [mark for mark, count in coverage.items() if 2 * count > max(coverage.values())]
    if len(present) <= 1:
        return present[0] if present else ","
    import clevercsv  # takes a third of a whole `rankwise compare` to import

    tabular = [line for line in lines if any(mark in line for mark in present)]
    dialect = clevercsv.Detector().detect("\n".join(tabular), delimiters=present)
    if dialect is None or not dialect.delimiter:
        raise InputError("Cannot tell what separates the file's columns. Save it as plain CSV.")
    return dialect.delimiter


def _is_spaced(lines: list[str]) -> bool:
    """Say whether numbers stand between blanks, with no other separator but decimal commas."""

    def is_numeric(line: str) -> bool:
        return any(map(is_number, re.split(r"[\s*†±(]+", line.strip())[1:]))

    unmarked = filterfalse(_STRONG_MARK.search, filterfalse(_OTHER_COMMA.search, lines))
    if not (spaced := sum(map(is_numeric, unmarked))):
        return False
    delimited = sum(map(_is_delimited, lines))
    commas = {line.count(",") for line in lines}
    if delimited and len(commas) == 1 and commas != {0}:
        return False
    return 2 * spaced > sum(map(is_numeric, lines)) and spaced > 3 * delimited


def _is_delimited(line: str) -> bool:
    """Find a separator, such as a comma that cannot be part of a number."""
    if re.search(r"[;\t|]|[^\d\s],\S|\d,[^\d\s]", line):
        return True
    words = line.split()
    return any(
        "," in word.rstrip(",") and (len(words) == 1 or is_run_of_numbers(word)) for word in words
    )


def quote_of(sample: str, separator: str) -> str:
    """Weka quotes with apostrophes, and escapes with backslashes."""
    if "'" not in sample:
        return '"'
    edge = re.escape(separator) + r"\r\n"
    single, double = (
        len(re.findall(rf"(?<![^{edge}]){q}(?:\\.|[^{q}\\\n])*+{q}(?![^{edge}])", sample))
        for q in "'\""
    )
    return "'" if single and not double else '"'
