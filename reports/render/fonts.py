"""The figures' font, and how much room text takes in it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from rankwise.reports.plots.chart import FONT_SIZE
from rankwise.reports.render.characters import code_point

if TYPE_CHECKING:
    from reportlab.pdfbase.ttfonts import TTFont

FAMILY = "DejaVu Sans"
# Bold letters are at most this much wider, which saves loading a second font to measure them.
_BOLD = 1.18
_AFTER_A_BREAK = re.compile(r"(?<=[\n _/,=(-])|(?<=[a-z])(?=[A-Z][a-z])")


def font_file(bold: bool) -> Path:
    """Find the font that matplotlib ships, without importing matplotlib."""
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return Path(spec.origin).parent / "mpl-data/fonts/ttf" / name


@cache
def pdf_font(bold: bool) -> TTFont:
    from reportlab.pdfbase import pdfmetrics, ttfonts

    # By default, every ASCII letter would be embedded, used or not.
    font = ttfonts.TTFont(f"rankwise-{font_file(bold).stem}", font_file(bold), asciiReadable=False)
    pdfmetrics.registerFont(font)
    return font


def _in_our_font(character: str) -> bool:
    return ord(character) in pdf_font(False).face.charWidths


def drawable(text: str, known: Callable[[str], bool] = _in_our_font) -> str:
    """Put a stand-in for each character that the font lacks or that is written from the right."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(
        c
        if c == "\n" or (known(c) and unicodedata.bidirectional(c) not in ("R", "AL"))
        else code_point(c)
        for c in text
    )


@lru_cache(maxsize=2**14)
def text_width(text: str, size: float = FONT_SIZE, bold: bool = False) -> float:
    """Return the width in points of the longest line."""
    lines = drawable(text).split("\n")
    return max(pdf_font(False).stringWidth(line, size) for line in lines) * (_BOLD if bold else 1)


def wrapped(text: str, room: float, size: float = FONT_SIZE, bold: bool = False) -> str:
    """Break text into lines of at most `room` points, between words where that is enough."""

    def fits(line: str) -> bool:
        return text_width(line.rstrip(), size, bold) <= room

    if "\n" not in text and fits(text):
        return text.strip()
    lines = [""]
    for word in _AFTER_A_BREAK.split(text):
        for piece in [word] if fits(word) else word:
            if lines[-1] and not fits(lines[-1] + piece):
                lines.append("")
            lines[-1] += piece
        if word.endswith("\n"):
            lines.append("")
    return "\n".join(line.strip() for line in lines)
