"""The decision regions of a classifier with two features, and its prototypes."""

from __future__ import annotations

import colorsys
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from rankwise._files.errors import InputError, counted
from rankwise.reports.document import Figure
from rankwise.reports.plots import chart
from rankwise.reports.plots.axes import round_axis
from rankwise.reports.plots.chart import Axis, Chart, Note, Points, Shape, Tick
from rankwise.reports.render.axes import draw_chart
from rankwise.reports.render.fonts import text_width
from rankwise.stats.arrays import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes


PICTURE_FORMATS = ("png", "pdf", "svg")
_COLOURS = (*chart.PALETTE, chart.GREY)
_SHAPES: tuple[Shape, ...] = ("o", "s", "^", "D", "v")
_SIZE = (300.0, 220.0)
_MOST_IN_LEGEND = 20
# More prototypes than these become pixels of the background.
_MOST_MARKS = 5_000
_SMALLEST_OUTLINED = 3.5
_CELLS_A_SIDE = 600


def plot_regions(model: Any, X: ArrayLike | None = None, *, ax: Axes | None = None) -> Axes:
    """Colour the plane by the class that a fitted model predicts, and mark its prototypes.

    Parameters
    ----------
    model : a reducer or other classifier fitted on two features, or what `reduce_data` returns.
    X : rows that the picture must cover. By default the data's, or else the prototypes.
    ax : the Axes to draw on and return; by default a new one.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> X = [[0, 0], [1, 1]]
    >>> ax = plot_regions(KNeighborsClassifier(1).fit(X, ["a", "b"]), X, ax=Figure().subplots())
    """
    return draw_chart(_regions_chart(model, X), ax)


def regions_file(model: Any, kind: str, title: str) -> bytes:
    """Return the picture in one of PICTURE_FORMATS, with the same bytes on every run."""
    plane = _regions_chart(model, None)
    heading = Note((sum(plane.x.limits) / 2, plane.y.limits[1]), title, (0, 9), size=9)
    titled = replace(plane, marks=[*plane.marks, heading])
    return Figure(name="regions", caption=title, chart=titled).to_bytes(kind)


def require_two_features(count: int) -> None:
    if count != 2:
        raise InputError(
            f"Regions can be drawn for two features, but there {'is' if count == 1 else 'are'} "
            f"{counted(count, 'feature')}. Choose two, with --features A,B."
        )


def _regions_chart(model: Any, X: ArrayLike | None) -> Chart:
    model = getattr(model, "prototypes", model)
    if not (hasattr(model, "predict") and hasattr(model, "classes_")):
        raise InputError(
            f"Regions need a fitted classifier. This {type(model).__name__} is not one."
        )
    dataset = getattr(model, "dataset", None)
    prototypes = np.asarray(getattr(model, "prototypes_", np.empty((0, 2))))
    values = [feature.values for feature in dataset.features] if dataset else [(), ()]
    names = getattr(model, "feature_names_in_", ["", ""])
    titles = [feature.name for feature in dataset.features] if dataset else names
    covered = _covered(dataset.X if X is None and dataset else X, prototypes)
    nominal = [k for k in range(2) if values[k]]
    low, high = np.nanmin(covered, axis=0), np.nanmax(covered, axis=0)
    margin = np.where(high > low, (high - low) * 0.02, np.maximum(0.5, 0.02 * np.abs(low)))
    margin[nominal] = 0.5
    low, high = low - margin, high + margin

    classes = pd.Index(model.classes_)
    # The classes of a drawing are its colours, and its shape is kept.
    painted = all(re.fullmatch("#[0-9a-f]{6}", str(label)) for label in classes)
    colours = list(classes) if painted else _distinct_colours(len(classes))
    inks = np.array([list(bytes.fromhex(colour[1:])) for colour in colours])
    tints = (255 - (255 - inks) * 0.4).astype(np.uint8)
    background = tints[_predicted(model, classes, low, high, nominal)]
    owners = classes.get_indexer(getattr(model, "prototype_labels_", []))
    marks = _marks(prototypes, owners, classes, colours) if len(prototypes) else []
    if len(prototypes) > _MOST_MARKS:
        x, y = ((prototypes - low) / (high - low) * _CELLS_A_SIDE).astype(int).T
        background[-1 - y, x] = 0.7 * inks[owners]

    size = np.array(_SIZE)
    if painted:
        size = np.maximum((high - low) * (size / (high - low)).min(), 20)
    x_axis, y_axis = (_axis(low[k], high[k], str(titles[k]), values[k], size[k]) for k in range(2))
    widest = max(text_width(tick.text) for tick in x_axis.ticks)
    x_axis = replace(x_axis, turned=widest > size[0] / len(x_axis.ticks))
    return Chart(
        size=(size[0], size[1]),
        x=x_axis,
        y=y_axis,
        marks=marks,
        background=background,
        rigid=painted,
    )


def _covered(X: ArrayLike | None, prototypes: NDArray[Any]) -> Floats:
    rows = prototypes if X is None else np.asarray(X, dtype=np.float64)
    for part in (prototypes, rows):
        require_two_features(part.shape[-1] if part.ndim == 2 else 1)
    if not len(rows):
        raise InputError("This model has no prototypes. Pass X, the rows to cover.")
    return np.concatenate([rows, prototypes])


def _predicted(
    model: Any, classes: pd.Index, low: Floats, high: Floats, nominal: list[int]
) -> NDArray[np.intp]:
    """Return the position in `classes` of each cell's class, the top row first."""
    x, y = (low + (np.arange(_CELLS_A_SIDE)[:, None] + 0.5) * (high - low) / _CELLS_A_SIDE).T
    grid = np.stack(np.meshgrid(x, y[::-1]), axis=-1).reshape(-1, 2)
    grid[:, nominal] = grid[:, nominal].round()
    names = getattr(model, "feature_names_in_", None)
    labels = np.asarray(model.predict(grid if names is None else pd.DataFrame(grid, columns=names)))
    # Looking labels up is slow, and most cells repeat their neighbour's.
    starts = np.concatenate([[True], labels[1:] != labels[:-1]])
    return classes.get_indexer(labels[starts])[starts.cumsum() - 1].reshape(len(y), len(x))


def _axis(low: float, high: float, title: str, values: Sequence[str], length: float) -> Axis:
    if not values:
        return round_axis(low, high, title, length=0.7 * length)
    ticks = [Tick(at, value) for at, value in enumerate(values) if low < at < high]
    return Axis((low, high), ticks[:: 1 + int(len(ticks) * chart.FONT_SIZE / length)], title)


def _distinct_colours(count: int) -> list[str]:
    if count <= len(_COLOURS):
        return list(_COLOURS[:count])
    hues = (colorsys.hsv_to_rgb(k / count, 0.9, 0.9 - 0.3 * (k % 2)) for k in range(count))
    return ["#" + bytes(round(255 * part) for part in hue).hex() for hue in hues]


def _marks(
    prototypes: Floats, owners: NDArray[np.intp], classes: pd.Index, colours: list[str]
) -> list[Points]:
    size = float(np.clip(3000 / len(prototypes), 1.5, 25)) ** 0.5
    return [
        Points(
            prototypes[owners == k].tolist() if len(prototypes) <= _MOST_MARKS else [],
            colour,
            _SHAPES[k % len(_SHAPES)],
            size,
            label=str(label) if len(classes) <= _MOST_IN_LEGEND else "",
            # White would vanish without an outline.
            outlined=size >= _SMALLEST_OUTLINED or min(bytes.fromhex(colour[1:])) > 200,
        )
        for k, (label, colour) in enumerate(zip(classes, colours, strict=True))
    ]
