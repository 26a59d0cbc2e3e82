import sys

import click
import numpy as np
import pytest
from matplotlib.figure import Figure

from rankwise.cli.terminal import show
from rankwise.reports import Report, numbers
from rankwise.reports.document import Strong, plain
from rankwise.stats import InputError, compare, load_example, read_results
from support import table


def random_result(seed, **options):
    """Correlated methods, whose verdicts need not follow the ranking."""
    rng = np.random.default_rng(seed)
    noise = rng.normal(size=(25, 6)) * rng.choice([0.05, 2], size=6)
    return compare(noise + np.linspace(0, 1, 6), **options)


def test_the_tables_hold_the_published_figures():
    report = Report(compare(load_example(), control="IPADE"))
    assert report.table("ranks").rows[0] == ["IPADE", "109.62", "2.43"]
    row = next(row for row in report.table("holm").rows if row[0] == "1NN")
    assert list(map(plain, row)) == [
        *("1NN", "4.879", "1.06×10⁻⁶", "0.0125", "4.26×10⁻⁶", "IPADE"),
        *("39/1/10", "1.02×10⁻⁵", "3.06×10⁻⁵", "IPADE"),
    ]
    assert report.table("scores").footer[0][:3] == ["Average", "0.7368", Strong("0.7916")]


@pytest.mark.parametrize(("higher", "bold"), [(True, [[2, 3], [1], [3]]), (False, [[1], [2], [2]])])
def test_the_best_scores_are_bold_with_their_ties(higher, bold):
    result = compare(table(A=[1, 6], B=[3, 2], C=[3, 5]), higher_is_better=higher)
    scores = Report(result).table("scores")
    rows = [*scores.rows, scores.footer[0]]
    assert [[j for j, cell in enumerate(row) if isinstance(cell, Strong)] for row in rows] == bold


@pytest.mark.parametrize(
    ("p", "printed"),
    [
        (1, "1.00"),
        (0.050004, "0.050004"),
        (0.04999, "0.0500"),
        (4e-46, "4.00×10⁻⁴⁶"),
        (3e-308, "<10⁻³⁰⁰"),
    ],
)
def test_a_printed_pvalue_is_never_zero_or_on_the_wrong_side_of_alpha(p, printed):
    assert plain(numbers.pvalue(p, level=0.05)) == printed


@pytest.mark.parametrize(
    ("scores", "printed"),
    [
        ([85.3, 9], ["85.3", "9.0"]),
        ([1 / 3, -0.5], ["0.3333", "−0.5000"]),
        ([1e-300, 1e10, 0], ["1.00×10⁻³⁰⁰", "1.00×10¹⁰", "0"]),
        ([0.99999912, 0.99999934], ["0.99999912", "0.99999934"]),
    ],
)
def test_scores_keep_their_digits(scores, printed):
    notation = numbers.score_format(read_results(np.array([scores])))
    assert [plain(notation(score)) for score in scores] == printed


def test_averages_of_coarse_scores_get_more_digits():
    scores = Report(compare(table(A=[0.8, 0.7, 0.8], B=0.8))).table("scores")
    assert [plain(row[1]) for row in (scores.rows[0], scores.footer[0])] == ["0.8", "0.767"]


def test_several_measures():
    report = Report({"Accuracy": random_result(0), "Time": random_result(1)})
    assert plain(report.table("scores", measure="Time").caption).startswith("Time on 25 data")
    ax = Figure().subplots()
    assert report.figure("ranks", measure="Time", ax=ax) is ax
    with pytest.raises(InputError, match="'Accuracy' and 'Time'"):
        report.table("holm")


def test_sizes_past_the_limits_are_refused():
    scores = np.random.default_rng(0).random((3, 600))
    with pytest.raises(InputError, match="125,000 pairs"):
        compare(scores)
    with pytest.raises(InputError, match="at most 500 methods"):
        Report(compare(scores[:, :501], control="0"))
    assert len(Report(compare(scores[:, :500], control="0")).table("ranks").rows) == 500


@pytest.mark.parametrize("datasets", [1000, 1001])
def test_a_table_says_when_it_is_cut(datasets):
    scores = Report(compare(np.random.default_rng(0).random((datasets, 2)))).table("scores")
    assert len(scores.rows) == 1000
    assert ("first 1,000 of 1,001" in plain(scores.caption)) == (datasets > 1000)


def test_a_comparison_shows_itself_in_a_notebook():
    page = compare(table(**{"<b>": range(2, 10), "B": 1}))._repr_html_()
    assert "&lt;b&gt; scores significantly higher than B." in page


@pytest.mark.parametrize("window", [True, False])
def test_a_table_wider_than_the_window_comes_in_parts(window, capsys, monkeypatch):
    scores = load_example().table.iloc[:, :4].add_prefix("Random forest ")
    holm = Report(compare(scores)).table("holm")
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: window)
    show([holm])
    printed = click.unstyle(capsys.readouterr().out)
    assert (max(map(len, printed.splitlines())) <= 100) == window
    assert all(plain(cell) in printed for row in holm.rows for cell in row)
