"""A column's values as the numbers of a data set."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rankwise._files.errors import InputError, names, quoted
from rankwise.reducers.arrays import Floats
from rankwise.reducers.data.columns import Column, tidied
from rankwise.reducers.data.dataset import Attribute


def numeric_attribute(column: Column) -> Attribute:
    return Attribute(name=column.name, integer=column.whole)


def nominal_attribute(column: Column) -> Attribute:
    """Collect the categories in an order that does not depend on the order of the rows."""
    dtype = column.cells.dtype
    present = np.flatnonzero(~column.gaps)
    labels = [column.labels[index] for index in present]
    keys: list[Any]
    if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered:
        place = {str(value).strip(): rank for rank, value in enumerate(dtype.categories)}
        keys = [place[text] for text in column.texts.take(present).to_pylist()]
    else:
        keys = column.numbers[present].tolist() if column.numeric else labels
    values = tuple(dict.fromkeys(label for _, label in sorted(zip(keys, labels, strict=True))))
    return Attribute(name=column.name, values=values, collected=True)


def extended(attribute: Attribute, column: Column) -> Attribute:
    """Append the categories that a test file has and the training file lacks."""
    if attribute.values is None:
        return attribute
    unknown = np.flatnonzero(np.isnan(_positions(attribute.values, column)) & ~column.gaps)
    new = sorted({column.labels[index] for index in unknown})
    if not new:
        return attribute
    return replace(attribute, values=(*attribute.values, *new), collected=True)


def encoded(attribute: Attribute, column: Column) -> Floats:
    """Return each row's number, or its position among the attribute's values. A gap is NaN."""
    if attribute.values is None and column.numeric:
        return column.row_numbers
    if attribute.values is None:
        values, expected = column.numbers, "a number"
    else:
        values, expected = _positions(attribute.values, column), f"one of {names(attribute.values)}"
    wrong = np.isnan(values) & ~column.gaps
    if wrong.any():
        raise InputError(f"{column.cite(wrong)}, which must be {expected}, or ? for a gap.")
    return values[column.codes]


def class_attribute(declared: Attribute, column: Column) -> Attribute:
    """List the classes of an attribute that a header declares as a number."""
    if declared.values is not None:
        return declared
    classes = np.unique(encoded(declared, column))
    classes = classes[~np.isnan(classes)]
    if not declared.integer and (column.file.kind == "keel" or not column.whole):
        raise InputError(
            f"The class {quoted(column.name)} is declared as a real number. List its values in "
            "braces, or name another attribute with --target."
        )
    if not column.whole:
        raise InputError(f"{column.cite(column.numbers % 1 > 0)}, which must be a whole number.")
    return replace(declared, values=tuple(f"{value:.0f}" for value in classes))


def _positions(values: tuple[str, ...], column: Column) -> Floats:
    by_text = {value: position for position, value in enumerate(values)}
    # A header may say {-1.0, 1.0} where the rows say -1 and 1.
    as_numbers = pd.to_numeric(np.array(values, dtype=object), errors="coerce").tolist()
    by_number = {number: position for position, number in enumerate(as_numbers)}
    # pandas reads TRUE and true as True.
    truths = {v.capitalize(): k for v, k in by_text.items() if v.lower() in ("true", "false")}
    by_text = truths | {tidied(value): k for value, k in by_text.items()} | by_text
    spellings = zip(column.texts.to_pylist(), column.labels, column.numbers, strict=True)
    return np.array(
        [
            by_text.get(text, by_text.get(label, by_number.get(number, np.nan)))
            for text, label, number in spellings
        ],
        dtype=np.float64,
    )
