"""The rank diagram."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rankwise.reports.plots.axes import BLUE, GREY, INK, VERMILION, label_rows, new_axes, size_for
from rankwise.reports.wording import words_for
from rankwise.stats import Comparison

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# As shares of the rank axis.
_LANE = 0.035
_MARGIN = 0.13


def plot_ranks(result: Comparison, *, ax: Axes | None = None) -> Axes:
    """Draw each method's mean Friedman rank, the best on top, and which pairs differ.

    With a control, a filled mark differs significantly from it. Over all pairs, bars and arcs on
    the right join exactly the methods that do not differ significantly.
    """
    from matplotlib.ticker import MaxNLocator

    ax = new_axes(size_for(result.methods)) if ax is None else ax
    ranks, k = result.mean_ranks, len(result.methods)
    label_rows(ax, result.methods)
    for row, rank in enumerate(ranks):
        ax.annotate(
            f"{rank:.2f}", (rank, row), (7, 0), textcoords="offset points", va="center",
            size="small", color=INK, bbox={"facecolor": "white", "linewidth": 0, "pad": 1},
        )  # fmt: skip
    edge = k + _MARGIN * (k - 1)
    if result.options.control:
        _mark_against_control(ax, result, result.options.control)
    else:
        ax.scatter(ranks, range(k), color=BLUE, zorder=4)
        edge = _join_undecided(ax, result, edge)

    left = 1 - _LANE * (k - 1)
    ax.hlines(range(k), left, edge, color="0.88", linewidth=0.6, zorder=0)
    ax.set_xlim(left, edge)
    steps = MaxNLocator(9, integer=True).tick_values(1, k)
    ax.set_xticks([1, *(tick for tick in steps if 1 < tick <= k)])
    ax.spines["bottom"].set_bounds(1, k)
    ax.set_xlabel(f"Average Friedman rank (1 is the {words_for(result).best} score)")
    return ax


def _mark_against_control(ax: Axes, result: Comparison, control: str) -> None:
    words, pairs = words_for(result), result.pairs
    rows = {method: row for row, method in enumerate(result.methods)}
    won, undecided = pairs["better"] == control, pairs["better"].isna()
    ax.axvline(result.mean_ranks[control], color=GREY, linewidth=0.8, zorder=1)
    for label, methods, marker, edge, face in (
        ("control", [control], "D", INK, INK),
        (
            f"significantly {words.better}",
            pairs["method_b"][~won & ~undecided],
            "s",
            VERMILION,
            VERMILION,
        ),
        ("no significant difference", pairs["method_b"][undecided], "o", INK, "white"),
        (f"significantly {words.worse}", pairs["method_b"][won], "o", BLUE, BLUE),
    ):
        if len(methods):
            ax.scatter(
                result.mean_ranks[methods], [rows[method] for method in methods],
                marker=marker, edgecolor=edge, facecolor=face, label=label, zorder=4,
            )  # fmt: skip
    ax.legend(
        loc="lower right", bbox_to_anchor=(1, 1), ncols=2, frameon=False, fontsize="small",
        handletextpad=0, columnspacing=0.8, borderaxespad=0,
    )  # fmt: skip


def _join_undecided(ax: Axes, result: Comparison, start: float) -> float:
    """Draw the bars, then the arcs, to the right of `start`. Return where they end."""
    groups, k = result.groups(), len(result.methods)
    rows = {method: row for row, method in enumerate(result.methods)}
    lane_ends: list[int] = []
    placed = []
    for bar in groups.bars:
        top, bottom = rows[bar[0]], rows[bar[-1]]
        lane = next((i for i, end in enumerate(lane_ends) if end < top), len(lane_ends))
        lane_ends[lane : lane + 1] = [bottom]
        placed.append((lane, top, bottom))
    crowding = max(1, len(lane_ends) / 12)
    step = _LANE * (k - 1) / crowding
    for lane, top, bottom in placed:
        ax.plot(
            [start + lane * step] * 2, [top - 0.15, bottom + 0.15],
            color=INK, linewidth=3 / crowding, solid_capstyle="butt", gid="bar",
        )  # fmt: skip

    base, reach = start + len(lane_ends) * step, 4 * _LANE * (k - 1)
    turn = np.linspace(0, np.pi, 25)
    for a, b in groups.links:
        span = rows[b] - rows[a]
        ax.plot(
            base + reach * np.sqrt(span / k) * np.sin(turn),
            rows[a] + span * (1 - np.cos(turn)) / 2,
            color=INK, linewidth=0.9, linestyle="--", marker="o", markersize=3, markevery=[0, -1],
            gid="link",
        )  # fmt: skip
    return base + reach * bool(groups.links)
