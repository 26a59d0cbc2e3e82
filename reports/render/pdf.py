"""A picture as PDF, with its TrueType font embedded, as publishers ask."""

import io
from collections.abc import Iterable, Sequence
from functools import cache

from PIL import Image
from reportlab.lib.colors import HexColor
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from rankwise.reports.plots.chart import Path
from rankwise.reports.render.fonts import drawable, pdf_font
from rankwise.reports.render.shapes import (
    EDGE_WIDTH,
    LEAD,
    Discs,
    Label,
    Picture,
    Pixels,
    Polygons,
    Strokes,
)

_colour = cache(HexColor)


def picture_pdf(picture: Picture) -> bytes:
    buffer = io.BytesIO()
    # `invariant` leaves out the date. The default first font would be listed but not embedded.
    canvas = Canvas(buffer, picture.size, invariant=True, initialFontName=pdf_font(False).fontName)
    canvas.translate(-picture.box[0], -picture.box[1])
    canvas.setLineJoin(1)
    for shape in picture.shapes:
        if not isinstance(shape, Label):
            canvas.saveState()
            _draw(canvas, shape)
            canvas.restoreState()
    _write(canvas, (shape for shape in picture.shapes if isinstance(shape, Label)))
    canvas.save()
    return buffer.getvalue()


def _draw(canvas: Canvas, shape: Strokes | Polygons | Discs | Pixels) -> None:
    match shape:
        case Pixels():
            canvas.drawImage(ImageReader(Image.fromarray(shape.rows)), 0, 0, *shape.corner)
        case Strokes():
            canvas.setStrokeColor(_colour(shape.colour))
            canvas.setLineWidth(shape.width)
            canvas.setDash(list(shape.dashes))
            canvas.addLiteral(f"{_path(shape.paths)} S")
        case Polygons():
            canvas.setFillColor(_colour(shape.fill))
            canvas.setStrokeColor(_colour(shape.edge or shape.fill))
            canvas.setLineWidth(EDGE_WIDTH)
            canvas.addLiteral(f"{_path(shape.outlines, ' h')} {'B' if shape.edge else 'f'}")
        case Discs():
            # A line of no length with round ends is a disc, in a tenth of a curve's numbers.
            places = (f"{x:.1f} {y:.1f}" for x, y in shape.centres)
            dots = " ".join([f"{at} m {at} l S" for at in places])
            layers = [(shape.edge, EDGE_WIDTH), (shape.fill, -EDGE_WIDTH)] if shape.edge else []
            canvas.setLineCap(1)
            for colour, more in layers or [(shape.fill, 0)]:
                canvas.setStrokeColor(_colour(colour), alpha=shape.opacity)
                canvas.setLineWidth(2 * shape.radius + more)
                canvas.addLiteral(dots)


def _path(paths: Sequence[Path], ending: str = "") -> str:
    """Write PDF's own operators: ReportLab's paths take ten times as long over each number."""
    return "\n".join(
        " ".join([f"{x:.2f} {y:.2f} {'l' if i else 'm'}" for i, (x, y) in enumerate(path)]) + ending
        for path in paths
    )


def _write(canvas: Canvas, labels: Iterable[Label]) -> None:
    text, look = canvas.beginText(), None
    for label in labels:
        font, words = pdf_font(label.bold), drawable(label.text)
        if look != (look := (font, label.size, label.colour)):
            text.setFont(font.fontName, label.size)
            text.setFillColor(_colour(label.colour))
        (x, y), back = label.at, LEAD[label.align] * font.stringWidth(words, label.size)
        text.setTextTransform(
            *((0, 1, -1, 0, x, y - back) if label.turned else (1, 0, 0, 1, x - back, y))
        )
        text.textLine(words)
    canvas.drawText(text)
