"""Every LaTeX file of a report, pasted into a paper, and every table read back."""

import re
import subprocess

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from rankwise._files.tables import read_tables
from rankwise.reports import Report
from rankwise.reports.references import REFERENCES
from rankwise.reports.render.bibtex import bibliography
from rankwise.stats import compare, load_example, read_results
from rankwise.stats.citations import KEYS
from support import program, rankwise

NAMES = [
    *("<script>", r"$\input{x}$", "=1+1", "[bold]", "../x", "a_b & 5%", "α-Łódź", "支持向量机"),
]
IEEE = r"\documentclass[journal]{IEEEtran}"


def compiled(folder, inputs, start=IEEE, ending=""):
    """Return the log and the text of a paper that has nothing but these files."""
    # Text between the floats, as in any paper, gives them pages to go to.
    body = "\n".join(
        rf"\input{{{path.relative_to(folder).as_posix()}}}\par Text.\clearpage" for path in inputs
    )
    (folder / "paper.tex").write_text(
        start + r"\usepackage[T1]{fontenc}\usepackage{array,booktabs,graphicx,tikz}"
        rf"\begin{{document}}{body}{ending}\end{{document}}",
        "utf-8",
    )
    latex = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    for command in [latex, [program("bibtex"), "paper"], latex, latex] if ending else [latex]:
        done = subprocess.run(command, cwd=folder, capture_output=True)
        log = done.stdout.decode(errors="replace")
        assert done.returncode == 0, log[-1500:]
        assert "Warning--" not in log
    assert start != IEEE or re.findall("Overfull.*|Float too large.*", log) == []
    text = subprocess.check_output([program("pdftotext"), "-raw", "paper.pdf", "-"], cwd=folder)
    return log, " ".join(text.decode().split())


def odd_scores(datasets=12):
    noise = np.random.default_rng(0).normal(0, 0.02, (datasets, len(NAMES)))
    rows = [*NAMES, *(f"d{i}" for i in range(datasets - len(NAMES)))]
    return pd.DataFrame(noise + np.linspace(-0.1, 0.2, len(NAMES)), rows, NAMES).round(4)


def test_all_of_the_demo_fits_two_columns(tmp_path):
    assert rankwise("demo", "-o", tmp_path).exit_code == 0
    ending = r"\bibliographystyle{IEEEtran}\bibliography{references}"
    log, text = compiled(tmp_path, sorted(tmp_path.glob("*/*.tex")), ending=ending)
    assert "undefined" not in log
    for words in ("IPADE is significantly better than all 8", "109.62", "Biometrics Bulletin"):
        assert words in text


@pytest.mark.parametrize("start", [IEEE, r"\documentclass{article}\usepackage{lmodern}"])
def test_odd_names_and_labels_compile_in_every_file(tmp_path, start):
    result = compare(odd_scores(), rope=0.01, draws=500)
    labels = {"../x": r"$\beta^2$-NN & co"}
    Report(result, labels=labels, highlight="=1+1", groups={"5% $": NAMES}).save(tmp_path)
    text = compiled(tmp_path, sorted(tmp_path.glob("*/*.tex")), start)[1]
    for words in (r"$\input{x}$", "<script>", "a_b & 5%", "=1+1", "[bold]", "-NN & co"):
        assert words in text
    assert r"$\beta^2\mbox{-NN" in (tmp_path / "tables/scores.tex").read_text("utf-8")


def test_the_folder_may_lie_anywhere_below_the_paper(tmp_path):
    Report(compare(odd_scores().iloc[:, :5])).save(out := tmp_path / "résultats finaux/run 1")
    # A picture of the same name from another report must not take its place.
    Report(compare(load_example()), figures=["ranks"]).save(tmp_path)
    text = compiled(tmp_path, [out / "figures/ranks.tex", out / "tables/ranks.tex"])[1]
    assert "Average rank (1 is the highest)" in text
    assert "IPADE" not in text


