"""The outputs, in a real browser and through pdflatex."""

import os
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

from rankwise.reports import Report
from rankwise.reports.render.latex_text import is_settable
from rankwise.stats import compare
from support import program, rankwise, table

ODD_NAMES = [
    *("<script>alert(1)</script>", r"$\input{x}$", "=1+1", "[bold]", "*star", "../x"),
    *("a_b & 5% #1", "α-Łódź", "支持向量机", 'x^2 ~ "y" | z', "k--NN", "{open", "$"),
]


def scores_for(methods, datasets):
    noise = np.random.default_rng(0).normal(0.7, 0.02, size=(len(datasets), len(methods)))
    return pd.DataFrame(noise + np.linspace(0, 0.2, len(methods)), datasets, methods)


def pdf_text(folder):
    arguments = ["-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "report.tex"]
    done = subprocess.run([program("pdflatex"), *arguments], cwd=folder, capture_output=True)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log[-1500:]
    assert re.findall("Overfull.*", log) == []
    command = [program("pdftotext"), "-raw", "report.pdf", "-"]
    return subprocess.check_output(command, cwd=folder).decode()


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    assert rankwise("demo", "-o", folder).exit_code == 0
    return folder


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    folder = tmp_path_factory.mktemp("odd")
    scores = scores_for(ODD_NAMES, ODD_NAMES)
    results = {"../$m_1": compare(scores), "<i>": compare(scores, control=ODD_NAMES[0])}
    Report(results, title=ODD_NAMES[0] + ODD_NAMES[1]).save(folder)
    return folder


@pytest.fixture(scope="module")
def visit():
    executable = program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable)
        troubles = []

        def visit(folder, width=1200, **options):
            page = browser.new_page(viewport={"width": width, "height": 800}, **options)
            trouble = []
            address = (folder / "report.html").as_uri()
            page.on("console", trouble.append)
            page.on("pageerror", trouble.append)
            page.on("request", lambda r: r.url == address or trouble.append(r.url))
            page.goto(address)
            troubles.append(trouble)
            return page

        yield visit
    assert not any(troubles)


@pytest.mark.parametrize("width", [390, 1200])
def test_the_demo_page(demo, visit, width):
    page = visit(demo, width)
    text = page.inner_text("body")
    for words in (
        "better than all 8",
        "T = 55.66",
        "109.62",
        "misplaced",
        "8.746 in place of 26.010",
    ):
        assert words in text
    assert page.evaluate("[...document.images].filter(i => i.naturalWidth > 0).length") >= 12
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_the_page_opens_with_the_verdict_and_a_figure_even_without_javascript(demo, visit):
    page = visit(demo, java_script_enabled=False)
    for part in (page.locator(".headline").first, page.locator("img").first):
        box = part.bounding_box()
        assert box["y"] + box["height"] < 800
    assert page.locator("button").count() == 0
    page.locator("figure:has(table) summary").first.click()
    assert r"\toprule" in page.inner_text("details[open] pre")
    for link in re.findall('href="#([^"]+)"', page.content()):
        assert page.locator(f"#{link}").count() == 1


def test_tables_sort_by_value(demo, visit):
    holm = visit(demo).locator(".scroll table", has_text="Threshold").first
    heading, names = holm.get_by_role("button", name="Adjusted p").last, holm.locator("tbody th")
    written = names.all_inner_texts()
    exact = pd.read_csv(demo / "tables/1-accuracy-holm.csv", index_col=0).iloc[:, -2]
    for ascending in (True, False):
        heading.click()
        assert exact[names.all_inner_texts()].tolist() == sorted(exact, reverse=not ascending)
    heading.click()
    assert names.all_inner_texts() == written
    holm.get_by_role("button", name="Method").click()
    assert names.all_inner_texts() == sorted(written, key=str.casefold)


def test_latex_is_copied_and_figures_are_downloaded(demo, visit):
    page = visit(demo, permissions=["clipboard-read", "clipboard-write"])
    page.locator("figure", has_text="Threshold").first.get_by_text("Copy LaTeX").click()
    page.get_by_text("Copied").wait_for()
    latex = (demo / "tables/1-accuracy-holm.tex").read_text("utf-8")
    assert page.evaluate("navigator.clipboard.readText()") == latex
    for kind in ("PDF", "SVG", "PNG"):
        with page.expect_download() as download:
            page.get_by_role("link", name=kind).first.click()
        saved = demo / "figures" / download.value.suggested_filename
        if kind == "PNG":  # the browser draws its own
            sizes = [Image.open(path).size for path in (download.value.path(), saved)]
            assert sizes[0] == pytest.approx(sizes[1], abs=4)
        else:
            assert download.value.path().read_bytes() == saved.read_bytes()


