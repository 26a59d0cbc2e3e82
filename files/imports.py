"""Importing large libraries into a process of our own."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def for_good() -> Iterator[None]:
    """Around imports: exempt all that exists by their end from garbage collection.

    Imports make many objects and no garbage. Not scanning them, now or at exit, saves a fifth of
    a short run.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
