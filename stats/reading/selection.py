"""Keeping the rows that are results, and those that the user asked for."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from rankwise._files.errors import InputError, names, quoted, unknown_name
from rankwise.stats.reading.labels import clean_name
from rankwise.stats.reading.options import ReadOptions, name_list
from rankwise.stats.reading.runs import Runs
from rankwise.stats.reading.sheet import Sheet
from rankwise.stats.reading.vocabulary import is_summary, means


def filter_rows(sheet: Sheet, where: Mapping[str, object]) -> Sheet:
    for name, value in where.items():
        column = sheet.labels([sheet.find(name)])
        wanted = clean_name(value)
        if wanted not in column.names:
            raise unknown_name(f"value of {quoted(name)}", value, column.names)
        sheet = sheet.rows(column.codes == column.names.index(wanted))
    return sheet


def select_runs(runs: Runs, options: ReadOptions) -> Runs:
    runs = _without_summaries(_chosen_methods(runs, options), "dataset")
    if "run" in runs.labels:
        runs = _without_summaries(runs, "run")
    if "metric" in runs.labels:
        runs = _one_metric_per_dataset(runs, options.get("score"))
    _require_clear_names(runs, "dataset", "data set")
    _require_clear_names(runs, "method", "method")
    named = options.get("dataset_column") is not None
    if not named and runs.cells.size and all(means(n, "numbered run") for n in runs.dataset.names):
        raise InputError(
            f"{names(runs.dataset.names[:3])} look like folds or seeds, which cannot be counted as "
            "data sets. Put the data set and the run in columns of their own, 'dataset' and 'run'. "
            "If they are data sets, name their column with --dataset-column."
        )
    return runs


def _require_clear_names(runs: Runs, role: str, noun: str) -> None:
    labels = runs.labels[role]
    if "" in labels.names:
        row = int(labels.matching(lambda name: not name).argmax())
        raise InputError(
            f"The score {quoted(runs.cells[row])} for {runs.place(row)} has no {noun} name. "
            "Write the name on every row, or remove the row."
        )
    seen: dict[str, str] = {}
    for name in labels.names:
        if (earlier := seen.setdefault(name.casefold(), name)) != name:
            raise InputError(
                f"{names([earlier, name])} differ only in letter case. Spell them alike if they "
                f"are one {noun}, or name them further apart."
            )


def _chosen_methods(runs: Runs, options: ReadOptions) -> Runs:
    known = runs.method.names
    only, exclude = (
        [clean_name(name) for name in name_list(given, known)]
        for given in (options.get("only"), options.get("exclude"))
    )
    for name in (*only, *exclude):
        if name not in known:
            raise unknown_name("method", name, known)
    left_out = [name for name in known if name in exclude or (only and name not in only)]
    if not left_out:
        return runs
    kept = runs.take(~runs.method.matching(left_out.__contains__))
    kept = kept.noting(f"Left out {names(left_out)}, as requested.")
    if lost := sorted(set(runs.dataset.names) - set(kept.dataset.names)):
        return kept.noting(f"No remaining method has a row for {names(lost)}.")
    return kept


def _without_summaries(runs: Runs, role: str) -> Runs:
    labels = runs.labels[role]
    summaries = [name for name in labels.names if is_summary(name)]
    if not summaries:
        return runs
    kept = runs.take(~labels.matching(summaries.__contains__))
    return kept.noting(f"Set aside as a summary of other scores: {names(summaries)}.")


def _one_metric_per_dataset(runs: Runs, score: str | None) -> Runs:
    metric = runs.labels["metric"]
    if score in metric.names:
        return runs.take(metric.matching(lambda name: name == score))
    # A failed run often names no metric.
    named = metric.matching(bool)
    pairs = pd.unique(runs.dataset.codes[named] * len(metric.names) + metric.codes[named])
    counts = np.bincount(pairs // len(metric.names), minlength=1)
    if counts.max() > 1:
        raise InputError(
            f"Data set {quoted(runs.dataset.names[counts.argmax()])} has scores for several "
            f"metrics. Choose one of {names(filter(None, metric.names))} with --score or --where."
        )
    return runs
