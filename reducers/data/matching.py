"""Finding the training data's columns in another table."""

from collections.abc import Callable, Sequence

from rankwise._files.errors import InputError, counted, names, quoted
from rankwise.reducers.data.datafile import ColumnKey, DataFile
from rankwise.reducers.data.dataset import Dataset


def goes_by_position(file: DataFile, columns: Sequence[str]) -> bool:
    """Say whether the file or the training data, which has `columns`, lacks names."""
    numbered = list(columns) == [str(k + 1) for k in range(len(columns))]
    return not file.has_header or (numbered and not set(file.columns) <= set(columns))


def features_among(wanted: list[str], find: Callable[[str], str | None]) -> list[str]:
    found = {name: find(name) for name in wanted}
    features = [name for name in found.values() if name]
    if len(set(features)) < len(found):
        missing = [name for name, match in found.items() if not match] or wanted
        raise InputError(
            f"It lacks the training data's {names(missing)}. Give both the same columns."
        )
    return features


def counterparts(file: DataFile, like: Dataset, target: ColumnKey | None) -> list[str]:
    """Find the training data's features, and then its class, among a test file's columns."""
    by_position = goes_by_position(file, like.columns)
    find = dict(zip(like.columns, file.columns, strict=False)).get if by_position else file.named
    features = features_among([feature.name for feature in like.features], find)
    rest = [name for name in file.columns if name not in features]
    same_layout = not by_position or len(file.columns) == len(like.columns)
    labels = find(like.target.name) if same_layout else None
    if target is not None:
        labels = file.column(target)
    elif labels is None and (rest == file.columns[-1:] or (len(rest) == 1 and not by_position)):
        labels = rest[0]
    if labels is None or labels in features:
        raise InputError(
            f"Cannot tell which of its {counted(len(file.columns), 'column')} is the training "
            f"data's class, {quoted(like.target.name)}. Give both files the same columns."
        )
    return [*features, labels]
