import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_limits

from rankwise.reducers import IPADE, LPD, Chain, InputError, OneNN, Reducer
from rankwise.reducers.data.reading import read_dataset
from rankwise.reducers.data.reduction import reduce_data
from rankwise.reducers.data.settings import make_reducer
from rankwise.reducers.registry import REDUCERS
from rankwise.reports.plots.regions import plot_regions
from support import rankwise, shared

QUICK = {"parameters": {"iterations": 10}}


class EveryThird(Reducer):
    def _reduce(self, X, y):
        self.sample_indices_ = np.arange(0, len(y), 3)
        return X[::3], y[::3]


def run(*arguments):
    result = rankwise(*arguments)
    assert result.exit_code == 0, result.output
    return result.stdout


def animals(rows=90, seed=0):
    rng = np.random.default_rng(seed)
    kind = rng.integers(2, size=rows)
    return pd.DataFrame(
        {
            "id": np.arange(rows) + 500,
            "species": np.array(["cat", "dog, big"])[kind],
            "grams": (3000 + 1000 * kind + rng.normal(0, 600, rows)).round(1),
            "teeth": 30 + 3 * kind + rng.integers(6, size=rows),
            "coat": np.array(["red", "grey", "it's black"])[(kind + rng.integers(2, size=rows))],
        }
    )


@pytest.fixture
def source(tmp_path):
    animals().to_csv(tmp_path / "in.csv", index=False)
    return tmp_path / "in.csv"


@pytest.mark.parametrize("prepare", ["standard", "keel", "none"])
def test_generated_rows_have_the_files_columns_units_and_categories(source, prepare):
    small = source.with_name("small.csv")
    options = "--method", "IPADE", "--set", "iterations=10", "--target", "species"
    said = run("reduce", source, *options, "--prepare", prepare, "-o", small)
    rows, original = pd.read_csv(small), animals()
    assert list(rows) == list(original)
    assert rows["id"].isna().all()
    assert rows["teeth"].dtype == np.int64
    assert rows["grams"].between(original["grams"].min(), original["grams"].max()).all()
    assert set(rows["coat"]) <= set(original["coat"])
    assert set(rows["species"]) == set(original["species"])
    assert "The class is column 'species'" in said
    assert f"Wrote {len(rows)} prototypes" in said
    assert re.search(r"90 held-out rows: \d+\.\d\d% with the prototypes, .*1-NN on all rows", said)


def test_the_printed_accuracies_are_those_of_the_written_file(source):
    small, test, train = source.with_name("small.csv"), animals(300, seed=1), animals()
    test.to_csv(source.with_name("test.csv"), index=False)
    options = "--method", "lvq3", "--target", "species", "--test-data", source.with_name("test.csv")
    said = run("reduce", source, *options, "-o", small)

    def accuracy(known, asked):
        numbers = ["grams", "teeth"]
        a, b = (part[numbers] / np.ptp(train[numbers], axis=0) for part in (asked, known))
        mismatch = asked["coat"].to_numpy()[:, None] != known["coat"].to_numpy()
        nearest = (cdist(a, b, "sqeuclidean") + mismatch).argmin(axis=1)
        return f"{np.mean(known['species'].to_numpy()[nearest] == asked['species']):.2%}"

    rows = pd.read_csv(small)
    assert f"{accuracy(rows, test)} with the prototypes, {accuracy(train, test)} with 1-NN" in said
    assert f"classifies {accuracy(rows, train)} of the input" in said


