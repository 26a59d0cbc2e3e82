"""The options that `compare` and `report` share, and the comparisons that they ask for."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from rankwise.stats import Comparison, compare, read_results, read_study
from rankwise.stats.comparison import ADJUSTMENTS
from rankwise.stats.gaps import MISSING_RULES
from rankwise.stats.omnibus import RANKINGS
from rankwise.stats.reading.options import CHOICES, ReadOptions
from rankwise.stats.scales import SCALES
from rankwise.stats.verdict import DECIDERS

Command = TypeVar("Command", bound=Callable[..., Any])


def _conditions(ctx: click.Context, _: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    conditions = {
        column: value for column, equals, value in (g.partition("=") for g in given) if equals
    }
    if len(conditions) < len(given):
        raise click.BadParameter("write it as COLUMN=VALUE, once for each column.", ctx)
    return conditions


def _choice(name: str, choices: Any, text: str, default: str | None = None) -> Any:
    kind = click.Choice(list(choices), case_sensitive=False)
    return click.option(name, type=kind, default=default, show_default=True, help=text)


def _names(name: str, text: str) -> Any:
    return click.option(
        name, metavar="A,B", multiple=True, help=text, callback=lambda _, __, given: given or None
    )


control_option = click.option(
    "--control", metavar="NAME", help="Compare this method with each other one, not all pairs."
)
output_option = click.option(
    "-o", "--output", required=True, type=click.Path(path_type=Path), help="The folder to write."
)

_OPTIONS = [
    click.argument("results", type=click.Path(path_type=Path)),
    control_option,
    click.option("--higher-is-better", is_flag=True, help="High scores are the good ones."),
    click.option("--lower-is-better", is_flag=True, help="With neither, a metric's name decides."),
    click.option("--alpha", default=0.05, show_default=True, help="The family-wise error rate."),
    _choice("--decide-by", DECIDERS, "Which test gives the verdict.", "wilcoxon"),
    _choice("--adjust", ADJUSTMENTS, "The adjustment for multiplicity.", "holm"),
    _choice(
        "--ranks", RANKINGS, "The ranking for the omnibus and z tests: aligned on like scales."
    ),
    _choice("--scales", SCALES, "Whether scores can be subtracted across data sets."),
    click.option("--score", metavar="NAME", help="The score column or metric to read."),
    _names("--dataset-column", "The columns that name a data set."),
    _names("--method-column", "The columns that name a method, in a long table."),
    _names("--run-column", "The columns that number folds or seeds."),
    click.option(
        "--where",
        metavar="COL=VALUE",
        multiple=True,
        callback=_conditions,
        help="Keep only the rows with this value.",
    ),
    click.option("--methods-in-rows", is_flag=True, help="Each row is a method."),
    _names("--only", "Compare only these methods."),
    _names("--exclude", "Leave these methods out."),
    _choice("--decimal", CHOICES["decimal"], "The decimal mark, for numbers such as 1,234."),
    _choice("--missing", MISSING_RULES, "What to do where a method has no score."),
    _choice("--failed-runs", CHOICES["failed_runs"], "What to do where only some runs have none."),
    _choice("--reruns", CHOICES["reruns"], "What to do with a run that appears twice."),
    _choice("--aggregate", CHOICES["aggregate"], "How runs become one score.", "mean"),
]


def comparison_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def comparisons(
    results: Path, higher_is_better: bool = False, lower_is_better: bool = False, **options: Any
) -> list[Comparison]:
    """Compare a results file, or every measure in a study's folder."""
    if higher_is_better and lower_is_better:
        raise click.UsageError("Give --higher-is-better or --lower-is-better, not both.")
    if higher_is_better or lower_is_better:
        options["higher_is_better"] = higher_is_better
    reading = {key: options.pop(key) for key in ReadOptions.__annotations__ if key in options}
    if not results.is_dir():
        return [compare(read_results(results, **reading), **options)]
    if "higher_is_better" in options and not reading.get("score"):
        raise click.UsageError(
            "A study's measures each have their own direction: accuracy is better when higher, "
            "and time when lower. Leave the direction out, or choose one measure with --score."
        )
    return [compare(scores, **options) for scores in read_study(results, **reading)]
