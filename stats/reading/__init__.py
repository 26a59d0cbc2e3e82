"""Reading a table of results, in the layout it has."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Unpack

import pandas as pd

from rankwise._files.errors import InputError, counted, names, quoted
from rankwise.stats.direction import common_direction
from rankwise.stats.reading.cells import tabulate
from rankwise.stats.reading.fits import fit_scores, holds_fits
from rankwise.stats.reading.impostors import (
    require_one_scale,
    require_real_datasets,
    require_real_methods,
    summary_methods,
)
from rankwise.stats.reading.layout import find_runs
from rankwise.stats.reading.options import ReadOptions, check_options, mentioned
from rankwise.stats.reading.selection import filter_rows, select_runs, set_aside
from rankwise.stats.reading.sheet import Sheet
from rankwise.stats.reading.sources import Source, load, sheet_from
from rankwise.stats.reading.vendors import unpacked, vendor_of
from rankwise.stats.scores import Scores

__all__ = ["Source", "read_measures", "read_results", "scores_from"]


def read_results(source: Source, **options: Unpack[ReadOptions]) -> Scores:
    """Read a results table as one score for each data set and method.

    A wide table has a row for each data set and a column for each method. A long table has
    columns for the data set, the method and the score. Either may have folds and seeds, which
    are averaged. Where two readings are possible, an InputError names the option that settles it.

    Parameters
    ----------
    source : a DataFrame, an array, a file ("-" is standard input), a list of files or a folder.
    score : the score column of a long table, a value of its metric column, or a level of a
        two-row header. For any other wide table, the name of the measure.
    dataset_column, method_column, run_column : one column or several; found by name if not given.
    where : keep the rows with these values, as {column: value}.
    sheet : the name or number of a sheet, or of a table in a document.
    names : names for the columns of scores, from left to right.
    methods_in_rows : the table is wide, with a row for each method.
    only : the methods to compare.
    exclude : methods, data sets or columns to leave out.
    keep : methods or data sets that only look like summaries.
    decimal : "point" or "comma", for numbers such as 1,234.
    zero_below : a run's score that is smaller than this in size counts as 0.
    failed_runs : "skip" averages a cell's other runs; "worst" makes the cell a failure.
    reruns : "latest" or "mean", for a run that appears twice with different scores.
    aggregate : "mean" (the default) or "median" over a cell's runs.

    Returns
    -------
    Scores : its `table` has a row for each data set and a column for each method.

    Examples
    --------
    >>> runs = pd.DataFrame(
    ...     {"dataset": "iris", "method": list("AABB"), "seed": [1, 2, 1, 2], "error": [4, 6, 7, 8]}
    ... )
    >>> scores = read_results(runs)
    >>> scores.table
            A    B
    iris  5.0  7.5
    >>> scores.measure, scores.higher_is_better
    ('error', False)
    """
    return read_measures(source, **options)[0]


def read_measures(
    source: Source,
    scores: Sequence[str] = (),
    *,
    sheets: Sequence[str | int] = (),
    **options: Unpack[ReadOptions],
) -> list[Scores]:
    """Read several scores, or several sheets, of one source, and return `Scores` for each.

    The source and the options are those of `read_results`.

    Examples
    --------
    >>> runs = pd.DataFrame({"task": "iris", "model": ["A", "B"], "f1": [0.9, 0.8], "time": [7, 2]})
    >>> [(s.measure, s.higher_is_better) for s in read_measures(runs, ["f1", "time"])]
    [('f1', True), ('time', False)]
    """
    check_options(options)
    loaded = load(source)
    wanted: list[str | None] = [scores] if isinstance(scores, str) else [*dict.fromkeys(scores)]
    found: list[Scores] = []
    tabs: list[str | int | None] = [sheets] if isinstance(sheets, str | int) else [*sheets]
    for tab, score in product(tabs or [options.get("sheet")], wanted or [options.get("score")]):
        chosen: ReadOptions = {**options, "sheet": tab, "score": score}
        sheet = sheet_from(loaded, chosen)
        read = scores_from(sheet, chosen)
        # Each needs a name of its own in a report.
        parts = [str(tab)] * (len(tabs) > 1) + [str(score)] * (len(wanted) > 1)
        if len(parts) > 1 or (parts and read.measure in (None, *(s.measure for s in found))):
            read = replace(read, measure=": ".join(parts))
        if not isinstance(loaded, pd.DataFrame):
            read = replace(read, notes=(_understood(read, sheet), *read.notes))
        found.append(read)
    return found


def scores_from(sheet: Sheet, options: ReadOptions) -> Scores:
    check_options(options)
    if not len(sheet):
        raise InputError("The table has a header but no scores. Add a row for each data set.")
    if (score := options.get("score")) and holds_fits(sheet):
        return fit_scores(sheet, [score], options)[0]

    runs = find_runs(filter_rows(unpacked(sheet), options.get("where") or {}), options)
    runs = select_runs(runs, options)
    if not len(runs.rows):
        raise InputError(" ".join(["No scores are left to compare.", *runs.notes]))
    scores = tabulate(runs, options)
    spared = mentioned(options, [*runs.method.names, *runs.dataset.names])
    if summaries := summary_methods(scores.table, spared):
        runs = set_aside(runs, "method", summaries)
        scores = tabulate(runs, options)
    if not options.get("only"):
        require_real_methods(scores.table, spared)
    require_real_datasets(scores.table, spared)

    metrics = scores.metrics
    measure = metrics[0] if len(metrics) == 1 else runs.measure
    measure = measure or (None if metrics else sheet.measure)
    direction = common_direction(metrics or [measure or ""])
    if direction is not False:  # one method may well take a hundred times as long as another
        require_one_scale(scores.table, spared)
    return replace(scores, measure=measure, higher_is_better=direction)


def _understood(scores: Scores, sheet: Sheet) -> str:
    rows, columns = scores.table.shape
    vendor = vendor_of(sheet.header).name
    what = names(scores.metrics) if len(scores.metrics) > 1 else quoted(scores.measure)
    direction = {True: "higher is better", False: "lower is better", None: "no direction"}
    score = (
        f"The score is {what}, which implies {direction[scores.higher_is_better]}."
        if scores.measure or scores.metrics
        else "The score has no name."
    )
    origin = f" from an export of {vendor}" if vendor else ""
    return f"Read {counted(rows, 'data set')} and {counted(columns, 'method')}{origin}. {score}"
