import gzip
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from rankwise.reducers import InputError, read_keel
from rankwise.reducers.data.prepare import PREPARATIONS, learn_preparation, prepare
from rankwise.reducers.data.reading import as_dataset, read_dataset
from support import shared

CSV = """size,legs,colour,kind
0.5,2,red,café
,4,blue,tea
2.5,4,none,café
8.25,6,,tea
1.5,2,blue,tea
"""
X = [[0.5, 2, 2], [np.nan, 4, 0], [2.5, 4, 1], [8.25, 6, np.nan], [1.5, 2, 0]]
ARFF = """% Größe, in cm
@RELATION 'a sample'

@ATTRIBUTE\t'the name'\tstring
@ATTRIBUTE class { no, yes }
@ATTRIBUTE v(g) numeric
@attribute place {'Paris, TX', "O'Hare", 'it\\'s'}
@attribute when date "yyyy-MM-dd"
@attribute 'x' REAL
@DATA
"Allen, Miss. E", yes, 1.5, 'Paris, TX', 2020-01-01, .28
'Bo', no, ?, "O'Hare", 2020-01-02, 4.07E-4
% the third
'Cy'\tno\t3\t'it\\'s'\t2020-01-03\t1
{0 Di, 1 yes, 4 2020-01-04, 5 7}
"""


@pytest.fixture
def read(tmp_path):
    def read(content, name="sample.csv", **options):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_dataset(tmp_path / name, **options)

    return read


def frame(rows=60, **columns):
    rng = np.random.default_rng(0)
    features = {"a": rng.random(rows).round(2), "b": rng.random(rows).round(2)}
    return pd.DataFrame({**features, **columns, "kind": np.resize(["p", "q", "r"], rows)})


def feature_names(dataset):
    return [feature.name for feature in dataset.features]


@pytest.mark.parametrize(
    "content",
    [
        *(CSV, CSV.replace(",", "\t"), CSV.replace(",", "|"), CSV.replace(",", " , ")),
        *(CSV.replace(",", ";").replace(".", ","), CSV.replace("\n", "\r\n"), CSV.rstrip()),
        *(CSV.replace("\n", "\r"), CSV.replace("\n", "\n\n"), CSV.replace("\n", ",\n")),
        *(CSV.encode("utf-16"), CSV.encode("utf-8-sig"), CSV.encode("cp1252")),
        *(
            "My animals\n\n" + CSV,
            "Animals, 2024,,\n,,,\n" + CSV + ",,,\n",
            "# by hand\n" + CSV,
            "Cats, dogs, and tea\n" + CSV,
        ),
        *(
            CSV.replace("\n,", "\nNA,").replace(",,", ",?,"),
            CSV.replace("0.5", '"0,50"')
            .replace("2.5", '"2,5"')
            .replace("8.25", '"8,25"')
            .replace("1.5", '"1,5"'),
        ),
    ],
)
def test_spelling_changes_nothing(read, content):
    data = read(content)
    assert_array_equal(data.X, X)
    assert (data.target.values, data.y.tolist()) == (("café", "tea"), [0, 1, 0, 1, 1])
    assert data.fingerprint() == read(CSV).fingerprint()


def test_parquet_workbooks_archives_and_frames_agree_with_csv(read, tmp_path):
    expected = read(CSV).fingerprint()
    table = pd.read_csv(tmp_path / "sample.csv")
    table.to_excel(tmp_path / "a.xlsx", index=False, engine="xlsxwriter")
    table.to_parquet(tmp_path / "a.parquet")
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(CSV.encode()))
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.csv", CSV)
    found = [read_dataset(path) for path in tmp_path.glob("a.*")]
    assert [(data.name, data.fingerprint()) for data in found] == [("a", expected)] * 4
    assert as_dataset(table).fingerprint() == expected
    assert as_dataset(table.iloc[:, :3], table["kind"]).fingerprint() == expected


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1,2,a\n3,4,b\n5,6,a\n7,8,b\n", 4),
        ("1,2,1\n3,4,2\n5,6,1\n", 3),
        ("low,red,a\nhigh,red,b\nlow,blue,a\nhigh,blue,b\nlow,red,a\n", 5),
        ("price,hue,kind\nhigh,red,b\nlow,blue,a\nhigh,blue,b\nlow,red,a\n", 4),
        ("0,1,2\n0.5,4.5,1\n5.5,6.5,0\n", 2),
        ("400,410,class\n0.5,4.5,1\n5.5,6.5,0\n", 2),
    ],
)
def test_a_header_is_told_from_data(read, text, rows):
    assert len(read(text).y) == rows


