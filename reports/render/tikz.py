"""A picture as TikZ, which takes the fonts of the paper around it."""

from collections.abc import Sequence

from rankwise.reports.plots.chart import Path, Point
from rankwise.reports.render.latex_text import text_latex, within_the_line
from rankwise.reports.render.shapes import (
    EDGE_WIDTH,
    AnyShape,
    Discs,
    Label,
    Picture,
    Pixels,
    Polygons,
    Strokes,
)

_ANCHORS = {"left": "base west", "center": "base", "right": "base east"}


def picture_tikz(picture: Picture) -> bytes:
    lines = [
        r"\begin{tikzpicture}[x=1pt,y=1pt,inner sep=0pt,line join=round]",
        rf"\useasboundingbox {_point(picture.box[:2])} rectangle {_point(picture.box[2:])};",
        *map(_shape, picture.shapes),
        r"\end{tikzpicture}",
    ]
    return f"% Needs \\usepackage{{tikz}}.\n\\noindent%\n{within_the_line(lines)}%\n".encode()


def _shape(shape: AnyShape) -> str:
    assert not isinstance(shape, Pixels)  # no figure of a report has any
    match shape:
        case Strokes():
            pen = f"draw={_colour(shape.colour)},line width={shape.width:.2g}pt"
            if shape.dashes:
                steps = (f"{'off' if i % 2 else 'on'} {d}pt" for i, d in enumerate(shape.dashes))
                pen += f",dash pattern={' '.join(steps)}"
            return rf"\path[{pen}] {_path(shape.paths)};"
        case Polygons():
            return rf"\path[{_paint(shape)}] {_path(shape.outlines, ' -- cycle')};"
        case Discs():
            circles = "\n  ".join(f"{_point(at)} circle ({shape.radius:g})" for at in shape.centres)
            return rf"\path[{_paint(shape)},opacity={shape.opacity:g}] {circles};"
        case Label():
            font = rf"\fontsize{{{shape.size:.0f}}}{{0}}\selectfont" + r"\bfseries" * shape.bold
            look = f"anchor={_ANCHORS[shape.align]},text={_colour(shape.colour)},font={font}"
            turn = ",rotate=90" * shape.turned
            return rf"\node[{look}{turn}] at {_point(shape.at)} {{{text_latex(shape.text)}}};"


def _point(point: Point) -> str:
    return f"({point[0]:.1f},{point[1]:.1f})"


def _path(paths: Sequence[Path], ending: str = "") -> str:
    return "\n  ".join(" -- ".join(map(_point, path)) + ending for path in paths)


def _colour(code: str) -> str:
    red, green, blue = bytes.fromhex(code[1:])
    return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}"


def _paint(shape: Polygons | Discs) -> str:
    edge = f",draw={_colour(shape.edge)},line width={EDGE_WIDTH}pt" if shape.edge else ""
    return f"fill={_colour(shape.fill)}{edge}"
