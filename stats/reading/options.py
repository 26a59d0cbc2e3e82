"""The options that say what to read."""

import math
from collections.abc import Collection, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, TypedDict

import numpy as np

from rankwise._files.errors import InputError, quoted, require_choice, unknown_name
from rankwise._files.numbers import DecimalMark
from rankwise.stats.reading.labels import clean_name

Names = str | Sequence[str] | None

CHOICES = {
    "decimal": ("point", "comma"),
    "failed_runs": ("skip", "worst"),
    "reruns": ("latest", "mean"),
    "aggregate": ("mean", "median"),
}
_KINDS: dict[str, tuple[Any, str]] = {
    "score": (str, "one name (read_measures takes several)"),
    "where": (Mapping, "a dictionary such as {'split': 'test'}"),
    "methods_in_rows": (Integral | np.bool_, "True or False"),
    "sheet": (str | Integral, "a name or a number"),
    "zero_below": (Real, "a small positive number, such as 1e-8"),
}


class ReadOptions(TypedDict, total=False):
    """See `read_results`."""

    score: str | None
    dataset_column: Names
    method_column: Names
    run_column: Names
    where: Mapping[str, object] | None
    methods_in_rows: bool
    sheet: str | int | None
    names: Names
    keep: Names
    zero_below: float | None
    only: Names
    exclude: Names
    decimal: DecimalMark | None
    failed_runs: str | None
    reruns: str | None
    aggregate: str | None


def check_options(options: ReadOptions) -> None:
    for option, value in options.items():
        if option not in ReadOptions.__annotations__:
            raise unknown_name("option", option, ReadOptions.__annotations__)
        if option in CHOICES:
            require_choice(option, value if value is None else str(value), CHOICES[option])
            continue
        kind, wording = _KINDS.get(option, (str | Collection, "a name or a list of names"))
        # An array or an Index would fail later, when it is asked whether it is empty.
        is_array = len(getattr(value, "shape", ())) > 0
        if value is not None and (is_array or not isinstance(value, kind)):
            raise InputError(f"{option} must be {wording}, but it is {quoted(value)}.")
    if not 0 <= (threshold := options.get("zero_below") or 0) < math.inf:
        raise InputError(f"zero_below must be a small positive number, such as 1e-8: {threshold}.")


def name_list(given: Names, known: Sequence[str]) -> list[str]:
    """Split 'A,B' into names, unless the comma is part of a known name."""
    items = [] if given is None else [given] if isinstance(given, str) else map(str, given)
    return [
        part.strip() for item in items for part in ([item] if item in known else item.split(","))
    ]


def mentioned(options: ReadOptions, known: Sequence[str]) -> set[str]:
    """Return the names that the user has decided on, which no rule of ours may overturn."""
    given = options.get("only"), options.get("exclude"), options.get("keep")
    return {clean_name(name) for names in given for name in name_list(names, known)}