def test_held_out_rows_are_unseen():
    rng = np.random.default_rng(0)
    noise = pd.DataFrame({"x": rng.random(400), "class": rng.integers(2, size=400)})
    result = reduce_data(noise, "1nn")
    assert result.training_accuracy == 1
    assert result.accuracy == result.baseline_accuracy == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_kept_rows_are_copied_byte_for_byte(tmp_path, encoding):
    head = 'größe; note ;"class"\r\n'
    rows = [f'{k},50; {k % 2}0 ;"{"ab"[k % 2]}\nc"\r\n' for k in range(12)]
    (tmp_path / "in.csv").write_bytes(("Title\r\n" + head + "\r\n".join(rows)).encode(encoding))
    reduce_data(tmp_path / "in.csv", EveryThird(), output=tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == (head + "".join(rows[::3])).encode(encoding)


def test_generated_rows_follow_the_files_dialect(tmp_path):
    table = animals().drop(columns="id").assign(share=[f"{k % 7},5%" for k in range(90)])
    table.to_csv(tmp_path / "in.csv", sep=";", decimal=",", index=False, header=False)
    result = reduce_data(tmp_path / "in.csv", "ipade", target=1, output=tmp_path / "o.csv", **QUICK)
    rows = pd.read_csv(tmp_path / "o.csv", sep=";", decimal=",", header=None)
    assert_allclose(rows[1], result.prototypes.X[:, 0], rtol=1e-15)
    assert rows[4].str.fullmatch(r"\d(,\d+)?%").all()


@pytest.mark.parametrize("method", [IPADE(iterations=10), EveryThird()])
@pytest.mark.parametrize("start", [".csv", ".dat", ".arff", ".parquet"])
def test_every_format_reads_back_the_same(tmp_path, start, method):
    table = animals().drop(columns="id").rename(columns={"species": "class"})
    table.loc[[0, 3], ["grams", "coat"]] = None
    reduce_data(table, "1nn", holdout=False, output=tmp_path / f"in{start}")
    result = reduce_data(tmp_path / f"in{start}", method, holdout=False)
    for ending in (".csv", ".tsv", ".dat", ".arff", ".parquet", ".xlsx", ".csv.gz", ".dat.zip"):
        result.save(tmp_path / f"out{ending}")
        back = read_dataset(tmp_path / f"out{ending}", like=result.dataset)
        assert_array_equal(back.X, result.prototypes.X)
        assert_array_equal(back.y, result.prototypes.y)


def test_a_keel_header_is_kept(tmp_path):
    head = (
        "@relation r\n% note\n@attribute c {-1.0,1.0}\n@attribute x real[0,9]\n@outputs c\n@data\n"
    )
    (tmp_path / "in.dat").write_text(head + "-1, 1\n-1, 2\n1, 7\n1, 8\n")
    reduce_data(tmp_path / "in.dat", "ipade", output=tmp_path / "o.dat", **QUICK)
    assert (tmp_path / "o.dat").read_text("utf-8") == head + "-1.0, 1.5\n1.0, 7.5\n"


def test_text_stays_text_in_a_converted_file(tmp_path):
    table = pd.DataFrame({"x": [-1.5, 2], "class": ["=1+1", "b"]})
    reduce_data(table, "1nn", output=tmp_path / "o.csv")
    assert (tmp_path / "o.csv").read_text("utf-8") == "x,class\n-1.5,'=1+1\n2.0,b\n"
    assert read_dataset(tmp_path / "o.csv").target.values == ("=1+1", "b")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"output": "in.csv"}, "already exists"),
        ({"output": "no/out.csv"}, "not a folder"),
        ({"output": "out.pdf"}, "End it in one of"),
        ({"method": "ipad"}, "Did you mean 'IPADE'"),
        ({"parameters": {"iteration": 5}}, "Did you mean 'iterations'"),
        ({"parameters": {"iterations": "many"}}, "iterations must be a whole number"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_a_refusal_leaves_the_folder_as_it_was(source, monkeypatch, options, message):
    monkeypatch.chdir(source.parent)
    before = source.read_bytes()
    with pytest.raises(InputError, match=message):
        reduce_data(source, **{"method": "ipade", "target": "species", "output": "o.csv"} | options)
    assert (list(source.parent.iterdir()), source.read_bytes()) == ([source], before)


def test_a_full_disk_leaves_no_part_of_a_file(source, monkeypatch):
    def fill_up(path, data):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(type(source), "write_bytes", fill_up)
    with pytest.raises(InputError, match="No space left"):
        reduce_data(source, "1nn", target="species", output=source.with_name("o.csv"))
    assert list(source.parent.iterdir()) == [source]


def test_the_seed_decides_the_rows(source):
    rows = [reduce_data(source, "lvq3", target=2, seed=s, holdout=False).rows for s in (1, 1, 2)]
    assert rows[0].equals(rows[1])
    assert not rows[0].equals(rows[2])


def test_methods_lists_every_reducer():
    said = run("methods")
    for name, reducer in REDUCERS.items():
        assert re.search(rf"^{name} +{reducer.family} +{reducer.kind} ", said, re.MULTILINE)
    assert "iterations=500" in run("methods", "ipade")


def test_regions_meet_halfway_between_prototypes():
    model = OneNN().fit(pd.DataFrame({"$a": [0, 10], "b": [0, 0]}), ["_left", "right"])
    ax = plot_regions(model, ax=Figure().subplots())
    image = ax.images[0].get_array()
    assert np.flatnonzero(np.diff(image[0], axis=0).any(axis=1)).tolist() == [len(image[0]) / 2 - 1]
    assert [marks.get_offsets().tolist() for marks in ax.collections] == [[[0, 0]], [[10, 0]]]
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["_left", "right"]
    with pytest.raises(InputError, match="two features, but there are 3"):
        plot_regions(OneNN().fit(np.eye(3), [0, 1, 1]))


def test_from_a_drawing_to_its_regions(tmp_path):
    run("picture", "--rows", 200, "-o", tmp_path / "boat.csv")
    said = run("regions", tmp_path / "boat.csv", "--method", "1nn", "-o", tmp_path / "boat.svg")
    assert "1NN: 200 prototypes" in said
    assert "<image" in (tmp_path / "boat.svg").read_text("utf-8")


def test_blended_categories_become_ones_that_tell_the_classes_apart():
    # Red is the commonest colour in both classes, so it cannot stand for both.
    table = pd.DataFrame({"colour": ["red"] * 90 + ["blue"] * 30 + ["green"] * 30})
    table["class"] = ["a"] * 50 + ["b"] * 40 + ["a"] * 30 + ["b"] * 30

    class Centroids(Reducer):
        def _reduce(self, X, y):
            return np.array([X[y == k].mean(axis=0) for k in (0, 1)]), np.arange(2)

    result = reduce_data(table, Centroids(), holdout=False)
    assert result.rows.to_numpy().tolist() == [["red", "a"], ["green", "b"]]
    assert result.training_accuracy == 110 / 150


def test_lpd_is_scored_without_the_weights_that_the_file_loses(source):
    said = run("reduce", source, "--method", "lpd", "--target", 2, "-o", source.with_name("o.csv"))
    assert re.search(r"feature weights, which the file cannot hold.* accuracy is \d+", said)


def test_hart_keeps_the_articles_rows_of_george(tmp_path):
    folder, small = shared("datasets/george"), tmp_path / "small.csv"
    options = "--target", 3, "--prepare", "none", "--test-data", folder / "GeorgeTheFish.csv.gz"
    said = run("reduce", folder / "DataGeorge.csv", "--method", "hart", *options, "-o", small)
    assert "300,679 test rows: 92.10% with the prototypes, 93.32% with 1-NN" in said
    lines = (folder / "DataGeorge.csv").read_bytes().splitlines(keepends=True)
    kept = [lines.index(line) for line in small.read_bytes().splitlines(keepends=True)]
    assert (len(kept), sum(kept)) == (211, 82_923)


def test_settings_are_read_as_the_parameter_needs_them():
    model = make_reducer("ipade", {"local-search": "none", "iterations": "7", "f_lower": ".2"})
    assert (model.local_search, model.iterations, model.f_lower) == ("none", 7, 0.2)
    assert make_reducer("hart", {"shuffle": "TRUE"}).shuffle is True
    assert isinstance(make_reducer("partitioned", {"reducer": "1nn"}).reducer, OneNN)


def test_categories_that_mean_nothing_do_not_drown_a_number_that_does():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.choice(list("uvw"), (2000, 6))).assign(x=rng.normal(size=2000))
    table["class"] = table["x"] > 0
    assert reduce_data(table, "ipade", parameters={"iterations": 0}).accuracy > 0.95


