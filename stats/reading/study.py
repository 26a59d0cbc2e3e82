"""Reading the folder that a study ends in."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Unpack

from rankwise._files.grid import read_grid
from rankwise._files.study_folder import RESULTS, read_record
from rankwise._files.text import read_text
from rankwise.stats.reading import scores_from
from rankwise.stats.reading.options import ReadOptions
from rankwise.stats.reading.sheet import Sheet
from rankwise.stats.scores import Scores

MEASURES = {
    "test_accuracy": "test accuracy",
    "reduction": "reduction",
    "acc_red": "accuracy × reduction",
    "train_accuracy": "training accuracy",
    "seconds": "fit time (s)",
}


def read_study(folder: str | PathLike[str], **options: Unpack[ReadOptions]) -> list[Scores]:
    """Return the scores for every measure of a study, or for the one that `score` names.

    The options are those of `read_results`.
    """
    read_record(Path(folder))
    sheet = Sheet.from_grid(read_grid(read_text(Path(folder, RESULTS))))
    chosen = options.get("score")
    return [
        replace(
            scores_from(sheet, {**options, "score": column}), measure=MEASURES.get(column, column)
        )
        for column in ([chosen] if chosen else MEASURES)
    ]
