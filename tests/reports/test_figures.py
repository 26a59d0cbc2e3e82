"""What the figures show, and that it can be read."""

import io
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure
from PIL import Image

from rankwise.reports import plot_differences, plot_matrix, plot_profiles, plot_ranks, plot_scatter
from rankwise.reports.plots.axes import log_axis, number_axis
from rankwise.reports.render.shapes import Label
from rankwise.reports.sections.figures import FIGURES, figures
from rankwise.reports.style import Style
from rankwise.stats import InputError, compare, load_example
from support import sentences, shared, table


def drawn(plot, *arguments):
    return plot(*arguments, ax=Figure().subplots())


def lines(ax, role):
    """Gaps part the paths of a mark."""
    wholes = [line.get_xydata() for line in ax.lines if line.get_gid() == role]
    return [
        xy[part] for xy in wholes for part in np.ma.clump_unmasked(np.ma.masked_invalid(xy[:, 0]))
    ]


def points(ax, role):
    marks = [marks for marks in ax.collections if marks.get_gid() == role]
    return [tuple(point) for mark in marks for point in mark.get_offsets().tolist()]


def stems(ax):
    """Follow each line from its name to its upright part, as a reader does."""
    names = {text.get_position(): text.get_text() for text in ax.texts if text.get_size() == 7.5}
    return {names[tuple(edge)]: corner[0] for *_, corner, edge in lines(ax, "stem")}


def joined_pairs(ax):
    places = stems(ax)
    at = {x: name for name, x in places.items()}
    assert len(at) == len(places)
    joined = set()
    for (left, _), (right, _) in lines(ax, "bar"):
        joined |= set(combinations([m for m, x in places.items() if left <= x <= right], 2))
    for (start, y), (end, _) in lines(ax, "link"):
        assert (start, y) in points(ax, "ring")
        joined |= {(at[start], at[x]) for x, h in points(ax, "dot") if h == y and start < x <= end}
    return set(map(frozenset, joined))


def undecided_pairs(result):
    entries = result.to_dict()["pairs"]
    return {frozenset((p["method_a"], p["method_b"])) for p in entries if p["better"] is None}


def with_random_verdicts(seed):
    """Few data sets make ranks tie, and the verdicts ignore the ranks altogether."""
    rng = np.random.default_rng(seed)
    result = compare(rng.integers(3, size=(3, rng.integers(2, 14))).astype(float))
    pairs, chance = result.pairs.copy(), rng.random()
    winners = [
        str(rng.choice(pair)) if rng.random() < chance else None
        for pair in zip(pairs["method_a"], pairs["method_b"], strict=True)
    ]
    pairs["better"] = pd.Series(winners, dtype=object)
    return replace(result, pairs=pairs)


@pytest.mark.parametrize("seed", range(40))
def test_the_diagram_joins_exactly_the_undecided_pairs(seed):
    result = with_random_verdicts(seed)
    assert joined_pairs(drawn(plot_ranks, result)) == undecided_pairs(result)


@pytest.mark.parametrize("case", ["non_adjacent_tie", "equal_mean_ranks", "no_differences"])
def test_the_diagram_on_cases_that_others_draw_wrongly(case):
    result = compare(shared(f"inputs/{case}.csv"))
    assert joined_pairs(drawn(plot_ranks, result)) == undecided_pairs(result)


@pytest.mark.parametrize("seed", range(8))
def test_the_matrix_shows_every_verdict_from_both_sides(seed):
    result = with_random_verdicts(seed)
    ax = drawn(plot_matrix, result)
    rows, columns = ([t.get_text() for t in a.get_ticklabels()] for a in (ax.yaxis, ax.xaxis))
    shown = {}
    for cells in ax.patches:
        for x, y in cells.get_path().vertices.reshape(-1, 5, 2)[:, :4].mean(axis=1):
            shown[rows[round(y)], columns[round(x)]] = cells.get_gid()
    for pair in result.to_dict()["pairs"]:
        for a, b in ((pair["method_a"], pair["method_b"]), (pair["method_b"], pair["method_a"])):
            assert shown.pop((a, b)) == {a: "better", b: "worse", None: "undecided"}[pair["better"]]
    assert not shown


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("higher", [True, False])
def test_marks_and_sentences_follow_the_verdicts_on_a_control(seed, higher):
    rng = np.random.default_rng(seed)
    noise = rng.normal(size=(25, 6)) * rng.choice([0.05, 2], size=6)
    result = compare(noise + np.linspace(0, 1, 6), control="2", higher_is_better=higher)
    ax = drawn(plot_ranks, result)
    for pair in result.to_dict()["pairs"]:
        other = pair["method_b"]
        role, phrase = {
            None: ("undecided", "found between 2 and"),
            "2": ("worse", "2 is significantly better than"),
            other: ("better", "2 is significantly worse than"),
        }[pair["better"]]
        assert stems(ax)[other] in [x for x, _ in points(ax, role)]
        assert other in sentences(result).rpartition(phrase)[2].partition(".")[0]


def test_leads_point_right_when_lower_is_better():
    ax = drawn(plot_differences, compare(table(A=[1, 2, 5], B=[2, 4, 4.5]), higher_is_better=False))
    leads = [[x for x, _ in points(ax, role)] for role in ("wins", "ties", "losses")]
    assert leads == [[1, 2], [], [-0.5]]


def test_failures_count_towards_the_drawn_median():
    result = compare(table(A=[np.nan, np.nan, 9, 9, 9], B=[1, 1, 8, 7, 6]), missing="worst")
    assert lines(drawn(plot_differences, result), "median")[0][0, 0] == 1


