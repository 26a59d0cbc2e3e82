"""`rankwise methods`."""

import inspect
import shutil
import textwrap

import click

from rankwise._files.imports import for_good
from rankwise.cli.completion import complete_methods
from rankwise.cli.terminal import say
from rankwise.reducers.registry import REDUCERS, method_name

_NARROWEST = 30


@click.command("methods")
@click.argument("name", required=False, shell_complete=complete_methods)
def command(name: str | None) -> None:
    """List the reducers with their parameters' defaults, or explain the one called NAME."""
    chosen = list(REDUCERS) if name is None else [method_name(name)]
    rows = [("Method", "Family", "Kind", "Parameters"), *map(_row, chosen)]
    widths = [max(len(row[column]) for row in rows) + 2 for column in range(3)]
    width = max(shutil.get_terminal_size().columns, sum(widths) + _NARROWEST)
    for row in rows:
        start = "".join(map(str.ljust, row, widths))
        lines = textwrap.wrap(row[-1], width - len(start), break_long_words=False)
        say(start + ("\n" + " " * len(start)).join(lines), bold=row is rows[0])
    if name is None:
        say("\n`rankwise methods NAME` explains a method and its parameters.")
    else:
        reducer = REDUCERS[chosen[0]]
        say(f"\n{inspect.getdoc(reducer)}\n\n{reducer.caveat}".rstrip())


def _row(name: str) -> tuple[str, str, str, str]:
    with for_good():
        from rankwise.reducers.data.settings import settable

        reducer = REDUCERS[name]
    defaults = (f"{key}={value}".replace(" ", "") for key, value in settable(reducer()).items())
    return name, reducer.family, reducer.kind, " ".join(defaults) or "none"
