"""The tests, adjustments, reports and plots, called from Python."""

import contextlib
import io
import shutil
import sys
import warnings
from collections.abc import Callable, Iterator
from functools import cache, partial
from math import comb

import autorank
import baycomp
import matplotlib as mpl
import numpy as np
import pandas as pd
import scikit_posthocs as posthocs
from inputs import SEED, SHAPES, score_table
from jobs import OUTPUT, Forgetful, Job
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import stats as scipy
from statsmodels.stats.anova import AnovaRM
from statsmodels.stats.multitest import multipletests
from table import Race, Table

from rankwise import reports, stats
from rankwise.stats import ties

mpl.use("agg")
warnings.filterwarnings("ignore", module="autorank")

ROPE = 0.01
CACHED = type(cache(print))
IN_STATSMODELS = {
    "bonferroni": "bonferroni",
    "holm": "holm",
    "holland": "holm-sidak",
    "hochberg": "simes-hochberg",
    "hommel": "hommel",
    "benjamini_hochberg": "fdr_bh",
    "benjamini_yekutieli": "fdr_by",
}
WITHOUT_PEER = ("iman_davenport", "quade", "skillings_mack", "friedman_aligned_ranks")


def forgetful(call: Job) -> Forgetful:
    """Make it work out its distributions anew. Compiled patterns and parsers are start-up."""
    modules = [m for name, m in sys.modules.items() if name.rpartition(".")[0] == "rankwise.stats"]
    return Forgetful(call, {f for m in modules for f in vars(m).values() if type(f) is CACHED})


def race(
    name: str,
    *arguments: object,
    peers: dict | None = None,
    floor: tuple[str, Job] | None = None,
    **options: object,
) -> Race:
    call = partial(getattr(stats, name), *arguments, **options)
    return Race(f"`{name}`", forgetful(call), peers or {}, floor)


def analysis(table: pd.DataFrame) -> object:
    with contextlib.redirect_stdout(io.StringIO()):
        return autorank.autorank(table, order="descending", force_mode="nonparametric")


def least_ranking(array: np.ndarray, axis: int | None) -> object:
    order = array.argsort(axis=axis)
    return ties.cells_tie(array, array, ties.DOUBLE_TOLERANCE), pd.DataFrame(order)


def on_tables(shape: tuple[int, int]) -> Iterator[Race]:
    table = score_table(*shape)
    array, long = table.to_numpy(), table.stack().rename("score").rename_axis(["set", "method"])
    wilcoxon = partial(posthocs.posthoc_wilcoxon, array.T, p_adjust="holm")
    peers = {"scikit-posthocs": wilcoxon, "autorank": partial(analysis, table)}
    yield race("compare", table, peers=peers)
    checked = forgetful(partial(stats.compare, stats.read_results(table)))
    yield Race("`compare`, on a table that `read_results` has checked", checked, peers)
    yield Race("`compare(…).robustness`", forgetful(lambda: stats.compare(table).robustness))
    yield race("friedman", array, peers={"SciPy": partial(scipy.friedmanchisquare, *array.T)})
    for name, peer, axis in (
        ("friedman_ranks", lambda: scipy.rankdata(-array, axis=1), 1),
        ("aligned_ranks", lambda: scipy.rankdata(array.mean(axis=1, keepdims=True) - array), None),
    ):
        floor = "sorting, the tie rule and a DataFrame", partial(least_ranking, array, axis)
        yield race(name, array, peers={"SciPy": peer}, floor=floor)
    anova = AnovaRM(long.reset_index(), "score", "set", ["method"])
    yield race("repeated_measures_anova", table, peers={"statsmodels": anova.fit})
    nemenyi = partial(posthocs.posthoc_nemenyi_friedman, table)
    yield race("nemenyi", table, peers={"scikit-posthocs": nemenyi})
    quantile = partial(scipy.studentized_range.ppf, 0.95, shape[1], np.inf)
    yield race("critical_difference", *reversed(shape), peers={"SciPy": quantile})

    def bootstrap() -> object:
        ranks = scipy.rankdata(-array, axis=1)
        return scipy.bootstrap([ranks], np.mean, n_resamples=5000, method="percentile")

    yield race("rank_intervals", array, peers={"SciPy": bootstrap})
    for name in (*WITHOUT_PEER, "contrast_estimation"):
        yield race(name, array)
    yield race("exact_rank_test", table, "m0", "m1")


