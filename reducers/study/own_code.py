"""Finding the user's code, and telling it from a library's."""

import dis
import hashlib
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module, invalidate_caches
from importlib.util import find_spec
from operator import attrgetter
from pathlib import Path, PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any

from rankwise._files.errors import InputError, quoted

HOW_TO_NAME = "Name code of your own as file.py:Name or module:Name."

# What each module's file held when we imported it.
_sources: dict[ModuleType, bytes] = {}


def imported(path: str) -> Any:
    """Return what "module:Name" stands for. The module may be given as a file in sys.path."""
    given, _, name = path.rpartition(":")
    try:
        return attrgetter(name)(_module(given))
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"Cannot import {quoted(path)}: {type(error).__name__}: {error}. {HOW_TO_NAME} The "
            "file must be in or below this folder, or the study file's."
        ) from error


@cache
def is_library(module: ModuleType) -> bool:
    package = module.__name__.partition(".")[0]
    if package in ("__main__", "rankwise"):
        return package == "rankwise"
    file = getattr(module, "__file__", None)
    return package in sys.stdlib_module_names if file is None else _is_installed(Path(file))


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Those of the functions and classes within it too."""
    yield from (op for op in dis.get_instructions(code) if op.opname != "EXTENDED_ARG")
    for const in code.co_consts:
        if isinstance(const, CodeType):
            yield from instructions(const)


def late_imports(function: FunctionType) -> list[str]:
    """Hash the user's files that it imports as it runs, which a worker reads from the disk."""
    waiting = _packages_in(function.__code__, str(function.__module__).partition(".")[0])
    seen, hashes = {"rankwise"}, []
    while waiting := waiting - seen:
        seen.add(package := waiting.pop())
        for file in _own_files(package):
            with suppress(OSError, SyntaxError, ValueError):  # the fit will meet it
                source = file.read_bytes()
                hashes.append(hashlib.sha256(source).hexdigest())
                waiting |= _packages_in(compile(source, file, "exec"), package)
    return sorted(hashes)


def _module(given: str) -> ModuleType:
    """Python would hand back any module of that name that it has: another folder's, or outdated."""
    by_file = given.endswith(".py")
    parts = PurePath(given.removesuffix(".py")).parts if by_file else given.split(".")
    name = ".".join(parts)
    places = (Path(home, "/".join(parts) + ".py") for home in sys.path)
    file = next(filter(Path.is_file, places), None)
    if file is None:
        return import_module(name)
    source = file.read_bytes()
    if (loaded := sys.modules.get(name)) and not is_library(loaded):
        outdated = by_file and _sources.get(loaded) != source
        if outdated or not _comes_from(loaded, file):
            del sys.modules[name]
    invalidate_caches()
    module = import_module(name)
    if by_file:
        if not _comes_from(module, file):
            raise InputError(f"Python has another module {quoted(name)}. Rename {quoted(file)}.")
        _sources[module] = source
    return module


def _comes_from(module: ModuleType, file: Path) -> bool:
    return Path(getattr(module, "__file__", None) or "").resolve() == file.resolve()


def _is_installed(path: Path) -> bool:
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    return bool(installed) or path.is_relative_to(sysconfig.get_path("stdlib"))


def _packages_in(code: CodeType, own: str) -> set[str]:
    ops = list(instructions(code))
    # An import's number of leading dots is loaded two steps before it.
    return {
        own if ops[i - 2].argval else op.argval.partition(".")[0]
        for i, op in enumerate(ops)
        if op.opname == "IMPORT_NAME"
    }


def _own_files(package: str) -> list[Path]:
    with suppress(ImportError, ValueError):
        if spec := find_spec(package):
            homes = spec.submodule_search_locations or [str(spec.origin)] * spec.has_location
            own = [path for home in homes if not _is_installed(path := Path(home))]
            return [f for path in own for f in (path.rglob("*.py") if path.is_dir() else [path])]
    return []
