"""The 50 data sets of the IPADE study: their sizes, and where downloaded copies are kept."""

import csv
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import platformdirs

from rankwise._files.errors import InputError, quoted, unknown_name
from rankwise.reducers.data.partitions import Partitions, read_zipped_partitions


@dataclass(frozen=True)
class Entry:
    """`name` is the study's. KEEL also has editions of only the `complete_rows`, without gaps."""

    name: str
    keel_name: str
    rows: int
    complete_rows: int
    features: int
    classes: int

    @property
    def archive(self) -> str:
        return f"{self.keel_name}-10-fold.zip"

    def read(self, archive: Path) -> Partitions:
        """Read a copy, and refuse it unless each of its folds has this data set's size."""
        partitions = read_zipped_partitions(archive)
        if partitions is None:
            raise InputError(f"{quoted(archive.name)} is no archive of KEEL partitions.")
        for training, test in partitions.values():
            y = np.concatenate([training.y, test.y])
            size = (len(y), len(training.features), len(np.unique(y)))
            if size not in {(n, self.features, self.classes) for n in self._row_counts}:
                rows = " or ".join(f"{count:,}" for count in self._row_counts)
                raise InputError(
                    f"{quoted(archive.name)} has {size[0]:,} rows, {size[1]} features and "
                    f"{size[2]} classes, but {self.name} has {rows}, {self.features} and "
                    f"{self.classes}."
                )
        return partitions

    @property
    def _row_counts(self) -> list[int]:
        return sorted({self.rows, self.complete_rows})


@cache
def catalogue() -> tuple[Entry, ...]:
    _, *rows = csv.reader(Path(__file__).with_suffix(".csv").read_text("utf-8").splitlines())
    return tuple(Entry(name, keel_name, *map(int, sizes)) for name, keel_name, *sizes in rows)


def entries(name: str) -> list[Entry]:
    """Return the entry that has this name in the study or in KEEL, or every one for "all"."""
    found = [e for e in catalogue() if name.casefold() in ("all", e.name, e.keel_name)]
    if not found:
        raise unknown_name("KEEL data set", name, [entry.name for entry in catalogue()])
    return found


def data_home() -> Path:
    try:
        chosen = os.environ.get("RANKWISE_DATA")
        return Path(chosen or platformdirs.user_cache_path("rankwise") / "data").expanduser()
    except RuntimeError as error:
        raise InputError(
            "There is no home folder to keep downloads in. Set RANKWISE_DATA to a folder."
        ) from error
