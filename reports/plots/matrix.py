"""The pairwise matrix."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from rankwise.reports.plots.axes import rows_in, rows_of
from rankwise.reports.plots.chart import (
    BLUE,
    FONT_SIZE,
    INK,
    ORANGE,
    PAGE,
    SMALL_FONT_SIZE,
    WHITE,
    Areas,
    Axis,
    Chart,
    Note,
    Path,
    Tick,
)
from rankwise.reports.plots.checks import require_comparison
from rankwise.reports.render.axes import draw_chart
from rankwise.reports.render.fonts import text_width
from rankwise.reports.wording import words_for
from rankwise.stats import Comparison

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Dark, middle and light, so that they also differ in grey.
_COLOURS = {"better": BLUE, "worse": ORANGE, "undecided": "#EDEDED"}
_NARROWEST_CELL, _WIDEST_CELL, _LONGEST_TURNED = 1.25 * FONT_SIZE, 26.0, 62.0
_MOST_WITH_COUNTS = 20


def plot_matrix(
    result: Comparison, *, highlight: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw the verdict on each tested pair, with the data sets that the row's method wins.

    `result` is what `compare` returns. `highlight` names a method to stand out. Returns `ax`, or by
    default a new Axes.

    >>> from matplotlib.figure import Figure
    >>> from rankwise.stats import compare, load_example
    >>> result = compare(load_example())
    >>> ax = plot_matrix(result, ax=Figure().subplots())
    """
    require_comparison(result, highlight)
    return draw_chart(matrix_chart(result, highlight), ax)


def matrix_chart(result: Comparison, highlight: str | None = None) -> Chart:
    methods, k, words = result.methods, len(result.methods), words_for(result)
    # Long names stand once, with numbers to head the columns.
    numbered = max(map(text_width, methods)) > _LONGEST_TURNED
    names = [f"{i}. {m}" if numbered else m for i, m in enumerate(methods, 1)]
    bold = [name for name, method in zip(names, methods, strict=True) if method == highlight]
    rows = rows_of(names, bold=bold)
    if rows.rest < k * _NARROWEST_CELL:
        rows = rows_in(names, max(PAGE - k * _NARROWEST_CELL, 0.6 * PAGE), PAGE, bold)
    cell = min(max(rows.rest / k, _NARROWEST_CELL), _WIDEST_CELL)
    counted = k <= _MOST_WITH_COUNTS and (
        text_width(str(len(result.datasets)), SMALL_FONT_SIZE) + 3 <= cell
    )

    place = {method: i for i, method in enumerate(methods)}
    squares: dict[str, list[Path]] = {standing: [] for standing in _COLOURS}
    notes = []
    keys = ("method_a", "method_b", "wins", "losses", "better")
    columns = (result.pairs[key].tolist() for key in keys)
    for a, b, wins, losses, winner in zip(*columns, strict=True):
        for row, column, won in ((a, b, wins), (b, a, losses)):
            x, y, r = place[column], place[row], 0.47
            standing = {row: "better", column: "worse"}.get(winner, "undecided")
            squares[standing].append(
                [(x - r, y - r), (x + r, y - r), (x + r, y + r), (x - r, y + r)]
            )
            if counted:
                notes.append(Note((x, y), str(won), colour=WHITE if winner == row else INK))

    labels = {
        "better": f"row significantly {words.better}",
        "worse": f"row significantly {words.worse}",
        "undecided": "no significant difference",
    }
    heads = [Tick(i, str(i + 1)) for i in range(k)]
    if not numbered:
        heads = [replace(tick, text=methods[i]) for i, tick in enumerate(rows.ticks)]
    turned = max(text_width(tick.text, bold=tick.bold) for tick in heads) + 2 > cell
    return Chart(
        size=(k * cell, k * max(rows.pitch, min(cell, 15))),
        x=Axis((-0.5, k - 0.5), heads, ruled=False, turned=turned),
        y=rows.axis,
        marks=[
            *(Areas(squares[s], _COLOURS[s], labels[s], role=s) for s in _COLOURS if squares[s]),
            *notes,
        ],
        x_on_top=True,
    )
