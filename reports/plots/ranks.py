"""The critical-difference diagram, and its version for a control."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from rankwise.reports.plots.axes import SLACK, Rows, rank_ticks, rows_in
from rankwise.reports.plots.chart import (
    COLUMN,
    GREY,
    INK,
    PAGE,
    SMALL_FONT_SIZE,
    TICK_GAP,
    Axis,
    Chart,
    Lines,
    Mark,
    Note,
    Point,
    Points,
    Tick,
)
from rankwise.reports.plots.checks import require_comparison
from rankwise.reports.plots.standing import marks_by_standing
from rankwise.reports.render.axes import draw_chart
from rankwise.reports.render.fonts import text_width
from rankwise.reports.wording import rank_title
from rankwise.stats import Comparison

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# In points. Stems keep apart even where ranks tie, so that a bar can end between any two.
_STEM_GAP, _OVERHANG, _LANE, _BEND = 4.0, 1.2, 5.0, 5.0
_TALLEST_NAME = 32.0


def plot_ranks(result: Comparison, *, highlight: str | None = None, ax: Axes | None = None) -> Axes:
    """Draw each method's mean Friedman rank, the best on the left, and which pairs differ.

    With a control, a filled mark differs significantly from it. Over all pairs, bars and dashed
    lines join exactly the methods that do not differ significantly.

    `result` is what `compare` returns. `highlight` names a method to stand out. Returns `ax`, or by
    default a new Axes.

    >>> from matplotlib.figure import Figure
    >>> from rankwise.stats import compare, load_example
    >>> result = compare(load_example())
    >>> ax = plot_ranks(result, ax=Figure().subplots())
    """
    require_comparison(result, highlight)
    return draw_chart(ranks_chart(result, highlight), ax)


def ranks_chart(result: Comparison, highlight: str | None = None) -> Chart:
    """Heights are points below the axis."""
    methods, ranks, k = result.methods, result.mean_ranks.to_numpy(), len(result.methods)
    half = (k + 1) // 2
    pad = text_width(f"{k:.2f}", SMALL_FONT_SIZE) + 5
    rows, length = _fit(result, highlight, pad)
    # Where no stem is near an end of the axis, the printed ranks fit beneath it.
    outer = _spread((ranks - 1) / (k - 1) * length, length)[[0, -1]]
    length += min(outer[0], pad) + min(length - outer[1], pad)
    unit = (k - 1) / length
    stems = 1 + unit * _spread((ranks - 1) / unit, length)
    stem_of = dict(zip(methods, stems, strict=True))

    joins, depth = ([], 2 * _BEND) if result.options.control else _joins(result, stem_of, unit)
    # The outer stems are the shorter ones, so that no two lines cross.
    heights = [depth + rows.pitch * (0.6 + (i if i < half else k - 1 - i)) for i in range(k)]
    left, right = min(1, stems[0] - pad * unit), max(k, stems[-1] + pad * unit)
    edges = [left] * half + [right] * (k - half)
    ticks = rank_ticks(k, length)
    marks: list[Mark] = [
        Lines([[(1, 0), (k, 0)], *([(t.at, 0), (t.at, -2.5)] for t in ticks)], width=0.7),
        Lines(
            [
                [(rank, 0), (stem, _BEND), (stem, y), (edge, y)]
                for rank, stem, y, edge in zip(ranks, stems, heights, edges, strict=True)
            ],
            GREY,
            0.6,
            role="stem",
        ),
        *(
            Note((edge, y), f"{rank:.2f}", (0, 4.2), "left" if edge == left else "right")
            for rank, y, edge in zip(ranks, heights, edges, strict=True)
        ),
        *joins,
    ]
    if result.options.control:
        corners = {m: (stem_of[m], y) for m, y in zip(methods, heights, strict=True)}
        marks += marks_by_standing(result, corners)
    bottom = max(heights) + rows.pitch / 2
    if result.options.adjust == "nemenyi" and result.critical_difference:
        marks += _ruler(result.critical_difference, k, bottom + 10)
        bottom += 14

    names = [Tick(y, tick.text, tick.bold) for tick, y in zip(rows.ticks, heights, strict=True)]

    return Chart(
        size=((right - left) / unit, bottom),
        x=Axis((left, right), ticks, rank_title(result), ruled=False),
        y=Axis((bottom, 0), names[:half], ruled=False),
        right=names[half:],
        marks=marks,
        x_on_top=True,
    )


def _fit(result: Comparison, highlight: str | None, pad: float) -> tuple[Rows, float]:
    """Return the names, and the axis's length: in one column where both leave enough room."""
    k, bold = len(result.methods), (highlight or result.options.control,)
    least = max(1.25 * _STEM_GAP * (k - 1), 70)
    for span, room in ((COLUMN, 0.24 * COLUMN), (PAGE, 0.27 * PAGE)):
        rows = rows_in(result.methods, room, span, bold)
        length = span - SLACK / 2 - 2 * (rows.width + TICK_GAP + pad)
        if length >= least and rows.pitch <= _TALLEST_NAME:
            break
    return rows, max(length, least)


def _spread(places: np.ndarray, length: float) -> np.ndarray:
    """Move rising places a little, until neighbours are a gap apart and all lie in the length."""
    steps = _STEM_GAP * np.arange(len(places))
    slack = places - steps
    rising = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return rising.clip(0, length - steps[-1]) + steps


def _joins(result: Comparison, stem_of: dict[str, float], unit: float) -> tuple[list[Mark], float]:
    """Return the bars, then the links that no bar may span, and the depth that they reach."""
    groups = result.groups()
    lane_ends: list[float] = []

    def height(left: float, right: float) -> float:
        clear = left - 2 * _STEM_GAP * unit
        lane = next((i for i, end in enumerate(lane_ends) if end < clear), len(lane_ends))
        lane_ends[lane : lane + 1] = [right]
        return _BEND + _LANE * (lane + 0.6)

    bars = []
    for first, *_, last in groups.bars:
        left, right = stem_of[first] - _OVERHANG * unit, stem_of[last] + _OVERHANG * unit
        y = height(left, right)
        bars.append([(left, y), (right, y)])

    partners = defaultdict(list)
    for a, b in groups.links:
        partners[stem_of[a]].append(stem_of[b])
    links: list[list[Point]] = []
    for start, ends in partners.items():
        y = height(start, ends[-1])
        links.append([(x, y) for x in (start, *ends)])
    marks: list[Mark] = [
        Lines(bars, INK, 2.4, role="bar"),
        Lines([[link[0], link[-1]] for link in links], INK, 0.6, (2, 1.5), role="link"),
        Points([link[0] for link in links], INK, size=3.2, hollow=True, role="ring"),
        Points([end for link in links for end in link[1:]], INK, size=3.2, role="dot"),
    ]
    return marks, _BEND + _LANE * (len(lane_ends) + 0.4)


def _ruler(difference: float, k: int, y: float) -> list[Mark]:
    """A difference longer than the axis is only named."""
    ends = ((k + 1 - difference) / 2, (k + 1 + difference) / 2)
    strokes = [[(ends[0], y), (ends[1], y)], *([(x, y - 2), (x, y + 2)] for x in ends)]
    return [
        Lines(strokes if difference <= k - 1 else [], role="ruler"),
        Note(((k + 1) / 2, y), f"CD = {difference:.2f}", (0, 6)),
    ]