def test_a_wide_table_is_whole_in_print(tmp_path, visit):
    scores = scores_for([f"method {i}" for i in range(30)], ["a", "b", "c"])
    Report(compare(scores, control="method 0"), figures=[]).save(tmp_path)
    page = visit(tmp_path, width=700)
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") == 700
    assert set(scores) <= set(page.locator("thead th:visible").all_inner_texts())


def test_figures_embed_truetype_fonts_and_keep_names_as_text(odd):
    path = next(odd.glob("figures/1-*-ranks.pdf"))
    fonts = subprocess.check_output([program("pdffonts"), path], encoding="utf-8").splitlines()[2:]
    assert fonts
    assert all(re.search(r"TrueType +\w+ +yes", font) for font in fonts)
    text = subprocess.check_output([program("pdftotext"), path, "-"]).decode()
    assert "α-Łódź" in text


def test_a_report_is_the_same_every_time_and_loads_no_matplotlib(demo, tmp_path):
    script = """
import sys
from rankwise.cli import main
main(["demo", "-o", sys.argv[1]], standalone_mode=False)
assert not {"matplotlib", "scipy.stats", "sklearn"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True, capture_output=True)
    hashes = [(folder / ".rankwise-report.json").read_text("utf-8") for folder in (demo, tmp_path)]
    assert hashes[0] == hashes[1]


def test_128_data_sets_by_40_methods_stay_under_5_mb(tmp_path):
    scores = scores_for([f"method {i}" for i in range(40)], [f"set {i}" for i in range(128)])
    Report(compare(scores.round(4))).save(tmp_path)
    assert sum(path.stat().st_size for path in tmp_path.rglob("*")) < 5e6


def test_the_demo_document(demo):
    text = " ".join(pdf_text(demo).split())
    for words in ("better than all 8", "55.66", "109.62", "misplaced", "That is a misprint"):
        assert words in text


def test_names_stay_text_in_the_page(odd, visit):
    page = visit(odd)
    assert page.locator("script, i").count() == 1  # our own
    assert set(ODD_NAMES) <= set(page.locator(".scroll tbody th").all_inner_texts())


def test_names_stay_text_in_the_document_and_out_of_file_names(odd):
    text = "".join(pdf_text(odd).split())
    for name in ODD_NAMES:
        assert not name.isascii() or "".join(name.split()) in text
    assert "[U+652F]" in text
    assert all(re.fullmatch(r"[\w-]+\.\w+", path.name) for path in odd.glob("*/*"))


def test_every_character_that_we_set_compiles(tmp_path):
    characters = [chr(code) for code in range(32, 0x2400) if is_settable(chr(code))]
    names = [f"x{character}y{ord(character)}" for character in characters]
    Report(compare(scores_for(["A", "B"], names)), title=" ".join(characters)).save(tmp_path)
    assert "xéy" in pdf_text(tmp_path)


@pytest.mark.parametrize(("methods", "length"), [(2, 60), (9, 60), (9, 12), (40, 4)])
def test_wide_tables_and_long_names_fit_the_page(tmp_path, methods, length):
    names = [f"{i}_" + ("RandomForestClassifier_" * 3)[: length - 2] for i in range(methods)]
    Report(
        compare(scores_for(names, [f"{'dataset_' * (length // 8)}d{i}" for i in range(70)]))
    ).save(tmp_path)
    assert "d69" in "".join(pdf_text(tmp_path).split())


@pytest.mark.parametrize(
    "scores",
    [
        table(A=[0.5] * 3, B=0.5),
        table(A=[0.0] * 3, B=0.0),
        table(A=[np.nan] * 3, B=[1, np.nan, 3]),
        table(A=[1e-300, 1, 1e290], B=[0, 2, 1e10]),
    ],
    ids=["all tied", "all zero", "failures", "extreme"],
)
def test_degenerate_tables_print_no_nan(tmp_path, scores):
    Report(compare(scores, missing="worst")).save(tmp_path)
    assert not re.search(r"(?i)\b(nan|inf)\b", (tmp_path / "report.tex").read_text("utf-8"))
    assert "No significant difference" in pdf_text(tmp_path)


@pytest.mark.parametrize("home", ["file", "x" * 300], ids=["a file", "unreadable"])
def test_a_report_needs_no_home_folder(tmp_path, home):
    (tmp_path / "file").touch()
    scores_for(["a", "b"], list("uvwxyz")).to_csv(tmp_path / "accuracy.csv")
    command = [sys.executable, "-c", "from rankwise.cli import main; main()"]
    subprocess.run(
        [*command, "report", "accuracy.csv", "-o", "out"],
        cwd=tmp_path,
        env=os.environ | {"HOME": str(tmp_path / home)},
        check=True,
    )
    assert (tmp_path / "out/figures/ranks.pdf").read_bytes().startswith(b"%PDF")
