"""A figure after layout: a few kinds of shape, in points, with y running upwards."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rankwise.reports.plots.chart import INK, Align, Path, Point
from rankwise.reports.render.fonts import text_width

EDGE_WIDTH = 0.7
# As shares of the font's size.
_ASCENT, _DESCENT = 0.8, 0.22
# The share of a label's width that comes before its point.
LEAD = {"left": 0.0, "center": 0.5, "right": 1.0}

Box = tuple[float, float, float, float]


class Strokes(NamedTuple):
    paths: Sequence[Path]
    colour: str
    width: float
    dashes: tuple[float, ...] = ()


class Polygons(NamedTuple):
    outlines: Sequence[Path]
    fill: str
    edge: str | None = None


class Discs(NamedTuple):
    centres: Sequence[Point]
    radius: float
    fill: str
    edge: str | None = None
    opacity: float = 1.0


class Pixels(NamedTuple):
    """Rows of RGB colours, the top one first, stretched from the origin to `corner`."""

    rows: NDArray[np.uint8]
    corner: Point


class Label(NamedTuple):
    """One line of text, with `at` on its baseline. A `turned` one reads upwards."""

    at: Point
    text: str
    size: float
    align: Align
    colour: str = INK
    bold: bool = False
    turned: bool = False

    @property
    def box(self) -> Box:
        """Left, bottom, right and top."""
        (x, y), width = self.at, text_width(self.text, self.size, self.bold)
        start = -LEAD[self.align] * width
        above, below = _ASCENT * self.size, _DESCENT * self.size
        if self.turned:
            return x - above, y + start, x + below, y + start + width
        return x + start, y - below, x + start + width, y + above


AnyShape = Strokes | Polygons | Discs | Pixels | Label


class Picture(NamedTuple):
    """The chart's frame has its lower left corner at the origin, inside `box`."""

    shapes: Sequence[AnyShape]
    box: Box

    @property
    def size(self) -> tuple[float, float]:
        left, bottom, right, top = self.box
        return right - left, top - bottom
