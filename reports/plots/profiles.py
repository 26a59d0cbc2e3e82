"""Performance profiles."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rankwise.reports.plots import chart
from rankwise.reports.plots.axes import log_axis, number_axis, thinned
from rankwise.reports.plots.chart import Chart, Lines
from rankwise.reports.plots.checks import require_comparison
from rankwise.reports.render.axes import draw_chart
from rankwise.reports.wording import measure_of, words_for
from rankwise.stats import Comparison
from rankwise.stats.profiles import shortfalls

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_CURVES = 10
_MOST_STEPS = 300
_SIZE = (200.0, 125.0)
_COLOURS = (chart.INK, *chart.PALETTE)
_DASHES = ((), (4, 1.5), (1.2, 1.2), (5, 1.2, 1.2, 1.2))
_WIDEST_LINEAR_RATIO = 10


def plot_profiles(
    result: Comparison, *, highlight: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw the share of data sets on which each method is within a distance of the best score.

    The distance is a ratio if all scores are positive, drawn at its base-10 logarithm once it
    passes 10. Only the ten best-ranked methods are drawn, with `highlight` or the control first.

    `result` is what `compare` returns. Returns `ax`, or by default a new Axes.

    >>> from matplotlib.figure import Figure
    >>> from rankwise.stats import compare, load_example
    >>> result = compare(load_example())
    >>> ax = plot_profiles(result, ax=Figure().subplots())
    """
    require_comparison(result, highlight)
    return draw_chart(profiles_chart(result, highlight), ax)


def profiles_chart(result: Comparison, highlight: str | None = None) -> Chart:
    first = highlight or result.options.control
    methods = sorted(result.methods, key=lambda method: method != first)[:MOST_CURVES]
    found = shortfalls(result)
    distances = np.sort(found.table[methods].to_numpy(), axis=0)
    start, make_axis = float(found.kind == "ratio"), number_axis
    distance = "factor" if found.kind == "ratio" else found.kind
    title = f"Within this {distance} of the {words_for(result).best} {measure_of(result)}"
    # A few outliers would squeeze all the curves against the left edge.
    end = np.quantile(np.append(distances[np.isfinite(distances)], start), 0.97, method="higher")
    if found.kind == "ratio" and end > _WIDEST_LINEAR_RATIO:
        start, end, make_axis, distances = 0.0, np.log10(end), log_axis, np.log10(distances)
    axis = make_axis(start, end if end > start else start + 1, title, length=_SIZE[0])

    curves = []
    for i, (method, column) in enumerate(zip(methods, distances.T, strict=True)):
        steps = np.unique(np.append(column[column <= axis.limits[1]], start))
        steps = steps[thinned(len(steps), _MOST_STEPS)]
        shares = np.searchsorted(column, steps, side="right") / len(column)
        x = np.append(np.repeat(steps, 2)[1:], axis.limits[1])
        path = np.column_stack([x, np.repeat(shares, 2)]).tolist()
        colour, dashes = _COLOURS[i % len(_COLOURS)], _DASHES[i % len(_DASHES)]
        curves.append(Lines([path], colour, 0.9 if i else 1.3, dashes, method, role="profile"))
    shares_axis = number_axis(0, 1, "Share of data sets", length=_SIZE[1])
    return Chart(size=_SIZE, x=axis, y=shares_axis, marks=curves)
