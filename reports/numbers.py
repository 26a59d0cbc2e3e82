"""How numbers are printed."""

from collections.abc import Callable

import numpy as np

from rankwise.reports.document import Math, Text, plain
from rankwise.stats.arrays import Floats

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_MOST_DECIMALS = 6


def fixed(value: float, decimals: int = 2) -> str:
    return f"{value:z.{decimals}f}".replace("-", "−")


def scientific(value: float, decimals: int = 2) -> Text:
    if value == 0:
        return "0"
    mantissa, _, power = f"{value:.{decimals}e}".partition("e")
    exponent = str(int(power))
    return Math(
        f"{mantissa.replace('-', '−')}×10{exponent.translate(_SUPERSCRIPTS)}",
        rf"{mantissa}{{\times}}10^{{{exponent}}}",
    )


def pvalue(p: float, *, level: float | None = None) -> Text:
    """Print three digits, or more where three would put p on the wrong side of `level`."""
    if p < 1e-300:  # near where floats end, and p-values are only bounds
        return Math("<10⁻³⁰⁰", "{<}10^{-300}")
    digits = 3
    while level is not None and (float(f"{p:.{digits}g}") <= level) != (p <= level):
        digits += 1
    return scientific(p, digits - 1) if p < 1e-3 else f"{p:#.{digits}g}"


def p_equals(p: float, *, level: float | None = None) -> Text:
    printed = pvalue(p, level=level)
    return ("p " if plain(printed).startswith("<") else "p = "), printed


def score_format(scores: Floats) -> Callable[[float], Text]:
    """Choose one notation for a table: the decimals it was written with, where it has few."""
    observed = scores[np.isfinite(scores)]
    sizes = np.abs(observed[observed != 0])
    if not sizes.size:
        return lambda value: fixed(value, 0)
    largest = sizes.max()
    if largest < 1e9:
        for decimals in range(_MOST_DECIMALS + 1):
            if np.allclose(sizes.round(decimals), sizes, rtol=2e-7, atol=0):
                return lambda value: fixed(value, decimals if value % 1 == 0 else decimals or 2)
    # Fixed notation must leave even the smallest score two digits.
    decimals = max(4 if largest < 10 else 2, 1 - int(np.floor(np.log10(sizes.min()))))
    if largest >= 1e6 or decimals > _MOST_DECIMALS - 1:
        return scientific
    return lambda value: fixed(value, decimals)
