"""From a DataFrame, a file, several files or a folder to one sheet."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rankwise._files.dialect import BLANKS
from rankwise._files.errors import InputError, counted, names, quoted
from rankwise._files.grid import Table, require_extent
from rankwise._files.records import LEVELS
from rankwise._files.study_folder import RECORD
from rankwise._files.tables import choose_table, read_tables
from rankwise._files.text import require_size
from rankwise.stats.direction import direction_of
from rankwise.stats.reading.file_names import (
    ENDING,
    distinctive,
    folder_levels,
    stem_of,
    stem_parts,
)
from rankwise.stats.reading.options import ReadOptions, name_list
from rankwise.stats.reading.pasted import align_pasted
from rankwise.stats.reading.roles import lacking_role, lacks_both_names
from rankwise.stats.reading.sheet import Sheet
from rankwise.stats.reading.vocabulary import means, spelling

File: TypeAlias = str | PathLike[str]
Source: TypeAlias = File | Sequence[File] | pd.DataFrame | NDArray[Any]

MAX_FILES = 10_000


def load(source: Source) -> dict[Path, list[Table]] | pd.DataFrame:
    """Read everything once, as standard input cannot be read again."""
    given = [source] if isinstance(source, str | PathLike) else source
    if not (isinstance(given, list | tuple) and given and isinstance(given[0], str | PathLike)):
        return _as_frame(source)
    paths = list(dict.fromkeys(file for path in given for file in _files_in(Path(path))))
    if len(paths) > 1:
        require_size(sum(p.stat().st_size for p in paths if p.is_file()), paths[0].parent)
    loaded, cells = {}, 0
    for path in paths:
        try:
            loaded[path] = read_tables(path, results=True)
        except InputError as error:
            raise _in_file(error, path) if len(paths) > 1 else error from None
        cells += sum(table.cells.size for table in loaded[path])
        require_extent(1, cells)
    return loaded


def _as_frame(source: object) -> pd.DataFrame:
    cause = type(source).__name__
    if source is not None and not hasattr(source, "read"):
        try:
            return pd.DataFrame(source)
        except (TypeError, ValueError) as error:
            cause += f": {error}"
    raise InputError(
        "Results must be a path, a list of paths, a DataFrame or an array of data sets by methods "
        f"(got {cause})."
    )


def sheet_from(loaded: dict[Path, list[Table]] | pd.DataFrame, options: ReadOptions) -> Sheet:
    if isinstance(loaded, pd.DataFrame):
        return Sheet.from_frame(loaded, name_list(options.get("names"), ()))
    sheets = []
    for path, tables in loaded.items():
        try:
            sheets.append(_one_file(tables, path, options))
        except InputError as error:
            raise _in_file(error, path) if len(loaded) > 1 else error from None
    if len(sheets) == 1:
        return sheets[0]
    measures = [sheet.measure or "" for sheet in sheets]
    stems, metrics = distinctive(list(map(stem_of, loaded)), measures)
    asked = _key_columns(options)
    folders = folder_levels(list(loaded))
    split = any(re.fullmatch(r"file\d+", name) for name in asked) or (
        not (asked or folders) and lacks_both_names(sheets[0])
    )
    origins = {
        **folders,
        **((stem_parts(stems) if split else {}) or {"file": stems}),
        "file's metric": metrics,
    }
    varying = {name: values for name, values in origins.items() if len(set(values)) > 1}
    joined = _joined(sheets, varying or {"file": [path.name for path in loaded]})
    note = f"Joined {counted(len(sheets), 'file')}: {names(path.name for path in loaded)}."
    return replace(joined.noting(note), measure=metrics[0] if len(set(metrics)) == 1 else None)


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if (path / RECORD).is_file():
        raise InputError(f"{quoted(path)} is a study. Read it on its own, with read_study().")
    found = []
    for count, file in enumerate(path.rglob("*"), 1):
        if count > MAX_FILES:
            raise InputError(f"{quoted(path)} holds more than the limit of {MAX_FILES:,} files.")
        hidden = any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
        if ENDING.search(file.name) and not hidden and file.stem.lower() != "readme":
            found.append(file)
    if not found:
        raise InputError(f"The folder {quoted(path)} holds no study, and no file of results.")
    reports = [listing.parent for listing in path.rglob("*/.rankwise-*.json")]
    return sorted(file for file in found if not any(map(file.is_relative_to, reports))) or found


def _in_file(error: InputError, path: Path) -> InputError:
    return InputError(f"In {quoted(path)}: {error}")


def _one_file(tables: list[Table], path: Path, options: ReadOptions) -> Sheet:
    wanted, score = options.get("sheet"), spelling(options.get("score") or "")
    if wanted is None and len(tables) > 1:
        wanted = next((t.name for t in tables if score and spelling(t.name) == score), None)
    if wanted is None and len(tables) > 1 and (parts := _parts_of_one_table(tables, options)):
        joined = _joined(parts, {"sheet": [table.name for table in tables]})
        return joined.noting(f"Joined the sheets {names(table.name for table in tables)}.")
    table = choose_table(tables, wanted, path)
    sheet = _sheet_of(table, options)
    if len(tables) > 1:
        chosen = quoted(table.name) if table.name else f"number {wanted}"
        sheet = sheet.noting(f"Read {chosen}, one of the file's {len(tables)} tables.")
    named = [name for name in (table.name, stem_of(path)) if direction_of(name) is not None]
    return replace(sheet, measure=sheet.measure or next(iter(named), None))


def _sheet_of(table: Table, options: ReadOptions) -> Sheet:
    given = name_list(options.get("names"), ())
    if table.typed:
        return Sheet.from_frame(_as_record(table.cells), given)
    grid = align_pasted(table.text, given) if table.separator == BLANKS else table.cells
    return Sheet.from_grid(grid, given)


def _as_record(frame: pd.DataFrame) -> pd.DataFrame:
    """{"accuracy": 0.9, "seed": 1} is one run, though {"iris": 0.9, "wine": 0.8} is a column."""
    if list(frame.columns) != [LEVELS[0], "value"]:
        return frame
    keys = list(map(str, frame[LEVELS[0]]))
    # F1 and R2 are also the names of test functions.
    metrics = [k for k in keys if direction_of(k) is not None and not re.fullmatch(r"\w\d", k)]
    facts = [k for k in keys if any(means(k, role) for role in ("run", "setting", "description"))]
    named = any(
        isinstance(value, str) and (means(key, "dataset") or means(key, "method"))
        for key, value in zip(keys, frame["value"], strict=True)
    )
    measured = metrics and 2 * len({*metrics, *facts}) >= len(keys)
    if not (measured or named) or len(set(keys)) < len(keys):
        return frame
    return pd.DataFrame([frame["value"].tolist()], columns=keys)


def _parts_of_one_table(tables: list[Table], options: ReadOptions) -> list[Sheet]:
    """Sheets belong together if they are alike, and each has one method or one data set."""
    try:
        sheets = [_sheet_of(table, options) for table in tables]
    except InputError:
        return []
    alike = all(sheet.header == sheets[0].header and len(sheet) for sheet in sheets)
    distinct = len({table.name for table in tables} - {""}) == len(tables)
    metrics = any(direction_of(table.name) is not None for table in tables)
    asked = "sheet" in _key_columns(options)
    return (
        sheets
        if alike and distinct and (asked or (not metrics and lacking_role(sheets[0])))
        else []
    )


def _key_columns(options: ReadOptions) -> list[str]:
    given = options.get("dataset_column"), options.get("method_column"), options.get("run_column")
    return [name for columns in given for name in name_list(columns, ())]


def _joined(sheets: list[Sheet], origins: dict[str, list[str]]) -> Sheet:
    """Stack sheets by the names of their columns, in whatever order and letter case."""
    header: dict[tuple[str, int], str] = {}
    keyed = []
    for sheet in sheets:
        seen: Counter[str] = Counter()
        columns = {}
        for name, column in zip(sheet.header, sheet.columns, strict=True):
            seen[name.casefold()] += 1
            key = name.casefold(), seen[name.casefold()]
            header.setdefault(key, name)
            columns[key] = np.asarray(column, dtype=object)
        keyed.append(columns)
    sizes = [len(sheet) for sheet in sheets]
    require_extent(sum(sizes), len(header))
    for name, size in zip(next(iter(origins.values())), sizes, strict=True):
        if not size:
            raise InputError(f"{quoted(name)} has a header but no scores. Fill it or remove it.")
    stacked = [
        np.concatenate(
            [own.get(key, np.full(n, None)) for own, n in zip(keyed, sizes, strict=True)]
        )
        for key in header
    ]
    return Sheet(
        [*header.values(), *origins],
        [*stacked, *(np.array(v, dtype=object).repeat(sizes) for v in origins.values())],
        tuple(dict.fromkeys(note for sheet in sheets for note in sheet.notes)),
        layered=any(sheet.layered for sheet in sheets),
        measure=sheets[0].measure if len({sheet.measure for sheet in sheets}) == 1 else None,
        origins=tuple(range(len(header), len(header) + len(origins))),
    )
