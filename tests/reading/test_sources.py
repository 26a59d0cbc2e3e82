"""Web pages, Weka's printout, and files whose names say what they hold."""

import io
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from rankwise.stats import InputError, read_results

SCORES = {"A": {"iris": 0.95, "wine": 0.7}, "B": {"iris": 0.9, "wine": 0.8}}
WIDE = pd.DataFrame(SCORES).rename_axis("dataset")
PAGES = {
    "pandas": WIDE.to_html(),
    "two rows of header": pd.concat({"mean": WIDE, "std": WIDE / 9}, axis=1)
    .swaplevel(axis=1)
    .to_html(),
    "merged names": WIDE.rename_axis(columns="method").stack().to_frame("f1").to_html(),
    "no end tags": "<TABLE><TR><TH>Data<TH>A<TH>B<TR><TD>iris<TD>.95<TD>.9<TR><TD>wine<TD>.7<TD>.8",
    "a paper": """<!DOCTYPE html><style>td {color: red}</style><p>See \\begin{tabular}</p>
        <table><tr><th colspan=3>Our results</th></tr>
        <tr><th>Data&nbsp;set</th><th><a href=x>A</a></th><th><p>B</p></th></tr>
        <tr><td>iris</td><td><b>0.95</b><sub>&plusmn;0.01</sub></td><td>0.9<sup>*</sup></td></tr>
        <tr><td>wine<script>1</script></td><td>7&times;10<sup>-1</sup></td><td>0.8</td></tr>""",
    "unseen text": """<html><div hidden><table><tr><th>Data<th>A<th>B
        <tr><td>iris<td><span style="display: none"><span>7</span>1</span>0.95<td><s>1</s>0.9
        <tr><td>wine<td><img hidden>0.7<td><math><mn>0.8</mn><annotation>0.8</annotation></math>""",
    "a head without a row": """<table><thead><th rowspan=2>Data<th>A<th>B</thead>
        <tbody><tr><td>iris<td>.95<td>.9</tr><td>wine<td>.7<td>.8""",
    "in a README": "# Results\n\nAs below.\n\n" + WIDE.to_html(),
}


@pytest.mark.parametrize("kind", PAGES)
def test_a_web_page(read, kind):
    assert read(PAGES[kind], "page.html").table.to_dict() == SCORES


def test_tables_of_a_page_are_named_by_caption_or_heading(read):
    times = (2 * WIDE).to_html().replace("<thead>", "<caption>Time</caption><thead>")
    page = f"<html><h2>F<sub>1</sub></h2><p>Text</p>{WIDE.to_html()}{times}"
    with pytest.raises(InputError, match="'F1' and 'Time'"):
        read(page)
    assert read(page, sheet="time").table.equals(2 * read(page, sheet=1).table)


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("<html><script>draw()</script>", "holds no table"),
        (WIDE.to_html().replace("0.95", "0.95<a href=#note>1</a>"), "'0.95 1'.*not a number"),
        ("<table><tr><td rowspan=9999 colspan=9999>", "limit"),
    ],
)
def test_a_page_that_is_refused(read, page, message):
    with pytest.raises(InputError, match=message):
        read(page)


WEKA = """Tester:     weka.experiment.PairedCorrectedTTester -G 4,5,6 -D 1 -R 2 -S 0.05
Analysing:  Percent_incorrect
Datasets:   2

Dataset                   (2) trees.J48 '-C  | (1) rules.ZeroR  (3) trees.J48 '-
--------------------------------------------------------------------------------
iris                     (100)    5.27(5.30) |   66.67( 0.00) v    4.10( 1.20) *
'Glass (6) Identification(100)   32.37(9.31) |   64.49(12.08) v   33.00( 9.50)
--------------------------------------------------------------------------------
                                     (v/ /*) |          (2/0/0)          (0/1/1)

Key:
(1) rules.ZeroR '' 4805
(2) trees.J48 '-C 0.25' -2177
(3) trees.J48 '-U' -2177
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_wekas_printout(read, newline):
    scores = read(WEKA.replace("\n", newline))
    assert list(scores.table) == ["trees.J48 -C 0.25", "rules.ZeroR", "trees.J48 -U"]
    assert list(scores.table.index) == ["iris", "Glass (6) Identification"]
    assert scores.table.to_numpy().tolist() == [[5.27, 66.67, 4.1], [32.37, 64.49, 33]]
    assert scores.spread.iloc[1].tolist() == [9.31, 12.08, 9.5]
    assert scores.higher_is_better is False


def test_a_blank_in_wekas_printout_shifts_no_score(read):
    with pytest.raises(InputError, match="does not have 3 scores"):
        read(WEKA.replace("66.67( 0.00) v", " " * 14))


@pytest.mark.parametrize(
    ("pattern", "methods", "datasets"),
    [
        ("{m}_{d}.csv", ["k-NN", "SVM"], ["iris", "wine"]),
        ("results_{m}_{d}_seed{s}.csv", ["kNN", "SVM"], ["iris", "wine"]),
        ("{m}_{d}.csv", ["random_forest", "svm", "svm_rbf"], ["heart_c", "iris", "wine_red"]),
        ("{m}_{d}.csv", ["random_forest", "linear_svm"], ["heart_c", "wine_red"]),
        ("{m}__{d}.csv", ["a_1", "a_2"], ["heart_c", "heart_h"]),
    ],
)
def test_files_named_by_method_and_data_set(write, tmp_path, pattern, methods, datasets):
    expected = {m: {d: len(m) + len(d) / 16 for d in datasets} for m in methods}
    for m, column in expected.items():
        for d, score in column.items():
            for s in (1, 2):
                write(f"fold,accuracy\n1,{score - 1}\n2,{score + 1}", pattern.format(m=m, d=d, s=s))
    with pytest.raises(InputError, match=f"file1 has .*'{methods[0]}'.*--method-column file1 or"):
        read_results(tmp_path)
    assert read_results(tmp_path, method_column="file1").table.to_dict() == expected
    assert read_results(tmp_path, dataset_column="file2").table.to_dict() == expected


def test_names_that_do_not_fall_into_two_parts(write, tmp_path):
    for name in ("knniris", "svmiris"):
        write("fold,accuracy\n1,0.5\n2,0.7", f"{name}.csv")
    with pytest.raises(InputError, match=r"kNN__iris\.csv.*--method-column file"):
        read_results(tmp_path)
    assert read_results(tmp_path, method_column="file").table.shape == (1, 2)


def test_a_small_file_takes_little_memory(read):
    read(WIDE.to_csv())
    tracemalloc.start()
    try:
        read(WIDE.to_csv())
        assert tracemalloc.get_traced_memory()[1] < 2**22
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("source", [None, 42, io.StringIO("a,b"), np.zeros((2, 2, 2))])
def test_a_source_of_the_wrong_type(source):
    with pytest.raises(InputError, match="must be a path"):
        read_results(source)


@pytest.mark.parametrize(
    "options",
    [
        *({"score": ["a"]}, {"where": "a=b"}, {"only": 3}, {"only": WIDE.columns}),
        *({"zero_below": "1e-8"}, {"methods_in_rows": "no"}, {"sheet": 1.5}, {"reruns": ["mean"]}),
    ],
)
def test_an_option_of_the_wrong_type(options):
    with pytest.raises(InputError, match=next(iter(options))):
        read_results(WIDE, **options)
