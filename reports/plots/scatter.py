"""One method's scores against another's."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from rankwise.reports.plots.axes import log_axis, number_axis, thinned
from rankwise.reports.plots.chart import BLUE, GREY, VERMILION, Axis, Chart, Lines, Points, Tick
from rankwise.reports.plots.checks import require_comparison
from rankwise.reports.plots.pairs import focus
from rankwise.reports.render.axes import draw_chart
from rankwise.reports.wording import measure_of, words_for
from rankwise.stats import Comparison
from rankwise.stats.arrays import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_POINTS = 3_000
_SIDE = 170.0


def plot_scatter(
    result: Comparison, a: str | None = None, b: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw `a` upwards against `b`, with a point for each data set.

    By default `a` is the control or the leader, and `b` its best-ranked rival. Scores on unlike
    scales are drawn at their base-10 logarithms, unless some are negative.

    `result` is what `compare` returns. Returns `ax`, or by default a new Axes.

    >>> from matplotlib.figure import Figure
    >>> from rankwise.stats import compare, load_example
    >>> result = compare(load_example())
    >>> ax = plot_scatter(result, "IPADE", "1NN", ax=Figure().subplots())
    """
    require_comparison(result)
    return draw_chart(scatter_chart(result, *focus(result, a, b)), ax)


def _logarithmic(scores: Floats) -> tuple[Axis, Floats]:
    """Return an axis and the places on it. A score of 0 has a tick of its own, below the rest."""
    powers = np.log10(scores[scores > 0])
    if scores.all():
        return log_axis(powers.min(), powers.max(), length=_SIDE), np.log10(scores)
    lowest = np.floor(powers.min())
    zero = lowest - np.ceil((powers.max() - lowest) / 6 + 0.5)
    axis = log_axis(zero, powers.max(), length=_SIDE)
    ticks = [Tick(float(zero), "0"), *(tick for tick in axis.ticks if tick.at >= lowest)]
    places = np.log10(scores, out=np.full(scores.shape, zero), where=scores > 0)
    return replace(axis, ticks=ticks), places


def scatter_chart(result: Comparison, a: str, b: str) -> Chart:
    leads = result.advantages(a, b)
    scores = result.scores.table[[b, a]].dropna()
    scores = scores.iloc[thinned(len(scores), MOST_POINTS)]
    signs, points = np.sign(leads[scores.index].to_numpy()), scores.to_numpy()
    if result.options.scales == "unlike" and (points >= 0).all() and points.any():
        axis, points = _logarithmic(points)
    else:
        axis = number_axis(*((points.min(), points.max()) if points.size else (0, 1)), length=_SIDE)

    better, size = words_for(result).better, 3.8 if len(points) <= 150 else 2.2
    low, high = axis.limits
    won, tied, lost = (points[signs == sign].tolist() for sign in (1, 0, -1))
    return Chart(
        size=(_SIDE, _SIDE),
        rigid=True,
        x=replace(axis, title=f"{b}: {measure_of(result)}"),
        y=replace(axis, title=f"{a}: {measure_of(result)}"),
        marks=[
            Lines([[(low, low), (high, high)]], GREY, 0.6),
            Points(
                won, BLUE, "o", size, label=f"{a} {better} ({(leads > 0).sum():,})", role="wins"
            ),
            Points(tied, GREY, "o", size, True, label=f"tie ({(leads == 0).sum():,})", role="ties"),
            Points(
                lost,
                VERMILION,
                "^",
                size,
                label=f"{b} {better} ({(leads < 0).sum():,})",
                role="losses",
            ),
        ],
    )
