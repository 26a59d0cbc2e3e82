"""A hidden folder in which files are made whole before they are moved to their place."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rankwise._files.errors import InputError, quoted


def require_writable(folder: Path) -> None:
    if not (os.access(folder, os.W_OK | os.X_OK) and folder.is_dir()):
        raise InputError(
            f"{quoted(folder)} is not a folder that can be written to. Choose another with -o."
        )


@contextmanager
def staging(parent: Path) -> Iterator[Path]:
    # Not tempfile's: on Windows, files from its private folders stay private after the move.
    folder = parent / f".rankwise-{os.urandom(6).hex()}"
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
