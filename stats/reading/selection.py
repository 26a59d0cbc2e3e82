"""Keeping the rows that are results, and those that the user asked for."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from rankwise._files.errors import InputError, counted, names, quoted, unknown_name
from rankwise._files.numbers import is_number
from rankwise._files.printed import is_no_score
from rankwise.stats.reading.facets import one_metric_per_dataset, one_statistic
from rankwise.stats.reading.impostors import doubt
from rankwise.stats.reading.labels import JOINER, clean_name
from rankwise.stats.reading.options import ReadOptions, mentioned, name_list
from rankwise.stats.reading.runs import Runs
from rankwise.stats.reading.sheet import Sheet
from rankwise.stats.reading.vocabulary import is_summary, means

_LAST_ROWS = 3
_TALLY = re.compile(r"\(?\d+(?:\s*[/-]\s*\d+){2}\)?")


def filter_rows(sheet: Sheet, where: Mapping[str, object]) -> Sheet:
    for name, value in where.items():
        column = sheet.labels([sheet.find(name)])
        wanted = clean_name(value)
        # A column with gaps turns 3 into 3.0, and 1e-3 is 0.001.
        found = [n for n in column.names if n == wanted or _same_number(n, wanted)]
        if not found:
            raise unknown_name(f"value of {quoted(name)}", value, column.names)
        sheet = sheet.rows(column.matching(([wanted] if wanted in found else found).__contains__))
    return sheet


def _same_number(a: str, b: str) -> bool:
    try:
        return is_number(a) and float(a) == float(b)
    except ValueError:
        return False


def select_runs(runs: Runs, options: ReadOptions) -> Runs:
    spared = mentioned(options, [*runs.method.names, *runs.dataset.names])
    runs = _without_summaries(_without_unnamed_failures(chosen_runs(runs, options)), spared)
    if "statistic" in runs.labels:
        runs = one_statistic(runs, options.get("score"))
    if "metric" in runs.labels:
        runs = one_metric_per_dataset(runs, options.get("score"))
    _require_clear_names(runs, "dataset", "data set")
    _require_clear_names(runs, "method", "method")
    named = options.get("dataset_column") is not None
    if not named and len(runs.rows) and all(means(n, "numbered run") for n in runs.dataset.names):
        raise InputError(
            f"{names(runs.dataset.names[:3])} look like folds or seeds, which cannot be counted as "
            "data sets. Put the data set and the run in columns of their own, 'dataset' and 'run'. "
            "If they are data sets, name their column with --dataset-column."
        )
    return runs


def set_aside(runs: Runs, role: str, summaries: Collection[str]) -> Runs:
    if not summaries:
        return runs
    kept = runs.take(~runs.labels[role].matching(summaries.__contains__))
    return kept.noting(f"Set aside as a summary of other scores: {names(summaries)}.")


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
        if (
            earlier := seen.setdefault(
                unicodedata.normalize("NFKC", name).casefold().rstrip("."), name
            )
        ) != name:
            raise InputError(
                f"{names([earlier, name])} differ only in letter case, width or a full stop. "
                f"Spell them alike if they are one {noun}, or name them further apart."
            )


def chosen_runs(runs: Runs, options: ReadOptions) -> Runs:
    """Apply `only` and `exclude`, and refuse a name that the table does not have."""
    methods, datasets, header = runs.method.names, runs.dataset.names, runs.sheet.header
    if not (options.get("only") or options.get("exclude") or options.get("keep")):
        return runs
    known = [*methods, *datasets, *(header[j] for j in runs.unused)]
    only, exclude, keep = (
        [name if name in known else clean_name(name) for name in name_list(given, known)]
        for given in (options.get("only"), options.get("exclude"), options.get("keep"))
    )
    for name in only:
        if name not in methods:
            raise unknown_name("method", name, methods)
    for name in (*exclude, *keep):
        if name not in known:
            raise unknown_name("method or data set", name, known)
    unwanted = [name for name in methods if name in exclude or (only and name not in only)]
    skipped = [name for name in datasets if name in exclude and name not in methods]
    runs = replace(runs, unused=[j for j in runs.unused if header[j] not in exclude])
    if not unwanted + skipped:
        return runs
    dropped = runs.method.matching(unwanted.__contains__)
    kept = runs.take(~(dropped | runs.dataset.matching(skipped.__contains__)))
    kept = kept.noting(f"Left out {names(unwanted + skipped)}, as requested.")
    if lost := sorted(set(datasets) - {*skipped, *kept.dataset.names}):
        return kept.noting(f"No remaining method has a row for {names(lost)}.")
    return kept


def _without_unnamed_failures(runs: Runs) -> Runs:
    """A tracker has rows for parent runs, and for runs that died before they logged a name."""
    if "" not in (*runs.dataset.names, *runs.method.names):
        return runs
    unnamed = np.flatnonzero(~(runs.dataset.matching(bool) & runs.method.matching(bool)))
    empty = np.zeros(len(runs.rows), dtype=bool)
    empty[unnamed] = [is_no_score(cell) for cell in runs.cells[unnamed].tolist()]
    if runs.crashed is not None:
        empty[unnamed] |= runs.crashed[unnamed]
    rows = len(set(runs.rows[empty].tolist()) - set(runs.rows[~empty].tolist()))
    kept = runs.take(~empty)
    return kept.noting(f"Set aside {counted(rows, 'row')} without name or score.") if rows else kept


def _without_summaries(runs: Runs, spared: Collection[str]) -> Runs:
    last = slice(-_LAST_ROWS * len(runs.method.names), None)
    tallies = {
        runs.dataset.names[code]
        for code, cell in zip(runs.dataset.codes[last], runs.cells[last].tolist(), strict=True)
        if _TALLY.match(str(cell))
    }
    # Under one method alone, 3/1/2 is a mistyped score.
    footers = [
        name
        for name in runs.dataset.names
        if name not in spared
        and (_names_a_summary(name) or (name in tallies and not _has_fractions(runs, name)))
    ]
    _require_nothing_below(runs.dataset.names, footers, spared, runs)
    runs = set_aside(runs, "dataset", footers)
    on_datasets = set(runs.method.names)
    if "" in runs.dataset.names:  # a long table's totals stand under any of its names
        on_datasets = set(runs.method.take(runs.dataset.matching(bool)).names)
    ranks = [
        name
        for name in runs.method.names
        if is_summary(name) and (means(name, "aside") or name not in on_datasets)
    ]
    runs = set_aside(runs, "method", [name for name in ranks if name not in spared])
    if run := runs.labels.get("run"):
        return set_aside(runs, "run", list(filter(_names_a_summary, run.names)))
    return runs


def _names_a_summary(name: str) -> bool:
    """Where several columns name a row, a footer fills one of them or all alike."""
    return is_summary(name) or (JOINER in name and any(map(is_summary, name.split(JOINER))))


def _has_fractions(runs: Runs, dataset: str) -> bool:
    cells = runs.cells[runs.dataset.codes == runs.dataset.names.index(dataset)].tolist()
    return any(re.search(r"\d[.,]\d", str(cell)) for cell in cells)


def _require_nothing_below(
    datasets: list[str], footers: list[str], spared: Collection[str], runs: Runs
) -> None:
    """What follows 'Average' at the foot of a printed table is seldom a data set."""
    averages = [name for name in footers if means(name, "average")]
    if not averages or len(runs.sheet) > len(datasets):
        return
    place = datasets.index(averages[-1])
    below = [name for name in datasets[place:] if name not in (*footers, *spared)]
    in_order = datasets == sorted(datasets, key=str.casefold) or datasets == sorted(datasets)
    if below and len(below) <= _LAST_ROWS < place and not in_order:
        raise doubt(below, f"footers, as they follow {quoted(averages[-1])}")
