"""Each method of a study as a point, and the Pareto front through the best."""

from __future__ import annotations

import math
import re
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rankwise._files.errors import InputError
from rankwise.reports.plots.axes import number_axis
from rankwise.reports.plots.chart import (
    BLUE,
    GREY,
    LINE_SPACING,
    SMALL_FONT_SIZE,
    Axis,
    Chart,
    Lines,
    Mark,
    Note,
    Points,
    Tick,
)
from rankwise.reports.render.axes import draw_chart
from rankwise.reports.render.fonts import text_width, wrapped
from rankwise.stats.pareto import Tradeoff

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Floats = NDArray[np.float64]

_SMALL, _LARGE = (200.0, 160.0), (400.0, 250.0)
_MOST_IN_SMALL, _MOST_NAMES = 12, 60
# In points: a name's width, its distances from its point, and the room that a point takes.
_NAME_WIDTH, _DISTANCES, _DOT = 110, (4, 12, 22, 34, 50, 70), 3
_DIRECTIONS = [(1, 0), (-1, 0), (0, 1), (0, -1), (0.7, 0.7), (0.7, -0.7), (-0.7, 0.7), (-0.7, -0.7)]


def plot_pareto(result: Tradeoff, *, ax: Axes | None = None) -> Axes:
    """Draw error against size for one data set, or accuracy against reduction for several.

    `result` is a `TradeoffReport`'s `result`. Returns `ax`, or by default a new Axes.

    >>> from matplotlib.figure import Figure
    >>> from rankwise.stats import load_example
    >>> from rankwise.stats.pareto import tradeoff_of
    >>> result = tradeoff_of(load_example("ipade_accuracy"), load_example("ipade_reduction"))
    >>> ax = plot_pareto(result, ax=Figure().subplots())
    """
    if not isinstance(result, Tradeoff):
        raise InputError(f"Give TradeoffReport(study).result, not a {type(result).__name__}.")
    return draw_chart(pareto_chart(result), ax)


def pareto_chart(result: Tradeoff) -> Chart:
    table = result.table.dropna(subset=["accuracy", "reduction"])
    if table.empty:
        raise InputError("No method of this study has both an accuracy and a size to draw.")
    table = table.sort_values("front", ascending=False, kind="stable")
    if len(table) <= _MOST_IN_SMALL:
        chart, legible = _chart(table, _SMALL, by_size=result.single_dataset)
        if legible:
            return chart
    return _chart(table, _LARGE, by_size=result.single_dataset)[0]


def _chart(table: pd.DataFrame, size: tuple[float, float], *, by_size: bool) -> tuple[Chart, bool]:
    """Also say whether every name found a free place."""
    if by_size:
        xy = np.column_stack([np.log10(table["prototypes"]), 100 * table["error"]])
        x, y_title = _size_axis(xy[:, 0]), "Error rate (%)"
    else:
        xy = table[["reduction", "accuracy"]].to_numpy()
        x, y_title = number_axis(*_range(xy[:, 0]), "Reduction", length=size[0]), "Accuracy"
    y = number_axis(*_range(xy[:, 1]), y_title, length=size[1])
    front = table["front"].to_numpy()
    best, rest = ([(a, b) for a, b in xy[part].tolist()] for part in (front, ~front))
    low, high = np.transpose([x.limits, y.limits])
    short = [re.sub(r" n_prototypes=(\d+)", r" (\1)", str(name)) for name in table.index]
    names, legible = _names(short, front, xy, low, np.array(size) / (high - low), size)
    marks: list[Mark] = [
        Lines([sorted(best)], BLUE, role="front"),
        *names,
        Points(best, BLUE, label="On the Pareto front", role="best"),
        Points(rest, GREY, hollow=True, label="Dominated" if rest else "", role="rest"),
    ]
    return Chart(size=size, x=x, y=y, marks=marks), legible


def _range(values: Floats) -> tuple[float, float]:
    return values.min(), values.max()


def _size_axis(logarithms: Floats) -> Axis:
    low, high = _range(logarithms)
    margin = max(0.06 * (high - low), 0.2)
    low, high = low - margin, high + margin
    factors = (1,) if high - low > 2.5 else (1, 2, 5)
    sizes = [factor * 10**power for power in range(math.ceil(high) + 1) for factor in factors]
    ticks = [Tick(math.log10(n), f"{n:,}") for n in sizes if low <= math.log10(n) <= high]
    return Axis((low, high), ticks, "Number of prototypes (logarithmic scale)")


def _names(
    names: list[str],
    bold: NDArray[np.bool_],
    xy: Floats,
    origin: Floats,
    scale: Floats,
    size: tuple[float, float],
) -> tuple[list[Mark], bool]:
    """Put each name at the nearest free place, with a thin line to its point if that is far."""
    dots = (xy - origin) * scale
    # Rows of left, bottom, right and top.
    taken = np.hstack([dots - _DOT, dots + _DOT])
    front = dots[bold][np.argsort(dots[bold, 0])]
    line = np.concatenate([front, *(np.linspace(a, b, 30) for a, b in pairwise(front))])
    offsets = np.array([[d * x, d * y] for d in _DISTANCES for x, y in _DIRECTIONS])
    marks: list[Mark] = []
    legible = True
    for name, strong, dot, at in list(zip(names, bold, dots, xy, strict=True))[:_MOST_NAMES]:
        text = wrapped(name, _NAME_WIDTH, SMALL_FONT_SIZE, bool(strong))
        height = (text.count("\n") + 1) * SMALL_FONT_SIZE * LINE_SPACING
        half = np.array([text_width(text, SMALL_FONT_SIZE, bool(strong)), height]) / 2
        shifts = offsets + np.sign(offsets) * half
        boxes = np.hstack([dot + shifts - half, dot + shifts + half])
        outside = np.sum((boxes[:, :2] < 1) | (boxes[:, 2:] > np.add(size, 5)), axis=1)
        crossing = _overlaps(boxes, np.hstack([line, line])) > 0
        cost = 100 * _overlaps(boxes, taken) + 90 * outside + 15 * crossing + np.hypot(*offsets.T)
        best = int(cost.round().argmin())
        legible &= not (outside[best] or _overlaps(boxes[[best]], taken).any())
        taken = np.vstack([taken, boxes[best]])
        if best >= len(_DIRECTIONS):
            end = at + offsets[best] / scale
            marks.append(Lines([[(at[0], at[1]), (end[0], end[1])]], GREY, width=0.3))
        shift = (shifts[best, 0], shifts[best, 1])
        marks.append(Note((at[0], at[1]), text, shift, bold=bool(strong)))
    return marks, legible


def _overlaps(boxes: Floats, others: Floats) -> NDArray[np.int64]:
    touching = (boxes[:, None, :2] < others[:, 2:]) & (boxes[:, None, 2:] > others[:, :2])
    return touching.all(axis=2).sum(axis=1)
