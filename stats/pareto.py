"""What each method of a study gives up in accuracy for what it saves in size."""

import re
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from rankwise._files.errors import InputError, names, quoted
from rankwise.stats.reading.study import protocol_notes, read_tables
from rankwise.stats.scores import Scores

_SHOWN = "test accuracy|reduction|fit time"
_MEASURES = ["test_accuracy", "reduction", "prototypes", "seconds"]
# Means of the same counts, summed in another order, must still tie.
_DECIMALS = 11


@dataclass(frozen=True, kw_only=True, eq=False)
class Tradeoff:
    """`table` has a row for each method, in the study's order.

    Its columns are kind, error, accuracy, reduction, prototypes, seconds and front. Each is the
    mean over a data set's runs, and then over the data sets. `front` marks the Pareto front of
    accuracy against reduction. A method with a failed fit has no figures. What `tradeoff_of`
    makes has only accuracy, reduction and front.
    """

    table: pd.DataFrame = field(repr=False)
    datasets: tuple[str, ...]
    runs: int = 1
    test_rows: int | None = None
    notes: tuple[str, ...] = ()

    @property
    def single_dataset(self) -> bool:
        """Whether error can be set against a number of prototypes."""
        return len(self.datasets) == 1 and "prototypes" in self.table


def pareto_front(costs: ArrayLike) -> NDArray[np.bool_]:
    """Mark the rows that no other matches in every cost and beats in one. Lower is better.

    Equal rows are all on the front or all off it. A row with NaN is off it.

    >>> pareto_front([[1, 9], [2, 9], [5, 3], [5, 3]]).tolist()
    [True, False, True, True]
    """
    try:
        rows = np.asarray(costs, dtype=np.float64)
    except (TypeError, ValueError):
        rows = np.empty(0)
    if rows.ndim != 2:
        raise InputError("pareto_front takes numbers: a row for each candidate, a column a cost.")
    beaten = [((rows <= row).all(axis=1) & (rows < row).any(axis=1)).any() for row in rows]
    return ~np.array(beaten, dtype=bool) & ~np.isnan(rows).any(axis=1)


def tradeoff(study: str | PathLike[str] | Any) -> Tradeoff:
    """Sum up a study's folder, or what `run_study` returned.

    >>> import tempfile
    >>> from rankwise.reducers import run_study
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = run_study(["sklearn:iris", "sklearn:wine"], "1nn,hart", folds=2, output=folder)
    ...     (tradeoff(folder).table["reduction"] > 0.5).tolist()
    [False, True]
    """
    protocol: list[str] = []
    if isinstance(study, str | PathLike):
        datasets, methods, results = read_tables(Path(study))
        protocol = protocol_notes(study)
    elif hasattr(study, "results"):
        datasets, methods, results = study.datasets, study.methods, study.results
    else:
        raise InputError("tradeoff takes a study's folder, or what run_study returned.")
    methods = methods.set_index("method")
    figures = results[_MEASURES].astype(np.float64).mask(results["status"] != "ok")
    cells = figures.groupby([results["method"], results["dataset"]])
    means = cells.mean().where(cells.count().eq(cells.size(), axis=0)).groupby(level=0)
    # A mean over the easier data sets alone would flatter a method.
    table = means.mean().where(means.count() == len(datasets)).reindex(methods.index)
    table = table.rename(columns={"test_accuracy": "accuracy"})
    table.insert(0, "error", 1 - table["accuracy"])
    table.insert(0, "kind", methods["kind"].fillna(""))
    caveats = methods["caveats"].dropna().items()
    notes = [*protocol, *_gaps(table)]
    notes += [f"{name}: {text}" for name, text in caveats if re.search(_SHOWN, text)]
    if len(datasets) == 1 and "class_column" in datasets:
        notes.append(f"The class is column {quoted(datasets['class_column'].iloc[0])}.")
    tested = pd.to_numeric(datasets.get("test_rows", pd.Series([np.nan]))).iloc[0]
    return Tradeoff(
        table=_with_front(table),
        datasets=tuple(map(str, datasets["dataset"])),
        runs=int(cells.size().max()),
        test_rows=int(tested) if tested > 0 else None,
        notes=tuple(notes),
    )


def tradeoff_of(accuracy: Scores, reduction: Scores) -> Tradeoff:
    """Sum up two tables of scores, over the methods and data sets that both have.

    >>> from rankwise.stats import load_example
    >>> table = tradeoff_of(load_example(), load_example("ipade_reduction")).table
    >>> table.index[table["front"]].tolist()
    ['IPADE']
    """
    if not (isinstance(accuracy, Scores) and isinstance(reduction, Scores)):
        raise InputError("tradeoff_of takes two Scores: pass each table through read_results().")
    first, second = accuracy.table.align(reduction.table, join="inner")
    table = pd.DataFrame(
        {"accuracy": first.mean(skipna=False), "reduction": second.mean(skipna=False)}
    )
    return Tradeoff(
        table=_with_front(table), datasets=tuple(first.index), notes=tuple(_gaps(table))
    )


def _with_front(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(front=pareto_front(-table[["accuracy", "reduction"]].round(_DECIMALS)))


def _gaps(table: pd.DataFrame) -> list[str]:
    lacking = table.index[table["accuracy"].isna()]
    if lacking.empty:
        return []
    return [f"No figures are given for {names(lacking)}: some fits failed or are missing."]
