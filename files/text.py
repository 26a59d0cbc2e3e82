"""A file's bytes as text."""

import gzip
import zlib
from pathlib import Path

import charset_normalizer

from rankwise._files.errors import InputError, quoted

MAX_BYTES = 256 * 2**20


def read_text(path: Path) -> str:
    """Read a text file, unpacking it if its name ends in .gz."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {quoted(path)}: {cause}.") from error
    if len(data) > MAX_BYTES:
        raise InputError(
            f"{quoted(path.name)} holds more than the limit of {MAX_BYTES >> 20} MiB. "
            "Remove the rows or columns that are not needed."
        )
    # With its default settings the library garbles or rejects ordinary Excel exports.
    match = charset_normalizer.from_bytes(
        data, threshold=1.0, cp_isolation=["utf_8", "utf_16", "cp1252"]
    ).best()
    if match is None or "\0" in str(match):
        raise InputError(f"{quoted(path.name)} is not a text file. Save it as UTF-8 text or CSV.")
    return str(match)
