"""Any command, on a machine or in a shell that is against it."""

import errno
import os
import subprocess
import sys
from importlib.metadata import version

import pytest

from rankwise.cli import main
from support import ROOT, program, rankwise

EXAMPLE = ROOT / "stats/examples/ipade_accuracy.csv"
COMMAND = [sys.executable, "-c", "from rankwise.cli import main; main()"]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's devices and limits")


def in_shell(line, *arguments):
    """Run a shell line in which "$@" is rankwise with these arguments."""
    command = [program("bash"), "-c", line, "bash", *COMMAND, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_the_version_is_shown():
    assert rankwise("--version").stdout == f"rankwise, version {version('rankwise')}\n"


def test_a_mistyped_command_gets_a_suggestion():
    done = rankwise("comapre")
    assert (done.exit_code, "Did you mean 'compare'?" in done.stderr) == (2, True)


def test_work_goes_on_when_nobody_reads_the_output(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    output = tmp_path / "petits résultats.csv"
    arguments = ["reduce", "iris.csv", "--method", "1nn", "--no-holdout", "-o", output]
    (tmp_path / "iris.csv").write_text("x,class\n1,a\n2,a\n5,b\n6,b\n", encoding="utf-8")
    done = subprocess.run([*COMMAND, *arguments], cwd=tmp_path, stdout=writer, stderr=writer)
    os.close(writer)
    assert (done.returncode, len(output.read_bytes().splitlines())) == (0, 5)


@on_linux
@pytest.mark.parametrize(
    ("line", "arguments", "status", "message"),
    [
        ('"$@" >&-', ["compare", EXAMPLE], 0, ""),
        ('"$@" <&-', ["compare", "-"], 2, "empty"),
        ('"$@" >/dev/full', ["compare", EXAMPLE], 2, "No space left"),
        ('PYTHONUNBUFFERED= "$@" >/dev/full', ["--help"], 2, "No space left"),
        ('ulimit -v 50000; "$@"', ["compare", EXAMPLE], 1, "Out of memory"),
        ('ulimit -v 590000; "$@"', ["reduce", EXAMPLE, "-o", "new.csv"], 1, "Out of memory"),
    ],
)
def test_a_closed_stream_or_a_limit_gives_no_traceback(line, arguments, status, message):
    done = in_shell(line, *arguments)
    assert (done.returncode, len(done.stderr.splitlines())) == (status, bool(message))
    assert message in done.stderr


@on_linux
def test_a_studys_workers_need_no_streams(tmp_path):
    arguments = ["run", "sklearn:iris", "--methods", "1nn", "--folds", "2", "-o", tmp_path]
    assert in_shell('"$@" <&- >&- 2>&-', *arguments).returncode == 0


def test_a_locale_without_accents_is_named(monkeypatch):
    monkeypatch.setattr(sys, "getfilesystemencoding", lambda: "ascii")
    monkeypatch.setattr(main.get_command(None, "demo"), "callback", lambda **_: "\udcc3".encode())
    assert "PYTHONUTF8=1" in rankwise("demo").stderr


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (KeyboardInterrupt(), 130, "Stopped."),
        (MemoryError(), 1, "Out of memory"),
        (PermissionError(errno.EACCES, "Permission denied", "out"), 2, "'out': Permission denied"),
    ],
)
def test_what_stops_a_command_is_named(error, status, message, monkeypatch):
    def stop(**_):
        raise error

    monkeypatch.setattr(main.get_command(None, "demo"), "callback", stop)
    done = rankwise("demo")
    assert (done.exit_code, message in done.stderr) == (status, True)


def test_our_own_faults_keep_their_traceback(monkeypatch):
    monkeypatch.setattr(main.get_command(None, "demo"), "callback", lambda **_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        rankwise("demo")
