"""A chart as plain data: axes and marks in the data's coordinates, with sizes in points.

Plots build charts. `render.layout` turns one into shapes for the files of a report, with no
matplotlib, whose import and drawing would take most of a report's time; `render.axes` draws the
same chart on a user's Axes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PINK, SKY = "#CC79A7", "#56B4E9"
PALETTE = (BLUE, VERMILION, GREEN, ORANGE, PINK, SKY)
INK, GREY, FAINT, WHITE = "#1A1A1A", "#8C8C8C", "#E0E0E0", "#FFFFFF"

FONT_SIZE, SMALL_FONT_SIZE = 7.5, 6.5
LINE_SPACING = 1.2
# Inside one column, and both columns, of a two-column journal.
COLUMN, PAGE = 244.0, 500.0
# Between a tick's label and the frame.
TICK_GAP = 5.0

Point = tuple[float, float]
Path = Sequence[Point]
Shape = Literal["o", "s", "D", "^", "v"]
Align = Literal["left", "center", "right"]


@dataclass(frozen=True)
class Tick:
    """`text` may have several lines."""

    at: float
    text: str
    bold: bool = False


@dataclass(frozen=True)
class Axis:
    """`limits` run from left to right, or from bottom to top. A `ruled` axis has a line."""

    limits: tuple[float, float]
    ticks: Sequence[Tick] = ()
    title: str = ""
    ruled: bool = True
    turned: bool = False


@dataclass(frozen=True)
class Lines:
    """A mark with a `label` is in the legend. `role` is its artists' gid in matplotlib."""

    paths: Sequence[Path]
    colour: str = INK
    width: float = 0.8
    dashes: tuple[float, ...] = ()
    label: str = ""
    role: str = ""


@dataclass(frozen=True)
class Points:
    at: Sequence[Point]
    colour: str = BLUE
    shape: Shape = "o"
    size: float = 4.5
    hollow: bool = False
    opacity: float = 1.0
    label: str = ""
    role: str = ""
    outlined: bool = False

    @property
    def paint(self) -> tuple[str, str | None]:
        """The colour of the inside, and of the edge if there is one."""
        return (
            (WHITE, self.colour) if self.hollow else (self.colour, INK if self.outlined else None)
        )


@dataclass(frozen=True)
class Areas:
    """The outlines have equally many corners."""

    outlines: Sequence[Path]
    colour: str
    label: str = ""
    role: str = ""


@dataclass(frozen=True)
class Note:
    """Text centred in height on `at`, and moved from there by `shift` points, up being positive."""

    at: Point
    text: str
    shift: Point = (0, 0)
    align: Align = "center"
    colour: str = INK
    size: float = SMALL_FONT_SIZE
    bold: bool = False


Mark = Lines | Points | Areas | Note


@dataclass(frozen=True, kw_only=True)
class Chart:
    """`size` is that of the frame; the picture grows around it to hold every label.

    `right` labels the rows a second time. Marks are drawn in order, over a `background` of RGB
    pixels that fills the frame, top row first. `rigid` keeps the frame's shape on any Axes.
    """

    size: tuple[float, float]
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    right: Sequence[Tick] = ()
    x_on_top: bool = False
    background: NDArray[np.uint8] | None = None
    rigid: bool = False

    @property
    def legend(self) -> list[Lines | Points | Areas]:
        return [mark for mark in self.marks if not isinstance(mark, Note) and mark.label]
