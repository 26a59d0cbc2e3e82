"""Study files, and the user's own methods and scorers."""

import shlex
import sys
from types import ModuleType

import numpy as np
import pytest
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import TomekLinks
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer, recall_score
from sklearn.model_selection import PredefinedSplit, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from studies import blobs, no_fit, write_blobs

from rankwise.reducers import (
    Hart,
    InputError,
    OneNN,
    Partitioned,
    as_dataset,
    read_study_file,
    run_study,
)
from rankwise.reducers.study import fingerprint
from rankwise.reducers.study.fingerprint import Fingerprint
from rankwise.reducers.study.methods import make_variants
from rankwise.stats import read_study
from support import rankwise

SOURCE = """
SHARE = 2
def step():
    return SHARE
class Base:
    def fit(self, X, y):
        return self
class Mine(Base):
    def __init__(self, depth=1):
        self.depth = depth
    def fit_resample(self, X, y):
        return X[::step()], y[::step()]
"""


def test_own_methods_and_scorers_give_what_scikit_learn_gets(tmp_path):
    data, folds = write_blobs(tmp_path / "data", "a"), np.arange(90) % 3
    (data / "a.folds.txt").write_text("\n".join(map(str, folds + 1)))
    tree, tomek = DecisionTreeClassifier(random_state=3), TomekLinks(sampling_strategy="all")
    pipeline = make_pipeline(tomek, KNeighborsClassifier(1))
    scorers = {"f1": "f1_macro", "recall": make_scorer(recall_score, average="macro")}
    methods = {"tree": tree, "tomek": tomek, "pipeline": pipeline}
    study = run_study(data, methods, prepare="none", scorers=scorers, output=tmp_path / "out")

    X, y = blobs(0)
    scoring = scorers | {"accuracy": "accuracy"}
    for name, model in (methods | {"tomek": pipeline}).items():
        ours = study.results.query("method == @name")
        expected = cross_validate(model, X, y, cv=PredefinedSplit(folds), scoring=scoring)
        for column in ("test_accuracy", "test_f1", "test_recall"):
            assert ours[column].tolist() == expected[column].tolist()
        kept = [len(tomek.fit_resample(X[folds != k], y[folds != k])[1]) for k in range(3)]
        assert ours["prototypes"].tolist() == ([60] * 3 if name == "tree" else kept)
    last = read_study(tmp_path / "out")[-1]
    assert (last.measure, last.higher_is_better) == ("test recall", True)


def test_test_rows_go_through_the_transformers_of_a_resampling_pipeline():
    steps = StandardScaler(), TomekLinks(sampling_strategy="all")
    methods = {
        "ours": make_pipeline(*steps),
        "peer": make_pipeline(*steps, KNeighborsClassifier(1)),
    }
    results = run_study(blobs(0), methods, folds=3).results
    ours, peer = (
        results.loc[results["method"] == name, ["test_accuracy", "prototypes"]] for name in methods
    )
    assert ours.to_numpy().tolist() == peer.to_numpy().tolist()


@pytest.mark.parametrize("method", ["WilsonHart", Partitioned("hart"), Partitioned("WilsonHart")])
def test_a_combination_is_fitted_again_when_a_reducer_within_it_changes(method, monkeypatch):
    before = make_variants([method])[0].fingerprint
    assert make_variants([method])[0].fingerprint == before
    monkeypatch.setattr(Hart, "revision", Hart.revision + 1)
    assert make_variants([method])[0].fingerprint != before


def test_column_options_are_not_passed_over_for_a_finished_data_set():
    with pytest.raises(InputError, match=r"already chosen.*'ignore'"):
        run_study(as_dataset(*blobs(0)), "1nn", ignore="x1")


def digest_of(source, monkeypatch, **parameters):
    module = ModuleType("notebook")
    monkeypatch.setitem(sys.modules, "notebook", module)
    exec(source, vars(module))
    return Fingerprint(module.Mine(**parameters)).digest


