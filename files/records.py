"""JSON and JSON Lines as a table."""

import ast
import json
import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from rankwise._files.errors import InputError, quoted
from rankwise._files.grid import require_extent

# The columns for the keys of {"iris": {"kNN": 0.9}}, which does not say what its keys are.
LEVELS = ("outer", "inner", "innermost")
_WORTH_ARROW = 2**16
_FIRST_CHARACTERS = 2**14


def is_json(sample: str) -> bool:
    return re.match(r'\s*(?:\{\s*"[^"\n]*"\s*:|\[\s*[\[{]|\[\s*\]|\{\s*\})', sample) is not None


def read_json(text: str) -> pd.DataFrame:
    try:
        regular = _regular_lines(text) if len(text) > _WORTH_ARROW else None
        return _frame(_decoded(text)) if regular is None else regular
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(
            f"The JSON is damaged on line {error.lineno}, column {error.colno} ({error.msg})."
        ) from error
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(
            f"The JSON is not a table ({error}). Write a list of records, such as "
            '{"dataset": "iris", "method": "kNN", "accuracy": 0.95}.'
        ) from error


def unpack_dictionaries(cells: list[Any], name: str) -> pd.DataFrame:
    """Make columns of dictionaries, which a CSV file holds as Python prints them."""
    records = []
    for cell in cells:
        try:
            if isinstance(cell, str):
                cell = ast.literal_eval(re.sub(r"(?<=: )nan(?=[,}])", "None", cell) or "{}")
            records.append(dict(_flattened(cell, f"{name}.")))
        except (ValueError, SyntaxError, TypeError, AttributeError, RecursionError, MemoryError):
            raise InputError(
                f"The column {quoted(name)} holds {quoted(cell)}, which is not a dictionary."
            ) from None
    return _from_records(records)


def _regular_lines(text: str) -> pd.DataFrame | None:
    """Read JSON Lines on all cores, if the first lines show all keys and types, and no list."""
    import pyarrow
    import pyarrow.json

    lines = text.count("\n") + (not text.endswith("\n"))
    if lines < 2 or text.count("\n{") != lines - 1 or text[0] != "{":
        return None
    try:
        first = text[:_FIRST_CHARACTERS].split("\n")[:-1]
        schema = pyarrow.schema(pyarrow.array(list(map(json.loads, first))).type)
        flat = _flat(schema.empty_table()).schema
        if any(map(pyarrow.types.is_nested, flat.types)) or len(set(flat.names)) < len(flat):
            return None
        require_extent(lines, len(flat))
        options = pyarrow.json.ParseOptions(schema, unexpected_field_behavior="error")
        source = pyarrow.BufferReader(text.encode())
        table = _flat(pyarrow.json.read_json(source, parse_options=options))
    except InputError:
        raise
    except (pyarrow.ArrowException, ValueError, TypeError, OverflowError):
        return None
    frame = table.to_pandas(integer_object_nulls=True)
    for name, column in frame.items():
        # A setting of 1 beside 0.5 must not be called 1.0.
        whole = rf'{re.escape(name.rpartition(".")[2])}"\s*:\s*-?\d+\s*[,}}]'
        if column.dtype == float and column.eq(column.round()).any() and re.search(whole, text):
            return None
    return frame


def _flat(table: Any) -> Any:
    flatter = table.flatten()
    return table if flatter.schema == table.schema else _flat(flatter)


def _decoded(text: str) -> Any:
    """Several values in a row, as in JSON Lines, are a list."""
    decoder, blanks = json.JSONDecoder(object_pairs_hook=_without_repeats), re.compile(r"\s*")
    values, end = [], 0
    while (gap := blanks.match(text, end)) and gap.end() < len(text):
        value, end = decoder.raw_decode(text, gap.end())
        values.append(value)
    return values[0] if len(values) == 1 else values


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(f"the key {max(found, key=keys[:1000].count)!r} appears twice")
    return found


def _frame(value: Any) -> pd.DataFrame:
    if _is_records(value):
        return _from_records([dict(_flattened(record)) for record in value])
    if isinstance(value, list):
        header, *rows = value or [[]]
        return pd.DataFrame(rows, columns=header, dtype=object)
    if {"columns", "data"} <= value.keys():  # pandas' "split", and tables of Weights & Biases
        return pd.DataFrame(value["data"], value.get("index"), value["columns"], dtype=object)
    parts = list(value.values())
    if len(lists := list(filter(_is_records, parts))) == 1:
        return _frame(lists[0])
    if all(isinstance(part, list) and not _is_records(part) for part in parts):
        return pd.DataFrame(value, dtype=object)
    if all(isinstance(part, dict) and _counts_rows(part) for part in parts):
        return pd.DataFrame(value, dtype=object).reset_index(drop=True)
    if _counts_rows(value) and all(isinstance(part, dict) for part in parts):
        return _frame(parts)
    return _from_records(list(_nested(value, {})))


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def _counts_rows(keys: dict[str, Any]) -> bool:
    return list(keys) == list(map(str, range(len(keys))))


def _from_records(records: list[dict[str, Any]]) -> pd.DataFrame:
    require_extent(len(records), len({key for record in records for key in record}))
    return pd.DataFrame(records, dtype=object)


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif isinstance(value, list) and any(isinstance(item, float) for item in value):
            yield from ((f"{prefix}{key} run{i}", item) for i, item in enumerate(value, 1))
        else:
            yield prefix + key, value


def _nested(value: Any, keys: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for run, item in enumerate(value, 1):
            known = (
                dict(_flattened(item)) if isinstance(item, dict) else {"run": run, "value": item}
            )
            yield keys | known
    elif not isinstance(value, dict):
        yield keys | {"value": value}
    elif len(keys) == len(LEVELS) or (keys and _is_record(value, len(keys))):
        yield keys | dict(_flattened(value))
    else:
        for key, inner in value.items():
            yield from _nested(inner, keys | {LEVELS[len(keys)]: key})


def _is_record(value: dict[str, Any], depth: int) -> bool:
    """Below a data set and a method, plain values are the metrics."""
    return depth > 1 and not any(isinstance(inner, dict) for inner in value.values())
