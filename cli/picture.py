"""`rankwise picture`."""

from pathlib import Path

import click

from rankwise._files.errors import counted, listed, printable, require_choice
from rankwise._files.imports import for_good
from rankwise._files.new_file import require_new, write_new
from rankwise.cli.data_options import new_file_option
from rankwise.cli.terminal import say
from rankwise.reducers.data.sailboat import SAILBOAT


@click.command("picture")
@click.argument("picture", default=SAILBOAT, type=click.Path(path_type=Path))
@click.option("--rows", default=1000, show_default=True, help="How many pixels to draw.")
@click.option("--seed", default=0, show_default=True, help="For the choice of pixels.")
@new_file_option("The new CSV file to write.")
def command(picture: Path, rows: int, seed: int, output: Path) -> None:
    """Sample training rows from a drawing in a few flat colours, by default our sailboat."""
    with for_good():
        from rankwise._files.grid import to_csv
        from rankwise.reducers.data.reading import sample_picture

    require_choice("file ending", output.suffix.lower(), [".csv"])
    require_new(output)
    sample = sample_picture(picture, rows, seed=seed)
    write_new(output, to_csv(sample).encode())
    counts = [f"{count:,} {colour}" for colour, count in sample["colour"].value_counts().items()]
    say(printable(f"Wrote {counted(len(sample), 'pixel')} to {output}: {listed(counts)}."))
    say(printable(f"To test on every pixel, pass --test-data {picture}."))
