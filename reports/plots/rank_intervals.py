"""Mean ranks with their intervals."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rankwise.reports.plots.axes import rank_ticks, rows_of
from rankwise.reports.plots.chart import BLUE, FAINT, INK, Axis, Chart, Lines, Points
from rankwise.reports.plots.checks import require_comparison
from rankwise.reports.render.axes import draw_chart
from rankwise.reports.wording import rank_title
from rankwise.stats import Comparison

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_rank_intervals(
    result: Comparison, *, highlight: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw each method's mean Friedman rank with its bootstrap interval, the best on top.

    `result` is what `compare` returns. `highlight` names a method to stand out. Returns `ax`, or by
    default a new Axes.

    >>> from matplotlib.figure import Figure
    >>> from rankwise.stats import compare, load_example
    >>> result = compare(load_example())
    >>> ax = plot_rank_intervals(result, ax=Figure().subplots())
    """
    require_comparison(result, highlight)
    return draw_chart(rank_intervals_chart(result, highlight), ax)


def rank_intervals_chart(result: Comparison, highlight: str | None = None) -> Chart:
    k, rows = len(result.methods), rows_of(result.methods, bold=[highlight])
    low, mean, high = result.rank_intervals[["low", "mean_rank", "high"]].to_numpy().T
    limits = (1 - 0.03 * (k - 1), k + 0.03 * (k - 1))
    return Chart(
        size=(rows.rest, rows.height),
        x=Axis(limits, rank_ticks(k, rows.rest), rank_title(result)),
        y=rows.axis,
        marks=[
            Lines([[(x, row) for x in limits] for row in range(k)], FAINT, 0.4),
            Lines([[(low[i], i), (high[i], i)] for i in range(k)], INK, 0.9, role="interval"),
            Points([(mean[i], i) for i in range(k)], BLUE, role="rank"),
        ],
    )
