"""A picture as PNG."""

import io
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from rankwise.reports.plots.chart import WHITE, Path, Point
from rankwise.reports.render.fonts import drawable, font_file, pdf_font
from rankwise.reports.render.shapes import (
    EDGE_WIDTH,
    Discs,
    Label,
    Picture,
    Pixels,
    Polygons,
    Strokes,
)

_DPI = 300
# A picture of hundreds of methods gets fewer dots to the inch.
_MOST_PIXELS = 4.5e6
# Pillow does not smooth edges, so shapes are drawn this much larger and then reduced.
_FINER = 2
# Pillow looks colours up to within 4 levels, so a closer blend could take the place of white.
_FINEST_BLEND = 14
_ANCHORS = {"left": "ls", "center": "ms", "right": "rs"}


def picture_png(picture: Picture) -> bytes:
    (left, _, _, top), (width, height) = picture.box, picture.size
    scale = min(_DPI / 72, math.sqrt(_MOST_PIXELS / (width * height)))
    fine = scale * _FINER

    def pixels(path: Path) -> list[Point]:
        return [((x - left) * fine, (top - y) * fine) for x, y in path]

    image = Image.new("RGB", (round(width * fine), round(height * fine)), "white")
    pen, blender = ImageDraw.Draw(image), ImageDraw.Draw(image, "RGBA")
    edge = round(EDGE_WIDTH * fine)
    for shape in picture.shapes:
        match shape:
            case Pixels(corner=(across, up)):
                ((x, y),), size = pixels([(0, up)]), (round(across * fine), round(up * fine))
                stretched = Image.fromarray(shape.rows).resize(size, Image.Resampling.NEAREST)
                image.paste(stretched, (round(x), round(y)))
            case Strokes():
                thickness = max(round(shape.width * fine), 1)
                for path in shape.paths:
                    for piece in _dashed(path, shape.dashes) if shape.dashes else [path]:
                        pen.line(pixels(piece), shape.colour, thickness)
            case Polygons():
                for outline in map(pixels, shape.outlines):
                    pen.polygon(outline, shape.fill)
                    if shape.edge:
                        pen.line([*outline, *outline[:2]], shape.edge, edge, joint="curve")
            case Discs():
                r = shape.radius * fine + (edge / 2 if shape.edge else 0)
                fill = f"{shape.fill}{round(255 * shape.opacity):02X}"
                for x, y in pixels(shape.centres):
                    blender.ellipse((x - r, y - r, x + r, y + r), fill, shape.edge, edge)

    image = image.reduce(_FINER)
    for shape in picture.shapes:
        if isinstance(shape, Label):
            ((x, y),) = pixels([shape.at])
            _label(image, shape, round(x / _FINER), round(y / _FINER), scale)
    buffer = io.BytesIO()
    if not any(isinstance(shape, Pixels) for shape in picture.shapes):
        # A palette makes the file a third the size, and quicker to compress.
        image = image.quantize(palette=_palette(picture), dither=Image.Dither.NONE)
    image.save(buffer, "png", dpi=(72 * scale, 72 * scale))
    return buffer.getvalue()


def _palette(picture: Picture) -> Image.Image:
    """Return the picture's colours with blends for their edges, which are finest against white."""
    codes = {getattr(s, key, None) for s in picture.shapes for key in ("colour", "fill", "edge")}
    white, *inks = (
        np.array(ImageColor.getrgb(code))
        for code in (WHITE, *sorted(filter(None, codes - {WHITE})))
    )
    blends = [white[None]]
    for ink in inks:
        steps = min(np.abs(white - ink).max() // _FINEST_BLEND, 15)
        blends.append(np.linspace(ink, white, max(steps, 1), endpoint=False))
    blends += [np.linspace(a, b, 5)[1:-1] for a, b in combinations(inks, 2)]
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.concatenate(blends)[:256].round().astype(np.uint8).tobytes())
    return palette


def _dashed(path: Path, dashes: Sequence[float]) -> Iterator[Path]:
    x, y = np.asarray(path, dtype=float).T
    along = np.concatenate([[0], np.hypot(np.diff(x), np.diff(y)).cumsum()])
    repeats = math.ceil(along[-1] / sum(dashes))
    ends = np.concatenate([[0], np.tile(dashes, repeats).cumsum()[:-1]])[: repeats * len(dashes)]
    stops = np.linspace(ends[0::2], ends[1::2], 3, axis=1)
    yield from np.stack([np.interp(stops, along, x), np.interp(stops, along, y)], -1).tolist()


def _label(image: Image.Image, label: Label, x: int, y: int, scale: float) -> None:
    mask, (left, top) = _lettering(label.text, label.size * scale, label.bold, label.align)
    if label.turned:
        left, top = top, -left - mask.width
        mask = mask.transpose(Image.Transpose.ROTATE_90)
    image.paste(label.colour, (x + left, y + top), mask)


@lru_cache(maxsize=1024)
def _lettering(
    text: str, size: float, bold: bool, align: str
) -> tuple[Image.Image, tuple[int, int]]:
    """Return the text's ink, and its corner seen from the anchor. Names recur in every figure."""
    font, text = _font(size, bold), drawable(text)
    left, top, right, bottom = map(int, font.getbbox(text, anchor=_ANCHORS[align]))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, font, _ANCHORS[align])
    # Pillow rounds each letter's width to whole pixels, which adds up in a long name.
    squeeze = pdf_font(bold).stringWidth(text, size) / font.getlength(text) if mask.width else 1
    if squeeze < 0.995:
        mask, left = (
            mask.resize((math.ceil(mask.width * squeeze), mask.height)),
            round(left * squeeze),
        )
    return mask, (left, top)


@lru_cache(maxsize=16)
def _font(size: float, bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_file(bold), size, layout_engine=ImageFont.Layout.BASIC)
