"""Columns that sit among the methods but hold summaries, spreads or facts about the data."""

import numpy as np
import pandas as pd

from rankwise._files.errors import InputError, names, quoted
from rankwise.stats.reading.vocabulary import is_summary, means, words


def require_real_methods(table: pd.DataFrame) -> None:
    """Refuse rather than drop: any of these might still be a method."""
    # One 'ResNet-SE' is a method; 'A_se' beside 'B_se' is not.
    spreads = [
        name for name in table if any(means(word, "spread") for word in words(name)[1:][-1:])
    ]
    suspects = [
        name
        for name in table
        if (name in spreads and len(spreads) > 1)
        or name.startswith("#")
        or means(name, "description")
        or (is_summary(name) and not _is_averaging_method(table, name))
    ] or _leading_counts(table)
    if suspects:
        raise InputError(
            f"These look like summaries or descriptions, not methods: {names(suspects)}. Leave "
            f"them out with --exclude {quoted(','.join(suspects))}, or name the methods in --only."
        )


def _is_averaging_method(table: pd.DataFrame, name: str) -> bool:
    """No average lies outside the other scores, but the baseline that predicts the mean may."""
    column, others = table[name], table.drop(columns=name)
    outside = (column < others.min(axis=1)) | (column > others.max(axis=1))
    return means(name, "average") and bool(outside.any())


def _leading_counts(table: pd.DataFrame) -> list[str]:
    """Find varying whole numbers, such as identifiers or sizes, before scores that are shares."""
    values = table.to_numpy()
    counts = (values % 1 == 0).all(axis=0) & (np.ptp(values, axis=0) > 1)
    leading = int(counts.argmin())
    rest = values[:, leading:]
    shares = rest.shape[1] > 1 and (np.abs(rest) <= 1).all() and (rest % 1 != 0).any(axis=0).all()
    return table.columns[:leading].tolist() if shares else []
