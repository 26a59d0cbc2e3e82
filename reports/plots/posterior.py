"""The Bayesian triangle."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rankwise._files.errors import InputError
from rankwise.reports import numbers
from rankwise.reports.plots.axes import thinned
from rankwise.reports.plots.chart import (
    BLUE,
    FONT_SIZE,
    GREY,
    INK,
    LINE_SPACING,
    Axis,
    Chart,
    Lines,
    Note,
    Points,
)
from rankwise.reports.plots.checks import require_comparison
from rankwise.reports.plots.pairs import focus
from rankwise.reports.render.axes import draw_chart
from rankwise.reports.render.fonts import wrapped
from rankwise.reports.wording import words_for
from rankwise.stats import Comparison

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DRAWS_SHOWN = 1_500
_SIDE = 180.0
_HEIGHT = np.sqrt(3) / 2
# The frame holds the top corner's label, which would run into a title on the user's Axes.
_TOP = _HEIGHT + 20 / _SIDE
# The first method is better, the two are equivalent, the second is better.
_CORNERS = np.array([(0, 0), (0.5, _HEIGHT), (1, 0)])


def plot_posterior(
    result: Comparison, a: str | None = None, b: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw the posterior's samples for two methods; the comparison needs a `rope`.

    By default `a` is the control or the leader, and `b` its best-ranked rival.

    `result` is what `compare` returns. Returns `ax`, or by default a new Axes.

    >>> from matplotlib.figure import Figure
    >>> from rankwise.stats import compare, load_example
    >>> result = compare(load_example(), rope=0.01, draws=500)
    >>> ax = plot_posterior(result, "IPADE", "1NN", ax=Figure().subplots())
    """
    require_comparison(result)
    return draw_chart(posterior_chart(result, *focus(result, a, b)), ax)


def posterior_chart(result: Comparison, a: str, b: str) -> Chart:
    if result.options.rope is None:
        raise InputError("The Bayesian triangle needs a comparison made with rope=, or --rope.")
    posterior, better = result.posterior(a, b), words_for(result).better
    draws = posterior.draws[thinned(len(posterior.draws), DRAWS_SHOWN)] @ _CORNERS
    middles = (_CORNERS + np.roll(_CORNERS, 1, axis=0)) / 2
    notes = []
    for corner, name, chance in zip(
        _CORNERS,
        (f"{a} {better}", "practically equivalent", f"{b} {better}"),
        (posterior.a_better, posterior.equivalent, posterior.b_better),
        strict=True,
    ):
        text = f"{wrapped(name, 0.55 * _SIDE)}\n{numbers.chance(chance)}"
        rise = 3 + (text.count("\n") + 1) * FONT_SIZE * LINE_SPACING / 2
        inward = (0.5 - corner[0]) * 0.3 * _SIDE
        notes.append(
            Note(tuple(corner), text, (inward, rise if corner[1] else -rise), size=FONT_SIZE)
        )
    return Chart(
        size=(_SIDE, _SIDE * _TOP),
        x=Axis((0, 1), ruled=False),
        y=Axis((0, _TOP), ruled=False),
        marks=[
            Lines([[tuple(_CORNERS.mean(axis=0)), tuple(m)] for m in middles], GREY, 0.6),
            Points(draws.tolist(), BLUE, size=1.6, opacity=0.3, role="draws"),
            Lines([_CORNERS[[0, 1, 2, 0]].tolist()], INK),
            *notes,
        ],
    )
