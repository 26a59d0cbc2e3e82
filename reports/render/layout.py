"""Placing a chart's marks, axes and legend, once for all formats."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from rankwise.reports.plots.chart import (
    FONT_SIZE,
    INK,
    LINE_SPACING,
    SMALL_FONT_SIZE,
    TICK_GAP,
    Align,
    Areas,
    Chart,
    Lines,
    Mark,
    Note,
    Path,
    Point,
    Points,
    Tick,
)
from rankwise.reports.render.fonts import text_width, wrapped
from rankwise.reports.render.shapes import (
    AnyShape,
    Box,
    Discs,
    Label,
    Picture,
    Pixels,
    Polygons,
    Strokes,
)

_MARGIN, _GAP, _TICK, _RULE = 2.0, 3.0, 2.5, 0.6
# The middle of a line of text is this far above its baseline, as a share of the font's size.
_MIDDLE = 0.32
_SAMPLE, _BETWEEN_KEYS, _NARROWEST_LEGEND = 14.0, 8.0, 200.0
_SQUARE = ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9))
_CORNERS = {
    "s": _SQUARE,
    "D": ((0, -1.25), (1.25, 0), (0, 1.25), (-1.25, 0)),
    "^": ((-1.1, -0.8), (1.1, -0.8), (0, 1.2)),
    "v": ((-1.1, 0.8), (1.1, 0.8), (0, -1.2)),
}

Place = Callable[[Path], list[Point]]


def lay_out(chart: Chart) -> Picture:
    width, height = chart.size
    (left, right), (bottom, top) = chart.x.limits, chart.y.limits

    def place(path: Path) -> list[Point]:
        return [
            ((x - left) / (right - left) * width, (y - bottom) / (top - bottom) * height)
            for x, y in path
        ]

    shapes: list[AnyShape] = []
    if chart.background is not None:
        shapes.append(Pixels(chart.background, chart.size))
    shapes += [shape for mark in chart.marks for shape in _mark(mark, place)]
    shapes += _y_axis(chart, place)
    shapes += _x_axis(chart, place)
    x0, y0, x1, y1 = _extent(chart, shapes)
    if chart.legend:
        shortfall = max(_NARROWEST_LEGEND - (x1 - x0), 0) / 2
        x0, x1 = x0 - shortfall, x1 + shortfall
        shapes += _legend(chart, (x0, y0, x1, y1))
        y0 = _extent(chart, shapes)[1]
    return Picture(shapes, (x0 - _MARGIN, y0 - _MARGIN, x1 + _MARGIN, y1 + _MARGIN))


def _extent(chart: Chart, shapes: Sequence[AnyShape]) -> Box:
    frame = (-_TICK, -_TICK, chart.size[0] + _TICK, chart.size[1] + _TICK)
    boxes = [frame, *(shape.box for shape in shapes if isinstance(shape, Label))]
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def _mark(mark: Mark, place: Place) -> Iterator[AnyShape]:
    match mark:
        case Lines(paths=[_, *_]):
            yield Strokes(list(map(place, mark.paths)), mark.colour, mark.width, mark.dashes)
        case Areas(outlines=[_, *_]):
            yield Polygons(list(map(place, mark.outlines)), mark.colour)
        case Points() if len(mark.at):
            fill, edge = mark.paint
            centres, r = place(mark.at), mark.size / 2
            if mark.shape == "o":
                yield Discs(centres, r, fill, edge, mark.opacity)
            else:
                corners = _CORNERS[mark.shape]
                outlines = [[(x + r * dx, y + r * dy) for dx, dy in corners] for x, y in centres]
                yield Polygons(outlines, fill, edge)
        case Note():
            ((x, y),) = place([mark.at])
            at = (x + mark.shift[0], y + mark.shift[1])
            yield from _block(Label(at, mark.text, mark.size, mark.align, mark.colour, mark.bold))


def _block(label: Label) -> list[AnyShape]:
    """Split a label into lines, centred across their direction on its point."""
    (x, y), lines = label.at, label.text.split("\n")
    rises = (
        label.size * (LINE_SPACING * ((len(lines) - 1) / 2 - i) - _MIDDLE)
        for i in range(len(lines))
    )
    return [
        label._replace(at=(x - rise, y) if label.turned else (x, y + rise), text=line)
        for line, rise in zip(lines, rises, strict=True)
        if line
    ]


def _depth(text: str) -> float:
    return (text.count("\n") + 1) * FONT_SIZE * LINE_SPACING


def _tick_label(tick: Tick, at: Point, align: Align, turned: bool = False) -> list[AnyShape]:
    return _block(Label(at, tick.text, FONT_SIZE, align, bold=tick.bold, turned=turned))


def _y_axis(chart: Chart, place: Place) -> list[AnyShape]:
    axis, (width, height) = chart.y, chart.size
    shapes: list[AnyShape] = []
    marks = []
    for tick in axis.ticks:
        ((_, y),) = place([(0, tick.at)])
        shapes += _tick_label(tick, (-TICK_GAP, y), "right")
        marks.append([(-_TICK, y), (0, y)])
    if axis.title:
        title = wrapped(axis.title, height)
        x = _extent(chart, shapes)[0] - _GAP - _depth(title) / 2
        shapes += _block(Label((x, height / 2), title, FONT_SIZE, "center", turned=True))
    for tick in chart.right:
        shapes += _tick_label(tick, (width + TICK_GAP, place([(0, tick.at)])[0][1]), "left")
    if axis.ruled:
        shapes.append(Strokes([[(0, 0), (0, height)], *marks], INK, _RULE))
    return shapes


def _x_axis(chart: Chart, place: Place) -> list[AnyShape]:
    axis, (width, height) = chart.x, chart.size
    base, outward = (height, 1) if chart.x_on_top else (0.0, -1)
    shapes: list[AnyShape] = []
    marks = []
    for tick in axis.ticks:
        ((x, _),) = place([(tick.at, 0)])
        if axis.turned:
            align: Align = "left" if chart.x_on_top else "right"
            shapes += _tick_label(tick, (x, base + outward * TICK_GAP), align, turned=True)
        else:
            y = base + outward * (_GAP + _depth(tick.text) / 2)
            shapes += _tick_label(tick, (x, y), "center")
        marks.append([(x, base), (x, base + outward * _TICK)])
    if axis.title:
        title = wrapped(axis.title, max(width, 150))
        edge = _extent(chart, shapes)[3 if chart.x_on_top else 1]
        y = edge + outward * (_GAP / 2 + _depth(title) / 2)
        shapes += _block(Label((width / 2, y), title, FONT_SIZE, "center"))
    if axis.ruled:
        shapes.append(Strokes([[(0, base), (width, base)], *marks], INK, _RULE))
    return shapes


def _legend(chart: Chart, extent: Box) -> list[AnyShape]:
    """Set the keys in centred rows below everything else."""
    left, y, right, _ = extent
    room = right - left
    rows: list[list[tuple[Lines | Points | Areas, str, float]]] = []
    for mark in chart.legend:
        text = wrapped(mark.label, room - _SAMPLE - _GAP, SMALL_FONT_SIZE)
        width = _SAMPLE + _GAP + text_width(text, SMALL_FONT_SIZE) + _BETWEEN_KEYS
        if not rows or sum(key[2] for key in rows[-1]) + width - _BETWEEN_KEYS > room:
            rows.append([])
        rows[-1].append((mark, text, width))

    shapes: list[AnyShape] = []
    y -= _GAP
    for row in rows:
        depth = max(_depth(text) for _, text, _ in row)
        x, middle = (left + right - sum(key[2] for key in row) + _BETWEEN_KEYS) / 2, y - depth / 2
        for mark, text, width in row:
            shapes += _mark(_sample(mark, x, middle), list)
            shapes += _block(Label((x + _SAMPLE + _GAP, middle), text, SMALL_FONT_SIZE, "left"))
            x += width
        y -= depth
    return shapes


def _sample(mark: Lines | Points | Areas, x: float, y: float) -> Mark:
    end = x + _SAMPLE
    match mark:
        case Lines():
            return replace(mark, paths=[[(x, y), (end, y)]])
        case Points():
            return replace(mark, at=[(end - 3, y)], size=4.5, opacity=1)
        case Areas():
            return replace(mark, outlines=[[(end - 4 + 4 * u, y + 3.5 * v) for u, v in _SQUARE]])