@pytest.mark.parametrize(
    ("old", "new"),
    [("SHARE = 2", "SHARE = 3"), ("return SHARE", "return -SHARE"), ("return self", "return 0")],
)
def test_the_hash_follows_all_the_code_that_a_class_uses(old, new, monkeypatch):
    assert digest_of(SOURCE.replace(old, new), monkeypatch) != digest_of(SOURCE, monkeypatch)


def test_the_hash_follows_parameters_but_not_comments_or_other_code(monkeypatch):
    plain = digest_of(SOURCE, monkeypatch)
    assert digest_of(f"# A comment\ndepth = 1\n{SOURCE}", monkeypatch) == plain
    assert digest_of(SOURCE, monkeypatch, depth=2) != plain
    long, changed = np.zeros(5000), np.eye(1, 5000, 2500)[0]
    assert len({digest_of(SOURCE, monkeypatch, depth=array) for array in (long, changed)}) == 2


def test_the_hash_notices_a_package_installed_again(tmp_path, monkeypatch):
    (tmp_path / "site-packages").mkdir()
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    digests = set()
    for source in (SOURCE, SOURCE.replace("SHARE = 2", "SHARE = 30")):
        (tmp_path / "site-packages/installed.py").write_text(source)
        fingerprint._edition.cache_clear()
        digests.add(make_variants("installed:Mine")[0].fingerprint)
        del sys.modules["installed"]
    assert len(digests) == 2


def test_a_method_may_be_named_by_its_file(tmp_path, monkeypatch):
    (tmp_path / "drafts").mkdir()
    (tmp_path / "drafts/my-new.py").write_text(SOURCE, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    study = run_study(blobs(0), "./drafts/my-new.py:Mine", folds=2, control="drafts.my-new:Mine")
    assert (study.control, study.results["reduction"].round(1).tolist()) == ("Mine", [0.5, 0.5])


def test_warnings_are_summed_up_once_also_for_stored_fits(tmp_path, capfd):
    methods = {"hasty": LogisticRegression(max_iter=1)}
    for _ in range(2):
        with pytest.warns(UserWarning, match="hasty warned in 3 fits.*ConvergenceWarning") as given:
            run_study(blobs(0), methods, folds=3, output=tmp_path)
        assert len(given) == 1
    assert not capfd.readouterr().err


def test_lists_make_variants():
    variants = make_variants({"lvq3": {"alpha": [0.1, 0.2], "iterations": [5, 6], "window": 0.3}})
    assert [v.name for v in variants] == [
        f"LVQ3 alpha={alpha} iterations={count}" for alpha in (0.1, 0.2) for count in (5, 6)
    ]
    assert [v.estimator.window for v in variants] == [0.3] * 4
    with pytest.raises(InputError, match="name of its own"):
        make_variants([KNeighborsClassifier(1), KNeighborsClassifier(3)])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("fold = 5\nmethods = '1nn'", "Did you mean 'folds'"),
        ("methods = ['ipad']", "Did you mean 'IPADE'"),
        ("[methods.ipade]\niteration = 5", "Did you mean 'iterations'"),
        ("[methods.ipade]\niterations = [5, '5O']", "iterations must be"),
        ("[methods.ipade]\niterations = []", "0 variants"),
        ("[methods.t]\nuse = 'sklearn.tree:DecisionTreeClassifier'\nmax_depth = -1", "max_depth"),
        ("[methods.t]\nuse = 'sklearn.tree:Tree'", "Cannot import"),
        ("methods = 'sklearn.preprocessing:MinMaxScaler'", "neither fit and predict"),
        ("methods = 'Mine'", "file.py:Name"),
        ("methods = 'absent.py:Mine'", "Cannot import"),
        ("methods = 5", "neither fit and predict"),
        ("methods = '1nn'\nsnap = 'no'", "True or False"),
        ("methods = '1nn'\nlabel_noise = 10", "from 0 to 1"),
        ("methods = '1nn'\nscorers = ['f1_makro']", "Did you mean 'f1_macro'"),
        ("methods = '1nn'\nscorers = ['roc_auc']", "needs decision_function"),
        ("methods = '1nn'\nselect_by = 'best'", "select_by"),
        ("methods = '1nn'\ncontrol = 'ipade'", "Unknown control"),
        ("methods = '1nn'\nonly = ['z']", "Unknown data set"),
        ("methods = '1nn'\ntime_limit = '1h'", "time_limit"),
        ("methods = '1nn'\ntest_data = 'data/a.dat'", "one training file"),
        ("methods = '1nn'\nheader = 'no'", "true or false"),
        ("methods = '1nn'\nfeatures = 2", "list of columns"),
        ("format = '1'", "whole number"),
        ("methods = 1nn", "not valid TOML"),
        ("", "Name the methods"),
    ],
)
def test_a_typo_is_refused_before_any_fit(tmp_path, text, message):
    write_blobs(tmp_path / "data", "ab")
    (tmp_path / "study.toml").write_text(f"data = 'data'\n{text}")
    done = rankwise("run", tmp_path / "study.toml", "-o", tmp_path / "out")
    assert done.exit_code == 2
    assert message in done.stderr
    assert not (tmp_path / "out/results.csv").exists()


