"""How each kind of block is run, in the current folder. Each runner returns what was printed."""

import io
import json
import os
import re
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import redirect_stdout, suppress
from decimal import Decimal
from pathlib import Path

import pytest

from manual import stand_ins
from manual.mentions import ON_THE_CLONE, check_clone_command
from support import program, rankwise

_PYTHON = shlex.quote(sys.executable)
_PRELUDE = f"""
set -eo pipefail
rankwise() {{ {_PYTHON} -P {shlex.quote(stand_ins.__file__)} "$@"; }}
python() {{ {_PYTHON} "$@"; }}
dask() {{ {_PYTHON} -m dask "$@"; }}
"""
_GAPS = ("...", "…")


def run_block(block, printed):
    """Run a block, given what the one before it printed."""
    if block.title:
        Path(block.title).parent.mkdir(parents=True, exist_ok=True)
        Path(block.title).write_text(block.code, encoding="utf-8")
    if block.kind in ("text", "json") and not block.title:
        {"text": _check_text, "json": _check_json}[block.kind](block.code, printed)
    elif block.kind == "toml":
        name = block.title or "study.toml"
        Path(name).write_text(block.code, encoding="utf-8")
        return _shell(f"rankwise run {name} -o from-{Path(name).stem}")
    elif block.kind == "python":
        return _python(block.code)
    elif not block.title:
        runners = {"sh": _shell, "latex": _latex}
        assert block.kind in runners, f"No test runs a block of the kind {block.kind!r}."
        return runners[block.kind](block.code)
    return printed


def _python(code):
    with stand_ins.local_catalogue(), redirect_stdout(io.StringIO()) as printed:
        exec(code, {"__name__": "__main__"})
    return printed.getvalue()


def _shell(code):
    if os.name == "nt":
        pytest.skip("needs a POSIX shell")
    lines = []
    for line in _on_loopback(code).splitlines():
        if ON_THE_CLONE.match(line):
            check_clone_command(line)
        else:
            lines.append(line)
    command = [program("bash"), "-c", _PRELUDE + "\n".join(lines)]
    # Files, since a pipe would stay open for as long as a job in the background does.
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        shell = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=out, stderr=err, start_new_session=True
        )
        try:
            shell.wait(timeout=1200)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(shell.pid, signal.SIGKILL)
        out.seek(0), err.seek(0)
        assert shell.returncode == 0, err.read().decode()[-3000:]
        return out.read().decode()


def _on_loopback(code):
    """Put Dask's scheduler and worker in the background, on a free port of this machine."""
    if "dask scheduler" not in code:
        return code
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    local = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"
    code = re.sub(r"(dask scheduler[^#&\n]*).*", rf"\1 {local} --port {port} &", code)
    code = re.sub(r"(dask worker[^#&\n]*).*", rf"\1 {local} &", code)
    return re.sub(r"tcp://\S+", f"tcp://127.0.0.1:{port}", code)


def _latex(code):
    """Compile beside a report's files. A line of dots stands between the preamble and the text."""
    latex = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "paper"]
    rankwise("report", "results.csv", "--control", "IPADE", "--higher-is-better", "-o", "paper")
    preamble, _, body = code.rpartition("\n...\n")
    Path("paper/paper.tex").write_text(
        f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\\bibliographystyle{{plain}}\n"
        f"{body}\n\\end{{document}}\n",
        encoding="utf-8",
    )
    citing = [[program("bibtex"), "paper"], latex] if r"\bibliography{" in code else []
    for command in [latex, *citing, latex]:
        done = subprocess.run(command, cwd="paper", capture_output=True)
        log = done.stdout.decode(errors="replace")
        assert done.returncode == 0, log[-1500:]
    assert "undefined" not in log
    return log


def _check_text(shown, printed):
    printed = " ".join(printed.split())
    for piece in re.split(r"\n|\.\.\.|…", shown):
        assert " ".join(piece.split()) in printed, f"{piece!r} is not in {printed!r}"


def _check_json(shown, printed):
    real, _ = json.JSONDecoder().raw_decode(printed, printed.index("{"))
    _check_part(json.loads(shown, parse_float=Decimal), real)


def _check_part(shown, real):
    """Keys and items may be left out, and numbers rounded."""
    if shown in _GAPS:
        return
    if isinstance(shown, dict):
        for key in shown.keys() - _GAPS:
            _check_part(shown[key], real[key])
    elif isinstance(shown, list):
        assert len(shown) <= len(real) + 1
        for item, real_item in zip(shown, real, strict=False):
            if item in _GAPS:
                break
            _check_part(item, real_item)
    elif isinstance(shown, Decimal):
        assert Decimal(real).quantize(shown) == shown
    else:
        assert shown == real
