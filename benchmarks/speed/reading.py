"""Reading files, beside libraries that parse them and check nothing."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow.csv
import pyarrow.parquet
from inputs import long_table, mixed_table
from jobs import Job
from python_calamine import load_workbook
from scipy.io.arff import loadarff
from table import Race, Table

from rankwise.reducers import read_dataset, reduce_data
from rankwise.stats import read_results

EUROPEAN = {"sep": ";", "decimal": ","}
MOST_WORKBOOK_ROWS = 200_000


def _cells(path: str) -> None:
    deque(load_workbook(path).get_sheet_by_index(0).iter_rows(), maxlen=0)


def _checked_by_pandas(path: str) -> object:
    table = pd.read_csv(path)
    cells = table.groupby(["dataset", "method"])["accuracy"].agg(["mean", "std", "count"])
    return cells.unstack(), table.duplicated(["dataset", "method", "seed"]).any()


def _floor(path: str) -> tuple[str, Job] | None:
    """Return what the fastest parser needs to parse the file and do nothing else."""
    parsers = {
        "a.csv": ("Arrow's parser alone", pyarrow.csv.read_csv),
        "c.parquet": ("Arrow's reader alone", pyarrow.parquet.read_table),
        "e.xlsx": ("calamine alone", _cells),
    }
    return (parsers[path][0], partial(parsers[path][1], path)) if path in parsers else None


def results(rows: int) -> Iterator[Race]:
    def averaged(read: Callable[..., pd.DataFrame], path: str, **options: object) -> pd.DataFrame:
        return read(path, **options).groupby(["dataset", "method"])["accuracy"].mean().unstack()

    table = long_table(rows)
    formats = [
        ("CSV", "a.csv", table.to_csv, pd.read_csv, {}),
        ("CSV with decimal commas", "b.csv", table.to_csv, pd.read_csv, EUROPEAN),
        ("Parquet", "c.parquet", table.to_parquet, pd.read_parquet, {}),
    ]
    if rows <= MOST_WORKBOOK_ROWS:
        lines = {"orient": "records", "lines": True}
        calamine = partial(pd.read_excel, engine="calamine")
        formats.append(("JSON Lines", "d.jsonl", table.to_json, pd.read_json, lines))
        formats.append(("xlsx", "e.xlsx", table.to_excel, calamine, {}))
    for name, path, write, read, options in formats:
        write(path, index=False, **options)
        peers = {"pandas": partial(averaged, read, path, **options)}
        yield Race(f"`read_results`, {name}", partial(read_results, path), peers, _floor(path))
    yield Race(
        "`read_results`, CSV, where pandas too finds spreads and repeats",
        partial(read_results, "a.csv"),
        {"pandas": partial(_checked_by_pandas, "a.csv")},
    )


def data(rows: int) -> Iterator[Race]:
    table = mixed_table(rows)
    table.to_csv("a.csv", index=False)
    table.to_csv("b.csv", index=False, **EUROPEAN)
    table.to_parquet("c.parquet")
    Path("d.arff").unlink(missing_ok=True)
    reduce_data(table, "1nn", holdout=False, output="d.arff")
    for name, path, peer, read in (
        ("CSV", "a.csv", "pandas", pd.read_csv),
        ("CSV with decimal commas", "b.csv", "pandas", partial(pd.read_csv, **EUROPEAN)),
        ("Parquet", "c.parquet", "pandas", pd.read_parquet),
        ("ARFF", "d.arff", "SciPy", loadarff),
    ):
        peers = {peer: partial(read, path)}
        yield Race(f"`read_dataset`, {name}", partial(read_dataset, path), peers, _floor(path))


TABLES = [
    Table(
        "Reading results",
        {"10,000 rows": 10_000, "100,000": 100_000, "2,000,000": 2_000_000},
        results,
    ),
    Table("Reading data", {"20,000 rows × 13": 20_000, "200,000": 200_000}, data),
]
