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

    files = {}
    # Starting from "default" keeps a user's matplotlibrc, with usetex say, out of the report.
    with matplotlib.style.context(["default", _STYLE]):
        canvas = matplotlib.figure.Figure(figsize=figure.inches, layout="constrained")
        figure.draw(ax=canvas.subplots())
        for extension, metadata in _WITHOUT_DATES.items():
            buffer = io.BytesIO()
            canvas.savefig(buffer, format=extension, metadata=metadata, dpi=200)
            files[extension] = buffer.getvalue()
            canvas.set_layout_engine("none")  # the first layout serves every format
    return files
