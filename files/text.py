"""A file's bytes as text."""

import gzip
import math
import re
import sys
import zipfile
import zlib
from contextlib import ExitStack
from pathlib import Path
from typing import IO

import charset_normalizer

from rankwise._files.errors import InputError, quoted

MAX_BYTES = 256 * 2**20
STANDARD_INPUT = Path("-")
_BLOCK_BYTES = 2**16
# Folders, and what macOS adds to an archive.
_NO_CONTENT = re.compile(r"/$|__MACOSX/|\.DS_Store$")
# RuntimeError is for a password, or an unknown kind of compression.
_DAMAGED_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


def read_text(path: Path) -> str:
    return decoded(read_bytes(path), path)[0]


def read_bytes(path: Path) -> bytes:
    """Read a file, unpacking a .gz or a .zip of one file. The path '-' is standard input."""
    try:
        with ExitStack() as stack:
            file, size = _opened(path, stack)
            # A read makes room for all that it asks for, however little there is.
            blocks: list[bytes] = []
            total = 0
            while block := file.read(max(size - total, _BLOCK_BYTES)):
                blocks.append(block)
                require_size(total := total + len(block), path)
    except InputError:
        raise
    except (OSError, *_DAMAGED_ARCHIVE) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {quoted(path)}: {cause}.") from error
    return b"".join(blocks)


def _opened(path: Path, stack: ExitStack) -> tuple[IO[bytes] | gzip.GzipFile, int]:
    """Return the stream, and its size if that is known."""
    if path == STANDARD_INPUT:
        return sys.stdin.buffer, 0
    if path.suffix.lower() == ".gz":
        return stack.enter_context(gzip.open(path)), 0
    if path.suffix.lower() != ".zip":
        require_size(size := path.stat().st_size, path)
        return stack.enter_context(path.open("rb")), size
    archive = stack.enter_context(zipfile.ZipFile(path))
    members = [name for name in archive.namelist() if not _NO_CONTENT.search(name)]
    if len(members) != 1:
        raise InputError(f"{quoted(path.name)} holds {len(members)} files. Unpack it first.")
    return stack.enter_context(archive.open(members[0])), 0


def require_size(unpacked_bytes: int, path: Path) -> None:
    if unpacked_bytes > MAX_BYTES:
        raise InputError(
            f"{quoted(path.name)} holds more than the limit of {MAX_BYTES >> 20} MiB. "
            "Remove the rows or columns that are not needed."
        )


def decoded(data: bytes, path: Path) -> tuple[str, str]:
    """Return the text and its encoding."""
    # With its default settings the library garbles or rejects ordinary Excel exports. At any
    # finite threshold it rejects UTF-8 that is thick with symbols.
    matches = charset_normalizer.from_bytes(
        data, threshold=math.inf, cp_isolation=["utf_8", "utf_16", "cp1252"]
    )
    # It ranks by how much the text looks like prose, and would take a lone 'Δ' for two letters.
    match = next((m for m in matches if "utf_8" in m.could_be_from_charset), matches.best())
    if match is None or "\0" in str(match):
        raise InputError(f"{quoted(path.name)} is not a text file. Save it as UTF-8 text or CSV.")
    return str(match), match.encoding
