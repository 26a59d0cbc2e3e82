"""Reading the folder that a study ends in."""

import io
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from rankwise._files.dialect import separator_of
from rankwise._files.errors import listed, names, quoted
from rankwise._files.grid import unguarded
from rankwise._files.study_folder import (
    DATASETS,
    FIT_LABELS,
    FIT_MEASURES,
    METHODS,
    RESULTS,
    as_folder,
    damaged,
    read_record,
)
from rankwise._files.text import read_text
from rankwise.stats.reading.fits import fit_scores, tidied
from rankwise.stats.reading.options import ReadOptions, check_options
from rankwise.stats.reading.sheet import Sheet
from rankwise.stats.scores import Scores

MEASURES = {
    "test_accuracy": "test accuracy",
    "reduction": "reduction",
    "acc_red": "accuracy × reduction",
    "train_accuracy": "training accuracy",
    "seconds": "fit time (s)",
}
_NAMES = ("dataset", "method", "variant", "variant_of")
_TEXT = (
    *("status", "error", "class_column", "fold_source"),
    *("parameters", "kind", "caveats", "selected_by"),
)
_NEEDED = {
    DATASETS: {"dataset", "rows", "features", "classes", "fold_source"},
    METHODS: {"method", "kind", "caveats"},
    RESULTS: {*FIT_LABELS, *FIT_MEASURES},
}
# What format 1 could not say.
_PROTOCOL = {"repeats": 1, "label_noise": 0, "ignore_zero_distance": False, "scorers": []}
_CHOSEN_BY = {
    "train": "training accuracy.",
    "test": "test accuracy. Those results are optimistic: the test rows took part in the choice.",
}


def read_tables(folder: str | PathLike[str]) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Return a study's data sets, methods and results, with the columns of the present format."""
    place = as_folder(folder)
    read_record(place)
    return _datasets(place), _methods(place), _table(place / RESULTS)


def read_study(folder: str | PathLike[str], **options: Unpack[ReadOptions]) -> list[Scores]:
    """Return the scores for every measure of a study, or for the one that `score` names.

    The options are those of `read_results`. Methods and data sets are taken as the study named
    them, so none is mistaken for a summary, and `keep` is never needed.

    >>> import tempfile
    >>> from rankwise.reducers import run_study
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = run_study(["sklearn:iris", "sklearn:wine"], "1nn,hart", folds=2, output=folder)
    ...     [scores.measure for scores in read_study(folder)][:2]
    ['test accuracy', 'reduction']
    """
    check_options(options)
    place = as_folder(folder)
    protocol = _protocol(place)
    methods = _methods(place)
    origin = _origin(protocol, _datasets(place))
    results = _as_written(place / RESULTS)
    sheet = Sheet(list(results), [column.to_numpy() for _, column in results.items()])
    measures = MEASURES | {column: column.replace("_", " ", 1) for column in protocol["scorers"]}
    constant = ("reduction", "acc_red") if (methods["kind"] == "classifier").all() else ()

    def described(scores: Scores) -> Scores:
        measure = measures.get(str(scores.measure), str(scores.measure))
        shown = methods[methods["method"].isin(scores.table.columns)]
        caveats = (f"{m.method}: {m.caveats}" for m in shown.itertuples() if measure in m.caveats)
        notes = (*origin, *_choices(shown), *scores.notes, *caveats)
        return replace(scores, measure=measure, notes=notes)

    chosen = options.get("score")
    wanted = [chosen] if chosen else [column for column in measures if column not in constant]
    return list(map(described, fit_scores(sheet, wanted, options | {"decimal": "point"})))


def protocol_notes(folder: str | PathLike[str]) -> list[str]:
    """Say how a study was run, as any report of it must."""
    place = as_folder(folder)
    return [*_origin(_protocol(place), _datasets(place)), *_choices(_methods(place))]


def _protocol(folder: Path) -> dict[str, Any]:
    return _PROTOCOL | read_record(folder)["protocol"]


def _as_written(path: Path) -> pd.DataFrame:
    text = read_text(path)
    # A spreadsheet may have saved it again, with its own separator and decimal commas.
    separator = separator_of(text.partition("\n")[0])
    try:
        table = pd.read_csv(io.StringIO(text), sep=separator, dtype=object, na_filter=False)
    except ValueError as error:
        raise damaged(path, str(error).strip()) from error
    if lacking := sorted(_NEEDED[path.name].difference(table)):
        raise damaged(path, f"it has no column {names(lacking)}")
    if separator != ",":
        for column in table.columns.difference([*_NAMES, *_TEXT]):
            table[column] = table[column].str.replace(",", ".")
    return table


def _table(path: Path) -> pd.DataFrame:
    def typed(column: str, cells: list[str]) -> Any:
        if column in _NAMES:
            distinct = list(dict.fromkeys(cells))
            shown = dict(zip(distinct, tidied(distinct), strict=True))
            return [shown[cell] for cell in cells]
        if column in _TEXT:
            return list(map(unguarded, cells))
        if column == "optimistic":
            return [cell == "True" for cell in cells]
        try:
            return pd.to_numeric([cell or None for cell in cells])
        except ValueError as error:
            raise damaged(path, f"the column {quoted(column)} holds text") from error

    written = _as_written(path).items()
    return pd.DataFrame({column: typed(column, cells.tolist()) for column, cells in written})


def _datasets(folder: Path) -> pd.DataFrame:
    return _with_defaults(_table(folder / DATASETS), repeats=1, test_rows=float("nan"))


def _methods(folder: Path) -> pd.DataFrame:
    table = _table(folder / METHODS)
    return _with_defaults(table, variant_of=table["method"], selected_by="", optimistic=False)


def _with_defaults(table: pd.DataFrame, **columns: Any) -> pd.DataFrame:
    return table.assign(**{name: value for name, value in columns.items() if name not in table})


def _origin(protocol: dict[str, Any], datasets: pd.DataFrame) -> list[str]:
    fixed = datasets["fold_source"] == "test file"
    how = "tested on fixed test files" if fixed.any() else "cross-validated"
    if 0 < fixed.sum() < len(fixed):
        how = f"cross-validated or {how}"
    if protocol["repeats"] > 1:
        how += f" {protocol['repeats']} times"
    notes = [
        f"The data were {how} with the {quoted(protocol['prepare'])} preparation and "
        f"seed {protocol['seed']}."
    ]
    if protocol["label_noise"]:
        notes.append(
            f"A random {100 * protocol['label_noise']:g}% of the training rows were given a wrong "
            "class. Training accuracy is measured against those labels."
        )
    if protocol["ignore_zero_distance"]:
        notes.append(
            "In scoring the reducers, prototypes at distance 0 were ignored, as in the IPADE study."
        )
    return notes


def _choices(methods: pd.DataFrame) -> list[str]:
    return [
        f"For {listed(list(chosen['method']))}, each data set has the variant with the best {words}"
        for by, words in _CHOSEN_BY.items()
        if len(chosen := methods[methods["selected_by"] == by])
    ]
