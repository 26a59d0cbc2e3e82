"""What a study's data arguments stand for: files, folders, and sets known by name."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, TypedDict

import pandas as pd

from rankwise._files.errors import InputError, names, quoted, unknown_name
from rankwise._files.study_folder import FILES, RECORD
from rankwise.reducers.data.catalogue import data_home, entries
from rankwise.reducers.data.datafile import DATA_SUFFIXES
from rankwise.reducers.data.dataset import Dataset
from rankwise.reducers.data.interpret import ColumnKeys
from rankwise.reducers.data.partitions import (
    COLUMN_OPTIONS,
    Partitions,
    for_test_file,
    read_partitions,
    read_zipped_partitions,
    series_of,
    source_name,
)
from rankwise.reducers.data.reading import as_dataset, read_dataset

SCHEMES = ("sklearn:", "openml:", "keel:")
_KINDS: dict[str, tuple[Any, str]] = {
    "target": (str | Integral, "a column's name or number"),
    "header": (bool, "true or false"),
    "sheet": (str, "a name in quotation marks"),
    **dict.fromkeys(("features", "ignore", "nominal"), (Iterable, "a list of columns")),
}
_BUNDLED = ("iris", "wine", "breast_cancer", "digits")


class Reading(TypedDict, total=False):
    """The options of `read_dataset`, and a test file."""

    target: str | int | None
    features: ColumnKeys
    ignore: ColumnKeys
    nominal: ColumnKeys
    header: bool | None
    decimal: str | None
    sheet: str | None
    test_data: Any


@dataclass(frozen=True, kw_only=True, eq=False)
class Source:
    """One data set, not yet read. `origin` is a path, a series of paths, a name or the data."""

    name: str
    origin: Any = field(repr=False)
    options: Mapping[str, Any]
    notes: tuple[str, ...] = ()

    @property
    def folder(self) -> Path | None:
        return self.origin.parent if isinstance(self.origin, Path) else None

    def read(self) -> Dataset | Partitions:
        options = dict(self.options)
        test_data = options.pop("test_data", None)
        content = _read(self.origin, options)
        if test_data is None:
            return content
        if isinstance(content, Dataset):
            test = _read(_located(test_data), for_test_file(options, content))
            if isinstance(test, Dataset):
                return {1: (content, test)}
        raise InputError("--test-data goes with one training file, not with partitions.")


def find_sources(data: Any, options: Mapping[str, Any]) -> list[Source]:
    """See `run_study` for what `data` may be."""
    if isinstance(data, Mapping):
        given = [
            {"name": str(name), **(item if isinstance(item, Mapping) else {"path": item})}
            for name, item in data.items()
        ]
    else:
        many = isinstance(data, Iterable) and not isinstance(data, str) and not _is_in_memory(data)
        given = list(data) if many else [data]
    plain = [item for item in given if not isinstance(item, Mapping)]
    sources = _expand(plain, options)
    if options.get("test_data") is not None and len(sources) > 1:
        raise InputError(
            f"--test-data goes with one training file, but there are {len(sources)}. In a study "
            "file, each data set can have a test_data of its own."
        )
    for item in (dict(item) for item in given if isinstance(item, Mapping)):
        if "path" not in item:
            raise InputError(f"The data set {quoted(item)} needs the key 'path'.")
        name, path = item.pop("name", None), item.pop("path")
        found = _expand([path], {**options, **item})
        sources += [replace(source, name=str(name or source.name)) for source in found]
    return sources


def _expand(items: list[Any], options: Mapping[str, Any]) -> list[Source]:
    options = _checked(options)
    sources: list[Source] = []
    series: dict[tuple[Path, str], list[Path]] = {}
    for name, origin, notes in (found for item in items for found in _origins(_located(item))):
        if isinstance(origin, Path) and "test_data" not in options and (stem := series_of(origin)):
            files = series.setdefault((origin.parent, stem), [])
            files.append(origin)
            if len(files) > 1:
                continue
            origin = files
        sources.append(Source(name=name, origin=origin, options=options, notes=notes))
    return sources


def _checked(options: Mapping[str, Any]) -> dict[str, Any]:
    for key, value in options.items():
        if key not in Reading.__annotations__:
            raise unknown_name("option", key, Reading.__annotations__)
        kind, wanted = _KINDS.get(key, (object, ""))
        if value is not None and not isinstance(value, kind):
            raise InputError(f"{key} must be {wanted}, but it is {value!r}.")
    return {key: value for key, value in options.items() if value is not None}


def _located(item: Any) -> Any:
    named = isinstance(item, str) and item.startswith(SCHEMES)
    if isinstance(item, str | PathLike) and not named:
        return Path(item).expanduser()
    if not named and not _is_in_memory(item):
        raise InputError(f"{quoted(item)} is no data set. Give a path, a DataFrame or (X, y).")
    return item


def _is_in_memory(item: Any) -> bool:
    pair = isinstance(item, tuple) and len(item) == 2 and hasattr(item[0], "shape")
    return pair or isinstance(item, Dataset | pd.DataFrame)


def _origins(item: Any) -> Iterator[tuple[str, Any, tuple[str, ...]]]:
    if isinstance(item, Path):
        files, notes = _files_in(item) if item.is_dir() else ([item], ())
        # A shell pattern such as iris.* also matches the folds beside the data.
        yield from ((source_name(f), f, notes) for f in files if ".folds.txt" not in f.name)
    elif isinstance(item, str):
        scheme, _, key = item.partition(":")
        if scheme == "keel":
            yield from ((entry.name, f"keel:{entry.name}", ()) for entry in entries(key))
        else:
            yield key if scheme == "sklearn" else f"openml-{key}", item, ()
    else:
        yield item.name if isinstance(item, Dataset) else "data", item, ()


def _files_in(folder: Path) -> tuple[list[Path], tuple[str, ...]]:
    def suffix(file: Path) -> str:
        return Path(file.name.lower().removesuffix(".gz")).suffix

    inside = [*folder.glob("*"), *filter(series_of, folder.glob("*/*"))]
    # A study may have been written among its data.
    ours = {folder / name for name in FILES} if (folder / RECORD).is_file() else set()
    wanted = (*DATA_SUFFIXES, ".zip")
    files = [f for f in inside if suffix(f) in wanted and not f.name.startswith((".", "~$"))]
    # As text, since Windows would sort paths without regard to case.
    files = sorted(set(files) - ours, key=lambda file: file.parts)
    if not files:
        raise InputError(f"The folder {quoted(folder)} holds no data file.")
    # Beside KEEL files, a table is more likely an index or results than a data set.
    keel = [file for file in files if suffix(file) == ".dat"]
    if not keel or keel == files:
        return files, ()
    others = names(file.name for file in files if file not in keel)
    return keel, (f"Only the KEEL files in {quoted(folder)} were read, not {others}.",)


def _read(origin: Any, options: dict[str, Any]) -> Dataset | Partitions:
    if isinstance(origin, list):
        return read_partitions(origin, **options)
    if isinstance(origin, Path):
        return read_zipped_partitions(origin, **options) or read_dataset(origin, **options)
    if isinstance(origin, str):
        scheme, _, key = origin.partition(":")
        if scheme == "keel":
            return _cached(key, options)
        frame, targets = _bundled(key) if scheme == "sklearn" else _openml(key)
        if len(targets) > 1 and "target" not in options:
            raise InputError(
                f"{quoted(origin)} has several class columns: {names(targets)}. Choose one with "
                "--target, and leave the others out with --ignore."
            )
        origin, options = frame, {"target": next(iter(targets), None)} | options
    if isinstance(origin, Dataset):
        if "like" in options:
            return _like(origin, options["like"])
        if given := sorted(options.keys() & COLUMN_OPTIONS):
            raise InputError(
                f"The columns of the Dataset {quoted(origin.name)} are already chosen. Give "
                f"{names(given)} to read_dataset or as_dataset instead."
            )
        return origin
    columns = {key: options[key] for key in options.keys() & {*COLUMN_OPTIONS, "like"}}
    return as_dataset(*(origin if isinstance(origin, tuple) else [origin]), **columns)


def _like(test: Dataset, training: Dataset) -> Dataset:
    """Refuse test data whose codes would mean something else than the training data's."""
    known, found = ((data.target, *data.features) for data in (training, test))
    if len(known) != len(found) or any(
        a.name != b.name or (b.values or ())[: len(a.values or b.values or ())] != (a.values or ())
        for a, b in zip(known, found, strict=True)
    ):
        raise InputError(
            "The test data's columns or categories differ from the training data's. Make the test "
            "data with like=training."
        )
    return test


def _cached(name: str, options: dict[str, Any]) -> Dataset | Partitions:
    (entry,) = entries(name)
    archive = data_home() / entry.archive
    if not archive.is_file():
        raise InputError(
            f"The data set {quoted(name)} has not been downloaded. Run `rankwise fetch`, or name "
            "a folder that holds the data."
        )
    return _read(archive, options)


def _bundled(name: str) -> tuple[pd.DataFrame, list[str]]:
    from sklearn import datasets

    if name not in _BUNDLED:
        raise unknown_name("scikit-learn data set", name, _BUNDLED)
    return getattr(datasets, f"load_{name}")(as_frame=True).frame, ["target"]


def _openml(number: str) -> tuple[pd.DataFrame, list[str]]:
    from sklearn import datasets

    if not number.isdecimal():
        raise InputError(f"Name an OpenML set by its number, as openml:61, not {quoted(number)}.")
    try:
        found = datasets.fetch_openml(
            data_id=int(number), as_frame=True, data_home=str(data_home())
        )
    except Exception as error:  # scikit-learn passes on those of HTTP, gzip and its parsers
        raise InputError(f"Cannot get OpenML's data set {number}: {error}") from error
    return found.frame, found.target_names
