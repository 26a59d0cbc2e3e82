"""Prototypes as rows of the file that they came from."""

import numpy as np
import pandas as pd

from rankwise._files.grid import unguarded
from rankwise.reducers.arrays import Floats
from rankwise.reducers.data.columns import spelled
from rankwise.reducers.data.datafile import DataFile
from rankwise.reducers.data.dataset import Attribute
from rankwise.reducers.data.frames import as_series, labels_of, natural
from rankwise.reducers.data.prototypes import Prototypes


def typed_rows(file: DataFile, prototypes: Prototypes) -> pd.DataFrame:
    """Return the prototypes in all the file's columns, with numbers as numbers."""
    if file.kind == "typed" and prototypes.kept is not None:
        return file.cells.iloc[prototypes.kept].reset_index(drop=True)
    rows = {
        attribute.name: _typed(file, attribute, values, original)
        for attribute, values, original in _columns(prototypes)
        if prototypes.kept is None or not attribute.collected
    }
    for name in set(file.columns) - rows.keys():
        if prototypes.kept is None:
            rows[name] = pd.Series([None] * len(prototypes.y), dtype=object)
        else:
            cells = file.cells[name].iloc[prototypes.kept]
            rows[name] = natural(pd.Series([unguarded(c.strip()) or None for c in cells]))
    return pd.DataFrame({name: rows[name].array for name in file.columns})


def text_rows(file: DataFile, prototypes: Prototypes) -> pd.DataFrame:
    """Spell generated prototypes as a text file spells its values. A gap is an empty string."""
    columns = _columns(prototypes)
    comma = any(a.values is None and _has_decimal_comma(file, a, x) for a, _, x in columns)
    rows = pd.DataFrame("", index=range(len(prototypes.y)), columns=file.columns, dtype=object)
    for attribute, values, original in columns:
        if attribute.values is not None:
            rows[attribute.name] = _categories(file, attribute, values, original).str.strip().array
            continue
        largest = file.cells[attribute.name].iloc[np.nan_to_num(abs(original)).argmax()]
        unit = "%" if largest.strip().endswith("%") else ""
        texts = ["" if np.isnan(value) else spelled(value) + unit for value in values]
        rows[attribute.name] = [text.replace(".", ",") for text in texts] if comma else texts
    return rows


def _columns(prototypes: Prototypes) -> list[tuple[Attribute, Floats, Floats]]:
    """Give each attribute with its values among the prototypes, and in the whole data set."""
    dataset = prototypes.dataset
    new, old = ([*part.X.T, part.y.astype(np.float64)] for part in (prototypes, dataset))
    return list(zip(dataset.attributes, new, old, strict=True))


def _typed(file: DataFile, attribute: Attribute, values: Floats, original: Floats) -> pd.Series:
    dtype = file.cells[attribute.name].dtype
    if attribute.values is not None and file.kind == "typed":
        return _categories(file, attribute, values, original)
    return pd.Series(values).astype(dtype) if dtype.kind in "iuf" else as_series(attribute, values)


def _categories(
    file: DataFile, attribute: Attribute, values: Floats, original: Floats
) -> pd.Series:
    """Copy each category from the first row that has it, unless a header spells it."""
    if attribute.name in file.declared:
        return labels_of(attribute, values).fillna("")
    positions, first_rows = np.unique(original, return_index=True)
    return file.cells[attribute.name].iloc[first_rows[np.searchsorted(positions, values)]]


def _has_decimal_comma(file: DataFile, attribute: Attribute, original: Floats) -> bool:
    fractional = np.flatnonzero(original % 1 > 0)[:100]
    cells = file.cells[attribute.name].iloc[fractional]
    return any(cell.rfind(",") > cell.rfind(".") for cell in cells)
