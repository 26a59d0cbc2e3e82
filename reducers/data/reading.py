"""Data sets from files and from DataFrames."""

from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rankwise._files.errors import InputError, counted, quoted, require_choice
from rankwise._files.numbers import DecimalMark
from rankwise._files.tables import choose_table, tables_of
from rankwise._files.text import read_bytes
from rankwise.reducers.base import count_parameter
from rankwise.reducers.data.datafile import (
    ColumnKey,
    DataFile,
    citing,
    column_names,
    dataset_name,
)
from rankwise.reducers.data.dataset import Dataset
from rankwise.reducers.data.interpret import Choices, ColumnKeys, interpret
from rankwise.reducers.data.keel import has_keel_header, parse_keel
from rankwise.reducers.data.layout import from_table
from rankwise.reducers.data.picture import decode_picture, is_picture, pixel_table
from rankwise.reducers.data.sailboat import SAILBOAT, draw_sailboat

Data: TypeAlias = str | PathLike[str] | pd.DataFrame


def read_dataset(
    path: str | PathLike[str],
    *,
    target: ColumnKey | None = None,
    features: ColumnKeys = None,
    ignore: ColumnKeys = None,
    nominal: ColumnKeys = None,
    header: bool | None = None,
    decimal: DecimalMark | None = None,
    sheet: str | None = None,
    like: Dataset | None = None,
) -> Dataset:
    """Read a KEEL, ARFF, CSV or Parquet file, a workbook, or a drawing in a few flat colours.

    A column is given by its name or its number from 1; several as a list or as "a,b".

    Parameters
    ----------
    target : the class. By default the @outputs attribute, the column called class, label or
        target, or else the last one if it looks like a class.
    features : the only columns to use. By default all others, except identifiers, free text and
        second label columns; the result's `notes` name these.
    ignore : columns to leave out.
    nominal : columns to take as categories, whatever they look like.
    header, decimal, sheet : settle what a file leaves in doubt.
    like : the training data, if this is its test file. The result has the same features and
        codes, and `like.followed_by(result)` joins the two.
    """
    choices = {"target": target, "features": features, "ignore": ignore, "nominal": nominal}
    return load(path, header=header, decimal=decimal, sheet=sheet, like=like, **choices)[1]


def as_dataset(
    data: pd.DataFrame | ArrayLike,
    y: ArrayLike | None = None,
    *,
    name: str = "data",
    target: ColumnKey | None = None,
    features: ColumnKeys = None,
    ignore: ColumnKeys = None,
    nominal: ColumnKeys = None,
    like: Dataset | None = None,
) -> Dataset:
    """Make a data set from a DataFrame that holds the class, or from features and labels `y`.

    The options are those of `read_dataset`. Every column of a plain array is a feature.
    """
    frame = data if isinstance(data, pd.DataFrame) else pd.DataFrame(np.asarray(data))
    if not isinstance(data, pd.DataFrame):
        frame = frame.infer_objects().rename(columns=lambda k: f"x{k + 1}")
        features = list(frame.columns) if features is None and y is not None else features
    if y is not None:
        labels = y if isinstance(y, pd.Series) else pd.Series(np.ravel(y))
        if len(labels) != len(frame):
            raise InputError(f"There are {counted(len(frame), 'row')} but {len(labels):,} labels.")
        target = "class" if labels.name is None else str(labels.name)
        while target in map(str, frame.columns):
            target += "_"
        frame = frame.assign(**{target: labels.array})
    choices = Choices(target=target, features=features, ignore=ignore, nominal=nominal)
    return interpret(_from_frame(frame, name), choices, like)


def sample_picture(
    picture: str | PathLike[str] = SAILBOAT, rows: int = 1000, *, seed: int = 0
) -> pd.DataFrame:
    """Draw distinct pixels at random from a drawing, as the columns x, y and colour."""
    pixels = _open(Path(picture), None, None).cells
    if list(pixels) != ["x", "y", "colour"]:
        raise InputError(f"{quoted(picture)} is not a PNG, JPEG, GIF, BMP, TIFF or WebP picture.")
    if count_parameter("rows", rows, least=1) > len(pixels):
        raise InputError(f"The picture has only {counted(len(pixels), 'pixel')}. Lower --rows.")
    generator = np.random.default_rng(count_parameter("seed", seed))
    return pixels.iloc[generator.permutation(len(pixels))[:rows]].reset_index(drop=True)


def load(
    data: Data,
    *,
    header: bool | None = None,
    sheet: str | None = None,
    like: Dataset | None = None,
    **choices: Any,
) -> tuple[DataFile, Dataset]:
    """Return a data set, and the cells that it came from."""
    require_choice("decimal", choices.get("decimal"), ("point", "comma"))
    if isinstance(data, pd.DataFrame):
        file = _from_frame(data, "data")
        return file, interpret(file, Choices(**choices), like)
    file = _open(Path(data), header, sheet)
    with citing(Path(data)):
        return file, interpret(file, Choices(**choices), like)


def _open(path: Path, header: bool | None, sheet: str | None) -> DataFile:
    if str(path) == SAILBOAT:
        return _from_frame(pixel_table(draw_sailboat()), "sailboat")
    data = read_bytes(path)
    if is_picture(data):
        with citing(path):
            return _from_frame(pixel_table(decode_picture(data)), dataset_name(path))
    if has_keel_header(data):
        return parse_keel(data, path)
    table = choose_table(tables_of(data, path), sheet, path)
    with citing(path):
        if table.typed:
            return _from_frame(table.cells, dataset_name(path))
        return from_table(table, data, path, header)


def _from_frame(frame: pd.DataFrame, name: str) -> DataFile:
    cells = frame.set_axis(column_names(list(frame.columns)), axis=1)
    return DataFile(name=name, kind="typed", cells=cells.set_axis(range(1, len(frame) + 1)))
