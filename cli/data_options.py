"""Options of the commands that read data files."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from rankwise.cli.completion import complete_methods
from rankwise.cli.option_kinds import assignments_option, choice_option
from rankwise.reducers.data.prepare import PREPARATIONS

Command = TypeVar("Command", bound=Callable[..., Any])

prepare_option = choice_option(
    "--prepare", PREPARATIONS, "How features are scaled and encoded.", "standard"
)
_DATA_OPTIONS = (
    click.option(
        "--target",
        metavar="COL",
        help="The class column, by name or by number from 1. By default the one called class, "
        "label or target, or else the last.",
    ),
    click.option("--features", metavar="A,B", help="Use only these columns."),
    click.option("--ignore", metavar="A,B", help="Leave these columns out."),
    click.option("--nominal", metavar="A,B", help="Take these columns as categories."),
    click.option("--header/--no-header", default=None, help="Whether the first row has names."),
    choice_option("--decimal", ("point", "comma"), "The decimal mark, where it is in doubt."),
    click.option("--sheet", help="The sheet of a workbook."),
)
_METHOD_OPTIONS = (
    click.option(
        "--method",
        default="auto",
        show_default=True,
        help="One that `rankwise methods` lists.",
        shell_complete=complete_methods,
    ),
    assignments_option(
        "--set", "parameters", metavar="NAME=VALUE", text="Set a parameter of the method."
    ),
    click.option("--seed", default=0, show_default=True, help="For everything that is random."),
    prepare_option,
)


def data_options(command: Any) -> Any:
    for option in reversed(_DATA_OPTIONS):
        command = option(command)
    return command


def method_options(command: Any) -> Any:
    for option in reversed(_METHOD_OPTIONS):
        command = option(command)
    return command


def new_file_option(text: str) -> Callable[[Command], Command]:
    return click.option("-o", "--output", required=True, type=click.Path(path_type=Path), help=text)
