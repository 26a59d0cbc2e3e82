"""What every command says, and its exit status, when it cannot finish."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from rankwise._files.errors import InputError, quoted
from rankwise.cli.streams import discard

INTERRUPTED = 130
# How a limit on memory shows while a library is loaded or a thread is started.
_SIGNS_OF_NO_MEMORY = ("failed to map segment", "cannot allocate memory", "start new thread")


class _Refusal(click.ClickException):
    exit_code = 2


@contextmanager
def explained() -> Iterator[None]:
    """Turn what the input or the machine caused into a message. Our own faults keep their trace."""
    try:
        yield
    except KeyboardInterrupt:
        click.echo("\nStopped.", err=True)
        raise click.exceptions.Exit(INTERRUPTED) from None
    except InputError as error:
        raise _Refusal(str(error)) from error
    except click.ClickException:
        raise
    except Exception as error:
        if _lacks_memory(error):
            raise click.ClickException(
                "Out of memory. Close other programs, raise any limit on memory (ulimit -v), or "
                "use less data or fewer jobs."
            ) from error
        if isinstance(error, UnicodeEncodeError) and sys.getfilesystemencoding() != "utf-8":
            raise _Refusal(
                "A name or path has letters that this locale lacks. Set PYTHONUTF8=1."
            ) from error
        if not isinstance(error, OSError) or error.errno in (None, errno.EPIPE):
            raise
        try:
            sys.stdout.flush()
        except OSError:
            discard("stdout")  # or Python would try again at exit
        place = quoted(error.filename) if error.filename else "a file or stream"
        raise _Refusal(f"Cannot use {place}: {error.strerror}.") from error


def _lacks_memory(error: BaseException | None) -> bool:
    while error is not None:
        text = str(error).lower()
        if isinstance(error, MemoryError) or any(sign in text for sign in _SIGNS_OF_NO_MEMORY):
            return True
        error = error.__context__
    return False
