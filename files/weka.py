"""The comparison that Weka's Experimenter prints as plain text."""

import re
from itertools import takewhile

from rankwise._files.errors import InputError, counted, quoted
from rankwise._files.grid import Table, grid_of, require_table_count

_HEADER = re.compile(r"^ *Dataset +\(\d+\).*\|.*\n *-{9,} *$", re.MULTILINE)
_ROW = re.compile(r"(?P<name>[^|]*)\( *\d+\)(?P<scores> *[^\s|][^|]*\|.*)")
_SCORE = re.compile(r"([^\s|()v*]+) *(?:\( *([^\s()]+)\))?")
_KEY = re.compile(r"^ *\((\d+)\) +(\S+)(?: '(.*)')?.*$", re.MULTILINE)
_FIELD = re.compile(r"^ *Analysing: +(\S+)", re.MULTILINE)


def is_weka(sample: str) -> bool:
    return "|" in sample and _HEADER.search(_with_line_feeds(sample)) is not None


def read_weka(text: str) -> list[Table]:
    """Return a table for each test, named by the field that it analysed."""
    text = _with_line_feeds(text)
    headers = _HEADER.findall(text)
    require_table_count(len(headers))
    around = _HEADER.split(text)
    return [
        Table(grid_of(_rows(header, below)), "".join(_FIELD.findall(above)[-1:]))
        for header, above, below in zip(headers, around, around[1:], strict=False)
    ]


def _with_line_feeds(text: str) -> str:
    return "\n".join(text.splitlines())


def _rows(header: str, below: str) -> list[list[str]]:
    methods = _methods(header, below)
    rows = [["dataset", *methods]]
    for line in takewhile(lambda line: line.strip(" -"), below.lstrip("\n").split("\n")):
        row = _ROW.fullmatch(line)
        found = _SCORE.findall(row["scores"]) if row else []
        if not row or len(found) != len(methods):
            raise InputError(
                f"The line {quoted(line)} does not have {counted(len(methods), 'score')}. Write "
                "'?' for a missing one, or give the CSV or ARFF file of the experiment instead."
            )
        cells = [f"{mean} ± {spread}" if spread else mean for mean, spread in found]
        rows.append([row["name"].strip(" '"), *cells])
    return rows


def _methods(header: str, below: str) -> list[str]:
    """The header cuts names short. Options are shown only where they tell methods apart."""
    key = {number: (scheme, options) for number, scheme, options in _KEY.findall(below)}
    schemes = [scheme for scheme, _ in key.values()]
    methods = []
    for number, short in re.findall(r"\((\d+)\) *([^\s|(]*)", header):
        scheme, options = key.get(number, (f"({number}) {short}", ""))
        methods.append(f"{scheme} {options}" if schemes.count(scheme) > 1 else scheme)
    return methods
