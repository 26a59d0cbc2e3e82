"""From a data file's cells to a data set."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from rankwise._files.errors import InputError, counted, names, quoted
from rankwise._files.numbers import DecimalMark
from rankwise.reducers.data import roles
from rankwise.reducers.data.column_numbers import read_columns
from rankwise.reducers.data.columns import Column
from rankwise.reducers.data.datafile import ColumnKey, DataFile
from rankwise.reducers.data.dataset import Attribute, Dataset
from rankwise.reducers.data.encode import (
    class_attribute,
    encoded,
    extended,
    nominal_attribute,
    numeric_attribute,
)
from rankwise.reducers.data.matching import counterparts

ColumnKeys = ColumnKey | Sequence[ColumnKey] | None


@dataclass(frozen=True, kw_only=True)
class Choices:
    """What the user said about the columns."""

    target: ColumnKey | None = None
    features: ColumnKeys = None
    ignore: ColumnKeys = None
    nominal: ColumnKeys = None
    decimal: DecimalMark | None = None


def interpret(file: DataFile, choices: Choices, like: Dataset | None = None) -> Dataset:
    if file.cells.empty:
        raise InputError("There are no rows below the header.")
    if len(file.columns) < 2:
        raise InputError("There is only one column, and a data set needs features and a class.")
    return _on_its_own(file, choices) if like is None else _aligned(file, choices, like)


def _on_its_own(file: DataFile, choices: Choices) -> Dataset:
    named, ignored, nominal = (
        _find(file, keys) for keys in (choices.features, choices.ignore, choices.nominal)
    )
    target = None if choices.target is None else file.column(choices.target)
    if target in (*named, *ignored):
        raise InputError(
            f"{quoted(target)} is the class, so --features and --ignore cannot list it."
        )
    allowed = set(named or file.inputs or file.columns).difference(ignored)
    candidates = [name for name in file.columns if name in allowed]
    others = [name for name in file.columns if name not in (*named, *ignored)]
    if target is None and not others:
        raise InputError("No column is left for the class. List fewer in --features or --ignore.")
    wanted = dict.fromkeys([*(others if target is None else [target]), *candidates])
    columns = read_columns(file, wanted, choices.decimal)
    labels = columns[target or roles.guess_class(file, {name: columns[name] for name in others})]
    features = [columns[name] for name in candidates if name != labels.name]
    if target is None and file.kind != "keel":
        _require_one_label_column(labels, [c for c in columns.values() if c.name not in named])

    classes = _class(labels, confirmed=labels.name in nominal)
    asked_for = {*named, *nominal, *(file.inputs or ())}
    reasons = {c.name: _why_set_aside(c, labels) for c in features if c.name not in asked_for}
    notes = [f"Set aside column {quoted(name)}: {why}." for name, why in reasons.items() if why]
    features = [column for column in features if not reasons.get(column.name)]
    if not features:
        raise InputError(" ".join([*notes, "No feature is left. Name some with --features."]))
    attributes = [_feature(column, nominal=column.name in nominal) for column in features]
    return _assemble(file, [*attributes, classes], [*features, labels], notes)


def _find(file: DataFile, keys: ColumnKeys) -> list[str]:
    if isinstance(keys, str):
        keys = [keys] if file.named(keys) else [key for key in keys.split(",") if key.strip()]
    if keys is None:
        return []
    return [file.column(key) for key in (keys if isinstance(keys, Iterable) else [keys])]


def _require_one_label_column(labels: Column, columns: list[Column]) -> None:
    for column in columns:
        if column is not labels and roles.repeats_class(column, labels):
            raise InputError(
                f"The columns {names([column.name, labels.name])} both look like the class. Name "
                "the right one with --target; the other is then left out."
            )


def _why_set_aside(column: Column, labels: Column) -> str | None:
    declared = column.name in column.file.declared
    if declared and (column.file.kind == "keel" or not column.filled):
        return None
    repeats = roles.repeats_class(column, labels)
    reason = "it repeats the class" if repeats else roles.why_no_feature(column)
    if reason and declared:
        raise InputError(
            f"The header declares {quoted(column.name)} like a feature, but {reason}. Leave it out "
            "with --ignore, or list it in --features."
        )
    return reason


def _class(column: Column, *, confirmed: bool) -> Attribute:
    declared = column.file.declared.get(column.name)
    if declared and (declared.values or not confirmed):
        if declared.values is None and not declared.integer and column.file.kind == "arff":
            roles.require_classes(column)
        return class_attribute(declared, column)
    if not confirmed:
        roles.require_classes(column)
    return nominal_attribute(column)


def _feature(column: Column, *, nominal: bool) -> Attribute:
    declared = column.file.declared.get(column.name)
    if declared and (declared.values or not nominal):
        return declared
    if column.filled and (nominal or roles.is_nominal(column)):
        return nominal_attribute(column)
    return numeric_attribute(column)


def _aligned(file: DataFile, choices: Choices, like: Dataset) -> Dataset:
    """Read a test file in the terms of its training file."""
    found = counterparts(file, like, choices.target)
    columns = list(read_columns(file, found, choices.decimal).values())
    for column in columns:
        if column.name in file.declared:
            encoded(file.declared[column.name], column)
    attributes = [
        extended(attribute, column)
        for attribute, column in zip(like.attributes, columns, strict=True)
    ]
    test = _assemble(file, attributes, columns, [])
    if not np.isin(test.y, like.y).any():
        raise InputError(
            f"Its class column {quoted(found[-1])} shares no class with the training data, which "
            f"has {names(like.target.values or ())}. Spell the classes alike."
        )
    return test


def _assemble(
    file: DataFile, attributes: list[Attribute], columns: list[Column], notes: list[str]
) -> Dataset:
    """The class comes last in `attributes` and `columns`."""
    *features, y = (encoded(*pair) for pair in zip(attributes, columns, strict=True))
    unlabelled = np.flatnonzero(np.isnan(y))
    if len(unlabelled):
        raise InputError(
            f"{file.place(unlabelled[0])} has no class in {quoted(columns[-1].name)} "
            f"({counted(len(unlabelled), 'such row')} in all). Give it one, or remove it."
        )
    return Dataset(
        name=file.name,
        features=tuple(attributes[:-1]),
        target=attributes[-1],
        X=np.array(features).T,  # column by column, as it was read and will be prepared
        y=y.astype(np.int64),
        columns=tuple(file.columns),
        notes=(*file.notes, *notes),
    )
