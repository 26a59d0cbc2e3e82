"""Reading a table of results, in the layout it has."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, Unpack

import pandas as pd
from numpy.typing import NDArray

from rankwise._files.errors import InputError
from rankwise._files.grid import read_grid
from rankwise._files.text import read_text
from rankwise.stats.direction import common_direction, direction_of
from rankwise.stats.reading.cells import tabulate
from rankwise.stats.reading.impostors import require_real_methods
from rankwise.stats.reading.layout import find_runs
from rankwise.stats.reading.options import ReadOptions, check_options
from rankwise.stats.reading.selection import filter_rows, select_runs
from rankwise.stats.reading.sheet import Sheet
from rankwise.stats.scores import Scores

Source: TypeAlias = str | PathLike[str] | pd.DataFrame | NDArray[Any]


def read_results(source: Source, **options: Unpack[ReadOptions]) -> Scores:
    """Read a CSV or TSV file, a DataFrame or an array as one score for each data set and method.

    A wide table has a row for each data set and a column for each method. A long table has
    columns for the data set, the method and the score. Either may have folds and seeds, which
    are averaged. Where two readings are possible, an InputError names the option that settles it.

    Parameters
    ----------
    score : the score column of a long table, or a value of its metric column. For a wide table,
        the name of the measure.
    dataset_column, method_column, run_column : one column or several; found by name if not given.
    where : keep the rows with these values, as {column: value}.
    methods_in_rows : the table is wide, with a row for each method.
    only, exclude : methods to keep, or to leave out.
    decimal : "point" or "comma", for numbers such as 1,234.
    failed_runs : "skip" averages a cell's other runs; "worst" makes the cell a failure.
    reruns : "latest" or "mean", for a run that appears twice with different scores.
    aggregate : "mean" (the default) or "median" over a cell's runs.
    """
    if isinstance(source, str | PathLike):
        path = Path(source)
        sheet = Sheet.from_grid(read_grid(read_text(path)))
        return scores_from(sheet, options, Path(path.name.removesuffix(".gz")).stem)
    return scores_from(Sheet.from_frame(pd.DataFrame(source)), options)


def scores_from(sheet: Sheet, options: ReadOptions, stem: str = "") -> Scores:
    """`stem` is the file's name, which may be that of the measure."""
    check_options(options)
    if not len(sheet.columns[0]):
        raise InputError("The table has a header but no scores. Add a row for each data set.")

    runs = find_runs(filter_rows(sheet, options.get("where") or {}), options)
    runs = select_runs(runs, options)
    if not runs.cells.size:
        raise InputError(" ".join(["No scores are left to compare.", *runs.notes]))
    scores = tabulate(runs, options)
    if not options.get("only"):
        require_real_methods(scores.table)

    metrics = sorted(filter(None, runs.labels["metric"].names)) if "metric" in runs.labels else []
    measure = metrics[0] if len(metrics) == 1 else runs.measure
    if measure is None and not metrics and direction_of(stem) is not None:
        measure = stem
    return replace(
        scores,
        measure=measure,
        metrics=tuple(metrics),
        higher_is_better=common_direction(metrics or [measure or ""]),
    )