def test_a_doubtful_first_row_is_refused(read):
    text = "1,2,rare\n3,4,b\n5,6,a\n7,8,b\n9,9,a\n"
    with pytest.raises(InputError, match="--no-header"):
        read(text)
    assert [len(read(text, header=header).y) for header in (True, False)] == [4, 5]


def test_arff(read):
    data = read(ARFF, "sample.arff", ignore="the name,when")
    assert (data.target.name, data.y.tolist()) == ("class", [1, 0, 0, 1])
    assert data.features[1].values == ("Paris, TX", "O'Hare", "it's")
    assert_array_equal(data.X, [[1.5, 0, 0.28], [np.nan, 1, 4.07e-4], [3, 2, 1], [0, 0, 7]])


def test_arff_with_two_candidates_for_the_class_is_refused(read):
    text = "@relation r\n@attribute class {a,b}\n@attribute x {c,d}\n@data\na,c\nb,c\n"
    with pytest.raises(InputError, match="any of 'class' and 'x'"):
        read(text, "sample.arff")


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("PassengerId", np.arange(60) * 7 + 100),
        ("Lfd", np.arange(1, 61)),
        ("remark", [f"note {k} on it" for k in range(60)]),
        ("empty", [""] * 60),
        ("fold", np.arange(60) % 5),
        ("kind_code", np.arange(60) % 3),
        ("noisy", ["q"] * 5 + ["p", "q", "r"][2:] + ["p", "q", "r"] * 18),
    ],
)
def test_columns_that_would_leak_or_blur_are_set_aside(read, name, values):
    data = read(frame(**{name: values}), target="kind")
    assert feature_names(data) == ["a", "b"]
    assert name in data.notes[0]
    assert name in feature_names(read(frame(**{name: values}), target="kind", features=[name]))


def test_the_index_that_pandas_writes_is_set_aside(read):
    assert feature_names(read(frame().sample(15, random_state=0).to_csv())) == ["a", "b"]


def test_a_feature_that_merely_predicts_well_is_kept(read):
    table = frame(smokes=np.arange(60) % 2).assign(kind=np.arange(60) % 2)
    table.loc[:3, "smokes"] = 1
    assert feature_names(read(table)) == ["a", "b", "smokes"]


def test_the_class_is_found_by_name_or_number(read):
    table = frame().rename(columns={"kind": "Label"})[["Label", "a", "b"]]
    assert [read(table, target=key).target.name for key in (None, "label", 1)] == ["Label"] * 3


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (frame()[["kind", "a", "b"]], {}, "'b'.*does not look like a class.*few values: 'kind'"),
        (frame(), {"target": "b"}, "looks like a quantity"),
        (frame(), {"target": "knd"}, "Did you mean 'kind'"),
        (frame(), {"target": "kind", "features": "a,kind"}, "is the class"),
        (frame(label=1, target=2), {}, "any of 'label' and 'target'"),
        (frame(kind_code=np.arange(60) % 3), {}, "both look like the class"),
        (frame(c=[*range(100, 690, 10), "12O"]), {}, "Line 61 has '12O' for 'c'"),
        (frame(c=[1, 2] * 29 + ["l", 2]), {}, "Line 60 has 'l' for 'c'"),
        (frame(c=[*np.arange(59) / 7, "inf"]), {}, "Line 61 has 'inf'"),
        (frame(c=[f"{k} kg" for k in range(60)]), {}, "with a unit"),
        (frame(c=["7", *(f"({k}.5)" for k in range(59))]), {}, "Line 3 .* unit or sign"),
        (frame(c=[f"{k}.5{'-' * (k % 3 > 0)}" for k in range(60)]), {}, "'1.5-'.* unit or sign"),
        (frame(c=["left", "left.", "stayed"] * 20), {}, "Spell them alike"),
        (frame(c=["5%", "0.3"] * 30), {}, "percentages"),
        (frame(c=["Male", "male", "female"] * 20), {}, "Spell them alike"),
        (frame(600, c=[f"town{k % 150}" for k in range(600)]), {}, "150 categories"),
        (frame().assign(kind=["p", "q"] * 29 + ["p", ""]), {}, "Line 61 has no class"),
        ("a;b;kind\n1,234;2;p\n5,678;3;q\n", {}, "--decimal"),
        ("a,class,b\n1,p,2\n3,5,q,4\n5,p,6\n", {}, "Line 3 has more cells"),
        ("a,a,kind\n1,2,p\n", {}, "Two columns"),
        ("a,b,kind\n", {}, "no rows"),
        ("", {}, "no rows|empty"),
    ],
)
def test_refusals_name_the_cause(read, table, options, message):
    with pytest.raises(InputError, match=f"sample.csv.*({message})"):
        read(table, **options)


