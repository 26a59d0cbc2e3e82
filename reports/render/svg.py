"""A picture as SVG, with its text as text."""

import base64
import io
from collections.abc import Sequence
from html import escape

from rankwise.reports.plots.chart import Path
from rankwise.reports.render.fonts import FAMILY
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

_MOST_CIRCLES = 500
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


def picture_svg(picture: Picture) -> bytes:
    (left, _, _, top), (width, height) = picture.box, picture.size
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.1f}pt" '
            f'height="{height:.1f}pt" viewBox="{left:.1f} {-top:.1f} {width:.1f} {height:.1f}" '
            # The fallbacks are narrower, so labels stay apart where the font is missing.
            f'font-family="{FAMILY}, Helvetica, Arial, sans-serif" stroke-linejoin="round">',
            f'<rect x="{left:.1f}" y="{-top:.1f}" width="100%" height="100%" fill="#fff"/>',
            *map(_shape, picture.shapes),
            "</svg>\n",
        ]
    ).encode()


def _shape(shape: AnyShape) -> str:
    match shape:
        case Pixels(corner=(width, height)):
            from PIL import Image

            Image.fromarray(shape.rows).save(png := io.BytesIO(), "png")
            return (
                f'<image y="{-height:.1f}" width="{width:.1f}" height="{height:.1f}" '
                'preserveAspectRatio="none" xmlns:xlink="http://www.w3.org/1999/xlink" '
                f'xlink:href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"/>'
            )
        case Strokes():
            dashes = " ".join(map(str, shape.dashes)) or "none"
            return (
                f'<path d="{_path(shape.paths)}" fill="none" stroke="{shape.colour}" '
                f'stroke-width="{shape.width:.2g}" stroke-dasharray="{dashes}"/>'
            )
        case Polygons():
            return f'<path d="{_path(shape.outlines, "z")}" {_paint(shape)}/>'
        case Discs(edge=None) if len(shape.centres) > _MOST_CIRCLES:
            # A line of no length with round ends is a disc in a third of the bytes. Only dots of
            # different paths darken each other, so they are dealt over several.
            dots = [[centre] for centre in shape.centres]
            paths = "".join(f'<path d="{_path(dots[i::12], "h0")}"/>' for i in range(12))
            return (
                f'<g stroke="{shape.fill}" stroke-width="{2 * shape.radius:g}" '
                f'stroke-opacity="{shape.opacity:g}" stroke-linecap="round">{paths}</g>'
            )
        case Discs():
            circles = "".join(
                f'<circle cx="{x:.1f}" cy="{-y:.1f}" r="{shape.radius:g}"/>'
                for x, y in shape.centres
            )
            return f'<g {_paint(shape)} fill-opacity="{shape.opacity:g}">{circles}</g>'
        case Label():
            x, y = f"{shape.at[0]:.1f}", f"{-shape.at[1]:.1f}"
            return (
                f'<text x="{x}" y="{y}" font-size="{shape.size:g}" fill="{shape.colour}" '
                f'text-anchor="{_ANCHORS[shape.align]}"'
                + (' font-weight="bold"' if shape.bold else "")
                + (f' transform="rotate(-90 {x} {y})"' if shape.turned else "")
                + f">{escape(shape.text)}</text>"
            )


def _path(paths: Sequence[Path], ending: str = "") -> str:
    return "".join("M" + " ".join(f"{x:.1f},{-y:.1f}" for x, y in path) + ending for path in paths)


def _paint(shape: Polygons | Discs) -> str:
    edge = f' stroke="{shape.edge}" stroke-width="{EDGE_WIDTH}"' if shape.edge else ""
    return f'fill="{shape.fill}"{edge}'
