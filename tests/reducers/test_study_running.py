"""However a study is run or stopped, its scores are the same."""

import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing, suppress

import pandas as pd
import psutil
import pytest
from distributed import Client
from numba.core import compiler_lock
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from studies import blobs, scores, write_blobs

from rankwise.reducers import InputError, OneNN, run_study
from rankwise.reducers.study import run
from rankwise.reducers.study.file import read_study_file
from support import rankwise

# A shell hands Ctrl-C to its background jobs as ignored, so the program restores it.
RANKWISE = (
    sys.executable,
    "-c",
    "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
    "from rankwise.cli import main; main()",
)
# Slow enough to be stopped midway, and random through the global generator.
OWN_METHOD = """
import time
import numpy as np

class Half:
    def fit_resample(self, X, y):
        time.sleep(0.03)
        kept = np.random.permutation(len(y))[::2]
        return X[kept], y[kept]
"""
STUDY = """
data = "data"
folds = 8
repeats = 2
label_noise = 0.1
[methods]
half = "halving:Half"
ipade = { iterations = [20, 40] }
"""


class Unruly(ClassifierMixin, BaseEstimator):
    def __init__(self, trouble=None):
        self.trouble = trouble

    def fit(self, X, y):
        if self.trouble == "hangs":
            time.sleep(600)
        if self.trouble == "dies":
            psutil.Process().kill()
        if self.trouble == "compiles":
            with compiler_lock.global_compiler_lock:
                time.sleep(1.5)
            return self
        if self.trouble == "exits":
            sys.exit("enough")
        return 1 / 0

    def predict(self, X):
        return [0] * len(X)


@pytest.fixture(scope="module")
def study_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    write_blobs(folder / "data", "ab")
    (folder / "halving.py").write_text(OWN_METHOD)
    (folder / "study.toml").write_text(STUDY)
    return folder / "study.toml"


@pytest.fixture(scope="module")
def one_job(study_file):
    study = run_study(**read_study_file(study_file))
    assert len(study.results) == 96
    assert study.failures.empty
    return scores(study.results)


@pytest.fixture
def start(tmp_path):
    """Start a program in a group of its own. It ends with the test, and its workers with it."""

    with ExitStack() as stack:

        def started(*command, **options):
            command = list(map(str, command))
            process = subprocess.Popen(command, cwd=tmp_path, start_new_session=True, **options)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        yield started


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def fits_in(folder):
    with suppress(sqlite3.OperationalError):
        address = f"{(folder / 'fits.sqlite').as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True)) as database:
            return database.execute("SELECT count(*) FROM fits").fetchone()[0]
    return 0


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_two_jobs_score_as_one(study_file, one_job):
    assert scores(run_study(**read_study_file(study_file), jobs=2).results) == one_job


@pytest.mark.skipif(os.name == "nt", reason="It sends Ctrl-C to a process group")
def test_a_killed_and_an_interrupted_run_are_carried_on(study_file, one_job, tmp_path, start):
    out = tmp_path / "out"
    killed = start(*RANKWISE, "run", study_file, "-o", out, stderr=subprocess.DEVNULL)
    wait_until(lambda: fits_in(out) >= 5)
    workers = psutil.Process(killed.pid).children()
    killed.kill()
    wait_until(lambda: all(map(has_ended, workers)))

    interrupted = start(
        *RANKWISE, "run", study_file, "-o", out, stderr=subprocess.PIPE, encoding="utf-8"
    )
    before = fits_in(out)
    wait_until(lambda: fits_in(out) >= before + 3)
    os.killpg(interrupted.pid, signal.SIGINT)
    message = interrupted.communicate(timeout=60)[1]
    assert interrupted.returncode == 130
    assert message.lstrip().startswith("Stopped")
    assert "Traceback" not in message

    study = run_study(**read_study_file(study_file), output=out)
    assert 8 <= study.reused < 96
    assert scores(study.results) == one_job


