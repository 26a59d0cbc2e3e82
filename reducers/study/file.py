"""Study files: the arguments of `run_study`, in TOML."""

import inspect
import sys
import tomllib
from os import PathLike
from pathlib import Path
from typing import Any

from rankwise._files.errors import InputError, quoted, unknown_name
from rankwise._files.text import read_text
from rankwise.reducers.data.sources import SCHEMES, Reading
from rankwise.reducers.study.run import run_study

FILE_FORMAT = 1
_SHIPPED = "study:"
_NOT_IN_A_FILE = ("output", "progress", "time_left", "reading")


def is_study_file(argument: str) -> bool:
    return argument.startswith(_SHIPPED) or argument.lower().endswith(".toml")


def read_study_file(path: str | PathLike[str]) -> dict[str, Any]:
    """Return the keyword arguments for `run_study`. "study:NAME" is a file that ships with us.

    Paths in the file, and modules that it names, are looked for in its folder.

    >>> read_study_file("study:george")["prepare"]
    'none'
    """
    file = _shipped(str(path)) if str(path).startswith(_SHIPPED) else Path(path)
    try:
        given = tomllib.loads(read_text(file))
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{quoted(file.name)} is not valid TOML: {error}. Text needs quotation marks, and a "
            "path with backslashes needs single ones."
        ) from error
    number = given.pop("format", 1)
    if type(number) is not int:
        raise InputError(f"In {quoted(file.name)}, format must be a whole number, as format = 1.")
    if not 1 <= number <= FILE_FORMAT:
        raise InputError(
            f"{quoted(file.name)} has format {quoted(number)}, but this rankwise reads study files "
            f"up to format {FILE_FORMAT}. Upgrade rankwise, or correct the number."
        )
    known = [name for name in inspect.signature(run_study).parameters if name not in _NOT_IN_A_FILE]
    known += Reading.__annotations__
    settings: dict[str, Any] = {}
    for key, value in given.items():
        name = key.replace("-", "_")
        if name not in known:
            raise unknown_name(f"setting in {file.name}", key, known)
        if name in settings:
            raise InputError(f"{quoted(file.name)} sets {name} twice, in two spellings.")
        settings[name] = value
    folder = file.absolute().parent
    if isinstance(settings.get("data"), dict):
        raise InputError(f"In {quoted(file.name)}, write [[data]] above each data set, not [data].")
    for key in settings.keys() & {"data", "test_data"}:
        settings[key] = _within(folder, settings[key])
    look_for_modules(folder, settings)
    return settings


def look_for_modules(folder: Path, settings: dict[str, Any]) -> None:
    """If the settings name code as module:Name, let Python import it from that folder."""

    def names_code(value: Any) -> bool:
        if isinstance(value, dict | list):
            return any(map(names_code, value.values() if isinstance(value, dict) else value))
        return isinstance(value, str) and ":" in value

    if names_code([settings.get("methods"), settings.get("scorers")]):
        sys.path[:] = [str(folder), *(home for home in sys.path if home != str(folder))]


def _shipped(name: str) -> Path:
    files = {_SHIPPED + f.stem: f for f in sorted(Path(__file__).parent.glob("shipped/*.toml"))}
    if name not in files:
        raise unknown_name("study", name, files)
    return files[name]


def _within(folder: Path, value: Any) -> Any:
    if isinstance(value, list):
        return [_within(folder, item) for item in value]
    if isinstance(value, dict):
        return value | {k: _within(folder, value[k]) for k in value.keys() & {"path", "test_data"}}
    if isinstance(value, str) and not value.startswith((*SCHEMES, "picture:")):
        return folder / Path(value).expanduser()
    return value
