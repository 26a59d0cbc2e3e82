"""The differences behind each verdict, data set by data set."""

from functools import partial

from rankwise.reports.document import Block, Figure
from rankwise.reports.plots import plot_differences, size_for
from rankwise.reports.plots.differences import default_pairs
from rankwise.reports.wording import measure_of, words_for
from rankwise.stats import Comparison


def differences(result: Comparison) -> list[Block]:
    shown = default_pairs(result)
    kind = "Relative differences" if result.options.scales == "unlike" else "Differences"
    caption = (
        f"{kind} in {measure_of(result)}, with a point for each of the {len(result.datasets):,} "
        f"data sets. Right of zero, the first method is {words_for(result).better}. The black "
        "stroke is the median."
    )
    if len(shown) < len(result.pairs):
        caption += " Only neighbours in the ranking are drawn."
    if result.has_failures:
        caption += " A failure has no size: it counts as the largest loss, but is not drawn."
    draw = partial(plot_differences, result)
    return [Figure(name="differences", caption=caption, draw=draw, inches=size_for(list(shown)))]
