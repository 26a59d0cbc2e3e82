"""`rankwise report`."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from rankwise._files.errors import listed
from rankwise._files.study_folder import RECORD
from rankwise.cli.option_kinds import assignments_option, names_option, output_option
from rankwise.cli.options import comparison_options, comparisons
from rankwise.cli.terminal import say, show
from rankwise.cli.tradeoff import write_tradeoff
from rankwise.reports import Report
from rankwise.reports.outline import FIGURE_NAMES
from rankwise.reports.sections.notes import notes
from rankwise.reports.sections.summary import headlines
from rankwise.reports.sections.verdict import verdict
from rankwise.reports.style import ORDERS
from rankwise.reports.wording import measure_of
from rankwise.stats import Comparison
from rankwise.stats.reading.study import read_tables

_PRESENTATION = ("title", "digits", "labels", "highlight")


_OPTIONS = [
    click.option("--title", help="The report's title."),
    click.option("--digits", type=int, help="The decimals of scores in tables."),
    names_option("--order", f"The methods to put first in tables, or one of {', '.join(ORDERS)}."),
    assignments_option(
        "--label", "labels", metavar="NAME=LABEL", text="Show a method or data set by another name."
    ),
    click.option(
        "--highlight", metavar="NAME", help="Make this method stand out; no test changes."
    ),
    names_option("--pair", "The two methods of the scatter plot and the Bayesian triangle."),
    assignments_option(
        "--group",
        "groups",
        metavar="NAME=A,B",
        text="Also analyse these data sets alone. For a study, rows<2000 or the like will do.",
    ),
    names_option("--figures", f"Draw only these, or none: {', '.join(FIGURE_NAMES)}."),
]


@click.command("report")
@comparison_options
@output_option
def command(output: Path, **options: Any) -> None:
    """Write the report. RESULTS is one or more files of scores, a folder of them, or a study."""
    first, *others = options["results"]
    study = first if not others and (first / RECORD).is_file() else None
    if study and not options["per_dataset"] and len(read_tables(study)[0]) == 1:
        context = click.get_current_context()
        if unused := [
            option.opts[0]
            for option in context.command.params
            if option.name not in ("results", "output", "title")
            and context.get_parameter_source(str(option.name)) is ParameterSource.COMMANDLINE
        ]:
            say(f"A study of one data set has only this table, which ignores {listed(unused)}.\n")
        write_tradeoff(study, output, options["title"])
        return
    choices = {key: options.pop(key) for key in _PRESENTATION}
    order, pair, figures = (_split(options.pop(key)) for key in ("order", "pair", "figures"))
    choices |= {
        "order": order[0] if order in [[name] for name in ORDERS] else order,
        "pair": pair,
        "figures": [name for name in figures if name != "none"] if figures else None,
        "groups": {name: _split([members]) for name, members in options.pop("groups").items()},
        "study": study,
    }
    write_report(comparisons(**options), output, **choices)


for _option in _OPTIONS:
    _option(command)


def _split(lists: Iterable[str] | None) -> list[str]:
    """Split at commas, as a CSV file would be: a name with a comma goes in double quotes."""
    return [name.strip() for row in csv.reader(lists or (), skipinitialspace=True) for name in row]


def write_report(results: list[Comparison], output: Path, **choices: Any) -> None:
    """Save the report, and show each measure's outcome. `choices` are those of `Report`."""
    by_measure = {measure_of(result): result for result in results}
    report = Report(by_measure if len(results) > 1 else results[0], **choices)
    page = report.save(output)
    first, *others = results
    show(headlines(by_measure) if others else [*verdict(first), *notes(first)])
    show(report.lettering())
    say(f"Wrote {page} and {page.with_suffix('.tex')}.")