def test_the_command_line_replaces_only_what_it_gives(tmp_path):
    write_blobs(tmp_path / "data", "ab")
    text = "folds = 4\nseed = 7\nmethods = ['1nn']\n[[data]]\npath = 'data/a.dat'\nname = 'first'"
    (tmp_path / "study.toml").write_text(text)
    done = rankwise("run", tmp_path / "study.toml", "--folds", 2, "-o", tmp_path / "out")
    assert "first: 90 rows, 3 features, class column 'class', 2 stratified folds" in done.stdout
    assert "seed 7" in (tmp_path / "out/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("methods", "options", "message"),
    [
        ("1nn", {"repeats": 1001}, "limit of 1,000"),
        ({"lvq3": {"iterations": list(range(1001))}}, {}, "1,001 variants"),
        ("1nn", {"folds": 1001, "repeats": 1000}, "1,001,000 fits"),
        ("1nn", {"folds": 100_000, "repeats": 1000}, "100,000,000 fits"),
        ("1nn", {"folds": 100_001}, "too few"),
        ("1nn", {"progress": True}, "must be a function"),
        ("1nn", {"output": 3}, "must be a path"),
    ],
)
def test_a_study_past_a_limit_or_with_a_wrong_argument_is_refused(methods, options, message):
    rows = np.arange(100_000)
    with pytest.raises(InputError, match=message):
        run_study((rows[:, None] / 7, rows % 2), methods, **{"progress": no_fit} | options)


def test_a_reducers_limit_on_rows_is_checked_first(monkeypatch):
    monkeypatch.setattr(OneNN, "most_rows", 50)
    with pytest.raises(InputError, match="at most 50 rows"):
        run_study(blobs(0), "1nn", progress=no_fit)


@pytest.mark.parametrize(
    ("name", "count"), [("ipade", 9), ("ipade-tuned", 21), ("ipade-table11", 4), ("george", 18)]
)
def test_the_shipped_studies_name_real_methods(name, count):
    assert len(make_variants(read_study_file(f"study:{name}")["methods"])) == count


def test_a_study_file_from_a_later_release_is_refused(tmp_path):
    (tmp_path / "study.toml").write_text("format = 2\nnew_setting = true")
    with pytest.raises(InputError, match=r"format '2'.*Upgrade"):
        read_study_file(tmp_path / "study.toml")


def test_a_score_that_a_rare_class_leaves_undefined_is_named_with_a_command_that_works(tmp_path):
    for seed, rare in enumerate((2, 30)):
        rows = np.c_[blobs(seed)[0], np.arange(90) < rare]
        np.savetxt(tmp_path / f"rare{rare}.csv", rows, delimiter=",")
    methods = "sklearn.tree:DecisionTreeClassifier,sklearn.naive_bayes:GaussianNB"
    options = "--methods", methods, "--scorers", "roc_auc", "--folds", 3, "-o", tmp_path / "é t"
    result = rankwise("run", tmp_path, *options)
    assert result.exit_code == 1
    assert "test_roc_auc is undefined in folds of rare2." in result.output
    assert rankwise(*shlex.split(result.output.rpartition("rule: rankwise")[2])).exit_code == 0
