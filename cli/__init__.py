"""The command line: options in, library calls out. Each command's module is loaded on use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

from rankwise._files.errors import unknown_name
from rankwise._files.imports import for_good
from rankwise.cli.failures import explained
from rankwise.cli.memory import fit_the_limit
from rankwise.cli.streams import prepare_streams

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

# Listed here so that `rankwise --help` and completion import none of them.
_COMMANDS = {
    "compare": "Say which methods differ, in the terminal or as JSON.",
    "report": "Write the HTML and LaTeX report of a results table or a study.",
    "demo": "Write the report of the IPADE study's published tables.",
    "run": "Cross-validate reducers on data sets, and report the results.",
    "reduce": "Shrink a data file to a few prototypes.",
    "methods": "List the reducers and their parameters.",
    "regions": "Draw a reducer's prototypes and decision regions.",
    "picture": "Sample training rows from a drawing.",
    "fetch": "Download the IPADE study's data sets.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            if ctx.resilient_parsing:
                return None
            ctx.fail(str(unknown_name("command", cmd_name, _COMMANDS)))
        fit_the_limit(cmd_name)
        with for_good():
            return import_module(f"{__name__}.{cmd_name}").command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list["CompletionItem"]:
        from click.shell_completion import CompletionItem

        names = [name for name in _COMMANDS if name.startswith(incomplete)]
        options = click.Command.shell_complete(self, ctx, incomplete)
        return [*(CompletionItem(name, help=_COMMANDS[name]) for name in names), *options]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        prepare_streams()
        with explained():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with explained():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rankwise", prog_name="rankwise")
def main() -> None:
    """Compare methods over many data sets, and write the statistics for a paper."""
