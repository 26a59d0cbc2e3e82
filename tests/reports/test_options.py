"""What users can set, and the prose."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import wilcoxon

from rankwise.reports import Report
from rankwise.reports.document import is_strong, plain
from rankwise.reports.sections.provenance import fingerprint
from rankwise.stats import InputError, compare, load_example
from support import ROOT, rankwise, table

RESULTS = ROOT / "stats/examples/ipade_accuracy.csv"
SMALL = ["iris", "wine", "glass", "heart", "pima", "bupa", "cleveland", "ecoli", "haberman"]


@pytest.fixture(scope="module")
def published():
    return compare(load_example(), control="IPADE")


def headings(shown):
    return [plain(column.heading) for column in shown.columns[1:]]


def footer(shown):
    return {row[0]: list(map(plain, row[1:])) for row in shown.footer}


def test_the_paragraphs_give_the_published_figures_and_their_sources(published):
    report = Report(published)
    results, methods = str(report.text("results")), report.text("methods")
    for words in ("T = 55.66", "rank of 2.43", "better than all 8", "better on 39 data sets"):
        assert words in results
    for words in ("50 data sets", "(Wilcoxon, 1945", "(Holm, 1979", "α = 0.05"):
        assert words in str(methods)
    assert r"~\cite{holm1979}" in methods.to_latex()


def test_the_results_say_when_there_are_too_few_data_sets():
    # A clean sweep of n has p = 2 ** (1 - n), which first reaches 0.05 at n = 6.
    assert "at least 6." in str(Report(compare(table(A=[2, 3, 4], B=1))).text("results"))


@pytest.mark.parametrize("higher", [True, False])
@pytest.mark.parametrize("seed", range(6))
def test_sentences_bold_cells_and_json_agree(seed, higher):
    rng = np.random.default_rng(seed)
    values = (rng.normal(size=(20, 4)) + rng.permutation(4) * rng.random()).round(1)
    result = compare(pd.DataFrame(values, columns=list("PQRS")), higher_is_better=higher)
    report, entry = Report(result), result.to_dict()
    won = {
        (p["better"], *{p["method_a"], p["method_b"]} - {p["better"]})
        for p in entry["pairs"]
        if p["better"]
    }
    said = set()
    claims = re.findall(
        r"([PQRS]) is significantly better than (.*?)(?:, although|\.)", str(report.text("results"))
    )
    for winner, losers in claims:
        others = set("PQRS") - {winner} if "all 3" in losers else re.findall("[PQRS]", losers)
        said |= {(winner, loser) for loser in others}
    assert said == won

    scores = report.table("scores")
    best = values == (values.max if higher else values.min)(axis=1, keepdims=True)
    assert [list(map(is_strong, row[1:])) for row in scores.rows] == best.tolist()
    leader = entry["methods"][0]
    for j, (method, record) in enumerate(zip("PQRS", footer(scores)["W/T/L"], strict=True)):
        lead = (values[:, "PQRS".index(leader)] - values[:, j]) * (1 if higher else -1)
        star = "*" * bool({(leader, method), (method, leader)} & won)
        counts = f"{(lead > 0).sum()}/{(lead == 0).sum()}/{(lead < 0).sum()}"
        assert record == ("" if method == leader else counts + star)


def test_wins_are_counted_from_the_side_of_the_highlighted_method():
    scores = Report(compare(table(A=[3, 3, 3], B=[1, 3, 4], C=[1, 1, 1])), highlight="C")
    assert footer(scores.table("scores"))["W/T/L"] == ["0/0/3", "0/1/2", ""]


@pytest.mark.parametrize(
    ("order", "expected"), [("given", "bCA"), ("rank", "CbA"), ("name", "AbC"), (["A"], "AbC")]
)
def test_order(order, expected):
    scores = Report(compare(table(b=[2, 2], C=[3, 3], A=[1, 1])), order=order).table("scores")
    assert headings(scores) == list(expected)
    assert list(map(plain, scores.rows[0][1:])) == [str("AbC".index(m) + 1) for m in expected]


@pytest.mark.parametrize(
    ("aggregate", "cell"), [("mean", "4.0 ± 3.5"), ("median", "3.0 [2.0, 4.0]")]
)
def test_runs_give_a_spread(aggregate, cell):
    runs = table(dataset=["x"] * 5 + ["y"] * 5, fold=[*range(5)] * 2, A=[1, 2, 3, 4, 10] * 2, B=0)
    result = compare(runs.reset_index(drop=True), aggregate=aggregate)
    assert plain(Report(result, digits=1).table("scores").rows[0][1]) == cell


def test_decimal_points_line_up():
    latex = Report(compare(table(A=[0.8, 0.7, 0.8], B=0.9))).table("scores").to_latex()
    assert r"0.7\hphantom{00} &" in latex
    assert "0.767 &" in latex


def test_labels_reach_every_output_but_the_json(published, tmp_path):
    labels = {"IPADE": "Ours", "1NN": r"$\kappa$-NN", "iris": "Iris flowers"}
    Report(published, labels=labels, order=["1NN"], pair=["1NN", "HYB"]).save(tmp_path)
    assert "Ours is significantly better than all 8" in (tmp_path / "text/results.md").read_text(
        "utf-8"
    )
    assert "κ-NN against HYB" in (tmp_path / "report.html").read_text("utf-8")
    assert "κ-NN" in (tmp_path / "figures/ranks.svg").read_text("utf-8")
    scores = pd.read_csv(tmp_path / "tables/scores.csv", index_col=0)
    assert scores.columns[0] == "κ-NN"
    assert float(scores.at["Iris flowers", "Ours"]) == load_example().table.at["iris", "IPADE"]
    assert "Ours" not in (tmp_path / "comparison.json").read_text("utf-8")


def test_a_group_is_analysed_alone(tmp_path):
    options = ["--control", "IPADE", "--figures", "none", "--group", f"small={','.join(SMALL)}"]
    assert rankwise("report", RESULTS, *options, "-o", tmp_path).exit_code == 0
    (entry,) = json.loads((tmp_path / "groups/1-small.json").read_text("utf-8"))["comparisons"]
    (pair,) = (pair for pair in entry["pairs"] if pair["method_b"] == "HYB")
    scores = load_example().table.loc[SMALL]
    assert pair["pvalue"] == pytest.approx(wilcoxon(scores["IPADE"], scores["HYB"]).pvalue)
    assert "on 9 data sets" in (tmp_path / "tables/group-1-small-holm.tex").read_text("utf-8")
    assert not (tmp_path / "figures").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--digits", "-1"], "from 0 to 15"),
        (["--highlight", "ipade"], "Did you mean 'IPADE'"),
        (["--order", "ranks"], "Unknown method 'ranks'"),
        (["--pair", "HYB"], "two different"),
        (["--figures", "rank"], "Did you mean 'ranks'"),
        (["--label", "HYB=ENPC"], "would stand for 2"),
        (["--label", "HYB="], "shows nothing"),
        (["--label", "hyb=x"], "Did you mean 'HYB'"),
        (["--group", "one=iris"], "two or more"),
        (["--group", "g=iris,vine"], "Did you mean 'wine'"),
        (["--group", "g=rows<5"], "Only a study"),
    ],
)
def test_wrong_options_are_refused_and_nothing_is_written(tmp_path, options, message):
    done = rankwise("report", RESULTS, *options, "-o", tmp_path / "out")
    assert (done.exit_code, message in done.stderr) == (2, True), done.stderr
    assert not list(tmp_path.iterdir())


def test_the_hash_follows_the_scores_and_not_their_order():
    scores = table(A=[1, 2, 0.0], B=[3, 4, 5])
    same = [scores, scores.iloc[::-1, ::-1], scores.replace(0.0, -0.0)]
    other = [scores.replace(5, 5.000001), scores.set_axis(["B", "A"], axis=1)]
    assert len({fingerprint(compare(given)) for given in same}) == 1
    assert len({fingerprint(compare(given)) for given in [scores, *other]}) == 3


def test_one_figure_can_be_saved_alone(published, tmp_path):
    report = Report(published)
    for name, start in {
        "a.pdf": b"%PDF",
        "a.svg": b"<svg",
        "a.PNG": b"\x89PNG",
        "a.tex": b"%",
    }.items():
        report.save_figure("effects", tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)
    with pytest.raises(InputError, match=r"'\.jpg'"):
        report.save_figure("effects", tmp_path / "a.jpg")


@pytest.mark.parametrize(
    "wrong", [{"title": 1}, {"labels": ["a"]}, {"groups": "a"}, {"order": 1}, {"digits": 2.0}]
)
def test_an_argument_of_the_wrong_type_is_named(published, wrong):
    with pytest.raises(InputError, match=f"{next(iter(wrong))} must be"):
        Report(published, **wrong)


def test_a_name_that_ends_a_sentence_brings_its_own_full_stop():
    text = str(Report(compare(table(A=range(2, 10), **{"Log. reg.": 1}))).text("results"))
    assert "than Log. reg. Against" in text
