import errno
import hashlib
import itertools
import json
import subprocess
import sys
from pathlib import Path

import pytest

from rankwise._files.errors import InputError
from rankwise._files.folder import write_files


def visible(folder):
    files = (p for p in folder.rglob("*") if p.is_file() and not p.name.startswith("."))
    return {p.relative_to(folder).as_posix(): p.read_text("utf-8") for p in files}


def test_our_files_are_replaced_and_others_kept(tmp_path):
    write_files(tmp_path, {"a": "1", "sub/stale": "1", "edited": "1"}, owner="test")
    (tmp_path / "edited").write_text("mine")
    (tmp_path / "sub/notes").write_text("mine")
    write_files(tmp_path, {"a": "2"}, owner="test")
    assert visible(tmp_path) == {"a": "2", "edited": "mine", "sub/notes": "mine"}


@pytest.mark.parametrize("name", ["a", "b"], ids=["edited", "never ours"])
def test_a_file_in_the_way_stops_everything(tmp_path, name):
    write_files(tmp_path, {"a": "1"}, owner="test")
    (tmp_path / name).write_text("mine")
    before = visible(tmp_path)
    with pytest.raises(InputError, match=f"'{name}'"):
        write_files(tmp_path, {"a": "2", "b": "2", "c": "2"}, owner="test")
    assert visible(tmp_path) == before


@pytest.mark.parametrize("exists", [False, True])
def test_a_full_disk_leaves_things_as_they_were(tmp_path, monkeypatch, exists):
    if exists:
        write_files(tmp_path / "out", {"a": "1", "b": "1"}, owner="test")
    before = sorted(tmp_path.rglob("*")), visible(tmp_path)
    write = Path.write_bytes

    def full_at_b(path, data):
        if path.name == "b":
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", full_at_b)
    with pytest.raises(InputError, match="No space"):
        write_files(tmp_path / "out", {"a": "2", "b": "2"}, owner="test")
    assert (sorted(tmp_path.rglob("*")), visible(tmp_path)) == before


@pytest.mark.parametrize("error", [KeyboardInterrupt, PermissionError])
@pytest.mark.parametrize("step", range(7))
def test_an_interrupted_swap_is_undone(tmp_path, monkeypatch, step, error):
    write_files(tmp_path, {"a": "1", "b": "1", "stale": "1"}, owner="test")
    before = sorted(tmp_path.rglob("*")), visible(tmp_path)
    swap, steps = Path.replace, itertools.count()

    def interrupted(path, target):
        if next(steps) == step:
            raise error
        return swap(path, target)

    with monkeypatch.context() as patch, pytest.raises((KeyboardInterrupt, InputError)):
        patch.setattr(Path, "replace", interrupted)
        write_files(tmp_path, {"a": "2", "new/c": "2", "b": "2"}, owner="test")
    assert (sorted(tmp_path.rglob("*")), visible(tmp_path)) == before
    write_files(tmp_path, {"a": "3"}, owner="test")
    assert visible(tmp_path) == {"a": "3"}


def test_the_next_run_recovers_from_a_killed_swap(tmp_path):
    write_files(tmp_path, {"a": "1", "b": "1"}, owner="test")
    script = """
import os, pathlib
from rankwise._files.folder import write_files
swap = pathlib.Path.replace
pathlib.Path.replace = lambda path, to: os._exit(9) if path.name == "b" else swap(path, to)
write_files(pathlib.Path(), {"a": "2", "b": "2"}, owner="test")
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 9
    write_files(tmp_path, {"a": "3", "b": "3"}, owner="test")
    assert [(tmp_path / name).read_text("utf-8") for name in "ab"] == ["3", "3"]


def test_a_link_to_nothing_is_in_the_way_too(tmp_path):
    try:
        (tmp_path / "a").symlink_to("on another disk")
    except OSError:
        pytest.skip("Windows allows links only with a privilege")
    with pytest.raises(InputError, match="'a'"):
        write_files(tmp_path, {"a": "1"}, owner="test")


def test_the_list_of_our_files_cannot_reach_outside_the_folder(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "mine").write_text("1")
    listing = {"files": {"../mine": [hashlib.sha256(b"1").hexdigest()]}}
    (tmp_path / "out/.rankwise-test.json").write_text(json.dumps(listing))
    write_files(tmp_path / "out", {"a": "1"}, owner="test")
    assert (tmp_path / "mine").exists()


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(InputError, match="not a folder"):
        write_files(tmp_path / "out", {"a": "1"}, owner="test")
