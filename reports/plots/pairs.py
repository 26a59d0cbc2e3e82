"""Which pairs of methods a figure shows, where it cannot show them all."""

from collections.abc import Sequence
from itertools import pairwise

import pandas as pd

from rankwise._files.errors import InputError, unknown_name
from rankwise.reports.plots.axes import ROOM_IN_COLUMN, Rows, rows_of
from rankwise.reports.render.fonts import text_width
from rankwise.reports.wording import first_side, measure_of
from rankwise.stats import Comparison

Pair = tuple[str, str]

_MOST_PAIRS = 15
_MOST_ROWS = 40


def pairs_in(table: pd.DataFrame) -> list[Pair]:
    return list(zip(table["method_a"].tolist(), table["method_b"].tolist(), strict=True))


def shown_pairs(result: Comparison) -> list[Pair]:
    """Return the tested pairs, or only the ranking's neighbours among many."""
    few = result.options.control or len(result.pairs) <= _MOST_PAIRS
    return (pairs_in(result.pairs) if few else list(pairwise(result.methods)))[:_MOST_ROWS]


def rows_for(pairs: Sequence[Pair], table: pd.DataFrame) -> pd.DataFrame:
    """Return these pairs' rows of a table of pairs, with NaN for a pair that it lacks."""
    labels = dict(zip(pairs_in(table), table.index, strict=True))
    return table.reindex([labels.get(pair, -1) for pair in pairs])


def omissions(result: Comparison) -> str:
    """Return a caption's sentence on the pairs that `shown_pairs` leaves out."""
    shown = len(shown_pairs(result))
    if shown == len(result.pairs):
        return ""
    if result.options.control:
        return f" Only the first {shown} in the ranking are drawn."
    first = "" if shown == len(result.methods) - 1 else f"the first {shown} pairs of "
    return f" Only {first}neighbours in the ranking are drawn."


def pair_rows(result: Comparison, pairs: Sequence[Pair]) -> Rows:
    if result.options.control:
        return rows_of([b for _, b in pairs])
    short = all(text_width(f"{a} vs {b}") <= ROOM_IN_COLUMN for a, b in pairs)
    return rows_of([f"{a} vs {b}" if short else f"{a}\nvs {b}" for a, b in pairs])


def lead_title(result: Comparison) -> str:
    lead = "Relative lead" if result.options.scales == "unlike" else "Lead"
    return f"{lead} of {first_side(result)} in {measure_of(result)}"


def focus(result: Comparison, a: str | None = None, b: str | None = None) -> Pair:
    """Complete a pair: by default the control or the leader, and its best-ranked rival."""
    for method in (a, b):
        if method is not None and method not in result.methods:
            raise unknown_name("method", method, result.methods)
    if a is not None and a == b:
        raise InputError("Name two different methods.")
    a = a or next(m for m in (result.options.control, *result.methods) if m not in (None, b))
    return str(a), b or next(method for method in result.methods if method != a)