def test_a_manuscript_that_can_set_a_script_gets_the_real_names(tmp_path):
    scores = odd_scores().iloc[:, :2].set_axis(["A", "支_1"], axis=1)
    scores.to_csv(tmp_path / "scores.csv")
    printed = rankwise("report", tmp_path / "scores.csv", "-o", tmp_path).stdout
    assert r"\def\rankwiseunicode{}" in printed
    assert "appear as code points" in (tmp_path / "report.html").read_text("utf-8")
    parts = [tmp_path / name for name in ("tables/ranks.tex", "figures/ranks-tikz.tex")]
    assert "[U+652F]_1" in compiled(tmp_path, parts)[1]
    # This stands for a package such as CJKutf8 or xeCJK.
    start = IEEE + r"\def\rankwiseunicode{}\DeclareUnicodeCharacter{652F}{zhi}"
    assert compiled(tmp_path, parts, start)[1].count("zhi_1") == 2


def test_names_that_print_as_typed_get_no_note():
    scores = odd_scores().iloc[:7]
    assert Report(compare(scores)).lettering()
    assert not Report(compare(scores), labels={NAMES[-1]: "SVM"}).lettering()


def test_the_verdicts_stay_beside_the_z_test_for_names_of_common_length():
    names = ["Ours", "Random forest", "XGBoost", "SVM (RBF)", "k-NN", "Naive Bayes"]
    report = Report(compare(load_example().table.iloc[:, :6].set_axis(names, axis=1)))
    assert "(continued)" not in report.table("holm").to_latex()


def test_a_long_and_wide_table_loses_no_cell(tmp_path):
    scores = pd.DataFrame(np.arange(130 * 30).reshape(130, 30) + 10_000.5).add_prefix("method ")
    table = Report(compare(scores, control="method 0")).table("scores")
    (tmp_path / "scores.tex").write_text(table.to_latex(), "utf-8")
    text = compiled(tmp_path, [tmp_path / "scores.tex"])[1]
    assert set(map(str, scores.to_numpy().ravel())) <= set(text.split())
    assert set(re.findall(r"TABLE (\w+)", text)) == {"I"}


def test_every_reference_that_can_be_cited_goes_through_bibtex(tmp_path):
    assert set(KEYS) <= set(REFERENCES)
    (tmp_path / "all.bib").write_text(bibliography(REFERENCES), "ascii")
    text = compiled(tmp_path, [], ending=r"\nocite{*}\bibliographystyle{plain}\bibliography{all}")[
        1
    ]
    assert f"[{len(REFERENCES)}]" in text
    assert "sharper Bonferroni procedure" in text


@pytest.mark.parametrize("kind", ["csv", "md", "xlsx", "tex"])
@pytest.mark.parametrize("case", ["published", "odd names", "long", "tiny", "runs"])
def test_the_scores_read_back(tmp_path, case, kind):
    plain = odd_scores(130).set_axis(list("ABCDEFGH"), axis=1).iloc[len(NAMES) :]
    runs = pd.concat([plain[:9] + shift for shift in (-0.01, 0, 0.01)], keys=[1, 2, 3])
    source = {
        "published": load_example(),
        "odd names": odd_scores(),
        "long": plain,
        "tiny": plain[:9].round(2) * 1e-9,
        "runs": runs.rename_axis(["fold", "dataset"]).reset_index(),
    }[case]
    result = compare(
        source, **({"per_dataset": "ranksum", "control": "A"} if case == "runs" else {})
    )
    table, path = Report(result).table("scores"), tmp_path / f"scores.{kind}"
    write = {"csv": table.to_csv, "md": table.to_markdown, "tex": table.to_latex}.get(kind)
    path.write_bytes(write().encode() if write else table.to_xlsx())
    assert_frame_equal(
        read_results(path).table, result.scores.table, check_names=False, rtol=1e-9, atol=0
    )


def test_spreadsheets_hold_exact_numbers_and_no_formula(tmp_path):
    scores = odd_scores() / 3
    table = Report(compare(scores), digits=2).table("scores")
    (tmp_path / "t.xlsx").write_bytes(table.to_xlsx())
    grid = read_tables(tmp_path / "t.xlsx")[0].cells.to_numpy().tolist()
    assert grid[0][1:] == NAMES
    assert grid[3][0] == "=1+1"
    assert list(map(float, grid[3][1:])) == pytest.approx(scores.iloc[2].tolist(), rel=1e-14)
    assert not re.search(r"(?m)(^|,)\"?=", table.to_csv())
    assert repr(float(scores.iat[0, 0])) in table.to_csv()
