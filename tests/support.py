"""What several test modules need."""

import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from rankwise.cli import main
from rankwise.reports.document import Bullets, plain
from rankwise.reports.sections.verdict import verdict

ROOT = Path(__file__).parents[1]
PUBLIC_PACKAGES = ("rankwise.stats", "rankwise.reducers", "rankwise.reports")


def _missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"CI must provide {what}")
    pytest.skip(f"needs {what}")


def shared(relative):
    """Return a path in the reference data, which is not ours to ship."""
    path = ROOT.parent / "shared" / relative
    return path if path.exists() else _missing("the reference data in ../shared")


def program(name):
    return shutil.which(name) or _missing(name)


def rankwise(*arguments):
    return CliRunner().invoke(main, [str(a) for a in arguments], catch_exceptions=False)


def table(**columns):
    frame = pd.DataFrame(columns)
    return frame.set_axis([f"d{i}" for i in range(len(frame))])


def sentences(result):
    return " ".join(
        " ".join(map(plain, block.items)) if isinstance(block, Bullets) else plain(block.text)
        for block in verdict(result)
    )


def pair_of(result, a, b):
    pairs = result.pairs
    return pairs[pairs["method_a"].isin([a, b]) & pairs["method_b"].isin([a, b])].iloc[0]


def keel_text(X, y):
    header = [f"@attribute x{k} real" for k in range(X.shape[1])]
    classes = ", ".join(sorted(set(map(str, y))))
    rows = [", ".join(map(str, [*row, label])) for row, label in zip(X.tolist(), y, strict=True)]
    return "\n".join(["@relation made", *header, f"@attribute class {{{classes}}}", "@data", *rows])


def tied_problem(seed, rows, features):
    """Three noisy classes on a small integer grid: ties, duplicates and contradictions abound."""
    rng = np.random.default_rng(seed)
    X = rng.integers(max(3, round(rows ** (1 / features))), size=(rows, features)).astype(float)
    bands = (3 * X[:, 0] // (X[:, 0].max() + 1)).astype(int)
    return X, np.where(rng.random(rows) < 0.25, rng.integers(3, size=rows), bands)
