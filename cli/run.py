"""`rankwise run`. The workers start here, and load their libraries while `study` loads ours."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from rankwise._files.imports import for_good
from rankwise._files.study_folder import SELECTIONS
from rankwise.cli.completion import complete_methods
from rankwise.cli.data_options import data_options, prepare_option
from rankwise.cli.option_kinds import output_option
from rankwise.reducers.study.processes import started_early


@click.command("run")
@click.argument("data", nargs=-1, required=True, type=click.Path())
@click.option(
    "--methods",
    metavar="A,B",
    shell_complete=complete_methods,
    help="From `rankwise methods`, or your file.py:Class.",
)
@click.option("--only", metavar="A,B", help="Keep only the data sets with these names.")
@click.option("--folds", type=int, help="By default those given with the data, or else 10.")
@click.option("--repeats", type=int, help="Cross-validate this often, on new folds.")
@click.option(
    "--test-data", metavar="FILE", type=click.Path(), help="Test on this file, in place of folds."
)
@click.option("--label-noise", type=float, metavar="SHARE", help="Mislabel these training rows.")
@click.option("--seed", default=0, show_default=True, help="For the folds and the methods.")
@click.option("--snap/--no-snap", default=True, help="Under keel, keep discrete features discrete.")
@click.option(
    "--ignore-zero-distance/--no-ignore-zero-distance",
    help="Pass over prototypes that equal the row, as the IPADE study did.",
)
@click.option("--scorers", metavar="A,B", help="Further scikit-learn scorers, such as f1_macro.")
@click.option(
    "--select-by",
    type=click.Choice(SELECTIONS),
    help="Keep each method's best variant on each data set, by this accuracy.",
)
@click.option("--time-limit", type=float, metavar="SECONDS", help="Fail a fit that takes longer.")
@click.option("--jobs", "-j", type=int, help="Fits at once; -1 for one on each core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the fits on this Dask cluster.")
@prepare_option  # type: ignore[untyped-decorator]
@data_options
@click.option("--control", metavar="NAME", help="Report this method against each other one.")
@output_option
def command(data: tuple[str, ...], output: Path, **options: Any) -> None:
    """Cross-validate methods, and report. The same command carries on a study that has stopped.

    DATA are data files, folders of them, sklearn:NAME, openml:ID or keel:NAME. One may be a study
    file, FILE.toml or study:NAME, whose settings the other arguments replace.
    """
    ctx = click.get_current_context()
    given = {
        name: value
        for name, value in options.items()
        if ctx.get_parameter_source(name) is not ParameterSource.DEFAULT
    }
    jobs = 0 if "scheduler" in given else given.get("jobs", 1)
    with started_early(jobs, given.get("methods", "").split(",")):
        with for_good():
            from rankwise.cli.study import run_and_report
        run_and_report(data, given, output)
