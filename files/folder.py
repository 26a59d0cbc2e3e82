"""Writing a set of files into a folder: all or none, and never over someone else's work.

A hidden list in the folder holds the hash of each file that we wrote. A file is replaced or
removed only while it still has that hash.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

from rankwise._files.errors import InputError, names, quoted
from rankwise._files.staging import require_writable, staging

_FORMAT = 1


def write_files(folder: Path, files: Mapping[str, str | bytes], *, owner: str) -> None:
    """Write `files`, keyed by relative path, in place of what `owner` wrote there before."""
    contents = {
        name: data.encode() if isinstance(data, str) else data for name, data in files.items()
    }
    hashes = {name: [_hash(data)] for name, data in contents.items()}
    require_replaceable(folder, contents, owner=owner)
    ours = _unchanged_files(folder, owner)
    # Listing old and new hashes during the swap lets the next run recover from a kill in it.
    during = {name: ours.get(name, []) + hashes.get(name, []) for name in ours | hashes}
    try:
        with staging(_nearest_existing(folder)) as tmp:
            staged = tmp / "staged"
            for name, data in (contents | {_list_name(owner): _listing(hashes)}).items():
                (staged / name).parent.mkdir(parents=True, exist_ok=True)
                (staged / name).write_bytes(data)
            if not folder.exists():
                folder.parent.mkdir(parents=True, exist_ok=True)
                staged.rename(folder)
                return
            (tmp / "during").write_bytes(_listing(during))
            listing = folder / _list_name(owner)
            changes: list[tuple[Path | None, Path]] = [(staged / n, folder / n) for n in contents]
            changes += [(None, folder / name) for name in ours.keys() - contents.keys()]
            (tmp / "during").replace(listing)
            _swap(changes, tmp)
            (staged / listing.name).replace(listing)
    except OSError as error:
        # Windows refuses to move a file that a spreadsheet or a viewer has open.
        hint = " Close any program that has its files open." * isinstance(error, PermissionError)
        raise InputError(f"Cannot write to {quoted(folder)}: {error.strerror}.{hint}") from error


def _swap(changes: list[tuple[Path | None, Path]], aside: Path) -> None:
    """Move each new file to its place, or for None empty the place. Undo it all on any error."""
    with ExitStack() as undo:
        for number, (new, place) in enumerate(changes):
            old = aside / str(number)
            if not place.parent.exists():
                place.parent.mkdir(parents=True)
                undo.callback(place.parent.rmdir)
            # Each step's undoing is noted first, as an interrupt can come at any moment.
            undo.callback(_restore, old, place, existed=place.exists())
            if place.exists():
                place.replace(old)
            if new:
                new.replace(place)
        undo.pop_all()


def _restore(old: Path, place: Path, *, existed: bool) -> None:
    if old.exists():
        old.replace(place)
    elif not existed:
        place.unlink(missing_ok=True)


def require_replaceable(folder: Path, files: Iterable[str], *, owner: str) -> None:
    """Refuse if writing these files would fail or destroy anything."""
    targets = {name: folder / name for name in files}
    for parent in {_nearest_existing(target.parent) for target in targets.values()}:
        require_writable(parent)
    ours = _unchanged_files(folder, owner)
    in_the_way = [
        name for name, path in targets.items() if os.path.lexists(path) and name not in ours
    ]
    if in_the_way:
        raise InputError(
            f"The folder {quoted(folder)} holds {names(in_the_way)}, which rankwise did not write "
            "or which changed since. Nothing was overwritten. Move the files, or choose another "
            "folder with -o."
        )


def _unchanged_files(folder: Path, owner: str) -> dict[str, list[str]]:
    try:
        written = dict(json.loads((folder / _list_name(owner)).read_bytes())["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}
    present = {
        name: _hash((folder / name).read_bytes())
        for name in written
        if (folder / name).is_file() and ".." not in Path(name).parts and not Path(name).anchor
    }
    return {name: [digest] for name, digest in present.items() if digest in written[name]}


def _nearest_existing(path: Path) -> Path:
    # `Path.exists` would raise inside a folder that may not be entered.
    return next(place for place in (path, *path.absolute().parents) if os.access(place, os.F_OK))


def _list_name(owner: str) -> str:
    return f".rankwise-{owner}.json"


def _listing(hashes: Mapping[str, list[str]]) -> bytes:
    return json.dumps({"format": _FORMAT, "files": hashes}, indent=1, sort_keys=True).encode()


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
