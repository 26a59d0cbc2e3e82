"""What `rankwise run` does with its options, and what it says."""

import os
import shlex
import subprocess
import warnings
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from importlib import import_module
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from rankwise._files.errors import InputError, counted, listed, printable
from rankwise._files.folder import require_replaceable
from rankwise._files.study_folder import FITS, RESULTS, VARIANTS
from rankwise.cli.failures import INTERRUPTED
from rankwise.cli.options import comparisons
from rankwise.cli.report import write_report
from rankwise.cli.terminal import say
from rankwise.cli.tradeoff import write_tradeoff
from rankwise.reducers.study.file import is_study_file, look_for_modules, read_study_file
from rankwise.reducers.study.run import FitWarning, run_study
from rankwise.reducers.study.tables import Study
from rankwise.reports import report

_MOST_CAUSES = 20


def run_and_report(data: tuple[str, ...], given: dict[str, Any], output: Path) -> None:
    settings = _settings(data, given)
    require_replaceable(output, report.MAIN_FILES, owner=report.OWNER)
    try:
        # `_describe` says them more plainly.
        with warnings.catch_warnings(action="ignore", category=FitWarning):
            study = _run(settings, output)
    except KeyboardInterrupt:
        kept = f" Finished fits are in {output / FITS}." if (output / FITS).exists() else ""
        click.echo(f"Stopped.{kept} The same command carries on.", err=True)
        click.get_current_context().exit(INTERRUPTED)
    _describe(study, output)
    if len(study.failures) or len(study.undefined):
        raise click.ClickException(_failure_summary(study, output))
    _report(study, output)


def _settings(arguments: tuple[str, ...], given: dict[str, Any]) -> dict[str, Any]:
    files = [argument for argument in arguments if is_study_file(argument)]
    if len(files) > 1:
        raise InputError(f"Give one study file, not {listed(files)}.")
    look_for_modules(Path.cwd(), given)
    settings = read_study_file(files[0]) if files else {}
    # The file's control goes with the file's methods.
    if "methods" in given:
        settings.pop("control", None)
    settings |= given
    if data := [argument for argument in arguments if argument not in files]:
        settings["data"] = data
    if "data" not in settings:
        raise InputError("The study file names no data. Give the data after it.")
    if "methods" not in settings:
        raise InputError("Name the methods, as in --methods 1nn,ipade, or in a study file.")
    return settings


def _run(settings: dict[str, Any], output: Path) -> Study:
    console = Console(stderr=True)
    columns = (
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}"),
    )
    bar = Progress(
        "Fitting", *columns, console=console, transient=True, disable=not console.is_terminal
    )
    task = bar.add_task("", total=None)
    with bar, ThreadPoolExecutor(1) as meanwhile:

        def progress(done: int, total: int) -> None:
            # Once the fits have begun, this process has little else to do.
            if bar.tasks[0].total is None:
                meanwhile.submit(_load_renderers)
            bar.update(task, completed=done, total=total)

        def time_left(seconds: float) -> None:
            bar.update(task, description=f"about {timedelta(seconds=round(seconds))} left")

        return run_study(**settings, output=output, progress=progress, time_left=time_left)


def _load_renderers() -> None:
    from rankwise.reports.render import fonts, pdf, png  # noqa: F401

    for library in ("xlsxwriter", "pylatexenc.latexencode"):
        import_module(library)
    for bold in (False, True):
        fonts.pdf_font(bold)


def _report(study: Study, output: Path) -> None:
    if len(study.datasets) == 1:
        write_tradeoff(output, output)
    elif len(study.methods) < 2:
        say("There is no report: a comparison needs two or more methods.")
    else:
        write_report(comparisons(results=output, control=study.control), output, study=output)


def _describe(study: Study, output: Path) -> None:
    for row in study.datasets.itertuples():
        tested = f"{row.folds} {row.fold_source} folds"
        if row.test_rows:
            tested = f"tested on {counted(row.test_rows, 'row')}"
        say(
            printable(
                f"{row.dataset}: {counted(row.rows, 'row')}, {counted(row.features, 'feature')}, "
                f"class column '{row.class_column}', {tested}"
            )
        )
    for note in (*study.notes, *study.warnings):
        say(printable(note))
    reused = f" ({study.reused:,} from earlier runs)" if study.reused else ""
    table = output / (RESULTS if study.variants is None else VARIANTS)
    say(f"Wrote {counted(len(study.fits), 'fit')}{reused} to {table}.\n")


def _failure_summary(study: Study, output: Path) -> str:
    causes = study.failures.groupby(["method", "error"])["dataset"].unique()
    lines = [
        printable(f"  {method} on {listed(list(datasets))}: {error}")
        for (method, error), datasets in causes.items()
    ]
    lines += [
        printable(f"  {measure} is undefined in folds of {listed(list(datasets))}.")
        for measure, datasets in study.undefined.groupby("measure")["dataset"].unique().items()
    ]
    failed = len(study.failures)
    if len(lines) > _MOST_CAUSES:
        lines[_MOST_CAUSES:] = [f"  and {counted(len(lines) - _MOST_CAUSES, 'more cause')}."]
    folder = subprocess.list2cmdline([output]) if os.name == "nt" else shlex.quote(str(output))
    return "\n".join(
        [
            f"{counted(failed, 'fit')} failed." if failed else "Some scores are missing.",
            *lines,
            f"To report anyway, choose a rule: rankwise report {folder} --failed-runs "
            f"{'worst' if failed else 'skip'} -o {folder}",
        ]
    )