def test_numbers_and_words_may_be_categories_together(read):
    assert read(frame(c=["2", "4", "more"] * 20)).features[2].values == ("2", "4", "more")
    assert read(frame(c=[10, 9] * 30), nominal="c").features[2].values == ("9", "10")
    assert read("x,class\n1,1\n2,1.0\n3,2\n").y.tolist() == [0, 0, 1]


def test_a_test_file_is_read_in_the_training_files_terms(read):
    train = read(CSV)
    test = read("KIND,extra,colour,legs,size\ntea,1,red,3,1\nmilk,2,amber,2,2\n", like=train)
    whole = train.followed_by(test)
    assert whole.features[2].values == ("blue", "none", "red", "amber")
    assert_array_equal(whole.X, [*X, [1, 3, 2], [2, 2, 3]])
    assert whole.y.tolist() == [0, 1, 0, 1, 1, 1, 2]
    for text, message in [
        ("size,colour,kind\n1,red,tea\n", "lacks the training data's 'legs'"),
        ("size,legs,colour,kind\n1,2,red,7\n", "shares no class"),
        ("size,legs,colour,kind\n1,two,red,tea\n", "must be a number"),
    ]:
        with pytest.raises(InputError, match=message):
            read(text, like=train, header=True)


@pytest.mark.parametrize("how", PREPARATIONS)
def test_test_rows_teach_a_preparation_nothing(read, how):
    alone = prepare(read(CSV), np.ones(5, dtype=bool), how).X
    together = prepare(read(CSV + "99,80,amber,tea\n,,,tea\n"), np.arange(7) < 5, how).X
    assert_array_equal(together[:5], alone)
    assert np.isfinite(together).all()


@pytest.mark.parametrize("how", PREPARATIONS)
def test_decoding_undoes_a_preparation(read, how):
    data = read(frame(c=np.arange(60) % 7, d=["u", "v"] * 30, e=list("wxyz") * 15))
    preparation = learn_preparation(data, np.ones(60, dtype=bool), how)
    assert_allclose(preparation.decode(preparation.encode(data.X)), data.X, atol=1e-12)


