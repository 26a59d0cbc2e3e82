"""Which column is the class, which are features, and which would ruin the distances."""

import unicodedata

import numpy as np
import pandas as pd

from rankwise._files.errors import InputError, counted, names, quoted
from rankwise.reducers.data import vocabulary
from rankwise.reducers.data.columns import Column, matching
from rankwise.reducers.data.datafile import DataFile

MOST_CATEGORIES = 100
# Numbers with no more distinct values than this may be codes.
_FEW = 10
_MOST_NUMBERED_CLASSES = 50
# With fewer rows, a pattern in a column may be chance.
_ENOUGH_ROWS = 20
_WITH_UNIT = r"[$€£<>] ?-?[\d.,]+|-?[\d.,]+ ?[^\d\s.,]{1,5}"
_DIGITS = r"[\d.,]+"
_NEGATIVE = rf"\({_DIGITS}\)|{_DIGITS}-"  # as accountants write it
_DATE = (
    r"(?:(?:19|20)\d\d[-/.][01]?\d[-/.][0-3]?\d|[0-3]?\d[-/.][0-3]?\d[-/.](?:19|20)\d\d"
    r"|[0-3]?\d/[0-3]?\d/\d\d)(?:[ T]\d\d?:\d\d.*)?"
)


def guess_class(file: DataFile, columns: dict[str, Column]) -> str:
    """Take the column that the header or its name marks as the class, or else the last."""
    if file.kind == "keel" and file.output in columns:
        return str(file.output)
    candidates = [name for name, column in columns.items() if column.filled] or list(columns)
    named = [name for name in candidates if vocabulary.names_a_class(name)]
    last = columns[candidates[-1]]
    declared_last = file.declared.get(last.name)
    if declared_last and (declared_last.values or declared_last.integer):
        named = list(dict.fromkeys([*named, last.name]))
    if len(named) > 1:
        raise InputError(f"The class could be any of {names(named)}. Name it with --target.")
    if named:
        return named[0]
    doubtful = last.variety == 1 or _mostly_distinct(last) or vocabulary.names_a_split(last.name)
    if doubtful or (last.numeric and (last.variety > _FEW or not last.whole)):
        few = [name for name in candidates[:-1] if 1 < columns[name].variety <= 3 * _FEW]
        raise InputError(
            f"The last column, {quoted(last.name)}, has {counted(last.variety, 'distinct value')} "
            "and does not look like a class. Name the class with --target."
            + (f" Columns with few values: {names(few)}." if few else "")
        )
    return last.name


def require_classes(column: Column) -> None:
    """Refuse a quantity or an identifier as the class."""
    most = _MOST_NUMBERED_CLASSES if column.whole else _FEW
    if _mostly_distinct(column) or (column.numeric and column.variety > most):
        raise InputError(
            f"The class {quoted(column.name)} has {counted(column.variety, 'distinct value')} in "
            f"{counted(column.filled, 'row')}, so it looks like a quantity or an identifier. Name "
            "another column with --target, or confirm that these are classes with --nominal."
        )
    _require_no_stray_word(column)
    _require_one_spelling(column)


def repeats_class(column: Column, target: Column) -> bool:
    """Tell a second label column, exact or noisy, from a feature that merely predicts well."""
    if len(target.codes) < _ENOUGH_ROWS or column.has_more_values_than(target.variety + 1):
        return False
    if column.variety <= 1:
        return False
    related = vocabulary.mentions_a_class(column.name) or (
        set(vocabulary.words(target.name)) <= set(vocabulary.words(column.name))
    )
    if not related and set(column.labels).isdisjoint(target.labels):
        return False
    ours, theirs = (np.unique(c.labels, return_inverse=True)[1][c.codes] for c in (column, target))
    if related and len(pd.unique(ours * len(theirs) + theirs)) == column.variety == target.variety:
        return True
    # Many a yes-or-no feature agrees with a yes-or-no class.
    if not related and target.variety == 2 and not (ours == theirs).all():
        neighbours = abs(np.diff(column.file.cells.columns.get_indexer([column.name, target.name])))
        if column.file.has_header or neighbours > 1:
            return False
    both = np.unique([*column.labels, *target.labels], return_inverse=True)[1]
    agreement = np.mean(both[column.codes] == both[len(column.labels) :][target.codes])
    commonest = np.bincount(theirs).max() / len(theirs)
    # How far from guessing towards a perfect match; a name of its own asks for more.
    needed = 0.5 if related or not column.file.has_header else 0.7
    return bool(agreement > commonest + needed * (1 - commonest))


