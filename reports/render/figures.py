"""Figures as files, with the same bytes on every run."""

import io
from typing import Any

from rankwise.reports.document import Figure

_STYLE = {
    "font.size": 9,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "svg.hashsalt": "rankwise",
}
_WITHOUT_DATES: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def figure_files(figure: Figure) -> dict[str, bytes]:
    """Return the figure's content for each file extension."""
    import matplotlib.figure
    import matplotlib.style
    from matplotlib.layout_engine import ConstrainedLayoutEngine

    files = {}
    # Starting from "default" keeps a user's matplotlibrc, with usetex say, out of the report.
    with matplotlib.style.context(["default", _STYLE]):
        canvas = matplotlib.figure.Figure(figsize=figure.inches)
        figure.draw(ax=canvas.subplots())
        # Laid out once here, the figure is not drawn twice for every format.
        ConstrainedLayoutEngine().execute(canvas)
        for extension, metadata in _WITHOUT_DATES.items():
            buffer = io.BytesIO()
            canvas.savefig(buffer, format=extension, metadata=metadata, dpi=200)
            files[extension] = buffer.getvalue()
    return files
