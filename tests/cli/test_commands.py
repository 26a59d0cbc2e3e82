import json
import os
import subprocess
import sys

import pytest

from support import ROOT, rankwise

EXAMPLE = ROOT / "stats/examples/ipade_accuracy.csv"
GOOD = "dataset,RF,SVM\niris,0.9,0.8\necoli,0.7,0.6\n"


def process(*arguments, after="", **environment):
    code = f"from rankwise.cli import main\nmain(standalone_mode=False)\n{after}"
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, check=True)


def test_json_is_alone_on_standard_output_and_equals_the_reports(tmp_path):
    options = [EXAMPLE, "--control", "IPADE", "--higher-is-better"]
    printed = rankwise("compare", *options, "--json").stdout
    assert "better than all 8" in rankwise("report", *options, "-o", tmp_path).stdout
    assert printed == (tmp_path / "comparison.json").read_text("utf-8")

    document = json.loads(printed)
    (entry,) = document["comparisons"]
    assert (document["format"], entry["methods"][0], len(entry["datasets"])) == (1, "IPADE", 50)
    assert entry["mean_scores"]["IPADE"] == pytest.approx(0.79161)
    assert entry["mean_ranks"]["IPADE"] == pytest.approx(2.43)
    assert entry["omnibus"]["pvalue"] == pytest.approx(3.28846446933e-09, rel=1e-9, abs=0)
    pair = next(pair for pair in entry["pairs"] if pair["method_b"] == "1NN")
    assert [pair[key] for key in ("wins", "ties", "losses", "better")] == [39, 1, 10, "IPADE"]
    assert pair["z_test"]["statistic"] == pytest.approx(4.87934968647)


@pytest.mark.parametrize(
    ("content", "options", "mentions"),
    [
        (GOOD.replace("0.6", "0.8l2"), [], ["'SVM' on 'ecoli'", "'0.8l2'", "Correct"]),
        (GOOD.replace("SVM", "RF"), [], ["'RF'", "its own name"]),
        (GOOD.replace("0.6", ""), [], ["'SVM' on 'ecoli'", "--missing"]),
        (GOOD, ["--control", "svm"], ["'svm'", "Did you mean 'SVM'"]),
        ("dataset,RF\niris,0.9\necoli,0.7\n", [], ["'RF'", "two or more"]),
        ("", [], ["empty", "header"]),
        (None, [], ["results.csv", "No such file"]),
        (GOOD, ["--higher-is-better", "--lower-is-better"], ["not both"]),
        (GOOD, ["--alpha", "5"], ["alpha", "0.05"]),
        (GOOD, ["--only", "RF,kNN"], ["'kNN'", "'RF' and 'SVM'"]),
        (GOOD, ["--where", "dataset"], ["COLUMN=VALUE"]),
    ],
)
def test_bad_input_gets_status_2_and_writes_nothing(tmp_path, content, options, mentions):
    if content is not None:
        (tmp_path / "results.csv").write_text(content, "utf-8")
    done = rankwise("report", tmp_path / "results.csv", *options, "-o", tmp_path / "out")
    assert (done.exit_code, done.stdout) == (2, "")
    assert [words for words in mentions if words not in done.stderr] == []
    assert {path.name for path in tmp_path.iterdir()} <= {"results.csv"}


def test_names_cannot_drive_the_terminal(tmp_path):
    (tmp_path / "results.csv").write_text(GOOD.replace("RF", "[bold]\x1b]0;x\x07"), "utf-8")
    printed = rankwise("compare", tmp_path / "results.csv").stdout
    assert "[bold]" in printed
    assert "\x1b" not in printed


def test_a_legacy_console_gets_the_verdict():
    assert b"109.62" in process("compare", EXAMPLE, PYTHONIOENCODING="cp1252").stdout


def test_the_same_command_gives_the_same_bytes(tmp_path):
    def written(seed):
        folder = tmp_path / seed
        process("report", EXAMPLE, "-o", folder, PYTHONHASHSEED=seed)
        return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}

    assert written("1") == written("2") != {}


def test_compare_loads_no_heavy_library():
    done = process("compare", EXAMPLE, after="import sys; print(*sys.modules, file=sys.stderr)")
    heavy = {"scipy", "matplotlib", "numba", "sklearn", "statsmodels", "clevercsv"}
    assert not heavy & set(done.stderr.decode().split())
