"""KEEL's .dat format: a header of @attribute lines, then comma-separated rows."""

import csv
import re
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from rankwise._files.errors import InputError, names, quoted, unknown_name
from rankwise._files.text import read_text
from rankwise.reducers.data.dataset import Attribute, Dataset
from rankwise.reducers.kernels import Floats

_GAPS = ("?", "<null>", "")
_DIRECTIVE = re.compile(r"@([a-z]+)\s*(.*)", re.IGNORECASE)
_ATTRIBUTE = re.compile(
    r"""(?P<name>'[^']*'|"[^"]*"|[^\s{]+(?:\s+[^\s{]+)*?)
        (?: \s*\{(?P<values>.*)\}
          | \s+(?P<type>real|integer|numeric) \s* (?:\[(?P<low>[^,]+),(?P<high>[^,]+)\])? )""",
    re.IGNORECASE | re.VERBOSE,
)


def dataset_name(path: Path) -> str:
    return re.sub(r"(\.dat)?(\.gz)?$", "", path.name, flags=re.IGNORECASE)


def read_keel(path: str | PathLike[str]) -> Dataset:
    """Read a .dat or .dat.gz file. The class is the @outputs attribute, or else the last."""
    path = Path(path)
    lines = [
        (number, stripped)
        for number, line in enumerate(re.split(r"\r\n?|\n", read_text(path)), start=1)
        if (stripped := line.strip()) and not stripped.startswith("%")
    ]
    try:
        return _parse(dataset_name(path), lines)
    except (InputError, csv.Error) as error:
        raise InputError(f"In {quoted(path.name)}: {error}") from error


def _parse(name: str, lines: list[tuple[int, str]]) -> Dataset:
    attributes, inputs, output, header_lines = _header(lines)
    body = lines[header_lines:]
    if not body:
        raise InputError("There are no rows after @data.")
    rows = [_split(line) for _, line in body]
    for (number, _), row in zip(body, rows, strict=True):
        if len(row) != len(attributes):
            raise InputError(
                f"Line {number} has {len(row)} values, but the header declares {len(attributes)} "
                "attributes. Values are separated by commas, and decimals by a point."
            )
    cells = dict(zip(attributes, np.array(rows, dtype=object).T, strict=True))
    numbers = [number for number, _ in body]
    columns = {key: _column(attributes[key], cells[key], numbers) for key in (*inputs, output)}

    target, y = attributes[output], columns[output]
    for row in np.flatnonzero(np.isnan(y))[:1]:
        raise InputError(f"Line {numbers[row]} has no class. Give it one, or remove the line.")
    if target.values is None:
        if not target.integer:
            raise InputError(
                f"The class {quoted(output)} is declared as a real number. List its values in "
                "braces, or name another attribute in @outputs."
            )
        classes = np.unique(y)
        y = np.searchsorted(classes, y).astype(np.float64)
        target = replace(target, values=tuple(f"{value:.0f}" for value in classes))
    return Dataset(
        name=name,
        features=tuple(attributes[key] for key in inputs),
        target=target,
        X=np.column_stack([columns[key] for key in inputs]),
        y=y.astype(np.int64),
    )


def _header(lines: list[tuple[int, str]]) -> tuple[dict[str, Attribute], list[str], str, int]:
    """Return the attributes, the names of the inputs and the output, and the header's length."""
    attributes: dict[str, Attribute] = {}
    roles: dict[str, list[str]] = {}
    for position, (number, line) in enumerate(lines):
        directive = _DIRECTIVE.fullmatch(line)
        keyword, rest = (directive[1].lower(), directive[2]) if directive else ("", "")
        if keyword == "data":
            return attributes, *_inputs_and_output(list(attributes), roles), position + 1
        if keyword == "attribute":
            attribute = _attribute(rest, number)
            if attribute.name in attributes:
                raise InputError(f"Line {number} declares {quoted(attribute.name)} again.")
            attributes[attribute.name] = attribute
        elif keyword in ("input", "inputs", "output", "outputs"):
            roles[keyword.removesuffix("s")] = [_bare(name) for name in _split(rest)]
        elif keyword != "relation":
            raise InputError(
                f"Line {number}, {quoted(line)}, is no part of a KEEL header. A .dat file has "
                "@relation, an @attribute line for each column, and @data before its rows."
            )
    raise InputError("There is no @data line, so this is not a KEEL .dat file.")


def _inputs_and_output(declared: list[str], roles: dict[str, list[str]]) -> tuple[list[str], str]:
    for name in (*roles.get("input", ()), *roles.get("output", ())):
        if name not in declared:
            raise unknown_name("attribute in @inputs or @outputs", name, declared)
    inputs = roles.get("input")
    outputs = roles.get("output") or [name for name in declared if name not in (inputs or ())][-1:]
    features = [name for name in declared if name in (inputs or declared) and name not in outputs]
    if len(outputs) != 1 or not features:
        raise InputError(
            "A data set needs at least one input and exactly one output, but its outputs are: "
            f"{names(outputs) or 'none'}. Check @attribute, @inputs and @outputs."
        )
    return features, outputs[0]


def _attribute(text: str, number: int) -> Attribute:
    problem = InputError(
        f"Line {number} declares {quoted(text)}. After the name must come 'real [low, high]', "
        "'integer [low, high]' or distinct values in braces."
    )
    match = _ATTRIBUTE.fullmatch(text)
    if match is None:
        raise problem
    name = _bare(match["name"])
    if match["values"] is not None:
        values = tuple(_bare(value) for value in _split(match["values"]))
        if not values or len(set(values)) < len(values):
            raise problem
        return Attribute(name=name, values=values)
    bounds = (_number(match["low"]), _number(match["high"])) if match["low"] else None
    if bounds and not -np.inf < bounds[0] <= bounds[1] < np.inf:
        raise problem
    return Attribute(name=name, bounds=bounds, integer=match["type"].lower() == "integer")


def _column(attribute: Attribute, cells: Sequence[str], numbers: list[int]) -> Floats:
    codes, distinct = pd.factorize(cells)
    texts = [_bare(text) for text in distinct]
    if attribute.values is None:
        values = np.array([_number(text) for text in texts])
        expected = "a number"
    else:
        # A header may say {-1.0, 1.0} where the rows say -1 and 1.
        by_number = {_number(value): i for i, value in enumerate(attribute.values)}
        by_text = {value: i for i, value in enumerate(attribute.values)}
        values = np.array([by_text.get(t, by_number.get(_number(t), np.nan)) for t in texts], float)
        expected = f"one of {names(attribute.values)}"
    for index in np.flatnonzero(~np.isfinite(values)):
        if texts[index] not in _GAPS:
            raise InputError(
                f"Line {numbers[(codes == index).argmax()]} has {quoted(texts[index])} for "
                f"{quoted(attribute.name)}, which must be {expected}, or ? for a gap."
            )
    return values[codes]


def _split(line: str) -> list[str]:
    if "'" not in line and '"' not in line:
        return line.split(",") if line else []
    return next(csv.reader([line], quotechar='"' if '"' in line else "'", skipinitialspace=True))


def _bare(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def _number(text: str) -> float:
    """Return the number, or a NaN of its own, which no dictionary lookup can match."""
    try:
        return float(text.replace("_", "!"))
    except ValueError:
        return float("nan")
