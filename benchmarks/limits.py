"""Time and peak memory of the commands on the largest tables that must work. Linux only.

Usage: python benchmarks/limits.py
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from whole_process import RANKWISE, random_table


def long_table() -> pd.DataFrame:
    keys = pd.MultiIndex.from_product(
        [[f"d{i}" for i in range(1000)], [f"m{i}" for i in range(20)], range(100)],
        names=["dataset", "method", "seed"],
    )
    return pd.DataFrame({"accuracy": np.random.default_rng(0).random(len(keys))}, index=keys)


TABLES = {
    "1,000 x 200": lambda: random_table(1000, 200),
    "100,000 x 10": lambda: random_table(100_000, 10),
    "2,000,000 rows, long": long_table,
}


def measure(*arguments: object) -> str:
    started = time.perf_counter()
    process = subprocess.Popen([RANKWISE, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"rankwise {arguments[0]} failed")
    return f"{time.perf_counter() - started:.1f} s, {usage.ru_maxrss / 1024:.0f} MiB"


def main() -> None:
    print("| Table | `compare` | `report` |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path, output = Path(folder, "accuracy.csv"), Path(folder, "out")
        for name, make in TABLES.items():
            make().to_csv(path)
            print(
                f"| {name} | {measure('compare', path)} | {measure('report', path, '-o', output)} |"
            )


if __name__ == "__main__":
    main()
