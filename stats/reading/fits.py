"""A study's table of fits. Its layout and its names are known, so nothing here is guessed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from rankwise._files.errors import InputError
from rankwise._files.grid import unguarded
from rankwise._files.study_folder import FIT_LABELS, FIT_MEASURES
from rankwise.stats.direction import direction_of
from rankwise.stats.reading.cells import tabulate
from rankwise.stats.reading.labels import Labels, clean_name
from rankwise.stats.reading.options import ReadOptions, name_list
from rankwise.stats.reading.runs import Runs
from rankwise.stats.reading.selection import chosen_runs, filter_rows
from rankwise.stats.reading.sheet import Sheet
from rankwise.stats.scores import Scores
from rankwise.stats.ties import DOUBLE_TOLERANCE


def holds_fits(sheet: Sheet) -> bool:
    """Say whether these are a study's columns, with none that someone else has added."""
    own = {*FIT_LABELS, *FIT_MEASURES}
    others = set(sheet.header) - own - {"", "variant"}
    return own <= set(sheet.header) and all(name.startswith("test_") for name in others)


def fit_scores(sheet: Sheet, measures: Sequence[str], options: ReadOptions) -> list[Scores]:
    """Return the scores in each of the columns `measures`."""
    fits = _fits(filter_rows(sheet, options.get("where") or {}), options)
    found = []
    for name in measures:
        j = sheet.header.index(name) if name in sheet.header else sheet.find(name)
        column = sheet.header[j]
        scores = tabulate(replace(fits, cells=fits.sheet.columns[j][fits.rows]), options)
        # scikit-learn's scorers are all better when higher.
        direction = column.startswith("test_") or direction_of(column)
        found.append(replace(scores, measure=column, higher_is_better=direction))
    return found


def tidied(names: Sequence[str]) -> list[str]:
    """Drop what nobody can see in distinct names, unless that is what tells them apart."""
    spellings = ([tidy(name) for name in names] for tidy in (clean_name, unguarded))
    return next((s for s in spellings if len(set(s) - {""}) == len(names)), list(names))


def _fits(sheet: Sheet, options: ReadOptions) -> Runs:
    """Return the fits that the options ask for, yet without a measure in their cells."""

    def columns(given: str | Sequence[str]) -> list[int]:
        return [sheet.find(name) for name in name_list(given, sheet.header)]

    def labelled(j: int) -> Labels:
        codes, names = pd.factorize(sheet.columns[j], use_na_sentinel=False)
        return Labels(codes, tidied(list(map(str, names))))

    keys = {
        "dataset": columns(options.get("dataset_column") or "dataset"),
        "method": columns(options.get("method_column") or "method"),
    }
    within = columns(options.get("run_column") or "repeat,fold")
    keys["run"] = [j for j in within if j not in (*keys["dataset"], *keys["method"])]
    keys |= {role: [j] for role in ("fold", "repeat") if (j := sheet.find(role)) in keys["run"]}
    fits = Runs(
        labels={role: Labels.joined(list(map(labelled, js))) for role, js in keys.items() if js},
        cells=np.zeros(len(sheet)),
        sheet=sheet,
        rows=np.arange(len(sheet)),
        unused=[],
        tolerance=DOUBLE_TOLERANCE,
        measure=None,
        notes=(),
        crashed=np.asarray(sheet.columns[sheet.find("status")] != "ok", dtype=bool),
    )
    fits = chosen_runs(fits, options)
    if not len(fits.rows):
        raise InputError(" ".join(["No scores are left to compare.", *fits.notes]))
    return fits
