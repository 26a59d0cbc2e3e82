"""The per-data-set differences of each pair."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from rankwise.reports.plots import axes
from rankwise.reports.wording import measure_of, win_tie_loss
from rankwise.stats import Comparison

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_PAIRS = 15
_MOST_VECTOR_POINTS = 4_000
_GOLDEN_STEP = 0.6180339887


def default_pairs(result: Comparison) -> dict[str, tuple[str, str]]:
    """Return the tested pairs, or only the ranking's neighbours among many, by their labels."""
    tested = zip(result.pairs["method_a"], result.pairs["method_b"], strict=True)
    few = result.options.control or len(result.pairs) <= _MOST_PAIRS
    return {f"{a} vs {b}": (a, b) for a, b in (tested if few else pairwise(result.methods))}


def plot_differences(result: Comparison, *, ax: Axes | None = None) -> Axes:
    """Draw each pair's lead on every data set, as Wilcoxon's test saw it, with its median."""
    pairs = default_pairs(result)
    ax = axes.new_axes(axes.size_for(list(pairs))) if ax is None else ax
    many = len(pairs) * len(result.datasets) > _MOST_VECTOR_POINTS
    for row, pair in enumerate(pairs.values()):
        leads = np.sort(result.advantages(*pair).to_numpy())
        # An even spread that needs no random numbers, so the picture is always the same.
        heights = row + 0.5 * (np.arange(1, len(leads) + 1) * _GOLDEN_STEP % 1 - 0.5)
        for sign, colour in ((1, axes.BLUE), (0, axes.GREY), (-1, axes.VERMILION)):
            chosen = np.isfinite(leads) & (np.sign(leads) == sign)
            ax.plot(
                leads[chosen], heights[chosen], "o", color=colour, markersize=1.5 if many else 3.5,
                markeredgewidth=0, alpha=0.65, rasterized=many,
            )  # fmt: skip
        # Failures count towards the median, which may then have no place on the axis.
        middle = leads[[(len(leads) - 1) // 2, len(leads) // 2]]
        if np.isfinite(middle).all():
            ax.vlines(middle.mean(), row - 0.36, row + 0.36, color=axes.INK, zorder=3)

    ax.axvline(0, color=axes.GREY, linewidth=0.8, zorder=0)
    ax.locator_params(axis="x", nbins=6)
    axes.label_rows(ax, list(pairs))
    drawn = result.pairs.set_index(["method_a", "method_b"]).loc[list(pairs.values())]
    counts = [win_tie_loss(pair) for pair in drawn.to_dict("records")]
    side = ax.secondary_yaxis("right")
    side.set_yticks(range(len(pairs)), counts, size="small")
    side.tick_params(length=0)
    side.spines["right"].set_visible(False)
    ax.annotate(
        "W/T/L",
        (1, 1),
        (3.5, 2),
        xycoords="axes fraction",
        textcoords="offset points",
        size="small",
    )
    relative = "Relative lead" if result.options.scales == "unlike" else "Lead"
    ax.set_xlabel(axes.wrapped(f"{relative} in {measure_of(result)} of the first method", 55))
    return ax
