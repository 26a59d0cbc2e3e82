"""`rankwise regions`."""

from pathlib import Path
from typing import Any

import click

from rankwise._files.errors import counted, printable, require_choice
from rankwise._files.imports import for_good
from rankwise._files.new_file import require_new, write_new
from rankwise.cli.data_options import data_options, method_options, new_file_option
from rankwise.cli.reduce import describe
from rankwise.cli.terminal import say
from rankwise.reducers.registry import method_name


@click.command("regions")
@click.argument("data", type=click.Path(path_type=Path))
@method_options
@data_options
@new_file_option("The new .png, .pdf or .svg file to write.")
def command(
    data: Path,
    method: str,
    parameters: dict[str, Any],
    prepare: str,
    seed: int,
    output: Path,
    **reading: Any,
) -> None:
    """Draw a reducer's prototypes and decision regions. DATA must have two features."""
    with for_good():
        from rankwise.reducers.data.prototypes import fit_prototypes
        from rankwise.reducers.data.reading import read_dataset
        from rankwise.reducers.data.settings import make_reducer
        from rankwise.reports.plots.regions import (
            PICTURE_FORMATS,
            regions_file,
            require_two_features,
        )

    kind = output.suffix.lower().removeprefix(".")
    require_choice("picture format", kind, PICTURE_FORMATS)
    require_new(output)
    reducer = make_reducer(method, parameters)
    dataset = read_dataset(data, **reading)
    describe(dataset)
    require_two_features(len(dataset.features))
    prototypes = fit_prototypes(dataset, reducer, prepare=prepare, seed=seed)
    title = f"{method_name(method)}: {counted(len(prototypes.y), 'prototype')}"
    write_new(output, regions_file(prototypes, kind, title))
    say(printable(f"Wrote {output} ({title})."))