def on_pairs(size: int) -> Iterator[Race]:
    a, b = score_table(size, 2).to_numpy().T
    for name, peer in {
        "wilcoxon": partial(scipy.wilcoxon, a, b),
        "sign_test": lambda: scipy.binomtest(int((a > b).sum()), int((a != b).sum())),
        "paired_t_test": partial(scipy.ttest_rel, a, b),
        "rank_sum_test": partial(scipy.mannwhitneyu, a, b),
    }.items():
        yield race(name, a, b, peers={"SciPy": peer})
    yield race("effect_size", a, b)
    yield race("corrected_t_test", a, b, test_train_ratio=1 / 9)
    for name, test, options in (
        ("bayesian_signed_rank_test", baycomp.SignedRankTest, {}),
        ("bayesian_sign_test", baycomp.SignTest, {}),
        ("bayesian_correlated_t_test", baycomp.CorrelatedTTest, {"test_train_ratio": 1 / 9}),
    ):
        peers = {"baycomp": partial(test.probs, a, b, rope=ROPE)}
        yield race(name, a, b, rope=ROPE, peers=peers, **options)


def adjusting(methods: int) -> Iterator[Race]:
    p = np.random.default_rng(SEED).random(comb(methods, 2)) ** 4
    for name, theirs in IN_STATSMODELS.items():
        peers = {"statsmodels": partial(multipletests, p, method=theirs)}
        if theirs.startswith("fdr"):
            peers["SciPy"] = partial(scipy.false_discovery_control, p, method=theirs[-2:])
        yield race(name, p, peers=peers)
    for name in ("rom", "finner", "li", "shaffer", *["bergmann_hommel"] * (methods <= 14)):
        yield race(name, p)


def drawn(plot: Callable[..., object], *arguments: object) -> Callable[[], None]:
    def draw() -> None:
        figure = Figure()
        plot(*arguments, ax=figure.subplots())
        figure.savefig(io.BytesIO(), format="pdf")

    return draw


def lettered(texts: list[str], ax: Axes) -> None:
    ax.set_axis_off()
    for text in texts:
        ax.text(0.5, 0.5, text)


def reporting(shape: tuple[int, int]) -> Iterator[Race]:
    table = score_table(*shape)
    result, theirs = stats.compare(table, higher_is_better=True, rope=ROPE), analysis(table)
    pvalues = posthocs.posthoc_nemenyi_friedman(table)
    diagram = drawn(posthocs.critical_difference_diagram, result.mean_ranks, pvalues)

    def latex() -> None:
        with contextlib.redirect_stdout(io.StringIO()):
            autorank.latex_report(analysis(table), figure_path=".", complete_document=True)
        plt.close("all")

    def short_report() -> None:
        report = reports.Report(stats.compare(table))
        for part in (report.text("methods"), report.text("results"), report.table("ranks")):
            part.to_latex()
        report.save_figure("ranks", "ranks.pdf")

    def whole_report() -> None:
        shutil.rmtree(OUTPUT, ignore_errors=True)
        reports.Report(stats.compare(table)).save(OUTPUT)

    yield Race("Text, a table and a diagram", forgetful(short_report), {"autorank": latex})
    yield Race("`Report.save`", forgetful(whole_report))
    diagrams = {"scikit-posthocs": diagram, "autorank": drawn(autorank.plot_stats, theirs)}
    saved = partial(reports.Report(result).save_figure, "ranks", "ranks.pdf")
    yield Race('`save_figure("ranks")`', saved, diagrams)
    matrices = {"scikit-posthocs": drawn(posthocs.sign_plot, pvalues)}
    for plot, peers in ((reports.plot_ranks, diagrams), (reports.plot_matrix, matrices)):
        ax = plot(result, ax=Figure().subplots())
        ticks = [*ax.get_xticklabels(), *ax.get_yticklabels()] * ax.axison
        texts = [text.get_text() for text in (*ax.texts, *ticks)]
        floor = "matplotlib setting its texts alone", drawn(lettered, texts)
        yield Race(f"`{plot.__name__}` on an Axes", drawn(plot, result), peers, floor)
    for name in ("rank_intervals", "effects", "differences", "scatter", "profiles", "posterior"):
        yield Race(f"`plot_{name}` on an Axes", drawn(getattr(reports, f"plot_{name}"), result))


TABLES = [
    Table("Tests of a table", SHAPES, on_tables),
    Table("Tests of a pair", {"30 scores each": 30, "300": 300}, on_pairs),
    Table("Adjustments", {"28 p-values": 8, "276": 24, "4,950": 100}, adjusting),
    Table("Reports and plots", SHAPES, reporting),
]
