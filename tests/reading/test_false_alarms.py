"""The guesses about summaries must spare honest tables, and still catch summaries."""

import numpy as np
import pandas as pd
import pytest
from honest_tables import KINDS, honest_table

from rankwise.stats import InputError, read_results
from rankwise.stats.reading import impostors


def is_doubted(table):
    try:
        impostors.require_real_methods(table, ())
        impostors.require_real_datasets(table, ())
        impostors.require_one_scale(table, ())
    except InputError:
        return True
    return False


def test_under_one_honest_table_in_a_thousand_is_doubted():
    rng = np.random.default_rng(2024)
    doubted = [is_doubted(honest_table(kind, rng)) for kind in KINDS for _ in range(500)]
    assert np.mean(doubted) < 0.001


@pytest.mark.parametrize(
    "columns",
    [
        {"A": [1] * 8, "B": [1] * 6 + [2] * 2},
        {"1NN": [0] * 4, "Wilson": [0.05, 0.31, 0.27, 0.04], "TomekLinks": [0.02, 0.2, 0.15, 0.01]},
        {"1NN": [1] * 4, "Wilson": [0.95, 0.69, 0.73, 0.6], "TomekLinks": [0.5, 0.8, 0.7, 0.75]},
        {"A": [0.0, 0.0, 0.0], "B": [0.51, 0.62, 0.83], "twin of B": [0.51, 0.62, 0.83]},
    ],
)
def test_honest_tables_that_were_doubted(columns):
    table = pd.DataFrame(columns).rename("set {}".format)
    assert read_results(table).table.to_dict() == table.to_dict()


ADDED = {
    "mean": lambda t: t.T.assign(extra=t.mean()).T,
    "spread": lambda t: t.T.assign(extra=t.std()).T,
    "mean rank": lambda t: t.T.assign(extra=t.rank(axis=1).mean()).T,
    "rank sum": lambda t: t.T.assign(extra=t.rank(axis=1).sum()).T,
    "mean rank below a tally": lambda t: t.T.assign(tally=40, extra=t.rank(axis=1).mean()).T,
    "wins": lambda t: t.T.assign(extra=t.eq(t.max(axis=1), axis=0).sum()).T,
    "mean of the methods": lambda t: t.assign(extra=t.mean(axis=1)),
    "difference": lambda t: t.assign(extra=t["A"] - t["C"]),
}


@pytest.mark.parametrize("summary", ADDED)
def test_a_summary_under_any_name_is_still_doubted(summary):
    rng = np.random.default_rng(7)
    for _ in range(50):
        scores = rng.uniform(0.5, 0.9, (10, 1)) + rng.normal(0, 0.02, (10, 4))
        table = pd.DataFrame(scores, list("klmnopqrst"), list("ABCE")).rename("set {}".format)
        assert is_doubted(ADDED[summary](table).round(3))


def test_a_difference_of_few_small_errors_is_doubted():
    table = pd.DataFrame({"A": [0.12, 0.21, 0.08, 0.17], "B": [0.1, 0.24, 0.07, 0.13]})
    table["C"] = [0.15, 0.2, 0.11, 0.18]
    assert is_doubted(table.assign(extra=table["A"] - table["B"]).round(2).rename("set {}".format))
