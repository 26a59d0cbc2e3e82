"""A hash of all that decides what an estimator does, the same in every process.

Our reducers count by their revision and a library's classes by its version. The user's own code
counts by what is loaded, not by its file, which may have been edited since or may not exist.
"""

import hashlib
import json
import re
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from rankwise.reducers.study.own_code import instructions, is_library, late_imports

# What Python adds to a class or module by itself, or changes while it runs.
_BOOKKEEPING = re.compile(
    r"_abc_impl|__(dict|weakref|doc|module|slotnames|firstlineno|annotat\w+|builtins|cached|file"
    r"|loader|spec|path|warningregistry)__"
)
_VERSIONED = ("numba", "numpy", "pandas", "scipy", "sklearn")


def hash_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


class Fingerprint:
    """`digest` is the hash, and `user_modules` the modules outside libraries that it met."""

    def __init__(self, estimator: object) -> None:
        self.user_modules: set[ModuleType] = set()
        self._open: set[int] = set()
        self._described: set[object] = set()
        self.digest = hash_of(self._describe(estimator))

    def _describe(self, value: Any) -> object:
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or isinstance(value, str | bytes | int | float | complex):
            return repr(value)
        if isinstance(value, type | FunctionType | ModuleType):
            return self._definition(value)
        if id(value) in self._open:
            return "itself"
        self._open.add(id(value))
        try:
            return self._content(value)
        finally:
            self._open.remove(id(value))

    def _content(self, value: Any) -> object:
        if isinstance(value, list | tuple):
            return [self._describe(item) for item in value]
        if isinstance(value, dict):
            return self._describe(list(value.items()))
        if isinstance(value, set | frozenset):
            return self._describe(sorted(value, key=repr))
        if type(value) is np.ndarray and value.dtype != object:
            return [str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
        if isinstance(value, CodeType):
            return self._describe([value.co_code, value.co_consts, value.co_names])
        if isinstance(value, property):
            return self._describe([value.fget, value.fset])
        # Static and class methods, and functions under numba or a cache.
        if hasattr(value, "__wrapped__"):
            return self._describe(value.__wrapped__)
        state = None
        with suppress(Exception):  # locks and open files have no state to tell
            state = [list(p) if hasattr(p, "__next__") else p for p in value.__reduce_ex__(4)]
        return self._describe([type(value), state])

    def _definition(self, value: Any) -> object:
        is_module = isinstance(value, ModuleType)
        module = value if is_module else sys.modules.get(value.__module__)
        name = value.__name__ if is_module else value.__qualname__
        in_library = module is not None and is_library(module)
        if value in self._described:
            return name
        self._described.add(value)
        if in_library:
            return [name, *self._in_library(value, module.__name__)]  # type: ignore[union-attr]
        if module is not None:
            self.user_modules.add(module)
        if isinstance(value, FunctionType):
            used = sorted(_globals_in(value.__code__) & value.__globals__.keys())
            parts = [value.__code__, value.__defaults__, value.__kwdefaults__, _closure(value)]
            held = [value.__globals__[key] for key in used]
            return self._describe([parts, held, *late_imports(value)])
        members = {k: v for k, v in vars(value).items() if not _BOOKKEEPING.fullmatch(k)}
        return self._describe([getattr(value, "__bases__", ()), sorted(members.items())])

    def _in_library(self, value: Any, module: str) -> list[object]:
        package = module.partition(".")[0]
        if package == "rankwise":
            return [getattr(value, "revision", None)]
        # A library's decorator may hold the user's function.
        held = _closure(value) if isinstance(value, FunctionType) else []
        return [
            module,
            _edition(package),
            self._describe([item for item in held if callable(item)]),
        ]


def _closure(function: FunctionType) -> list[object]:
    held = []
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # not yet assigned
            held.append(cell.cell_contents)
    return held


def _globals_in(code: CodeType) -> set[str]:
    return {op.argval for op in instructions(code) if op.opname in ("LOAD_GLOBAL", "LOAD_NAME")}


@cache
def _edition(package: str) -> str:
    """A user's own package may be installed again without a new version, so read its files too."""
    module = sys.modules.get(package)
    digest = hashlib.sha256(str(getattr(module, "__version__", "")).encode())
    file = getattr(module, "__file__", None)
    if file and package not in (*_VERSIONED, *sys.stdlib_module_names):
        inner = (
            path for home in getattr(module, "__path__", ()) for path in Path(home).rglob("*.py")
        )
        for path in sorted({Path(file), *inner}):
            digest.update(path.read_bytes())
    return digest.hexdigest()
