"""Reading the folder that a study ends in."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Unpack

from rankwise._files.errors import quoted
from rankwise._files.grid import read_grid
from rankwise._files.study_folder import METHODS, RESULTS, read_record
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
    protocol = read_record(Path(folder))["protocol"]
    results, methods = (
        Sheet.from_grid(read_grid(read_text(Path(folder, name)))) for name in (RESULTS, METHODS)
    )
    origin = (
        f"The data were cross-validated with the {quoted(protocol['prepare'])} preparation and "
        f"seed {protocol['seed']}."
    )
    caveats = dict(
        zip(*(methods.columns[methods.find(c)] for c in ("method", "caveats")), strict=True)
    )

    def scores_for(column: str) -> Scores:
        scores = scores_from(results, {**options, "score": column})
        measure = MEASURES.get(column, column)
        relevant = (f"{m}: {caveats[m]}" for m in scores.table if measure in caveats.get(m, ""))
        return replace(scores, measure=measure, notes=(origin, *scores.notes, *relevant))

    chosen = options.get("score")
    return [scores_for(column) for column in ([chosen] if chosen else MEASURES)]
