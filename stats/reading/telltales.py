"""Rows and columns whose numbers alone show that they are no results, whatever their names.

Each function takes data sets by methods, and returns positions. Real scores fall into these
patterns by chance, all the more when they are few or coarse, so a match must also be unlikely.
"""

import numpy as np

from rankwise.stats.arrays import Floats

_LINES_AT_THE_END = 3
_NEIGHBOURS = 10
_FIRST_ROWS = 50
_TYPESET_CELLS = 10_000
_SHIFTS = 10.0 ** np.arange(10)[:, None]
# How seldom a real line of scores may agree with a summary by chance.
_CHANCE = 2e-3
# Looser, as a real method is seldom as far from the others as a difference is.
_CHANCE_OF_A_DIFFERENCE = 0.05


def counts(values: Floats) -> list[int]:
    """Find varying whole numbers, such as identifiers or sizes, beside shares or percentages."""
    whole = ~(np.floor(values) < values).any(axis=0)
    if not whole.any() or (~whole).sum() < 2 or _are_like_ranks(values):
        return []
    highest = np.fmax.reduce(np.abs(values), axis=0)
    if (top := highest[~whole].max()) > 100:
        return []
    varied = highest > np.fmin.reduce(np.abs(values), axis=0) + 1
    large = whole & varied & (highest > (1 if top <= 1 else 100))
    # A number of classes is small, but stands before the scores and is seldom near them.
    leading = values[:_FIRST_ROWS, : whole.argmin()]
    scores = values[:_FIRST_ROWS, ~whole]
    low, high = np.fmin.reduce(scores, axis=1)[:, None], np.fmax.reduce(scores, axis=1)[:, None]
    apart = ((2 * leading < low) | (leading > 2 * high)).mean(axis=0) > 0.5
    large[: len(apart)] |= apart & (leading >= 2).all(axis=0) & (len(values) > 2)
    return np.flatnonzero(large).tolist()


def differences(values: Floats) -> list[int]:
    """Find a last column that is one method's score minus another's."""
    columns = values[:_FIRST_ROWS, -_NEIGHBOURS:].T
    others, last = columns[:-1][~np.isnan(columns[:-1]).any(axis=1)], columns[-1]
    if len(others) < 2 or len(np.unique(last)) < 3 or not (last % 1 > 0).any():
        return []
    slack = _slack(last, others)
    matching = ~(np.abs(others[:, None] - others - last) > slack).any(axis=2)
    np.fill_diagonal(matching, False)
    for pair in () if _are_like_ranks(columns.T) else np.argwhere(matching):
        # A real method scores near the others, so only its distance from both is evidence.
        distance = np.abs(others[pair] - last).min(axis=0)
        if _chance(2 * slack, distance) * len(others) * (len(others) - 1) < _CHANCE_OF_A_DIFFERENCE:
            return [values.shape[1] - 1]
    return []


def summary_rows(values: Floats) -> list[int]:
    """Find a row near the end that is the mean, sum or spread of those above."""
    found = []
    for i in _last_rows(values):
        line, above = values[i], values[:i]
        if (gaps := np.isnan(values[: i + 1]).any(axis=0)).any():
            line, above = line[~gaps], above[:, ~gaps]
        if line.size > 1 and agrees(line, np.array(_summaries_of(above)), above):
            # Scores of one data set move together, so the columns after the first count by their
            # differences from the one before.
            ranges = np.ptp(np.diff(above, axis=1, prepend=0), axis=0)
            if _chance(8 * _slack(line, above), ranges) < _CHANCE:
                found.append(i)
    return found


def rank_rows(values: Floats) -> list[int]:
    """Find a row near the end with mean ranks or their sums, or counts of wins under shares."""
    k, rows = values.shape[1], _last_rows(values)
    found: list[int] = []
    tallies: list[int] = []
    for i in rows:
        line = values[i]
        halves = not (2 * line % 1).any()
        ranks = abs(line.mean() - (k + 1) / 2) < 0.006 and line.min() >= 1 and line.max() <= k
        sums = halves and rows.start <= 2 * line.mean() / (k + 1) <= i and line.min() >= rows.start
        wins = not (line % 1).any() and line.max() > 1 and line.sum() <= k * len(values)
        if (ranks or sums or wins) and not _are_like_ranks(values[: i + 1]):
            # One summary must not hide the next, by passing for scores of its size.
            fine = (2 * values[: rows.start] % 1 > 0).any()
            above = np.delete(values[:i], found + tallies * bool(fine), axis=0)
            low, high = np.fmin.reduce(above, axis=None), np.fmax.reduce(above, axis=None)
            shares_or_large = (high <= 1 or low > len(values)) and (above % 1 > 0).any()
            apart = not low <= line.max() <= high
            if ((ranks or (sums and fine)) and apart) or (wins and shares_or_large):
                found.append(i)
        tallies += [i] * halves
    return found


def agrees(line: Floats, summary: Floats, others: Floats) -> bool:
    """`summary` may hold several, and may come from the scores before they were rounded."""
    differs = np.abs(line - summary) > _slack(line, others)
    return not differs.any(axis=-1).all() and not np.isnan(line).all()


def _last_rows(values: Floats) -> range:
    return range(max(3, len(values) - _LINES_AT_THE_END), len(values))


def _are_like_ranks(values: Floats) -> bool:
    """Where all scores are small whole numbers or halves, no line stands out for being so."""
    return not ((2 * values % 1 > 0) | (np.abs(values) > 2 * values.shape[1])).any()


def _summaries_of(rows: Floats) -> list[Floats]:
    found = [rows.mean(axis=0), rows.sum(axis=0)]
    if rows.size <= _TYPESET_CELLS and np.abs(rows).max() < 1e150:
        deviation = rows.std(axis=0, ddof=1)
        found += [deviation, rows.std(axis=0), deviation / np.sqrt(len(rows))]
    return found


def _last_place(values: Floats) -> float:
    """Return the value of the last decimal that the numbers were printed with."""
    sample = values.flat[:1000]
    sample = sample[np.abs(sample) < 1e15]
    exact = (np.rint(sample * _SHIFTS) / _SHIFTS == sample).all(axis=1)
    return 10.0 ** -int(exact.argmax()) if exact.any() else 0.0


def _slack(line: Floats, others: Floats) -> Floats:
    """Return how far rounding may have moved a line that was computed from the others."""
    return (_last_place(line) + _last_place(others)) * 0.500001 + 1e-9 * np.abs(line)


def _chance(windows: Floats, ranges: Floats) -> float:
    """Estimate how often scores that vary over these ranges all fall into their windows."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return float(np.fmin(1, windows / ranges).prod())