def test_a_kept_row_with_a_gap_is_drawn_where_it_acts():
    table = pd.DataFrame({"a": [1, 2, 6, None], "b": [0.5, 1, 2, 3], "class": list("pppq")})
    ax = plot_regions(reduce_data(table, "1nn"), ax=Figure().subplots())
    assert ax.collections[1].get_offsets().tolist() == [[2, 3]]


@pytest.mark.parametrize(
    "style", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%MZ"]
)
def test_dates_that_repeat_are_set_aside_in_text_as_they_are_when_typed(style, tmp_path):
    frame = animals().assign(seen=pd.date_range("2024-01-25", periods=15).repeat(6))
    frame.loc[3, "seen"] = pd.NaT
    frame.to_csv(tmp_path / "a.csv", index=False, date_format=style)
    frame.to_parquet(tmp_path / "a.parquet")
    text, typed = (read_dataset(tmp_path / f"a.{e}", target="species") for e in ("csv", "parquet"))
    assert text.notes[-1] == typed.notes[-1] == "Set aside column 'seen': it holds dates."
    asked = read_dataset(tmp_path / "a.csv", target="species", nominal="seen")
    assert len(asked.features[-1].values) == 15


def test_the_weights_of_a_chains_last_step_are_reported():
    options = {"target": "species", "features": "grams", "holdout": False}
    chain = Chain([OneNN(), LPD(iterations=2)])
    assert reduce_data(animals(), chain, **options).feature_weights.shape == (4, 1)
    assert reduce_data(animals(), Chain([OneNN()]), **options).feature_weights is None


