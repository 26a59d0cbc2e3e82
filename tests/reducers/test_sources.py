"""Partitions, named data sets and downloads. Nothing here leaves the machine."""

import functools
import http.server
import shutil
import threading

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.utils import Bunch
from studies import blobs, no_fit, scores, write_blobs

from rankwise.reducers import InputError, run_study
from rankwise.reducers.data import download
from rankwise.reducers.data.catalogue import catalogue
from rankwise.reducers.data.partitions import read_partitions
from rankwise.reducers.data.reading import read_dataset
from support import keel_text, rankwise, shared


@pytest.fixture(autouse=True)
def offline(tmp_path, monkeypatch):
    monkeypatch.setenv("RANKWISE_DATA", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "ADDRESSES", ())
    monkeypatch.setattr(datasets, "fetch_openml", None)


@pytest.fixture
def site(tmp_path):
    (tmp_path / "site").mkdir()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def write_partitions(folder, name, X, y, count):
    folder.mkdir(parents=True, exist_ok=True)
    lines = np.array(keel_text(X, y).splitlines())
    header, rows, folds = lines[: -len(y)], lines[-len(y) :], np.arange(len(y)) % count + 1
    for fold in range(1, count + 1):
        for part, chosen in (("tra", folds != fold), ("tst", folds == fold)):
            text = "\n".join([*header, *rows[chosen]])
            (folder / f"{name}-{count}-{fold}{part}.dat").write_text(text)
    return folds


def publish_iris(folder, rows=150):
    X, y = datasets.load_iris(return_X_y=True)
    write_partitions(folder / "parts", "iris", X[:rows], y[:rows], 10)
    shutil.make_archive(folder / "iris-10-fold", "zip", folder / "parts")


def fetch(*arguments):
    return rankwise("fetch", *arguments)


def test_partitions_score_as_the_whole_set_with_its_folds(tmp_path):
    folds = write_partitions(tmp_path / "sets/monk-2", "monk-2", *blobs(0), 3)
    whole = write_blobs(tmp_path / "whole", ["monk-2"])
    (whole / "monk-2.folds.txt").write_text("\n".join(map(str, folds)))
    expected = scores(run_study(whole, "1nn,lvq3").results)
    archive = shutil.make_archive(tmp_path / "monk-2-3-fold", "zip", tmp_path / "sets")
    files = list((tmp_path / "sets/monk-2").iterdir())
    for data in (tmp_path / "sets", tmp_path / "sets/monk-2", files, archive):
        assert scores(run_study(data, "1nn,lvq3").results) == expected
    redrawn = run_study(archive, "1nn", folds=5).datasets
    assert redrawn.loc[0, ["rows", "folds", "fold_source"]].tolist() == [90, 5, "stratified"]


def test_a_partition_that_differs_from_the_first_is_read_as_it_is(tmp_path):
    write_partitions(tmp_path, "a", *blobs(0), 3)
    with (tmp_path / "a-3-2tra.dat").open("a") as file:
        file.write("\n7, 8, 9, 1")
    for fold, pair in read_partitions(tmp_path.iterdir()).items():
        for part, found in zip(("tra", "tst"), pair, strict=True):
            expected = read_dataset(tmp_path / f"a-3-{fold}{part}.dat")
            assert found.fingerprint() == expected.fingerprint()


def test_a_missing_partition_is_named(tmp_path):
    write_partitions(tmp_path, "a", *blobs(0), 3)
    for part in ("tra", "tst"):
        (tmp_path / f"a-3-3{part}.dat").unlink()
    with pytest.raises(InputError, match="a-3-3tra"):
        run_study(tmp_path, "1nn", progress=no_fit)
    pair = run_study(tmp_path / "a-3-1tra.dat", "1nn", test_data=tmp_path / "a-3-1tst.dat")
    assert pair.datasets.loc[0, ["rows", "test_rows"]].tolist() == [60, 30]


def test_keels_own_partitions_give_the_published_accuracy():
    folder = shared("datasets/keel-partitions")
    summary = run_study(folder, "1nn", prepare="keel", ignore_zero_distance=True).summary
    assert summary["dataset"].tolist() == ["iris", "lymphography"]
    assert summary["test_accuracy"].round(4).tolist() == [0.9333, 0.7387]


