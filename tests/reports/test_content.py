from itertools import combinations

import numpy as np
import pytest
from matplotlib.figure import Figure

from rankwise.reports import Report, numbers, plot_differences, plot_ranks
from rankwise.reports.document import Strong, plain
from rankwise.stats import InputError, compare, load_example, read_results
from support import sentences, table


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
    rows = [*scores.rows, *scores.footer]
    assert [[j for j, cell in enumerate(row) if isinstance(cell, Strong)] for row in rows] == bold


@pytest.mark.parametrize("seed", range(12))
def test_the_diagram_joins_exactly_the_undecided_pairs(seed):
    result = random_result(seed)
    ax = plot_ranks(result, ax=Figure().subplots())
    labels = [label.get_text() for label in ax.get_yticklabels()]
    joined = set()
    for line in ax.lines:
        top, bottom = (round(y) for y in line.get_ydata()[[0, -1]])
        members = (
            labels[top : bottom + 1] if line.get_gid() == "bar" else [labels[top], labels[bottom]]
        )
        joined |= set(combinations(members, 2))
    undecided = result.pairs[result.pairs["better"].isna()]
    assert joined == set(zip(undecided["method_a"], undecided["method_b"], strict=True))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("higher", [True, False])
def test_marks_and_sentences_follow_the_verdicts_on_a_control(seed, higher):
    result = random_result(seed, control="2", higher_is_better=higher)
    ax = plot_ranks(result, ax=Figure().subplots())
    marks = {
        result.methods[int(row)]: label
        for points, label in zip(*ax.get_legend_handles_labels(), strict=True)
        for _, row in points.get_offsets()
    }
    for other, better in zip(result.pairs["method_b"], result.pairs["better"], strict=True):
        mark, phrase = {
            None: ("no significant difference", "found between 2 and"),
            "2": ("significantly worse", "2 is significantly better than"),
            other: ("significantly better", "2 is significantly worse than"),
        }[better]
        assert marks[other] == mark
        assert other in sentences(result).rpartition(phrase)[2].partition(".")[0]


def test_leads_point_right_when_lower_is_better():
    result = compare(table(A=[1, 2, 5], B=[2, 4, 4.5]), higher_is_better=False)
    wins, ties, losses, _ = plot_differences(result, ax=Figure().subplots()).lines
    assert [list(line.get_xdata()) for line in (wins, ties, losses)] == [[1, 2], [], [-0.5]]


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


def test_failures_count_towards_the_drawn_median():
    result = compare(table(A=[np.nan, np.nan, 9, 9, 9], B=[1, 1, 8, 7, 6]), missing="worst")
    (stroke,) = plot_differences(result, ax=Figure().subplots()).collections
    assert stroke.get_segments()[0][0, 0] == 1


def test_several_measures():
    report = Report({"Accuracy": random_result(0), "Time": random_result(1)})
    assert plain(report.table("scores", measure="Time").caption).startswith("Time on each")
    ax = Figure().subplots()
    assert report.figure("ranks", measure="Time", ax=ax) is ax
    with pytest.raises(InputError, match="'Accuracy' and 'Time'"):
        report.table("holm")


def test_sizes_past_the_limits_are_refused():
    scores = np.random.default_rng(0).random((3, 600))
    with pytest.raises(InputError, match="125,000 pairs"):
        compare(scores)
    with pytest.raises(InputError, match="at most 500 methods"):
        Report(compare(scores, control="0"))


def test_a_comparison_shows_itself_in_a_notebook():
    page = compare(table(**{"<b>": range(2, 10), "B": 1}))._repr_html_()
    assert "&lt;b&gt; scores significantly higher than B." in page
