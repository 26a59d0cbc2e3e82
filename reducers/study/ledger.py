"""Every finished fit, in an SQLite file that only the study's own process writes.

The journal is SQLite's default: a write-ahead log would not work in a network folder.
"""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from rankwise._files.errors import InputError, quoted
from rankwise._files.study_folder import FITS
from rankwise.reducers.study.evaluate import Outcome
from rankwise.reducers.study.plan import Fit

_FORMAT = 1
# A program that is reading the file keeps us from writing.
_PATIENCE_SECONDS = 30
_APPLICATION = int.from_bytes(b"rkws")
_CREATE = f"""
BEGIN;
CREATE TABLE fits (
    key TEXT PRIMARY KEY, dataset TEXT, method TEXT, repeat INTEGER, fold INTEGER, outcome TEXT
);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {_FORMAT};
COMMIT;
"""


class Ledger:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def outcomes(self) -> dict[str, Outcome]:
        rows = self._database.execute("SELECT key, outcome FROM fits")
        return {key: json.loads(outcome) for key, outcome in rows}

    def commit(self, finished: Mapping[Fit, Outcome]) -> None:
        rows = [(fit.key, *fit.place.values(), json.dumps(o)) for fit, o in finished.items()]
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO fits VALUES (?,?,?,?,?,?)", rows)


@contextmanager
def open_ledger(folder: Path | None) -> Iterator[Ledger]:
    """Hold the folder against other runs. Without a folder, nothing outlasts the study."""
    path = ":memory:" if folder is None else folder / FITS
    try:
        with (
            _claimed(folder),
            closing(sqlite3.connect(path, timeout=_PATIENCE_SECONDS)) as database,
        ):
            _prepare(database, str(path))
            yield Ledger(database)
    except sqlite3.OperationalError as error:
        raise InputError(
            f"Cannot write to {quoted(path)}: {error}. Finished fits are kept. Make room, or close "
            "any program that has the file open, and the same command finishes the study."
        ) from error
    except sqlite3.DatabaseError as error:
        raise _not_ours(str(path)) from error


@contextmanager
def _claimed(folder: Path | None) -> Iterator[None]:
    if folder is None:
        yield
        return
    from filelock import FileLock, Timeout

    # The system releases this lock with the process, however that ends.
    lock = FileLock(folder / ".rankwise.lock", timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout as error:
        raise InputError(
            f"Another run is using the folder {quoted(folder)}. Let it finish, or choose another "
            "folder with -o."
        ) from error
    except NotImplementedError as error:
        raise InputError(
            f"The file system of {quoted(folder)} has no locks, which keep stored fits safe. "
            "Choose a folder on another with -o."
        ) from error
    except OSError as error:
        raise InputError(f"Cannot write to {quoted(folder)}: {error.strerror}.") from error
    try:
        yield
    finally:
        lock.release()


def _prepare(database: sqlite3.Connection, path: str) -> None:
    def answer(query: str) -> int:
        return database.execute(query).fetchone()[0]

    if not answer("SELECT count(*) FROM sqlite_master"):
        database.executescript(_CREATE)
    if answer("PRAGMA application_id") != _APPLICATION:
        raise _not_ours(path)
    if answer("PRAGMA user_version") > _FORMAT:
        raise InputError(f"{quoted(path)} is newer than this rankwise. Upgrade rankwise to use it.")


def _not_ours(path: str) -> InputError:
    return InputError(
        f"{quoted(path)} is damaged, or is not ours. Move it away to run the fits again, or choose "
        "another folder with -o."
    )
