"""Writing one file: whole or not at all, and never over another."""

import os
from pathlib import Path

from rankwise._files.errors import InputError, quoted
from rankwise._files.staging import require_writable, staging


def require_new(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(
            f"{quoted(path)} already exists, and was not overwritten. Remove it, or choose another "
            "name with -o."
        )
    require_writable(path.parent)


def write_new(path: Path, data: bytes) -> None:
    require_new(path)
    try:
        with staging(path.parent) as folder:
            staged = folder / "staged"
            staged.write_bytes(data)
            path.touch(exist_ok=False)  # claims the name, should another process want it too
            staged.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {quoted(path)}: {error.strerror}.") from error
