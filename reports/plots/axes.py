"""What the plots share: colours, size, and rows labelled with users' text."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rankwise.reports.render.characters import code_point

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, VERMILION, GREY, INK = "#0072B2", "#D55E00", "#8C8C8C", "#1A1A1A"
_LABEL_CHARACTERS = 32


def size_for(labels: Sequence[str]) -> tuple[float, float]:
    """Return a size in inches that leaves room for a row with each of these labels."""
    lines = max(wrapped(label).count("\n") + 1 for label in labels)
    return 6.3, 1.0 + (0.09 + 0.16 * lines) * max(len(labels), 2)


def new_axes(inches: tuple[float, float]) -> Axes:
    import matplotlib.pyplot as plt  # only interactive use needs pyplot

    return plt.subplots(figsize=inches, layout="constrained")[1]


def label_rows(ax: Axes, labels: Sequence[str]) -> None:
    """Lay out one row for each label, the first on top."""
    ax.set_yticks(range(len(labels)), [wrapped(label) for label in labels])
    ax.set_ylim(len(labels) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    ax.spines[["top", "right", "left"]].set_visible(False)
    ax.set_axisbelow(True)


def wrapped(label: str, width: int = _LABEL_CHARACTERS) -> str:
    """Make text fit to draw: short lines, no mathematics, no box for a letter the font lacks."""
    if not label.isascii():
        from matplotlib import font_manager

        font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
        label = "".join(c if font.get_char_index(ord(c)) else code_point(c) for c in label)
    return "\n".join(textwrap.wrap(label, width)).replace("$", r"\$")
