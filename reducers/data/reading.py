"""Data sets from files and from DataFrames."""

from dataclasses import fields, replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rankwise._files.errors import InputError, counted, names, quoted, require_choice, unknown_name
from rankwise._files.numbers import DecimalMark
from rankwise._files.tables import choose_table, tables_of
from rankwise._files.text import read_bytes
from rankwise.reducers.data.datafile import (
    ColumnKey,
    DataFile,
    as_path,
    citing,
    dataset_name,
)
from rankwise.reducers.data.dataset import Dataset
from rankwise.reducers.data.frames import from_array, from_dataset, from_frame
from rankwise.reducers.data.interpret import Choices, ColumnKeys, interpret
from rankwise.reducers.data.keel import has_keel_header, parse_keel
from rankwise.reducers.data.layout import from_table
from rankwise.reducers.data.picture import decode_picture, is_picture, pixel_table
from rankwise.reducers.data.sailboat import SAILBOAT, draw_sailboat
from rankwise.reducers.parameters import count_parameter, flag_parameter

Data: TypeAlias = str | PathLike[str] | pd.DataFrame | Dataset
_CHOICES = [choice.name for choice in fields(Choices)]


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

    >>> text = "kg;coat;label\\n4,5;red;cat\\n;grey;dog\\n"
    >>> _ = Path("pets.csv").write_text(text, encoding="utf-8")
    >>> data = read_dataset("pets.csv")
    >>> data.X.tolist(), data.features[1].values, data.y.tolist()
    ([[4.5, 1.0], [nan, 0.0]], ('grey', 'red'), [0, 1])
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

    >>> data = as_dataset([[1.5, "red"], [None, "blue"]], ["yes", "no"])
    >>> data.X.tolist(), data.y.tolist(), data.target.values
    ([[1.5, 1.0], [nan, 0.0]], [1, 0], ('no', 'yes'))
    """
    if isinstance(data, pd.DataFrame):
        frame = data
    else:
        frame = from_array(data)
        features = list(frame.columns) if features is None and y is not None else features
    if y is not None:
        labels = y if isinstance(y, pd.Series) else pd.Series(np.ravel(y))
        if len(labels) != len(frame):
            raise InputError(f"There are {counted(len(frame), 'row')} but {len(labels):,} labels.")
        target = "class" if labels.name is None else str(labels.name)
        while target in map(str, frame.columns):
            target += "_"
        frame = frame.assign(**{target: labels.array})
    found = load(frame, like=like, target=target, features=features, ignore=ignore, nominal=nominal)
    return replace(found[1], name=name)


def sample_picture(
    picture: str | PathLike[str] = SAILBOAT, rows: int = 1000, *, seed: int = 0
) -> pd.DataFrame:
    """Draw distinct pixels at random from a drawing, as the columns x, y and colour.

    >>> sample = sample_picture("picture:sailboat", rows=200)
    >>> sample.shape, sorted(set(sample["colour"]))
    ((200, 3), ['#0072b2', '#d55e00', '#ffffff'])
    """
    pixels = open_data(as_path(picture, "picture")).cells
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
    for option in choices.keys() - _CHOICES:
        raise unknown_name("option", option, [*_CHOICES, "header", "sheet"])
    require_choice("decimal", choices.get("decimal"), ("point", "comma"))
    if not isinstance(like, Dataset | None):
        raise InputError("like must be a data set, such as read_dataset returns.")
    file = open_data(data, header, sheet)
    if isinstance(data, Dataset) and like is None:
        if given := [option for option, value in choices.items() if value is not None]:
            raise InputError(
                f"A data set's columns are settled. Give {names(given)} to as_dataset or "
                "read_dataset instead."
            )
        return file, data
    with citing(data):
        return file, interpret(file, Choices(**choices), like)


def open_data(data: Data, header: bool | None = None, sheet: str | None = None) -> DataFile:
    if isinstance(data, Dataset):
        return from_dataset(data)
    if isinstance(data, pd.DataFrame):
        return from_frame(data, "data")
    if header is not None:
        header = flag_parameter("header", header)
    if not isinstance(data, str | PathLike):
        raise InputError(
            "The data must be a file's path, a DataFrame or a data set, but its type is "
            f"{type(data).__name__}. Make a data set of arrays with as_dataset(X, y)."
        )
    path = Path(data)
    if str(path) == SAILBOAT:
        return from_frame(pixel_table(draw_sailboat()), "sailboat")
    content = read_bytes(path)
    if is_picture(content):
        with citing(path):
            return from_frame(pixel_table(decode_picture(content)), dataset_name(path))
    if has_keel_header(content):
        return parse_keel(content, path)
    table = choose_table(tables_of(content, path), sheet, path)
    with citing(path):
        if table.typed:
            return from_frame(table.cells, dataset_name(path))
        return from_table(table, content, path, header)
