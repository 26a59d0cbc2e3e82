"""`rankwise reduce`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rankwise._files.errors import counted, names, printable, quoted
from rankwise._files.imports import for_good
from rankwise.cli.data_options import data_options, method_options, new_file_option
from rankwise.cli.terminal import say

if TYPE_CHECKING:
    from rankwise.reducers import Dataset, Reduction


@click.command("reduce")
@click.argument("data", type=click.Path(path_type=Path))
@method_options
@data_options
@click.option(
    "--test-data", type=click.Path(path_type=Path), help="Score the prototypes on this file."
)
@click.option(
    "--holdout/--no-holdout",
    default=True,
    help="Without --test-data, estimate the accuracy by further runs on four fifths of the rows.",
)
@click.option(
    "--encoder",
    type=click.Path(path_type=Path),
    help="Also write the scaling and coding to this new JSON file, for use in other libraries.",
)
@new_file_option("The new file to write. Its ending may ask for another format.")
def command(output: Path, **options: Any) -> None:
    """Shrink a data file to a few prototypes. DATA is a CSV, KEEL, ARFF or Parquet file."""
    result = _with_progress(output=output, **options)
    selected = result.prototypes.kept is not None
    size = counted(len(result.prototypes.y), "unchanged row" if selected else "prototype")
    saved = f"{result.reduction:.2%}".replace("100.00", "over 99.99")
    say(printable(f"Wrote {size} to {output}: a reduction of {saved}."))
    for line in [*_accuracy(result), *_cautions(result), _advice(options["encoder"])]:
        say(line)


def _with_progress(**options: Any) -> Reduction:
    with for_good():
        from rankwise.reducers import reduce_data

    def log(done: int, total: int) -> None:
        click.echo(f"Reducing: {done} of {counted(total, 'run')} done", err=True)

    if not sys.stderr.isatty():
        return reduce_data(progress=log, on_read=describe, **options)

    from rich.console import Console
    from rich.progress import (
        BarColumn,
        MofNCompleteColumn,
        Progress,
        SpinnerColumn,
        TimeElapsedColumn,
    )

    columns = SpinnerColumn(), "Reducing", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=Console(stderr=True), transient=True)
    task = bar.add_task("")

    def progress(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)
        bar.start()

    try:
        return reduce_data(progress=progress, on_read=describe, **options)
    finally:
        bar.stop()


def describe(dataset: Dataset) -> None:
    nominal = sum(feature.values is not None for feature in dataset.features)
    classes = len(set(dataset.y.tolist()))
    say(
        f"Read {counted(len(dataset.y), 'row')} with {counted(len(dataset.features), 'feature')}"
        f"{f' ({nominal} nominal)' if nominal else ''}. The class is column "
        f"{quoted(dataset.target.name)}, with {counted(classes, 'value')}."
    )
    for note in dataset.notes:
        say(note)


def _accuracy(result: Reduction) -> list[str]:
    lines = []
    if result.accuracy is not None:
        kind = "held-out" if result.held_out_folds else "test"
        lines.append(
            f"Accuracy on {counted(result.scored_rows, f'{kind} row')}: {result.accuracy:.2%} with "
            f"the prototypes, {result.baseline_accuracy:.2%} with 1-NN on all rows."
        )
    if result.held_out_folds:
        lines.append(
            f"That is from {counted(result.held_out_folds, 'further run')} on four fifths of the "
            "rows; the file was made from all of them."
        )
    if result.training_accuracy is not None:
        lines.append(f"The file classifies {result.training_accuracy:.2%} of the input correctly.")
    return lines


def _cautions(result: Reduction) -> list[str]:
    lines = []
    lost = sorted(set(result.dataset.y.tolist()) - set(result.prototypes.y.tolist()))
    if lost:
        lines.append(f"No prototype is left for {names(result.prototypes.classes_[lost])}.")
    if result.feature_weights is not None:
        own = result.weighted_accuracy
        lines.append(
            "The method also learns feature weights, which the file cannot hold. The figures above "
            "are without them" + ("." if own is None else f"; with them the accuracy is {own:.2%}.")
        )
    return lines


def _advice(encoder: Path | None) -> str:
    start = "These figures hold only if rows are scaled and coded as they were here."
    if encoder is None:
        return f"{start} To classify with the file, also pass --encoder FILE.json."
    return printable(f"{start} rankwise.reducers.read_encoder({str(encoder)!r}) does that.")
