"""The coordinates in which a reduction measured its distances, for use in other libraries."""

import json
from os import PathLike
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin

from rankwise._files.errors import InputError, counted, names, quoted
from rankwise._files.new_file import write_new
from rankwise._files.numbers import DecimalMark, is_number
from rankwise._files.text import read_text
from rankwise.reducers.arrays import Floats
from rankwise.reducers.data.column_numbers import read_columns
from rankwise.reducers.data.columns import MISSING_WORDS, Column, only_gaps
from rankwise.reducers.data.datafile import DataFile, as_path, citing
from rankwise.reducers.data.dataset import Attribute, Dataset
from rankwise.reducers.data.encode import encoded, extended
from rankwise.reducers.data.frames import from_array, from_frame
from rankwise.reducers.data.matching import features_among, goes_by_position
from rankwise.reducers.data.prepare import Codes, Preparation, Scale
from rankwise.reducers.data.reading import Data, open_data

FORMAT = 1
_GAPS_TO_PANDAS = MISSING_WORDS | {"None"}

Rule = dict[str, Any]


class Encoder(TransformerMixin, BaseEstimator):
    """Scales numbers, fills gaps and codes categories exactly as a reduction did.

    Get one from `Reduction.encoder` or `read_encoder`. It is a scikit-learn transformer that has
    already learnt all it needs from the full data, so fitting it to the prototypes changes nothing.

    >>> from rankwise.reducers import reduce_data
    >>> table = pd.DataFrame({"age": [20, 30, 60], "pet": ["cat", "dog", "dog"], "y": [0, 0, 1]})
    >>> encoder = reduce_data(table, "1nn").encoder
    >>> encoder.transform(pd.DataFrame({"pet": ["cat", None], "age": [None, 40]})).tolist()
    [[0.25, 0.0], [0.5, 1.0]]
    """

    def __init__(self, features: list[Rule], columns: list[str], target: str) -> None:
        self.features = features
        self.columns = columns
        self.target = target

    def __repr__(self) -> str:
        return f"<Encoder of {names(rule['name'] for rule in self.features)}>"

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def fit(self, X: object = None, y: object = None) -> Self:
        """Do nothing, so that a pipeline cannot replace the data's ranges by the prototypes'."""
        return self

    def transform(
        self, X: Data | ArrayLike, *, header: bool | None = None, decimal: DecimalMark | None = None
    ) -> Floats:
        """Return the coordinates of the rows of a DataFrame, a data file, a data set or an array.

        Columns are found by name, or by position where there are no names. Others, such as the
        class, are passed over. `header` and `decimal` are as in `read_dataset`.
        """
        if isinstance(X, str | PathLike | pd.DataFrame | Dataset):
            file = open_data(X, header)
        else:
            file = from_frame(from_array(X), "data", has_header=False)
        attributes, parts = zip(*map(_from_rule, self.features), strict=True)
        with citing(X):
            columns = read_columns(file, self._find(file), decimal).values()
            coded = [_coded(*pair) for pair in zip(attributes, columns, strict=True)]
        return Preparation(list(parts)).encode(np.array(coded).T)

    def _find(self, file: DataFile) -> list[str]:
        wanted = [rule["name"] for rule in self.features]
        if not goes_by_position(file, self.columns):
            return features_among(wanted, file.named)
        if file.source and file.source.width == len(self.columns):  # empty columns were dropped
            layouts = [[self.columns[position] for position in file.source.positions]]
        else:
            layouts = [self.columns, [name for name in self.columns if name != self.target], wanted]
        for layout in layouts:
            if len(layout) == len(file.columns):
                return features_among(wanted, dict(zip(layout, file.columns, strict=True)).get)
        raise InputError(
            f"Cannot tell which of {counted(len(file.columns), 'column')} are the features "
            f"{names(wanted)}. Give exactly those, in that order."
        )

    def get_feature_names_out(self, input_features: object = None) -> NDArray[Any]:
        """Name the coordinates, as in 'age' and 'town=Oslo'."""
        found = []
        for rule in self.features:
            axes = rule["categories"] if "categories" in rule and "points" not in rule else []
            found += [f"{rule['name']}={category}" for category in axes] or [rule["name"]]
        return np.array(found, dtype=object)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a new JSON file, which `read_encoder` reads."""
        text = json.dumps({"format": FORMAT, **self.get_params()}, indent=1)
        write_new(as_path(path, "path"), f"{text}\n".encode())


def read_encoder(path: str | PathLike[str]) -> Encoder:
    """Read the `Encoder` that `rankwise reduce --encoder` or `Encoder.save` wrote.

    >>> from rankwise.reducers import reduce_data
    >>> table = pd.DataFrame({"age": [20, 30, 60], "label": [0, 0, 1]})
    >>> reduce_data(table, "1nn").encoder.save("ages.json")
    >>> read_encoder("ages.json").transform([[50]]).tolist()
    [[0.75]]
    """
    path = as_path(path, "path")
    text = read_text(path)
    try:
        stored = dict(json.loads(text))
        version = int(stored.pop("format"))
        if version <= FORMAT:
            encoder = Encoder(**stored)
            parts = [_from_rule(rule)[1] for rule in encoder.features]
            if np.isfinite(Preparation(parts).encode(np.full((1, len(parts)), np.nan))).all():
                return encoder
            raise ValueError("a number is not finite")
    except (ValueError, TypeError, LookupError, RecursionError) as error:
        raise InputError(
            f"{quoted(path.name)} is not a file that `rankwise reduce --encoder` wrote."
        ) from error
    raise InputError(
        f"{quoted(path.name)} is from a later version of rankwise. Upgrade to read it."
    )


def encoder_of(dataset: Dataset, preparation: Preparation) -> Encoder:
    rules = [_as_rule(*pair) for pair in zip(dataset.features, preparation.parts, strict=True)]
    columns = dataset.columns or [attribute.name for attribute in dataset.attributes]
    return Encoder(rules, list(columns), dataset.target.name)


def _as_rule(feature: Attribute, part: Scale | Codes) -> Rule:
    if isinstance(part, Scale):
        numbers = {"gap": part.gap, "low": part.low, "span": part.span}
        return {"name": feature.name} | {key: float(value) for key, value in numbers.items()}
    values = feature.values or ()
    categories = [values[position] for position in part.known]
    rule = {"name": feature.name, "gap": values[part.gap], "categories": categories}
    if part.points is None:
        return rule
    return rule | {"points": part.points.tolist(), "unseen": float(part.unseen)}


def _from_rule(rule: Rule) -> tuple[Attribute, Scale | Codes]:
    if "categories" not in rule:
        scale = Scale(gap=float(rule["gap"]), low=float(rule["low"]), span=float(rule["span"]))
        return Attribute(name=rule["name"]), scale
    values = tuple(rule["categories"])
    return Attribute(name=rule["name"], values=values), Codes(
        known=np.arange(len(values)),
        gap=values.index(rule["gap"]),
        points=np.reshape(rule["points"], len(values)) if "points" in rule else None,
        unseen=rule.get("unseen", 0.0),
    )


def _coded(feature: Attribute, column: Column) -> Floats:
    if feature.values and column.file.kind == "typed":
        _require_intact(feature.values, column)
    # A few new rows may hold no number to show that '-' is a gap.
    of_numbers = all(map(is_number, feature.values or ()))
    if of_numbers and not column.numeric and only_gaps(column.texts, declared=False):
        return np.full(len(column.cells), np.nan)
    return encoded(extended(feature, column), column)


def _require_intact(categories: tuple[str, ...], column: Column) -> None:
    """Refuse a column in which pandas may have turned one category into a gap, or into another."""
    if column.cells.isna().any():
        for lost in sorted(_GAPS_TO_PANDAS.intersection(categories) - set(column.labels)):
            raise InputError(
                f"The column {quoted(column.name)} has gaps, and never its category "
                f"{quoted(lost)}, which pandas reads as a gap. Read the file with "
                "keep_default_na=False, or pass its path. Write true gaps as '?'."
            )
    if column.cells.dtype.kind in "iuf":
        numbers = pd.to_numeric(pd.Series(categories, categories, object), errors="coerce")
        alike = numbers.duplicated(keep=False) & numbers.isin(column.cells.dropna())
        if alike.any():
            raise InputError(
                f"The column {quoted(column.name)} holds numbers, so its categories "
                f"{names(numbers.index[alike])} cannot be told apart. Read the file with "
                "dtype=str, or pass its path."
            )
