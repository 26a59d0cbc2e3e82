"""Rows and columns that sit among the results but hold summaries or facts about the data."""

import re
import warnings
from collections.abc import Collection

import numpy as np
import pandas as pd

from rankwise._files.errors import InputError, names, quoted
from rankwise.stats.direction import direction_of
from rankwise.stats.reading.compounds import split_statistic
from rankwise.stats.reading.telltales import agrees, counts, differences, rank_rows, summary_rows
from rankwise.stats.reading.vocabulary import is_facet, is_summary, means, spelling


def summary_methods(table: pd.DataFrame, spared: Collection[str]) -> list[str]:
    """Return the columns that are named like a summary of the others, and are one."""
    named = [name for name in table if is_summary(name) and name not in spared]
    if not named or min(len(table), table.shape[1] - len(named)) < 2:
        return []
    others = table.drop(columns=named).to_numpy().T
    functions = (np.nanmean, np.nanmedian, np.nanmax, np.nanmin, np.nansum)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        return [
            name
            for name in named
            if any(agrees(table[name].to_numpy(), f(others, axis=0), others) for f in functions)
        ]


def require_real_methods(table: pd.DataFrame, spared: Collection[str]) -> None:
    """Refuse rather than drop: any of these might still be a method."""
    methods, values = table.columns.tolist(), table.to_numpy()
    # One 'ResNet-SE' is a method; 'A_se' beside 'B_se' is not.
    spreads = [name for name in methods if _is_appendage(name, table.columns)]
    metrics = [name for name in methods if direction_of(name) is not None]
    # A lone acronym such as MAE may well be a method.
    plain = len(metrics) > 1 or not "".join(metrics).isupper()
    if plain and 2 * len(metrics) >= table.shape[1] and not set(metrics) & set(spared):
        raise InputError(
            f"The columns {names(metrics)} look like metrics, not methods. Name the methods' "
            "column with --method-column, or give one file for each method. If they are methods, "
            "list them in --only."
        )
    by_name = [
        name
        for name in methods
        if (name in spreads and len(spreads) > 1)
        or name.startswith("#")
        or means(name, "description")
        or means(name, "side fact")
        or (name == methods[-1] and means(name, "comparison") and not name.isupper())
        or (is_summary(name) and not _is_averaging_method(table, name))
    ]
    by_value = [*counts(values), *summary_rows(values.T), *differences(values)]
    suspects = [*by_name, *(methods[j] for j in by_value)]
    if suspects := [name for name in dict.fromkeys(suspects) if name not in spared]:
        raise doubt(suspects, "summaries or descriptions, not methods")


def require_real_datasets(table: pd.DataFrame, spared: Collection[str]) -> None:
    datasets, values = table.index.tolist(), table.to_numpy()
    ends = datasets[:50]
    # F1, F2 and R2 are also the names of test functions and instances.
    metrics = [n for n in ends if direction_of(n) is not None and spelling(n) not in ("f1", "r2")]
    if len(metrics) > max(1, len(ends) / 2) and not set(metrics) & set(spared):
        raise InputError(
            f"{names(metrics)} look like metrics, which cannot be counted as data sets. Give the "
            "metric a column called 'metric', beside one called 'dataset'. If they are data sets, "
            "list them in --keep."
        )
    facts = [name for name in dict.fromkeys([*ends, *datasets[-5:]]) if means(name, "side fact")]
    suspects = [*facts, *(datasets[i] for i in (*summary_rows(values), *rank_rows(values)))]
    if suspects := [name for name in dict.fromkeys(suspects) if name not in spared]:
        raise doubt(suspects, "summaries or descriptions, not data sets")


def doubt(suspects: list[str], verdict: str) -> InputError:
    listing = quoted(",".join(suspects))
    return InputError(
        f"These look like {verdict}: {names(suspects)}. Leave them out with --exclude {listing}, "
        f"or compare them with --keep {listing}."
    )


def require_one_scale(table: pd.DataFrame, spared: Collection[str]) -> None:
    """Refuse percentages beside shares, as when each method's scores came from its own script."""
    values = table.to_numpy()
    lowest, highest = np.fmin.reduce(values, axis=0), np.fmax.reduce(values, axis=0)
    shares, percentages = (lowest >= 0) & (highest <= 1), (lowest > 1) & (highest <= 100)
    if not (shares.any() and percentages.any() and (shares | percentages).all()) or len(values) < 3:
        return
    ratios = highest[percentages].max(), 100 * highest[shares].max()
    suspects = table.columns[percentages]
    if 3 * min(ratios) > 2 * max(ratios) and not set(suspects) & set(spared):
        raise InputError(
            f"The scores of {names(suspects)} look like percentages, and those of "
            f"{names(table.columns[shares])} like shares of 1. Put them on one scale, or pass "
            f"--keep {quoted(suspects[0])} if they are."
        )


def _is_appendage(name: str, columns: pd.Index) -> bool:
    stem, statistic = split_statistic(name)
    owned = re.fullmatch(r"(.*[^-_ ])[-_ ]+([^-_ ]+)", name)
    if owned and owned[1] in columns and is_facet(owned[2]):
        return True
    return bool(stem and means(statistic, "spread"))


def _is_averaging_method(table: pd.DataFrame, name: str) -> bool:
    """No average lies outside the other scores, but the baseline that predicts the mean may."""
    column, others = table[name], table.drop(columns=name)
    outside = (column < others.min(axis=1)) | (column > others.max(axis=1))
    return means(name, "average") and bool(outside.any())
