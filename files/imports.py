"""Importing large libraries into a process of our own."""

import gc
from importlib import import_module
from types import ModuleType


def import_for_good(name: str) -> ModuleType:
    """Import a module, and exempt all that exists by then from garbage collection.

    Imports make many objects and no garbage. Not scanning them, now or at exit, saves a fifth of
    a short run.
    """
    gc.disable()
    try:
        return import_module(name)
    finally:
        gc.freeze()
        gc.enable()
