"""A study runs the user's code as it now stands, and afresh for each fit."""

import sys

import pytest
from studies import blobs

from rankwise.reducers import InputError, read_study_file, run_study
from rankwise.reducers.study.methods import make_variants

HOARDERS = """
import numpy as np
import sklearn

SEEN = []

class InGlobal:
    def fit_resample(self, X, y):
        SEEN.append((X, y))
        return map(np.concatenate, zip(*SEEN))

class InClass:
    seen = []
    def fit_resample(self, X, y):
        self.seen.append((X, y))
        return map(np.concatenate, zip(*self.seen))

class InSettings:
    def fit_resample(self, X, y):
        assert np.geterr()["over"] == "warn" and not sklearn.get_config()["assume_finite"]
        np.seterr(over="raise")
        sklearn.set_config(assume_finite=True)
        return X, y
"""
METHOD = """
class Mine:
    size = {size}
    def fit_resample(self, X, y):
        {statement}
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)

    def written(name, text=METHOD, size=1, statement="pass"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text.format(size=size, statement=statement), encoding="utf-8")
        return tmp_path / name

    yield written
    for name in [name for name in sys.modules if name.startswith("own_")]:
        del sys.modules[name]


def test_a_fit_sees_nothing_that_the_one_before_left(write):
    write("own_hoarders.py", HOARDERS)
    methods = [f"own_hoarders.py:{name}" for name in ("InGlobal", "InClass", "InSettings")]
    assert run_study(blobs(0), methods, folds=3).results["prototypes"].tolist() == [60] * 9


def test_a_file_is_read_again_once_edited(write):
    for size in (1, 20):
        write("own_draft.py", size=size)
        assert make_variants("own_draft.py:Mine")[0].estimator.sampler.size == size


@pytest.mark.parametrize("module", ["own_draft", "own_draft.py"])
def test_each_study_file_gets_the_module_in_its_own_folder(write, module):
    for size in (1, 2, 1):
        write(f"{size}/own_draft.py", size=size)
        settings = read_study_file(write(f"{size}/study.toml", f"methods = '{module}:Mine'"))
        assert make_variants(settings["methods"])[0].estimator.sampler.size == size


def test_a_file_that_a_library_hides_is_refused(write):
    write("random.py")
    with pytest.raises(InputError, match="Rename"):
        make_variants("random.py:Mine")


@pytest.mark.parametrize(
    "statement", ["import own_deep", "from own_package.helper import f", "from . import helper"]
)
def test_the_hash_follows_what_a_function_imports(write, statement):
    write("own_package/draft.py", statement=statement)
    write("own_package/helper.py", "from own_deep import f")
    hashes = []
    for text in ("f = 1", "f = 2", "f = 1"):
        write("own_deep.py", text)
        hashes.append(make_variants("own_package.draft:Mine")[0].fingerprint)
    assert hashes[0] == hashes[2] != hashes[1]