def towns(rows, seed):
    rng = np.random.default_rng(seed)
    town = rng.choice(["Oslo", "Rome", "Lima", "Kyiv"], rows)
    return pd.DataFrame({"town": town, "age": rng.uniform(20, 80, rows), "noise": rng.random(rows)})


def test_the_default_method_keeps_a_rule_that_sets_one_category_against_the_rest():
    train, test = (
        frame.assign(label=(frame["town"] == "Oslo") ^ (frame["age"] > 50))
        for frame in (towns(300, 0), towns(1000, 1))
    )
    assert reduce_data(train, test_data=test).accuracy > 0.9


def test_choosing_categories_keeps_classes_balanced():
    frame = towns(400, 0)[["town"]]
    # Every rare row is in Oslo, and still outnumbered there.
    frame["label"] = (frame["town"] == "Oslo") & (frame.index % 4 == 0)
    result = reduce_data(frame, parameters={"class_weight": "balanced"}, holdout=False)
    assert_array_equal(result.prototypes.classify(result.dataset.X), frame["town"] == "Oslo")


@pytest.mark.parametrize(
    "arguments",
    [["picture", "-o", "a.csv"], *([name, "--help"] for name in ("reduce", "regions", "methods"))],
)
def test_what_fits_no_model_loads_no_compiler(tmp_path, arguments):
    code = (
        "import sys; from rankwise.cli import main; main(standalone_mode=False);"
        "assert not {'sklearn', 'numba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, *arguments], cwd=tmp_path, check=True)


def test_the_number_of_threads_changes_nothing():
    shared_cores = reduce_data(animals(), "lvq3", target="species")
    with threadpool_limits(1):
        in_turn = reduce_data(animals(), "lvq3", target="species")
    assert shared_cores.rows.equals(in_turn.rows)
    assert shared_cores.accuracy == in_turn.accuracy


def test_columns_that_a_format_has_no_type_for_are_written_as_text(tmp_path):
    when = pd.date_range("2024-01-01", periods=2, tz="UTC")
    table = pd.DataFrame({"x": [1, 2], "when": when, "note": [7, "a"], "class": ["p", "q"]})
    result = reduce_data(table, "1nn", features="x", output=tmp_path / "o.xlsx")
    result.save(tmp_path / "o.parquet")
    assert pd.read_parquet(tmp_path / "o.parquet")["note"].tolist() == ["7", "a"]
    sheet = pd.read_excel(tmp_path / "o.xlsx", engine="calamine")
    assert sheet["when"][0] == "2024-01-01 00:00:00+00:00"


def test_a_long_text_is_never_cut_short(tmp_path):
    table = pd.DataFrame({"x": [1], "note": ["w" * 200_000], "class": ["p"]})
    result = reduce_data(table, "1nn", features="x", target="class", output=tmp_path / "o.tsv")
    assert pd.read_csv(tmp_path / "o.tsv", sep="\t").equals(table)
    with pytest.raises(InputError, match="do not fit a workbook"):
        result.save(tmp_path / "o.xlsx")
