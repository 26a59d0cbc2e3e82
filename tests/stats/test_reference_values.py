"""Against values computed in exact arithmetic for published tables."""

import json

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from rankwise import stats
from support import pair_of, shared

TABLES = [
    *("ipade_accuracy", "ipade_reduction", "ipade_acc_red", "gh_2008", "gh_2010"),
    *("demsar_2006", "blum_2015_means", "cd_diagram_example"),
]


def assert_close(actual, block):
    expected = block["expected"] if isinstance(block, dict) else block
    for got, wanted in zip(actual, expected, strict=True):
        assert got == pytest.approx(wanted, rel=1e-9, abs=0 if wanted else 1e-12)


@pytest.fixture(params=TABLES)
def case(request):
    expected = json.loads(shared(f"stats/expected/{request.param}.json").read_text())
    return shared(f"stats/tables/{request.param}.csv"), expected


@pytest.mark.parametrize(
    ("ranks", "test"), [("aligned", stats.friedman_aligned_ranks), ("friedman", stats.friedman)]
)
def test_ranks_and_omnibus(case, ranks, test):
    path, expected = case
    wanted = expected["omnibus"][ranks]["expected"]
    for result in (test(pd.read_csv(path, index_col=0)), stats.compare(path, ranks=ranks).omnibus):
        assert_close(result.mean_ranks[expected["methods"]], expected["average_ranks"][ranks])
        assert_close([result.statistic, result.pvalue], [wanted["statistic"], wanted["p"]])


@pytest.mark.parametrize(
    ("ranks", "variant"), [("aligned", "kruskal_wallis"), ("friedman", "standard")]
)
def test_z_and_holm_against_the_control(case, ranks, variant):
    path, expected = case
    result = stats.compare(path, control=expected["control_method"], ranks=ranks)
    pairs = result.pairs.set_index("method_b").loc[expected["versus_control"]]
    wanted = expected["control"][ranks][variant]
    assert_close([result.omnibus.standard_error], [wanted["se"]["expected"]])
    assert_close(pairs["z"], wanted["z"])
    assert_close(pairs["z_pvalue"], wanted["p"])
    assert_close(pairs["z_adjusted_pvalue"], wanted["holm"])


def test_all_pairs(case):
    from statsmodels.stats.multitest import multipletests

    path, expected = case
    result = stats.compare(path, ranks="friedman")
    pairs = pd.DataFrame([pair_of(result, a, b) for a, b in expected["pairs"]])
    same_way = pairs["method_a"] == [a for a, _ in expected["pairs"]]
    assert_close(pairs["z"].where(same_way, -pairs["z"]), expected["all_pairs"]["z"])
    assert_close(pairs["z_pvalue"], expected["all_pairs"]["p"])
    assert_close(pairs["z_adjusted_pvalue"], expected["all_pairs"]["holm"])
    exact = expected["wilcoxon"]["drop"]["p_exact"]["expected"]
    assert_close(pairs["pvalue"], exact)
    assert_close(pairs["adjusted_pvalue"], multipletests(exact, method="holm")[1])


def test_wilcoxon_sums_and_counts(case):
    path, expected = case
    scores = pd.read_csv(path, index_col=0)
    results = [stats.wilcoxon(scores[a], scores[b]) for a, b in expected["pairs"]]
    wanted = expected["wilcoxon"]["drop"]
    assert [r.r_plus for r in results] == wanted["r_plus"]["expected"]
    assert [r.r_minus for r in results] == wanted["r_minus"]["expected"]
    counts = [[r.wins, r.ties, r.losses] for r in results]
    assert counts == expected["sign"]["wins_ties_losses"]["expected"]
    assert_close([r.pvalue for r in results], wanted["p_exact"])


def test_folds_are_averaged_as_pandas_does():
    path = shared("stats/tables/kcv_example_long.csv")
    cells = pd.read_csv(path).groupby(["dataset", "method"])["score"]
    scores = stats.read_results(path)
    assert_allclose(scores.table, cells.mean().unstack(), rtol=1e-14)
    assert_allclose(scores.spread, cells.std().unstack(), rtol=1e-12)


@pytest.mark.parametrize("name", TABLES[:3])
def test_shipped_examples_are_the_published_tables(name):
    published = pd.read_csv(shared(f"stats/tables/{name}.csv"), index_col=0)
    assert stats.load_example(name).table.to_dict() == published.to_dict()
