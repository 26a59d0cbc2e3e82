"""Axes that charts share: round numbers, and rows of names."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rankwise.reports.numbers import fixed, superscript
from rankwise.reports.plots.chart import COLUMN, FONT_SIZE, LINE_SPACING, PAGE, TICK_GAP, Axis, Tick
from rankwise.reports.render.fonts import text_width, wrapped

_PADDING = 0.04
_ROW_GAP = 3.5
_TALLEST_IN_COLUMN = 360.0
# What a picture's margins and half of its last tick label take.
SLACK = 12.0
ROOM_IN_COLUMN = 0.42 * COLUMN


def number_axis(low: float, high: float, title: str = "", *, length: float = 150) -> Axis:
    """Return an axis a little wider than the range, with round ticks that fit `length` points."""
    low, high = float(low), float(high)
    if high - low <= 1e-12 * max(abs(low), abs(high)):
        low, high = low - (abs(low) or 1) / 10, high + (abs(high) or 1) / 10
    padding = _PADDING * (high - low)
    return round_axis(low - padding, high + padding, title, length=length)


def round_axis(low: float, high: float, title: str, *, length: float) -> Axis:
    """Return an axis with exactly these limits."""
    power = math.floor(math.log10((high - low) / 10))
    powers = not 1e-3 < max(-low, high) < 1e6
    ticks: list[Tick] = []
    for factor, more in [(factor, more) for more in range(2) for factor in (1, 2, 5)]:
        step = factor * 10.0 ** (power + more)
        places = [i * step for i in range(math.ceil(low / step), math.floor(high / step) + 1)]
        if len(places) < 2:
            return Axis((low, high), [ticks[0], ticks[-1]], title)
        ticks = [Tick(at, _tick_text(at, power + more, powers)) for at in places]
        if length * step / (high - low) >= max(22, *(text_width(t.text) + 6 for t in ticks)):
            break
    return Axis((low, high), ticks, title)


def log_axis(low: float, high: float, title: str = "", *, length: float = 150) -> Axis:
    """Return an axis for base-10 logarithms, labelled with the numbers themselves."""
    axis = number_axis(math.floor(low), max(high, math.floor(low) + 1), title, length=0.8 * length)
    powers = sorted({math.ceil(tick.at - 1e-9) for tick in axis.ticks})
    ticks = [
        Tick(power, f"{10.0**power:g}" if -3 < power < 4 else "10" + superscript(power))
        for power in powers
        if power <= axis.limits[1]
    ]
    return replace(axis, ticks=ticks)


def _tick_text(value: float, power: int, scientific: bool) -> str:
    """`power` is that of the last digit that matters."""
    if not (scientific and value):
        return fixed(value, 0 if scientific else max(-power, 0))
    digits = max(math.floor(math.log10(abs(value))) - power, 0)
    return f"{value:.{digits}e}".replace("e+", "e").replace("-", "−")


def rank_ticks(k: int, length: float) -> list[Tick]:
    """Return ticks from 1 to k that fit `length` points."""
    room = text_width(str(k)) + 5
    step = next(s for s in (1, 2, 5, 10, 20, 50, 100, k) if length * s / k >= room or s == k)
    places = [1, *(at for at in range(step, k + 1, step) if length * (at - 1) / k >= room)]
    return [Tick(at, str(at)) for at in places]


@dataclass(frozen=True)
class Rows:
    """Names set one to a row, the first on top, in a figure `span` wide. Sizes are in points."""

    ticks: list[Tick]
    width: float
    pitch: float
    span: float

    @property
    def height(self) -> float:
        return self.pitch * len(self.ticks)

    @property
    def rest(self) -> float:
        """The width that the names leave."""
        return self.span - SLACK - self.width - TICK_GAP

    @property
    def axis(self) -> Axis:
        return Axis((len(self.ticks) - 0.5, -0.5), self.ticks, ruled=False)


def rows_in(names: Sequence[str], room: float, span: float, bold: Collection[str | None]) -> Rows:
    ticks = [Tick(row, wrapped(name, room), name in bold) for row, name in enumerate(names)]
    lines = max(tick.text.count("\n") + 1 for tick in ticks)
    width = max(text_width(tick.text, bold=tick.bold) for tick in ticks)
    return Rows(ticks, width, lines * FONT_SIZE * LINE_SPACING + _ROW_GAP, span)


def rows_of(names: Sequence[str], *, bold: Collection[str | None] = ()) -> Rows:
    """Fit a column, unless wrapping the names would make the figure too tall."""
    narrow = rows_in(names, ROOM_IN_COLUMN, COLUMN, bold)
    if narrow.height <= _TALLEST_IN_COLUMN:
        return narrow
    wide = rows_in(names, 0.6 * PAGE, PAGE, bold)
    return wide if wide.pitch < narrow.pitch else narrow


def thinned(count: int, most: int) -> NDArray[np.intp]:
    """Return at most `most` evenly spaced positions, the first and last among them."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)
