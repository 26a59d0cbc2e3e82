"""The figures of a comparison, with their captions. Each is None where it does not apply."""

from collections.abc import Callable

from rankwise.reports.document import Figure
from rankwise.reports.plots import differences, effects, matrix, posterior, profiles, scatter
from rankwise.reports.plots.chart import Lines
from rankwise.reports.plots.pairs import focus, omissions
from rankwise.reports.plots.rank_intervals import rank_intervals_chart
from rankwise.reports.plots.ranks import ranks_chart
from rankwise.reports.style import Style
from rankwise.reports.wording import basis_of, confidence, deciding_test, first_side, words_for
from rankwise.stats import Comparison

_MOST_METHODS_IN_ROWS = 60


def _ranks(result: Comparison, style: Style) -> Figure:
    chart = ranks_chart(result, style.highlight)
    if result.options.control:
        marks = (
            f"Filled marks differ significantly from {result.options.control} and open ones do "
            "not; other pairs were not tested"
        )
    else:
        drawn = {mark.role for mark in chart.marks if isinstance(mark, Lines) and mark.paths}
        marks = ""
        if "bar" in drawn:
            marks += "A bar joins methods of which no two differ significantly. "
        if "link" in drawn:
            marks += (
                "On a dashed line, the method at the ring does not differ significantly from any "
                "at a dot. "
            )
        if result.pairs["better"].isna().all():
            marks += "No pair does"
        else:
            marks += f"All {'other pairs' if marks else 'pairs'} differ significantly"
    return Figure(
        name="ranks",
        caption=f"Average Friedman ranks by {basis_of(result)}. {marks} ({deciding_test(result)}).",
        chart=chart,
        diagram=True,
    )


def _rank_intervals(result: Comparison, style: Style) -> Figure | None:
    if len(result.methods) > _MOST_METHODS_IN_ROWS:
        return None
    return Figure(
        name="rank-intervals",
        caption=f"Average Friedman ranks by {basis_of(result)}, with {confidence(result)} "
        "bootstrap intervals over the data sets. Each interval holds for its method alone; "
        "whether two overlap is not a test.",
        chart=rank_intervals_chart(result, style.highlight),
    )


def _matrix(result: Comparison, style: Style) -> Figure | None:
    if result.options.control or not 2 < len(result.methods) <= _MOST_METHODS_IN_ROWS:
        return None
    chart = matrix.matrix_chart(result, style.highlight)
    caption = f"Each row’s method against each column’s, by {basis_of(result)} "
    caption += f"({deciding_test(result)})."
    if len(chart.marks) > len(chart.legend):
        better = words_for(result).better
        caption += f" Numbers count the data sets on which the row’s method is {better}."
    return Figure(name="matrix", caption=caption, chart=chart)


def _effects(result: Comparison, _: Style) -> Figure:
    return Figure(
        name="effects",
        caption=f"Hodges–Lehmann estimates of the lead in {basis_of(result)}, with "
        f"{confidence(result)} confidence intervals that are not adjusted for multiplicity. "
        f"{_rightwards(result)} Filled marks are significant ({deciding_test(result)})."
        f"{omissions(result)}",
        chart=effects.effects_chart(result),
    )


def _posterior(result: Comparison, style: Style) -> Figure | None:
    if result.options.rope is None:
        return None
    a, b = _pair(result, style)
    return Figure(
        name="posterior",
        caption=f"{a} against {b}, by {basis_of(result)}: samples from the posterior of the "
        f"Bayesian {result.options.bayesian} test, with a region of practical equivalence of "
        f"±{result.options.rope:g}. Each number is the probability that its corner’s outcome is "
        "the most likely of the three.",
        chart=posterior.posterior_chart(result, a, b),
    )


def _differences(result: Comparison, _: Style) -> Figure:
    kind = "Relative differences" if result.options.scales == "unlike" else "Differences"
    shown = differences.points_in_a_row(result)
    points = "each data set" if shown == len(result.datasets) else f"each of {shown:,} quantiles"
    caption = (
        f"{kind} in {basis_of(result)}, with a point for {points}. {_rightwards(result)} The "
        "black stroke is the median, and the numbers are wins, ties and losses."
    )
    if result.has_failures:
        caption += " A failure has no size: it counts as the largest loss, but is not drawn."
    chart = differences.differences_chart(result)
    return Figure(name="differences", caption=caption + omissions(result), chart=chart)


def _scatter(result: Comparison, style: Style) -> Figure:
    a, b = _pair(result, style)
    side = "Above" if result.options.higher_is_better else "Below"
    caption = (
        f"{a} against {b}, by {basis_of(result)}. {side} the diagonal, {a} is "
        f"{words_for(result).better}."
    )
    if len(result.datasets) > scatter.MOST_POINTS:
        caption += f" Only {scatter.MOST_POINTS:,} data sets are drawn, but all are counted."
    if result.scores.table[[a, b]].isna().any(axis=None):
        caption += " A data set on which either has no score is not drawn."
    return Figure(name="scatter", caption=caption, chart=scatter.scatter_chart(result, a, b))


def _profiles(result: Comparison, style: Style) -> Figure:
    caption = (
        f"Performance profiles by {basis_of(result)}: the share of data sets on which a method "
        f"is within a given distance of the {words_for(result).best} score of any method."
    )
    if len(result.methods) > profiles.MOST_CURVES:
        caption += f" Only {profiles.MOST_CURVES} methods are drawn, chosen by rank."
    if result.scores.table.isna().any(axis=None):
        caption += " A missing score is within no distance."
    chart = profiles.profiles_chart(result, style.highlight)
    return Figure(name="profiles", caption=caption, chart=chart)


def _pair(result: Comparison, style: Style) -> tuple[str, str]:
    return focus(result, *style.pair) if style.pair else focus(result, style.highlight)


def _rightwards(result: Comparison) -> str:
    return f"Right of zero, {first_side(result)} is {words_for(result).better}."


FIGURES: dict[str, Callable[[Comparison, Style], Figure | None]] = {
    "ranks": _ranks,
    "rank-intervals": _rank_intervals,
    "matrix": _matrix,
    "effects": _effects,
    "posterior": _posterior,
    "differences": _differences,
    "scatter": _scatter,
    "profiles": _profiles,
}


def figures(result: Comparison, style: Style, *names: str) -> list[Figure]:
    """Build those of the named figures that are wanted and apply."""
    if result.single_dataset:
        return []
    built = (FIGURES[name](result, style) for name in names if style.wants(name))
    return [figure for figure in built if figure]