def test_a_huge_expansion_is_refused_before_it_is_made():
    data = as_dataset(frame(20_000, c=np.arange(20_000) // 2), nominal="c")
    with pytest.raises(InputError, match="10,000 categories of 'c'"):
        prepare(data, np.ones(20_000, dtype=bool), "standard")


def test_the_fingerprint_that_old_studies_stored_still_holds(read):
    text = (
        "@attribute x real [0, 9]\n@attribute c {a, b}\n@attribute k integer\n@data\n1,a,3\n?,b,5"
    )
    assert (
        read(text, "old.dat").fingerprint()
        == "6d911a2bbf8b3f0d0969d7181773a6c3102e7f0ded11817bf1fffce86e507d24"
    )


def test_georges_two_label_columns():
    folder = shared("datasets/george")
    with pytest.raises(InputError, match="'3' and '4' both look like the class"):
        read_dataset(folder / "DataGeorge.csv")
    for target, counts in [(3, [612, 221, 167]), (4, [575, 243, 182])]:
        train = read_dataset(folder / "DataGeorge.csv", target=target)
        assert (feature_names(train), np.bincount(train.y).tolist()) == (["1", "2"], counts)
    test = read_dataset(folder / "GeorgeTheFish.csv.gz", like=train)
    assert np.bincount(test.y).tolist() == [191_483, 61_751, 47_445]


def test_a_zipped_keel_file(tmp_path):
    original = shared("datasets/keel/bre.dat.gz")
    with zipfile.ZipFile(tmp_path / "bre.zip", "w") as archive:
        archive.writestr("bre.dat", gzip.decompress(original.read_bytes()))
    assert read_dataset(tmp_path / "bre.zip").fingerprint() == read_keel(original).fingerprint()


def test_a_column_of_lists_is_refused():
    with pytest.raises(InputError, match="'c' holds lists"):
        as_dataset(frame(c=[[1, 2]] * 60))


def test_coordinates_and_years_stay_numeric_features(read):
    data = read(frame(row=np.arange(60) // 6, year=np.arange(1960, 2020)))
    assert [(f.name, f.values) for f in data.features[2:]] == [("row", None), ("year", None)]


def test_invisible_differences_make_no_new_category(read):
    spellings = ["it's café", "it\u2019s\u00a0café", "it's  cafe\u0301\u200b"]
    assert read(frame(c=spellings * 20)).features[2].values == ("it's café",)


@pytest.mark.parametrize("rows", [60, 6000])
@pytest.mark.parametrize("dialect", [{}, {"sep": ";", "decimal": ","}, {"na_rep": "NA"}])
def test_long_and_short_files_give_the_numbers_that_were_written(read, rows, dialect):
    rng = np.random.default_rng(rows)
    table = frame(rows, c=rng.normal(size=rows) * 1e-7, d=rng.integers(-9, 9, rows))
    table.loc[::7, "b"] = np.nan
    data = read(table.to_csv(index=False, **dialect))
    assert_array_equal(data.X, table.iloc[:, :-1])
    assert [feature.integer for feature in data.features] == [False, False, False, True]


@pytest.mark.parametrize("cell", ["inf", "-nan", "1e999", "oops"])
def test_a_last_cell_that_is_no_number_is_found(read, cell):
    with pytest.raises(InputError, match=f"(?i)(?=.*'{cell}')(?=.*line 6001)"):
        read(frame(6000, c=[*np.arange(5999) / 7, cell]))


def test_one_decimal_mark_holds_for_all_columns(read):
    rows = [f"1.{k:03};{k % 9};{'pq'[k % 2]}\n" for k in range(30)]
    late_commas = [f"2;{k},25;p\n" for k in range(40)]
    assert read("".join(["a;b;kind\n", *rows])).X[7, 0] == 1.007
    assert read("".join(["a;b;kind\n", *rows, *late_commas])).X[7, 0] == 1007


def test_zeros_of_either_sign_keep_the_stored_fingerprint():
    data = as_dataset(pd.DataFrame({"x": [-0.0, 0.0, 1.5], "class": list("aab")}))
    assert data.fingerprint().startswith("9a8e19acf446c976")


def test_a_sparse_file_past_the_limit_is_refused_before_it_is_filled(read):
    head = "".join(f"@attribute x{k} real\n" for k in range(3000))
    with pytest.raises(InputError, match="past the limit"):
        read(head + "@data\n" + "{0 1}\n" * 20_001, "sparse.arff")


def test_the_most_categories(read):
    assert len(read(frame(600, c=[f"t{k % 100}" for k in range(600)])).features[2].values) == 100
    with pytest.raises(InputError, match="101 categories"):
        read(frame(600, c=[f"t{k % 101}" for k in range(600)]))


def test_the_most_numbered_classes(read):
    assert len(read(frame(600).assign(kind=np.arange(600) % 50), target="kind").target.values) == 50
    with pytest.raises(InputError, match="51 distinct values"):
        read(frame(600).assign(kind=np.arange(600) % 51), target="kind")


def test_a_header_with_decomposed_accents_matches_its_rows(read):
    text = "@attribute c {Ko\u0308ln, Oslo}\n@attribute k {a, b}\n@data\nOslo,a\nKöln,b"
    assert read(text, "a.dat").X.tolist() == [[1], [0]]


def test_categories_with_gaps_in_a_frame():
    data = as_dataset(frame(c=pd.Categorical(["u", None, "v"] * 20)))
    assert_array_equal(data.X[:3, 2], [0, np.nan, 1])