def why_no_feature(column: Column) -> str | None:
    """Say why a column tells nothing about new rows, if so."""
    if not column.filled:
        return "it is empty"
    if vocabulary.names_a_split(column.name) and column.variety <= 2 * _FEW:
        return "it divides the rows into folds or splits"
    if _holds_dates(column):
        return "it holds dates"
    identifier = column.whole and vocabulary.names_an_identifier(column.name)
    if identifier and column.variety > column.filled / 2:
        return "it identifies the rows"
    if column.whole and _counts_rows(column):
        return "it numbers the rows"
    if not column.numeric and not _is_mistyped(column) and not _has_units(column):
        unique = column.variety == column.filled > _FEW
        if unique or _mostly_distinct(column):
            return "it holds identifiers or free text"
    return None


def is_nominal(column: Column) -> bool:
    """Decide a feature's type, and refuse a column that is neither numbers nor categories."""
    categorical = isinstance(column.cells.dtype, pd.CategoricalDtype)
    identifier = column.whole and vocabulary.names_an_identifier(column.name)
    codes = identifier and column.variety <= column.filled / 2
    if column.numeric and not categorical and not codes:
        return False
    if not categorical:
        _require_no_stray_word(column)
        _require_one_spelling(column)
    if _has_units(column):
        marked = column.words & ~matching(column.texts, _DIGITS)
        raise InputError(
            f"{column.cite(marked)}, a number with a unit or sign. Write the column as plain "
            "numbers, or leave it out with --ignore, or name it in --nominal."
        )
    if column.variety > MOST_CATEGORIES:
        raise InputError(
            f"The column {quoted(column.name)} has {column.variety:,} categories, and each would "
            "become a coordinate. Leave it out with --ignore, or confirm it with --nominal."
        )
    return True


def _mostly_distinct(column: Column) -> bool:
    return column.filled >= _ENOUGH_ROWS and column.variety > column.filled / 2


def _holds_dates(column: Column) -> bool:
    """As text they would be categories, each as far from the next day as from any other."""
    dtype = column.cells.dtype
    if dtype.kind == "M":
        return True
    if column.numeric or dtype == "category" or column.name in column.file.declared:
        return False
    return bool(matching(column.texts, _DATE)[~column.gaps].all())


def _counts_rows(column: Column) -> bool:
    """Spot 1, 2, 3..., and a first column without a name, as pandas and R write their index."""
    first = column.name == column.file.columns[0]
    values = column.row_numbers
    nameless = first and column.name == "1" and column.file.has_header
    if nameless or vocabulary.names_a_row_number(column.name):
        return column.variety == len(values)
    counting = values.min() in (0, 1) and values.max() - values.min() == len(values) - 1
    if not counting or len(values) < _ENOUGH_ROWS:
        return False
    return column.variety == len(values) if first else bool((np.diff(values) == 1).all())


def _is_mistyped(column: Column) -> bool:
    """Tell numbers with a stray word from categories such as 2, 4 and 'more'."""
    numbers = ~np.isnan(column.numbers)
    words = column.counts[column.words]
    if column.numeric or column.counts[numbers].sum() <= words.sum():
        return False
    return bool(numbers.sum() > _FEW or words.min() == 1 or words.sum() < column.filled / 20)


def _has_units(column: Column) -> bool:
    if column.numeric or column.variety <= 2 * _FEW:
        return False
    words = column.texts.filter(column.words)
    signed = matching(words, _NEGATIVE)
    accounting = signed.any() and (signed | matching(words, _DIGITS)).all()
    return bool(accounting or matching(words, _WITH_UNIT).mean() > 0.9)


def _require_no_stray_word(column: Column) -> None:
    if _is_mistyped(column):
        raise InputError(
            f"{column.cite(column.words)}, which otherwise holds numbers. Correct the cell, or "
            "empty it for a gap. For categories, name the column in --nominal; to leave it out, "
            "in --ignore."
        )


def _require_one_spelling(column: Column) -> None:
    """Refuse 'Yes' or 'yes.' beside 'yes'. In codes such as 'Aa' and 'aa', case may matter."""
    first: dict[str, str] = {}
    for index in np.flatnonzero(column.words):
        label = column.labels[index]
        key = unicodedata.normalize("NFKC", label).casefold().removesuffix(".")
        if len(label) > 2 and first.setdefault(key, label) != label:
            raise InputError(
                f"{column.cite(np.arange(len(column.gaps)) == index)}, where other rows have "
                f"{quoted(first[key])}. Spell them alike, or name the column in "
                "--nominal if they differ."
            )
