"""Between pandas and data files or data sets."""

import numpy as np
import pandas as pd

from rankwise._files.errors import InputError, counted
from rankwise.reducers.arrays import Floats
from rankwise.reducers.data.datafile import DataFile, column_names
from rankwise.reducers.data.dataset import Attribute, Dataset


def from_frame(frame: pd.DataFrame, name: str, *, has_header: bool = True) -> DataFile:
    cells = frame.set_axis(column_names(list(frame.columns)), axis=1)
    cells.index = range(1, len(frame) + 1)
    return DataFile(name=name, kind="typed", cells=cells, has_header=has_header)


def from_array(array: object) -> pd.DataFrame:
    """Name the columns x1, x2 and so on. A list may mix numbers, words and None."""
    rows = np.asarray(array, dtype=object if isinstance(array, list | tuple) else None)
    if rows.ndim not in (1, 2):
        raise InputError(
            f"The data must be a table with a row for each case, but its type is "
            f"{type(array).__name__}, with {counted(rows.ndim, 'dimension')} as a dense array."
        )
    return pd.DataFrame(rows).infer_objects().rename(columns=lambda k: f"x{k + 1}")


def from_dataset(dataset: Dataset) -> DataFile:
    pairs = zip(dataset.attributes, [*dataset.X.T, dataset.y.astype(float)], strict=True)
    columns = {attribute.name: as_series(attribute, values) for attribute, values in pairs}
    order = [name for name in dataset.columns or columns if name in columns]
    return from_frame(pd.DataFrame(columns)[order], dataset.name)


def as_series(attribute: Attribute, values: Floats) -> pd.Series:
    """Undo a data set's coding of one column."""
    if attribute.values is not None:
        return natural(labels_of(attribute, values))
    whole = attribute.integer and not (np.nan_to_num(values) % 1).any()
    return pd.Series(values).astype("Int64" if whole and not (abs(values) > 2**53).any() else float)


def labels_of(attribute: Attribute, positions: Floats) -> pd.Series:
    return pd.Series(positions).map(dict(enumerate(attribute.values or ()))).astype(object)


def natural(texts: pd.Series) -> pd.Series:
    """Turn text into numbers where that loses nothing, as it would in 007."""
    distinct = texts.drop_duplicates()
    lossless = pd.to_numeric(distinct, errors="coerce").astype(str).tolist() == distinct.tolist()
    return pd.to_numeric(texts) if lossless else texts.astype(object)
