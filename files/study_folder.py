"""What the writer and the readers of a study folder agree on."""

import json
from os import PathLike
from pathlib import Path
from typing import Any

from rankwise._files.errors import InputError, quoted
from rankwise._files.text import read_text

# Format 1 had no file of fits, no variants, repeats or scorers, and no summary.
STUDY_FORMAT = 2
RECORD = "study.json"
RESULTS = "results.csv"
DATASETS = "datasets.csv"
METHODS = "methods.csv"
SUMMARY = "summary.csv"
VARIANTS = "variants.csv"
FILES = (RECORD, RESULTS, DATASETS, METHODS, SUMMARY, VARIANTS)
FITS = "fits.sqlite"
EARLIER = "earlier"
# The columns of results.csv. Each scorer adds test_NAME, and a selection adds `variant`.
FIT_LABELS = ("dataset", "method", "repeat", "fold", "status", "error")
FIT_MEASURES = ("train_accuracy", "test_accuracy", "reduction", "acc_red", "prototypes", "seconds")
SELECTIONS = ("train", "test")


def as_folder(given: object) -> Path:
    if not isinstance(given, str | PathLike):
        raise InputError(f"A study's folder must be a path, not a {type(given).__name__}.")
    return Path(given).expanduser()


def damaged(path: Path, cause: str) -> InputError:
    return InputError(
        f"{quoted(path)} is damaged, or is not ours: {cause}. Move it away, and the command that "
        "ran the study writes it again."
    )


def read_record(folder: Path) -> dict[str, Any]:
    """Return the settings that a study was run with."""
    if not (folder / RECORD).is_file():
        if (folder / FITS).is_file():
            raise InputError(
                f"The study in {quoted(folder)} is not finished. If it has stopped, the command "
                "that began it carries on."
            )
        raise InputError(
            f"The folder {quoted(folder)} holds no study: it has no {RECORD}. Name a results file, "
            "or a folder that `rankwise run` wrote."
        )
    try:
        record = json.loads(read_text(folder / RECORD))
        known = record["format"] <= STUDY_FORMAT
        if known:
            record["protocol"] = dict(record["protocol"])
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(folder / RECORD, "it is no record of a study") from error
    if not known:
        raise InputError(
            f"The study in {quoted(folder)} has format {record['format']}, which is newer than "
            "this rankwise. Upgrade rankwise to open it."
        )
    return record
