"""Effect sizes with their intervals."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rankwise.reports.plots.axes import number_axis
from rankwise.reports.plots.chart import BLUE, FAINT, GREY, INK, Areas, Chart, Lines, Mark, Points
from rankwise.reports.plots.checks import require_comparison
from rankwise.reports.plots.pairs import lead_title, pair_rows, rows_for, shown_pairs
from rankwise.reports.render.axes import draw_chart
from rankwise.stats import Comparison

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLUMNS = ["difference_low", "difference", "difference_high"]


def plot_effects(result: Comparison, *, ax: Axes | None = None) -> Axes:
    """Draw each pair's Hodges-Lehmann lead with its interval, filled if the pair differs.

    `result` is what `compare` returns. Returns `ax`, or by default a new Axes.

    >>> from matplotlib.figure import Figure
    >>> from rankwise.stats import compare, load_example
    >>> result = compare(load_example())
    >>> ax = plot_effects(result, ax=Figure().subplots())
    """
    require_comparison(result)
    return draw_chart(effects_chart(result), ax)


def effects_chart(result: Comparison) -> Chart:
    pairs = shown_pairs(result)
    effects = rows_for(pairs, result.effects)[_COLUMNS].to_numpy()
    decided = rows_for(pairs, result.pairs)["better"].notna().to_numpy()
    # The rope is in the scores' units, which a relative lead is not.
    rope = result.options.rope if result.options.scales == "alike" and result.options.rope else 0
    rows, finite = pair_rows(result, pairs), effects[np.isfinite(effects)]
    low, high = finite.min(initial=-rope), finite.max(initial=rope)
    axis = number_axis(low, high, lead_title(result), length=rows.rest)

    ends = effects[:, [0, 2]]
    spans = [[(x, row) for x in pair] for row, pair in enumerate(ends.clip(*axis.limits))]
    bounded, known = np.isfinite(ends).all(axis=1), ~np.isnan(ends).any(axis=1)
    centres = np.column_stack([effects[:, 1], np.arange(len(pairs))])
    placed, top, bottom = np.isfinite(effects[:, 1]), -0.5, len(pairs) - 0.5
    band = [(-rope, top), (rope, top), (rope, bottom), (-rope, bottom)]
    marks: list[Mark] = [Areas([band], FAINT, "practically equivalent")] if rope else []
    marks += [
        Lines([[(0, top), (0, bottom)]], GREY, 0.6),
        Lines([spans[i] for i in np.flatnonzero(bounded)], INK, 0.9, role="interval"),
    ]
    if unbounded := [spans[i] for i in np.flatnonzero(known & ~bounded)]:
        marks.append(Lines(unbounded, INK, 0.9, (2, 1.5), "unbounded", role="interval"))
    for chosen, label in ((decided, "significant"), (~decided, "not significant")):
        if at := centres[chosen & placed].tolist():
            marks.append(Points(at, BLUE, hollow=chosen is not decided, label=label, role=label))
    return Chart(size=(rows.rest, rows.height), x=axis, y=rows.axis, marks=marks)
