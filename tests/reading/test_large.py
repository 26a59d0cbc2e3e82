"""Large files take other paths than small ones, and must give the same."""

import json

import numpy as np
import pandas as pd
import pytest

from rankwise._files import grid, numbers, records
from rankwise._files.numbers import plain_numbers
from rankwise.stats import InputError


def runs(seed):
    rng = np.random.default_rng(seed)
    names = [["iris", "Árbol 2", "NA", "2020-01-01"], ["A", "k-NN", "x,y"], range(4)]
    table = pd.MultiIndex.from_product(names, names=["dataset", "method", "seed"]).to_frame(False)
    table["accuracy"] = rng.random(len(table)).round(rng.integers(2, 17))
    table.loc[rng.integers(len(table), size=seed % 3), "accuracy"] = np.nan
    return table.sample(frac=1, random_state=rng)


def wide(table):
    scores = table.pivot(index=["dataset", "seed"], columns="method", values="accuracy")
    return scores.loc[table["dataset"].unique()]


@pytest.fixture
def as_if_large(monkeypatch):
    for module, name in (grid, "_WORTH_ARROW"), (grid, "_WORTH_CODING"), (records, "_WORTH_ARROW"):
        monkeypatch.setattr(module, name, 0)
    monkeypatch.setattr(numbers, "_CELLS_TO_A_THREAD", 7)


FORMS = {
    "CSV": lambda t: t.to_csv(index=False),
    "index and CRLF": lambda t: t.to_csv(lineterminator="\r\n"),
    "decimal commas": lambda t: t.to_csv(index=False, sep=";", decimal=",", na_rep="n.a."),
    "padded": lambda t: t.to_csv(index=False, sep=";").replace(";", "; "),
    "joined": lambda t: t[:9].to_csv(index=False) + "\n" + t[9:].to_csv(index=False),
    "title": lambda t: "Our runs,,,\n" + t.to_csv(index=False) + "Source: ours,,,\n",
    "wide": lambda t: wide(t).to_csv(),
    "wide, with units": lambda t: wide(t).map("{}%".format, na_action="ignore").to_csv(),
    "JSON Lines": lambda t: "\n".join(map(json.dumps, t.to_dict("records"))),
    "nested": lambda t: "".join(
        json.dumps({"metrics": {"accuracy": r.pop("accuracy")}, "config": r}) + "\n"
        for r in t.to_dict("records")
    ),
    "Parquet": lambda t: t.to_parquet(row_group_size=10),
    "Parquet with types": lambda t: t.convert_dtypes().set_index("dataset").to_parquet(),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("form", FORMS)
def test_the_means_are_those_of_pandas(read, as_if_large, form, seed):
    table = runs(seed)
    scores = read(FORMS[form](table), failed_runs="skip")
    cells = table.groupby(["dataset", "method"])["accuracy"]
    assert list(scores.table.index) == list(table["dataset"].unique())
    assert scores.table.stack().to_dict() == pytest.approx(cells.mean().to_dict(), rel=1e-14)
    assert scores.spread.stack().to_dict() == pytest.approx(cells.std().to_dict(), rel=1e-12)


def test_spreads_on_the_next_row(read, as_if_large):
    scores = read("dataset,A,B\nx,0.5,0.6\n,(0.01),(0.02)\n")
    assert scores.spread.loc["x"].tolist() == [0.01, 0.02]


def test_json_lines_keep_their_checks_and_names(read, as_if_large):
    line = '{{"task": "x", "model": "A", "lr": {}, "f1": 0.5{}}}\n'.format
    scores = read(line(0.5, "") + line(1, ""), method_column="lr")
    assert list(scores.table) == ["0.5", "1"]
    with pytest.raises(InputError, match="'f1' appears twice"):
        read(line(0.5, "") + line(0.7, ', "f1": 0.6'))


@pytest.mark.parametrize(
    ("last", "decimal", "value"),
    [
        ("2,5", None, 2.5),
        (" -1,5e-3 ", None, -0.0015),
        ("OOM", "comma", np.nan),
        ("2.5", None, None),
        ("1.234,5", "comma", None),
        ("2,5", "point", None),
    ],
)
def test_a_column_is_read_at_once_only_if_every_cell_agrees(last, decimal, value):
    found = plain_numbers(np.array(["1,25"] * 99 + [last], dtype=object), decimal)
    if value is None:
        assert found is None
    else:
        np.testing.assert_array_equal(found, [1.25] * 99 + [value])


def test_commas_that_may_group_thousands_are_not_read_at_once():
    assert plain_numbers(np.array(["1,250"] * 99, dtype=object), None) is None


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", [" ", ' "x"'])
def test_blanks_that_start_a_line_are_dropped(read, as_if_large, name, newline):
    text = f"dataset,method,f1\nx,A,0.5\n{name},B,0.6\n".replace("\n", newline)
    assert read(text).table.to_dict() == {"A": {"x": 0.5}, "B": {"x": 0.6}}
