"""KEEL's .dat format and Weka's ARFF: a header of @attribute lines, then comma-separated rows."""

import re
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rankwise._files.errors import InputError, names, quoted, unknown_name
from rankwise._files.grid import require_extent
from rankwise._files.text import decoded, read_bytes
from rankwise.reducers.data.columns import stripped
from rankwise.reducers.data.datafile import DataFile, Source, as_path, citing, dataset_name
from rankwise.reducers.data.dataset import Attribute, Dataset
from rankwise.reducers.data.interpret import Choices, interpret
from rankwise.reducers.data.keel_rows import Attributes, read_rows, split_values, unquoted

_DIRECTIVE = re.compile(r"@([a-z]+)\s*(.*)", re.IGNORECASE)
_ATTRIBUTE = re.compile(
    r"""(?P<name>'(?:[^'\\]|\\.)*'|'[^']*'|"[^"]*"|[^\s{]+(?:\s+[^\s{]+)*?)
        (?: \s*\{(?P<values>.*)\}
          | \s+(?P<type>real|integer|numeric) \s* (?:\[(?P<low>[^,]+),(?P<high>[^,]+)\])?
          | \s+(?P<text>string|date(?:\s+(?:'[^']*'|"[^"]*"|[^\s{]+))?) )""",
    re.IGNORECASE | re.VERBOSE,
)
_LONGEST_PREAMBLE = 2**20


def read_keel(path: str | PathLike[str]) -> Dataset:
    """Read a KEEL file, plain or packed. The class is the @outputs attribute, or else the last.

    Unlike `read_dataset`, it takes the header at its word whatever the file is called.

    >>> text = "@attribute x real\\n@attribute c {a, b}\\n@data\\n0.5, b\\n2, a"
    >>> _ = Path("tiny.dat").write_text(text, encoding="utf-8")
    >>> data = read_keel("tiny.dat")
    >>> data.X.tolist(), data.y.tolist()
    ([[0.5], [2.0]], [1, 0])
    """
    path = as_path(path, "path")
    file = parse_keel(read_bytes(path), path)
    with citing(path):
        return interpret(replace(file, kind="keel"), Choices())


def has_keel_header(data: bytes) -> bool:
    if data.find(b"@", 0, _LONGEST_PREAMBLE) < 0:
        return False
    letters = data[:_LONGEST_PREAMBLE].translate(None, b"\0\xef\xbb\xbf\xfe\xff")
    lines = b"\n" + letters.replace(b"\r", b"\n")
    return re.search(rb"\n[ \t]*@(?i:attribute|relation)\s", lines) is not None


def parse_keel(data: bytes, path: Path) -> DataFile:
    text, encoding = decoded(data, path)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    require_extent(text.count("\n"), 1)
    every_line = stripped(pc.split_pattern(pa.array([text], pa.large_string()), "\n").flatten())
    used = pc.and_not(pc.not_equal(every_line, ""), pc.starts_with(every_line, "%"))
    lines, numbers = every_line.filter(used), np.flatnonzero(used) + 1
    with citing(path):
        attributes, roles, start = _header(zip(numbers, map(str, lines), strict=True))
        if start == len(lines):
            raise InputError("There are no rows after @data.")
        cells = read_rows(lines[start:], numbers[start:], attributes)
        inputs, output = _inputs_and_output(list(attributes), roles)
    return DataFile(
        name=dataset_name(path),
        kind="arff" if ".arff" in path.name.lower() and not roles else "keel",
        cells=cells,
        declared={key: attribute for key, attribute in attributes.items() if attribute},
        inputs=inputs,
        output=output,
        source=Source(
            path=path,
            data=data,
            encoding=encoding,
            separator=", " if ", " in str(lines[start]) else ",",
            starts=np.arange(1, len(every_line) + 1),
            head=list(range(1, numbers[start - 1] + 1)),
        ),
    )


def _header(lines: Iterable[tuple[int, str]]) -> tuple[Attributes, dict[str, list[str]], int]:
    """Return the attributes (None for free text), @inputs and @outputs, and the header's length."""
    attributes: Attributes = {}
    roles: dict[str, list[str]] = {}
    for position, (number, line) in enumerate(lines):
        directive = _DIRECTIVE.fullmatch(line)
        keyword, rest = (directive[1].lower(), directive[2]) if directive else ("", "")
        if keyword == "data":
            return attributes, roles, position + 1
        if keyword == "attribute":
            name, attribute = _attribute(rest, number)
            if name in attributes:
                raise InputError(f"Line {number} declares {quoted(name)} again.")
            attributes[name] = attribute
        elif keyword in ("input", "inputs", "output", "outputs"):
            roles[keyword.removesuffix("s")] = split_values(rest)
        elif keyword != "relation":
            raise InputError(
                f"Line {number}, {quoted(line)}, is no part of a KEEL or ARFF header, which has "
                "@relation, an @attribute line for each column, and @data before the rows."
            )
    raise InputError("There is no @data line, so this is not a KEEL or ARFF file.")


def _inputs_and_output(
    declared: list[str], roles: dict[str, list[str]]
) -> tuple[list[str] | None, str]:
    roles = {role: [name.strip() for name in listed] for role, listed in roles.items()}
    for name in (*roles.get("input", ()), *roles.get("output", ())):
        if name not in declared:
            raise unknown_name("attribute in @inputs or @outputs", name, declared)
    inputs = roles.get("input")
    outputs = roles.get("output") or [name for name in declared if name not in (inputs or ())][-1:]
    if len(outputs) != 1:
        raise InputError(
            f"A data set needs exactly one output, but its outputs are: {names(outputs) or 'none'}."
            " Check @attribute, @inputs and @outputs."
        )
    return inputs or None, outputs[0]


def _attribute(text: str, number: int) -> tuple[str, Attribute | None]:
    problem = InputError(
        f"Line {number} declares {quoted(text)}. After the name must come 'real [low, high]', "
        "'integer [low, high]', 'numeric', 'string', 'date' or distinct values in braces."
    )
    match = _ATTRIBUTE.fullmatch(text)
    if match is None:
        raise problem
    name = unquoted(match["name"])
    if match["text"]:
        return name, None
    if match["values"] is not None:
        values = tuple(value.strip() for value in split_values(match["values"]))
        if not values or len(set(values)) < len(values):
            raise problem
        return name, Attribute(name=name, values=values)
    try:
        bounds = (float(match["low"]), float(match["high"])) if match["low"] else None
    except ValueError:
        raise problem from None
    if bounds and not -np.inf < bounds[0] <= bounds[1] < np.inf:
        raise problem
    return name, Attribute(name=name, bounds=bounds, integer=match["type"].lower() == "integer")
