from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.datasets import load_iris

from rankwise.reports.plots.pareto import plot_pareto
from rankwise.reports.tradeoff import TradeoffReport
from rankwise.stats import read_results
from rankwise.stats.pareto import pareto_front, tradeoff, tradeoff_of
from support import keel_text, rankwise, shared

# Error rate (%) and number of prototypes, from Kuncheva (2020).
PUBLISHED = {
    **{"1-NN": (6.68, 1000), "Hart": (7.9, 211), "Wilson": (7.1, 913), "RNGE": (6.59, 921)},
    **{"Wilson + Hart": (8.44, 101), "RNN": (8.2, 160)},
    **{"MC1 10": (20.21, 10), "MC1 20": (15.62, 20), "MC1 100": (11.16, 100)},
    **{"RMHC 10": (15.83, 10), "RMHC 20": (13.31, 20), "RMHC 100": (10.47, 100)},
    **{"GA 10": (12.68, 10), "GA 20": (8.47, 20), "GA 100": (6.52, 98), "GA 200": (6.96, 195)},
    **{"MC1 200": (9.83, 200), "RMHC 200": (9.49, 200)},
}


def study(fits):
    """Make the three tables from rows of data set, method, error rate and size."""
    results = pd.DataFrame(fits, columns=["dataset", "method", "percent", "prototypes"]).assign(
        status=lambda t: np.where(t["percent"].isna(), "failed", "ok"),
        test_accuracy=lambda t: 1 - t["percent"] / 100,
        reduction=lambda t: 1 - t["prototypes"] / 1000,
        seconds=0.25,
    )
    methods = results[["method"]].drop_duplicates().assign(kind="hybrid", caveats="")
    datasets = results[["dataset"]].drop_duplicates()
    return SimpleNamespace(results=results, methods=methods, datasets=datasets)


GEORGE = study([("George", method, *row) for method, row in PUBLISHED.items()])


@pytest.mark.parametrize("seed", range(20))
def test_the_front_equals_a_sweep_over_sorted_points(seed):
    points = [tuple(row) for row in np.random.default_rng(seed).integers(5, size=(12, 2))]
    expected, lowest = set(), np.inf
    for point in sorted(set(points)):
        if point[1] < lowest:
            expected.add(point)
            lowest = point[1]
    assert pareto_front(points).tolist() == [point in expected for point in points]


def test_the_front_is_bold_in_latex_and_html():
    table = TradeoffReport(GEORGE).table()
    for text, bold in [
        (table.to_latex(), r"\textbf{%s}"),
        (table.to_html(), "<strong>%s</strong>"),
    ]:
        assert [m for m in PUBLISHED if bold % m in text] == ["GA 10", "GA 20", "GA 100"]
    assert table.rows[1] == ["Hart", "hybrid", "7.90", "211", "0.250"]


def test_the_plot_joins_the_front_and_its_names_do_not_overlap():
    figure = Figure(figsize=(7, 4.5))
    ax = plot_pareto(tradeoff(GEORGE), ax=figure.subplots())
    (front,) = [line for line in ax.lines if line.get_gid() == "front"]
    assert 10 ** front.get_xdata() == pytest.approx([10, 20, 98])
    assert front.get_ydata() == pytest.approx([12.68, 8.47, 6.52])
    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts]
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * len(PUBLISHED)


def test_data_sets_weigh_alike_and_a_failure_earns_no_mean():
    fits = [("a", "P", 10, 100), ("a", "P", 20, 100), ("b", "P", 45, 300)]
    fits += [("a", "Q", 0, 1), ("a", "Q", np.nan, np.nan), ("b", "Q", 0, 1)]
    result = tradeoff(study(fits))
    assert result.table.loc["P", ["accuracy", "reduction"]].tolist() == pytest.approx([0.7, 0.8])
    assert result.table["front"].tolist() == [True, False]
    assert "'Q'" in result.notes[0]


def test_two_tables_of_scores_are_enough():
    accuracy = pd.DataFrame({"P": [0.9, 0.7], "Q": [0.6, 0.6], "R": [0.5, 0.6]}, index=["a", "b"])
    reduction = pd.DataFrame({"R": [0.8, 0.8], "Q": [0.9, 0.9], "P": [0.1, 0.2]}, index=["b", "a"])
    result = tradeoff_of(read_results(accuracy), read_results(reduction))
    assert result.table["front"].to_dict() == {"P": True, "Q": True, "R": False}


def test_a_study_of_one_data_set_ends_in_the_table(tmp_path):
    (tmp_path / "iris.dat").write_text(keel_text(*load_iris(return_X_y=True)))
    options = "--methods", "1nn,lvq3", "--folds", 2, "-o", tmp_path / "out"
    done = rankwise("run", tmp_path / "iris.dat", *options)
    assert "Error rate (%)" in done.stdout
    assert "75" in (tmp_path / "out/tables/tradeoff.tex").read_text("utf-8")
    assert (tmp_path / "out/figures/tradeoff.pdf").is_file()


def test_noisy_george_gives_our_figure_and_not_the_articles(tmp_path):
    folder = shared("datasets/george")
    files = folder / "DataGeorge.csv", "--test-data", folder / "GeorgeTheFish.csv.gz"
    options = "--target", 4, "--methods", "1nn", "--jobs", 1, "-o", tmp_path / "out"
    assert "16.24" in rankwise("run", "study:george", *files, *options).stdout
    assert "The class is column '4'." in tradeoff(tmp_path / "out").notes