@pytest.mark.parametrize("prepare", ["standard", "keel", "none"])
def test_text_and_gaps_score_alike_from_any_source(tmp_path, prepare):
    X, y = blobs(0)
    frame = pd.DataFrame(X.round(2), columns=list("uvw")).mask(np.abs(X) > 12)
    frame["colour"] = np.array(["red", "blue", "green", None])[np.arange(90) % 4]
    frame["class"] = np.array(["a", "b", "c"])[y]
    frame.to_csv(tmp_path / "set.csv", index=False)
    frame.to_parquet(tmp_path / "set.parquet")
    sources = ({"set": frame}, tmp_path / "set.csv", tmp_path / "set.parquet")
    first, *others = (
        scores(run_study(s, "1nn", folds=2, prepare=prepare).results) for s in sources
    )
    assert first["status"] == ["ok", "ok"]
    assert others == [first, first]


def test_a_table_beside_keel_files_is_passed_over_and_named(tmp_path):
    data = write_blobs(tmp_path / "data", "a")
    (data / "index.csv").write_text("name,rows\na,90\n")
    study = run_study(data, "1nn", folds=2)
    assert study.datasets["dataset"].tolist() == ["a"]
    assert "index.csv" in study.notes[0]


def test_a_study_that_is_written_among_its_data_carries_on(tmp_path):
    np.savetxt(tmp_path / "a.csv", np.column_stack(blobs(0)), delimiter=",")
    run_study(tmp_path, "1nn", folds=2, output=tmp_path)
    assert run_study(tmp_path, "1nn", folds=2, output=tmp_path, progress=no_fit).reused == 2


def test_bundled_and_openml_sets(monkeypatch):
    def fetch_openml(*, data_id, **_):
        if data_id not in (187, 2):
            raise OSError("no such set")
        frame = datasets.load_wine(as_frame=True).frame.rename(columns={"target": "cultivar"})
        return Bunch(
            frame=frame.iloc[:, ::-1], target_names=["cultivar", "hue"][: 1 + (data_id == 2)]
        )

    monkeypatch.setattr(datasets, "fetch_openml", fetch_openml)
    found = run_study(["sklearn:iris", "openml:187"], "1nn", folds=2).datasets
    assert found[["dataset", "rows", "features", "classes"]].to_numpy().tolist() == [
        ["iris", 150, 4, 3],
        ["openml-187", 178, 13, 3],
    ]
    refused = {"openml:1": "no such set", "openml:2": "--target", "sklearn:irys": "mean 'iris'"}
    for name, message in refused.items():
        with pytest.raises(InputError, match=message):
            run_study(name, "1nn")


def test_a_fetched_set_is_kept_and_runs_by_name(tmp_path, site):
    with pytest.raises(InputError, match="rankwise fetch"):
        run_study("keel:iris", "1nn")
    publish_iris(tmp_path / "site/second")
    done = fetch("iris", "--from", f"{site}/first", "--from", f"{site}/second")
    assert (done.exit_code, done.stdout.splitlines()[0]) == (0, "iris: downloaded")
    shutil.rmtree(tmp_path / "site/second")
    assert "already there" in fetch("iris", "--from", site).stdout
    found = run_study("keel:all", "1nn", only="iris").datasets
    assert found.loc[0, ["dataset", "rows", "fold_source"]].tolist() == ["iris", 150, "given"]


def test_a_wrong_or_missing_download_is_not_kept(tmp_path, site):
    publish_iris(tmp_path / "site", rows=140)
    (tmp_path / "site/wine-10-fold.zip").write_text("<html>Moved</html>")
    done = fetch("iris", "wine", "zoo", "--from", site)
    assert done.exit_code == 2
    for cause in ("has 140 rows", "no archive", "404"):
        assert cause in done.stdout
    assert not list((tmp_path / "cache").iterdir())


def test_the_catalogue_has_the_sizes_of_the_reference_copies():
    index = pd.read_csv(shared("datasets/keel/index.csv"), index_col=0)
    assert [entry.name for entry in catalogue()] == list(index.index)
    for entry in catalogue():
        known = index.loc[entry.name]
        assert known["rows"] in (entry.rows, entry.complete_rows)
        assert (known["features"], known["classes"]) == (entry.features, entry.classes)
