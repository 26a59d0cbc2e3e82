"""The benchmark runs, and reads KEEL's times. No time is judged here."""

import re
import subprocess
import sys

from support import ROOT


def test_a_row_stands_beside_its_fastest_peer(tmp_path):
    times = tmp_path / "keel.csv"
    times.write_text("Wilson,1000-12-5,1000,1\nFCNN,1000-12-5,1000,1\n", encoding="utf-8")
    options = ["--usual", "--table=fitting|pair", "--feature=^(wilson|fcnn|`wilcoxon`)$"]
    command = [sys.executable, "-X", "utf8", ROOT / "benchmarks/speed", "--keel", times, *options]
    shown = subprocess.check_output(command, encoding="utf-8")
    rows = re.findall(r"^\| (\S+) \| (\S+) \| [\d.]+ \w?s, \**(>?)[\d.,]+x", shown, re.M)
    assert rows == [
        ("`wilcoxon`", "SciPy", ""),
        ("Wilson", "imbalanced-learn", ""),
        ("FCNN", "KEEL", ">"),
    ]
