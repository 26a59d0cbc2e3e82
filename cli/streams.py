"""Standard streams that cannot stop a command: closed, in a narrow encoding, or no longer read."""

import io
import os
import stat
import sys
from pathlib import Path
from typing import Any


class _Pipe(io.FileIO):
    """Drops what nobody reads, so that `rankwise run ... | head` still ends in a report."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:  # EPIPE, or on Windows EINVAL
            return len(data)


def prepare_streams() -> None:
    for name, mode in {"stdin": "r", "stdout": "w", "stderr": "w"}.items():
        stream = getattr(sys, name)
        if stream is None:
            discard(name, mode)
        elif mode == "w" and stream is getattr(sys, f"__{name}__"):
            if stat.S_ISFIFO(os.fstat(stream.fileno()).st_mode):
                pipe = io.BufferedWriter(_Pipe(stream.fileno(), mode, closefd=False))
                stream = io.TextIOWrapper(pipe, stream.encoding, line_buffering=True)
                setattr(sys, name, stream)
            stream.reconfigure(errors="backslashreplace")


def discard(name: str, mode: str = "w") -> None:
    stream = Path(os.devnull).open(mode, encoding="utf-8", errors="replace")  # noqa: SIM115
    # It takes the number of the closed stream, where a study's workers will look for theirs.
    os.set_inheritable(stream.fileno(), True)
    setattr(sys, name, stream)