def test_a_dask_cluster_scores_alike_though_a_worker_dies(study_file, one_job, tmp_path, start):
    dask = [sys.executable, "-m", "dask"]
    on_loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common = [*on_loopback, "--scheduler-file", tmp_path / "scheduler.json"]
    start(*dask, "scheduler", "--port", 0, *common, stderr=subprocess.DEVNULL)
    # The workers cannot import the study's own method: it is not in their folder.
    worker = [*dask, "worker", "--nthreads", 1, "--no-nanny", *common]
    victim, _ = (start(*worker, stderr=subprocess.DEVNULL) for _ in range(2))
    with Client(scheduler_file=tmp_path / "scheduler.json", set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)

        def kill_one(done, total):
            if done == 10:
                victim.kill()

        settings = read_study_file(study_file)
        study = run_study(**settings, scheduler=client.scheduler.address, progress=kill_one)
        assert len(client.nthreads()) == 1
    assert scores(study.results) == one_job


def test_fits_that_raise_hang_or_die_are_recorded_and_the_rest_go_on(tmp_path):
    troubles = ["raises", "exits", "hangs", "dies", "compiles"]
    methods = {trouble: Unruly(trouble) for trouble in troubles} | {"1NN": OneNN()}
    data = write_blobs(tmp_path / "data", "ab")
    settings = {"test_data": data / "b.dat", "time_limit": 1, "output": tmp_path / "out"}
    results = run_study(data / "a.dat", methods, **settings).results
    assert results["status"].tolist() == ["failed"] * 4 + ["ok"] * 2
    assert results["seconds"][4] < 1
    causes = ["ZeroDivisionError", "SystemExit: enough", "time limit of 1 s", "process died"]
    for cause, error in zip(causes, results["error"], strict=False):
        assert cause in error

    def count_kept(done, total):
        raise InputError(done)

    # Only the fit that ran out of time would be sure to fail again, and only under that limit.
    for limit, kept in ((1, "3"), (5, "2")):
        with pytest.raises(InputError, match=kept):
            run_study(
                data / "a.dat", methods, **settings | {"time_limit": limit}, progress=count_kept
            )


class Brittle(DummyClassifier):
    """Quick, until it kills its process on the smallest data set."""

    def fit(self, X, y):
        if len(y) < 10:
            psutil.Process().kill()
        X[:], y[:] = 0, 0
        return super().fit(X, y)

    def predict(self, X):
        X[:] = 0
        return super().predict(X)


def test_a_method_harms_no_other_that_shares_its_process_and_data(monkeypatch):
    monkeypatch.setattr(run, "_BATCH_SECONDS", 100)
    X, y = blobs(0)
    data = {
        str(rows): {"path": (X[:rows], y[:rows]), "test_data": blobs(1)} for rows in range(10, 16)
    }
    data["tiny"] = {"path": (X[:9], y[:9]), "test_data": blobs(1)}
    results = run_study(data, [Brittle(), "1nn"]).results
    failed = results.query("status != 'ok'")
    assert failed[["dataset", "method"]].to_numpy().tolist() == [["tiny", "Brittle"]]
    assert scores(results.query("method == '1NN'")) == scores(run_study(data, "1nn").results)


def test_a_batch_that_kills_dask_workers_fails_only_the_fit_to_blame(monkeypatch):
    class Fragile(run.Local):
        def outcomes(self, future):
            found = future.result()
            return None if any(outcome["prototypes"] == 9 for outcome in found) else found

    monkeypatch.setattr(run, "_BATCH_SECONDS", 100)
    monkeypatch.setattr(run, "Local", Fragile)
    X, y = blobs(0)
    data = {str(n): {"path": (X[:n], y[:n]), "test_data": blobs(1)} for n in range(9, 16)}
    assert run_study(data, "1nn").failures["dataset"].tolist() == ["9"]


def test_the_command_can_start_its_workers_before_any_large_import():
    large = "{'numba', 'pandas', 'scipy', 'sklearn'}"
    code = f"import sys, rankwise.cli.run; print(sorted({large} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "[]"


def test_failures_are_summed_up_once_with_status_1(tmp_path):
    data, out = write_blobs(tmp_path / "data", "ab"), tmp_path / "out"
    # It cannot fit negative numbers.
    methods = "1nn,sklearn.naive_bayes:MultinomialNB"
    done = rankwise("run", data, "--methods", methods, "--prepare", "none", "-o", out)
    assert done.exit_code == 1
    assert done.stderr.count("Negative values") == 1
    statuses = pd.read_csv(out / "results.csv")["status"]
    assert statuses.value_counts().to_dict() == {"ok": 20, "failed": 20}
    assert rankwise("report", out, "--failed-runs", "worst", "-o", out).exit_code == 0
