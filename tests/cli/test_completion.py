"""Completion, in real shells."""

import os
import subprocess
import sys
import sysconfig

import pytest
from click.shell_completion import ShellComplete

from rankwise.cli import main
from support import program

# Each script loads the completion as the manual says, and prints what it offers for `rankwise re`.
SCRIPTS = {
    "bash": """
        eval "$(_RANKWISE_COMPLETE=bash_source rankwise)"
        COMP_WORDS=(rankwise re) COMP_CWORD=1
        _rankwise_completion rankwise
        echo "${COMPREPLY[@]}"
    """,
    "zsh": """
        compdef() { :; }
        _describe() { print -l ${(P)3}; }
        eval "$(_RANKWISE_COMPLETE=zsh_source rankwise)"
        words=(rankwise re) CURRENT=2
        _rankwise_completion || :
    """,
    "fish": """
        _RANKWISE_COMPLETE=fish_source rankwise | source
        complete --do-complete "rankwise re"
    """,
}


def offered(line):
    *words, typed = line.split(" ")
    found = ShellComplete(main, {}, "rankwise", "").get_completions(words, typed)
    return [item.value if item.type == "plain" else item.type for item in found]


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
@pytest.mark.parametrize("shell", SCRIPTS)
def test_a_shell_completes_commands(shell, tmp_path):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    done = subprocess.run(
        [program(shell), "-c", SCRIPTS[shell]],
        env=os.environ | {"PATH": path, "HOME": str(tmp_path)},
        capture_output=True,
        encoding="utf-8",
    )
    named = [name for name in main.list_commands(None) if name in done.stdout]
    assert named == ["report", "reduce", "regions"]
    assert shell == "bash" or "Shrink a data file" in done.stdout


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("--v", ["--version"]),
        ("compare --hi", ["--higher-is-better"]),
        ("compare a.csv --adjust hol", ["holm", "holland"]),
        ("compare ", ["file"]),
        ("reduce a.csv --method IP", ["ipade"]),
        ("methods lvq", ["lvqpru", "lvq3"]),
        ("run data --methods 1nn,ha", ["1nn,hart"]),
        ("run ", ["file"]),
        ("nothing ", list(main.list_commands(None))),
    ],
)
def test_options_and_values_are_completed(line, expected):
    assert sorted(offered(line)) == sorted(expected)


def test_completing_a_command_imports_none():
    code = """
import atexit, sys
from rankwise.cli import main
atexit.register(lambda: print(*sys.modules))
main(prog_name="rankwise")
"""
    asked = {"_RANKWISE_COMPLETE": "zsh_complete", "COMP_WORDS": "rankwise ", "COMP_CWORD": "1"}
    words = subprocess.check_output([sys.executable, "-c", code], env=os.environ | asked).split()
    assert b"compare" in words
    assert b"numpy" not in words
