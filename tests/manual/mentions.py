"""Checks of what the manual mentions without running it: commands, options, names and links."""

import pkgutil
import re
import shlex
import subprocess
import tomllib
from functools import cache
from urllib.parse import unquote, urlsplit

import click

from manual.pages import Page
from rankwise.cli import main
from rankwise.reducers import read_study_file
from support import ROOT, program

# These work on the clone, and would install packages or run this very test.
ON_THE_CLONE = re.compile(
    r"(make|pip|pytest|ruff|python3? (-m (pip|venv|pytest)|benchmarks/\S+))( |$)"
)


def check_span(span):
    if re.match(r"rankwise( |$)", span):
        _check_command(span.split()[1:])
    elif span.startswith("--"):
        _check_options(span.split(), [main, *_commands().values()])
    elif ON_THE_CLONE.match(span):
        check_clone_command(span)
    elif re.fullmatch(r"rankwise(\.\w+)+", span):
        pkgutil.resolve_name(span)
    elif re.fullmatch(r"(\.ci|benchmarks|cli|docs|files|reducers|reports|stats|tests)/\S*", span):
        assert list(ROOT.glob(span.rstrip("/"))), "no such path"


def check_clone_command(line):
    words = shlex.split(line, comments=True)
    if words[0] == "make":
        dry_run = [program("make"), "--dry-run", *words[1:]]
        done = subprocess.run(dry_run, cwd=ROOT, capture_output=True)
        assert done.returncode == 0, done.stderr
    elif "install" in words:
        target = re.fullmatch(r"\.(?:\[(.+)\])?", words[-1])
        assert target, "install from the clone, as in pip install '.[dask]'"
        project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
        assert set(re.findall(r"\w+", target[1] or "")) <= set(project["optional-dependencies"])
    elif "venv" not in words:
        assert all((ROOT / word).exists() for word in words if "/" in word), "no such path"


def check_link(link, path):
    address = urlsplit(link)
    if address.scheme:
        return
    target = path.parent / unquote(address.path) if address.path else path
    assert target.exists(), "no such file"
    if address.fragment:
        assert unquote(address.fragment) in Page.read(target).anchors(), "no such heading"


@cache
def _commands():
    return {name: main.get_command(None, name) for name in main.list_commands(None)}


def _check_command(words):
    command = main
    if words and words[0].islower() and not words[0].startswith("-"):
        assert words[0] in _commands(), "no such command"
        command = _commands()[words[0]]
    _check_options(words, [command])
    for word in words:
        if re.fullmatch("study:[a-z0-9-]+", word):
            read_study_file(word)


def _check_options(words, commands):
    """A value in capitals is a placeholder; any other must be among the option's choices."""
    for word, value in zip(words, [*words[1:], ""], strict=False):
        if not re.fullmatch(r"--?[a-z][a-z-]*", word) or word in ("-h", "--help"):
            continue
        options = [p for c in commands for p in c.params if word in (*p.opts, *p.secondary_opts)]
        assert options, f"no option {word}"
        if re.match("[a-z]", value) and all(isinstance(o.type, click.Choice) for o in options):
            known = {choice for option in options for choice in option.type.choices}
            assert set(value.split("|")) - {"…", "..."} <= known, f"{word} takes {sorted(known)}"
