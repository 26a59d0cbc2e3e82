"""Every example in the README and the manual runs."""

import re
import shlex
import shutil

import pytest
from sklearn.datasets import load_iris, load_wine

from support import ROOT, keel_text, rankwise

EXAMPLES = [
    pytest.param(language, code, id=f"{page.name}-{language}")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", page.read_text("utf-8"), re.S)
    if not code.startswith("make")
]


@pytest.mark.parametrize(("language", "code"), EXAMPLES)
def test_example(language, code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "stats/examples/ipade_accuracy.csv", "results.csv")
    (tmp_path / "data").mkdir()
    for load in (load_iris, load_wine):
        (tmp_path / f"data/{load.__name__}.dat").write_text(keel_text(*load(return_X_y=True)))
    if language == "python":
        exec(code, {})
        return
    for line in code.splitlines():
        done = rankwise(*shlex.split(line)[1:])
        assert done.exit_code == 0, done.stderr
