"""Validated accuracy against the number of prototypes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from rankwise._files.errors import InputError
from rankwise.reports.plots import chart
from rankwise.reports.plots.axes import number_axis
from rankwise.reports.plots.chart import Chart, Lines, Points
from rankwise.reports.render.axes import draw_chart

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SIZE = (200.0, 125.0)


def plot_size_curve(model: Any, *, ax: Axes | None = None) -> Axes:
    """Draw a fitted AutoPrototypes' held-out accuracy at each size, and mark the size it chose.

    Returns `ax`, or by default a new Axes.

    >>> from matplotlib.figure import Figure
    >>> from sklearn.datasets import load_iris
    >>> from rankwise.reducers import AutoPrototypes
    >>> model = AutoPrototypes(random_state=0).fit(*load_iris(return_X_y=True))
    >>> ax = plot_size_curve(model, ax=Figure().subplots())
    """
    if not hasattr(model, "curve_"):
        raise InputError("The model has no curve_. Give a fitted AutoPrototypes.")
    sizes, accuracies = model.curve_["prototypes"], model.curve_["accuracy"]
    points = np.column_stack([sizes, accuracies]).tolist()
    chosen = [point for point in points if point[0] == len(model.prototypes_)]
    marks: list[chart.Mark] = [
        Lines([points], chart.BLUE),
        Points(points, chart.BLUE, size=3),
        Points(chosen, chart.VERMILION, "D", 5.5, label="Chosen", role="chosen"),
    ]
    x = number_axis(0, max(sizes.max(), 10), "Prototypes", length=_SIZE[0])
    y = number_axis(accuracies.min(), accuracies.max(), "Held-out accuracy", length=_SIZE[1])
    return draw_chart(Chart(size=_SIZE, x=x, y=y, marks=marks), ax)