@pytest.mark.parametrize(("higher", "won"), [(True, [(1, 2), (2, 3)]), (False, [(6, 4)])])
def test_the_scatter_puts_the_first_method_upwards(higher, won):
    result = compare(table(A=[2, 3, 4, 5], B=[1, 2, 6, 5]), higher_is_better=higher)
    ax = drawn(plot_scatter, result, "A", "B")
    assert (points(ax, "wins"), points(ax, "ties")) == (won, [(5, 5)])


@pytest.mark.parametrize(
    ("a", "b", "higher", "steps"),
    [
        ([1, 4, 3, 2], [2, 2, 1, 2], False, {1: 0.5, 2: 0.75, 3: 1}),
        ([1, 4, 3, 2], [2, 2, 1, 2], True, {1: 0.75, 2: 1}),
        ([0, -1, 3, np.nan], [2, 2, 1, 2], True, {0: 0.25, 2: 0.5, 3: 0.75}),
    ],
)
def test_profiles_worked_by_hand(a, b, higher, steps):
    result = compare(table(A=a, B=b), control="A", higher_is_better=higher, missing="worst")
    assert dict(lines(drawn(plot_profiles, result), "profile")[0][::2].tolist()) == steps


@pytest.mark.parametrize("limits", [(0, 0), (5, 5), (-3e-9, 1e-8), (0.99991, 0.99999), (1, 1e290)])
def test_ticks_say_where_they_stand(limits):
    ticks = number_axis(*limits).ticks
    assert len(ticks) >= 2
    values = [float(tick.text.replace("−", "-")) for tick in ticks]
    assert values == pytest.approx([tick.at for tick in ticks], rel=1e-9, abs=0)


def test_a_logarithmic_axis_is_labelled_with_the_numbers():
    assert {(t.at, t.text) for t in log_axis(-0.5, 4.2).ticks} >= {(0, "1"), (2, "100"), (4, "10⁴")}


@pytest.mark.parametrize("control", [False, True])
@pytest.mark.parametrize("length", [3, 60])
@pytest.mark.parametrize("k", [2, 9, 40])
def test_no_label_overlaps_another_or_is_cut_off(k, length, control):
    names = [
        f"{i:02}_RandomForest WWMM (n_estimators=500, max_depth=None, w=0.1)"[:length]
        for i in range(k)
    ]
    noise = np.random.default_rng(k).normal(0.7, 0.03, (30, k)) + np.linspace(0, 0.1, k)
    options = {"control": names[1] if control else None, "rope": 0.01, "draws": 100}
    result = compare(pd.DataFrame(noise, columns=names), **options)
    for figure in figures(result, Style(highlight=names[0]), *FIGURES):
        picture = figure.picture
        labels = [shape for shape in picture.shapes if isinstance(shape, Label)]
        boxes = np.array([label.box for label in labels])
        apart = (boxes[:, None, 2:] <= boxes[:, :2]).any(axis=2)
        clashes = np.argwhere(np.triu(~(apart | apart.T), 1))
        assert [(labels[i].text, labels[j].text) for i, j in clashes] == [], figure.name
        # IEEEtran's column and page. The longest names beside 40 ranks or columns need more.
        if (k, length) != (40, 60) or figure.name not in ("ranks", "matrix"):
            assert picture.size[0] <= (252 if k < 40 and length < 60 else 516), figure.name
        # Pillow measures the text itself, so a white border shows that nothing is cut off.
        pixels = np.asarray(Image.open(io.BytesIO(figure.to_bytes("png"))).convert("RGB"))
        assert min(pixels[[0, -1]].min(), pixels[:, [0, -1]].min()) > 250, figure.name


def test_the_svg_keeps_names_as_text():
    names = ["<script>", "a & b", "α-Łódź", "支持向量机"[:1], "$x$"]
    result = compare(load_example().table.iloc[:, :5].set_axis(names, axis=1))
    (figure,) = figures(result, Style(), "ranks")
    assert set(names) <= set(ElementTree.fromstring(figure.files["svg"]).itertext())
    figure.draw(ax=Figure().subplots()).figure.savefig(io.BytesIO(), format="png")


def test_plots_refuse_what_they_cannot_draw():
    result = compare(load_example())
    with pytest.raises(InputError, match="not a DataFrame"):
        plot_ranks(load_example().table)
    with pytest.raises(InputError, match="Did you mean 'IPADE'"):
        plot_ranks(result, highlight="ipade")
    with pytest.raises(InputError, match="not Figure"):
        plot_ranks(result, ax=Figure())


def test_a_font_of_the_users_sets_what_ours_lacks():
    script_a = "\N{MATHEMATICAL SCRIPT CAPITAL A}"
    result = compare(table(**{script_a: [1, 2], "B": [0, 1]}))
    assert "[U+1D49C]" in stems(drawn(plot_ranks, result))
    with rc_context({"font.family": ["DejaVu Sans", "STIXGeneral"]}):
        assert script_a in stems(drawn(plot_ranks, result))


def test_a_png_keeps_the_colours_of_the_verdicts():
    (figure,) = figures(compare(load_example()), Style(), "matrix")
    image = Image.open(io.BytesIO(figure.to_bytes("png"))).convert("RGB")
    commonest = {colour for _, colour in sorted(image.getcolors())[-4:]}
    assert commonest == {(255, 255, 255), (237, 237, 237), (0, 114, 178), (230, 159, 0)}
