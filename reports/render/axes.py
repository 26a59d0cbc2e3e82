"""A chart on matplotlib's Axes, in the data's coordinates, for users to add to."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from rankwise._files.errors import InputError
from rankwise.reports.plots.chart import (
    FONT_SIZE,
    SMALL_FONT_SIZE,
    TICK_GAP,
    Areas,
    Chart,
    Lines,
    Note,
    Point,
    Points,
    Tick,
)
from rankwise.reports.render.fonts import drawable, text_width, wrapped
from rankwise.reports.render.layout import lay_out
from rankwise.reports.render.shapes import EDGE_WIDTH

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.transforms import Transform

# Gives the properties of a matplotlib Text that shows a string as it was typed.
Lettering = Callable[[str], dict[str, Any]]

# Matplotlib's own layout is looser than ours.
_ROOM = 1.25
_LEGEND_SAMPLE = 25.0
_BREAK = (np.nan, np.nan)


def new_axes(inches: tuple[float, float]) -> Axes:
    import matplotlib.pyplot as plt  # only interactive use needs pyplot

    return plt.subplots(figsize=inches, dpi=150, layout="constrained")[1]


def draw_chart(chart: Chart, ax: Axes | None = None) -> Axes:
    """Draw on `ax`, or on a new figure of a fitting size."""
    from matplotlib.axes import Axes

    if ax is None:
        width, height = lay_out(chart).size
        ax = new_axes((_ROOM * width / 72, _ROOM * height / 72))
    if not isinstance(ax, Axes):
        raise InputError(f"ax must be one matplotlib Axes, not {type(ax).__name__}.")
    letter = _lettering()
    if chart.background is not None:
        extent = (*chart.x.limits, *chart.y.limits)
        ax.imshow(
            chart.background, extent=extent, origin="upper", aspect="auto", interpolation="none"
        )
    for order, mark in enumerate(chart.marks):
        if not isinstance(mark, Note):
            _draw(ax, mark, zorder=2 + order / len(chart.marks))
    _write(
        ax, [*(mark for mark in chart.marks if isinstance(mark, Note)), *_tick_notes(chart)], letter
    )
    ax.set_xlim(chart.x.limits)
    ax.set_ylim(chart.y.limits)
    if chart.rigid:
        ax.set_box_aspect(chart.size[1] / chart.size[0])
    _frame(ax, chart, letter)
    if chart.legend:
        _legend(ax, chart, letter)
    return ax


def _lettering() -> Lettering:
    """Let the fonts that the user chose set what they can, such as Chinese."""
    from matplotlib import font_manager, rcParams

    @cache
    def has(character: str) -> bool:
        chosen = (font_manager.FontProperties(family=[name]) for name in rcParams["font.family"])
        fonts = (font_manager.get_font(font_manager.findfont(font)) for font in chosen)
        return any(font.get_char_index(ord(character)) for font in fonts)

    return lambda text: {"text": drawable(text, has), "parse_math": False, "usetex": False}


def _frame(ax: Axes, chart: Chart, letter: Lettering) -> None:
    side = "top" if chart.x_on_top else "bottom"
    for name, spine in ax.spines.items():
        spine.set_visible({side: chart.x.ruled, "left": chart.y.ruled}.get(name, False))
    if chart.x_on_top:
        ax.xaxis.set_label_position("top")
    ax.yaxis.set_visible(not chart.right)
    for target, axis, length in zip(
        (ax.xaxis, ax.yaxis), (chart.x, chart.y), chart.size, strict=True
    ):
        target.label.set(size=FONT_SIZE, **letter(wrapped(axis.title, max(length, 150))))
        if chart.right and not axis.ruled:
            target.set_ticks([])
            target.labelpad = TICK_GAP + 1.5 * FONT_SIZE
            continue
        near, far = (
            ("left", "right") if target is ax.yaxis else (side, {"top": "bottom"}.get(side, "top"))
        )
        shown: dict[str, Any] = {
            near: axis.ruled,
            f"label{near}": True,
            far: False,
            f"label{far}": False,
        }
        # Set first, as each tick that exists would have to be changed.
        target.set_tick_params(
            length=2.5 * axis.ruled,
            gridOn=False,
            labelsize=FONT_SIZE,
            labelrotation=90 * axis.turned,
            **shown,
        )
        _ticks(target, axis.ticks, letter)


def _ticks(axis: Axis, ticks: Sequence[Tick], letter: Lettering) -> None:
    axis.set_ticks([tick.at for tick in ticks])
    labels = axis.set_ticklabels([letter(tick.text)["text"] for tick in ticks])
    for label, tick in zip(labels, ticks, strict=True):
        label.update(letter(tick.text) | {"fontweight": "bold" if tick.bold else "normal"})


def _tick_notes(chart: Chart) -> Iterator[Note]:
    """Label a chart that has two sides with plain text: ticks would take longer than all else."""
    if not chart.right:
        return
    (left, right), top, note = chart.x.limits, chart.y.limits[1], partial(Note, size=FONT_SIZE)
    for tick in chart.y.ticks:
        yield note((left, tick.at), tick.text, (-TICK_GAP, 0), "right", bold=tick.bold)
    for tick in chart.right:
        yield note((right, tick.at), tick.text, (TICK_GAP, 0), "left", bold=tick.bold)
    for tick in () if chart.x.ruled else chart.x.ticks:
        yield note((tick.at, top), tick.text, (0, TICK_GAP + FONT_SIZE / 2))


def _moved(ax: Axes, transform: Transform, points: Point) -> Transform:
    from matplotlib.transforms import ScaledTranslation

    return transform + ScaledTranslation(points[0] / 72, points[1] / 72, ax.figure.dpi_scale_trans)


def _write(ax: Axes, notes: Sequence[Note], letter: Lettering) -> None:
    from matplotlib.font_manager import FontProperties
    from matplotlib.text import Text

    moved = cache(partial(_moved, ax, ax.transData))
    for note in notes:
        font = FontProperties(size=note.size, weight="bold" if note.bold else "normal")
        text = Text(
            *note.at, color=note.colour, verticalalignment="center", horizontalalignment=note.align,
            fontproperties=font, **letter(note.text),
        )  # fmt: skip
        text.set_transform(moved(note.shift))
        text.set_clip_on(False)
        text.set_zorder(4)
        ax.add_artist(text)


def _draw(ax: Axes, mark: Lines | Points | Areas, zorder: float) -> None:
    """One artist draws all of a mark."""
    from matplotlib.lines import Line2D
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path

    common: dict[str, Any] = {"gid": mark.role or None, "zorder": zorder, "clip_on": False}
    match mark:
        case Lines() if mark.paths:
            x, y = np.transpose([point for path in mark.paths for point in (_BREAK, *path)][1:])
            ax.add_line(Line2D(x, y, **_look(mark), **common))
        case Points() if len(mark.at):
            (x, y), (fill, edge) = np.transpose(mark.at), mark.paint
            ax.scatter(
                x, y, mark.size**2, marker=mark.shape, facecolors=fill,
                edgecolors=edge or "none", linewidths=EDGE_WIDTH, alpha=mark.opacity, **common,
            )  # fmt: skip
        case Areas() if mark.outlines:
            whole = Path.make_compound_path_from_polys(np.array(mark.outlines))
            ax.add_artist(PathPatch(whole, facecolor=mark.colour, edgecolor="none", **common))


def _look(mark: Lines | Points | Areas) -> dict[str, Any]:
    """Return the keywords of a Line2D that looks like the mark."""
    match mark:
        case Lines():
            # Matplotlib measures dashes in line widths.
            dashes = (0, [d / mark.width for d in mark.dashes]) if mark.dashes else "-"
            return {"color": mark.colour, "lw": mark.width, "ls": dashes, "solid_capstyle": "butt"}
        case Points():
            fill, edge = mark.paint
            marker = {"marker": mark.shape, "ms": 4.5, "mfc": fill, "mec": edge or "none"}
            return {"color": mark.colour, "ls": "", "mew": EDGE_WIDTH, **marker}
        case Areas():
            return {"color": mark.colour, "ls": "", "marker": "s"}


def _legend(ax: Axes, chart: Chart, letter: Lettering) -> None:
    from matplotlib.lines import Line2D

    keys, room = chart.legend, max(chart.size[0], 150)
    labels = [wrapped(mark.label, room, SMALL_FONT_SIZE) for mark in keys]
    widest = max(text_width(label, SMALL_FONT_SIZE) for label in labels) + _LEGEND_SAMPLE
    place: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, 0)}
    place["ncols"] = max(int(_ROOM * room / widest), 1)
    if chart.background is not None:
        place = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    elif not chart.x_on_top and ax.figure.get_layout_engine():
        # Beneath the axis's title, which leaves the top to the user's own.
        place["bbox_transform"] = _moved(ax, ax.transAxes, (0, -26))
    elif not chart.x_on_top:  # nothing would make room beneath
        place |= {"loc": "lower center", "bbox_to_anchor": (0.5, 1)}
    handles = [Line2D([], [], **_look(mark)) for mark in keys]
    legend = ax.legend(
        handles,
        ["key"] * len(keys),
        frameon=False,
        fontsize=SMALL_FONT_SIZE,
        columnspacing=1,
        **place,
    )
    # Set afterwards, as matplotlib drops a label that starts with an underscore.
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.update(letter(label))
