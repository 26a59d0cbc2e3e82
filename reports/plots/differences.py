"""The per-data-set differences of each pair."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rankwise.reports.plots.axes import number_axis, thinned
from rankwise.reports.plots.chart import (
    BLUE,
    GREY,
    INK,
    TICK_GAP,
    VERMILION,
    Chart,
    Lines,
    Points,
    Tick,
)
from rankwise.reports.plots.checks import require_comparison
from rankwise.reports.plots.pairs import lead_title, pair_rows, rows_for, shown_pairs
from rankwise.reports.render.axes import draw_chart
from rankwise.reports.render.fonts import text_width
from rankwise.reports.wording import win_tie_loss
from rankwise.stats import Comparison

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_POINTS = 2_400
_GOLDEN_STEP = 0.6180339887


def plot_differences(result: Comparison, *, ax: Axes | None = None) -> Axes:
    """Draw each pair's lead on every data set, as Wilcoxon's test saw it, with its median.

    `result` is what `compare` returns. Returns `ax`, or by default a new Axes.

    >>> from matplotlib.figure import Figure
    >>> from rankwise.stats import compare, load_example
    >>> result = compare(load_example())
    >>> ax = plot_differences(result, ax=Figure().subplots())
    """
    require_comparison(result)
    return draw_chart(differences_chart(result), ax)


def points_in_a_row(result: Comparison) -> int:
    return min(len(result.datasets), _MOST_POINTS // max(len(shown_pairs(result)), 8))


def differences_chart(result: Comparison) -> Chart:
    pairs, most = shown_pairs(result), points_in_a_row(result)
    clouds, medians = [np.empty((0, 2))], []
    for row, pair in enumerate(pairs):
        leads = np.sort(result.advantages(*pair).to_numpy())
        if not leads.size:
            continue
        # Failures count towards the median, which may then have no place on the axis.
        middle = leads[[(len(leads) - 1) // 2, len(leads) // 2]]
        if np.isfinite(middle).all():
            medians.append([(middle.mean(), row - 0.38), (middle.mean(), row + 0.38)])
        leads = leads[np.isfinite(leads)]
        leads = leads[thinned(len(leads), most)]
        # An even spread that needs no random numbers, so the picture is always the same.
        heights = row + 0.55 * (np.arange(1, len(leads) + 1) * _GOLDEN_STEP % 1 - 0.5)
        clouds.append(np.column_stack([leads, heights]))
    points = np.concatenate(clouds)
    x = points[:, 0]

    drawn = rows_for(pairs, result.pairs)[["wins", "ties", "losses"]]
    counts = [Tick(row, win_tie_loss(pair)) for row, pair in enumerate(drawn.to_dict("records"))]
    rows = pair_rows(result, pairs)
    width = rows.rest - TICK_GAP - max(text_width(tick.text) for tick in counts)
    size = 2.6 if most <= 60 else 1.8
    return Chart(
        size=(width, rows.height),
        x=number_axis(x.min(initial=0), x.max(initial=0), lead_title(result), length=width),
        y=rows.axis,
        right=counts,
        marks=[
            Lines([[(0, -0.5), (0, len(pairs) - 0.5)]], GREY, 0.6),
            *(
                Points(points[chosen].tolist(), colour, size=size, opacity=0.65, role=role)
                for role, chosen, colour in (
                    ("wins", x > 0, BLUE),
                    ("ties", x == 0, GREY),
                    ("losses", x < 0, VERMILION),
                )
            ),
            Lines(medians, INK, 1.1, role="median"),
        ],
    )
