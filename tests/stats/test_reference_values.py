"""Against values computed in exact arithmetic for published tables."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from rankwise import stats
from rankwise.stats.bayesian import _region_counts
from rankwise.stats.ties import subtract
from support import pair_of, shared

REGIONS = ["a_better", "equivalent", "b_better"]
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
    expected = json.loads(shared(f"stats/expected/{request.param}.json").read_text("utf-8"))
    return shared(f"stats/tables/{request.param}.csv"), expected


def read(path):
    return pd.read_csv(path, index_col=0)


def in_order(result, pairs):
    """Return the result's rows in the given order, and the sign that turns each that way."""
    rows = pd.DataFrame([pair_of(result, a, b) for a, b in pairs])
    return rows, np.where(rows["method_a"] == [a for a, _ in pairs], 1, -1)


@pytest.mark.parametrize(
    ("name", "test", "ranks"),
    [
        ("aligned", stats.friedman_aligned_ranks, "aligned"),
        ("friedman", stats.friedman, "friedman"),
        ("iman_davenport", stats.iman_davenport, "friedman"),
        ("quade", stats.quade, "quade"),
    ],
)
def test_ranks_and_omnibus(case, name, test, ranks):
    path, expected = case
    for result, key in (
        (test(read(path)), name),
        (stats.compare(path, omnibus=name.replace("_", "-")).omnibus, name),
        (test(read(path), tie_correction=False), f"{name}_no_tie_correction"),
    ):
        wanted = expected["omnibus"][key]["expected"]
        assert_close(result.mean_ranks[expected["methods"]], expected["average_ranks"][ranks])
        assert_close([result.statistic, result.pvalue], [wanted["statistic"], wanted["p"]])


@pytest.mark.parametrize(
    ("ranks", "variant"),
    [("aligned", "kruskal_wallis"), ("friedman", "standard"), ("quade", "published")],
)
def test_z_and_its_adjustments_against_the_control(case, ranks, variant):
    path, expected = case
    wanted, scores = expected["control"][ranks][variant], stats.read_results(path)
    for adjust in wanted.keys() - {"se", "z", "p"}:
        options = {"ranks": ranks, "adjust": adjust, "decide_by": "z"}
        result = stats.compare(scores, control=expected["control_method"], **options)
        pairs = result.pairs.set_index("method_b").loc[expected["versus_control"]]
        assert_close([result.omnibus.standard_error], [wanted["se"]["expected"]])
        assert_close(pairs["z"], wanted["z"])
        assert_close(pairs["pvalue"], wanted["p"])
        assert_close(pairs["adjusted_pvalue"], wanted[adjust])
        assert_close(getattr(stats, adjust)(pairs["pvalue"]), wanted[adjust])
    side_by_side = result.adjusted_pvalues.set_index("method_b").loc[expected["versus_control"]]
    for adjust in wanted.keys() - {"se", "z", "p"}:
        assert_close(side_by_side[adjust], wanted[adjust])


@pytest.mark.parametrize("ranks", ["aligned", "friedman", "quade"])
def test_the_exact_test_on_ranks(case, ranks):
    path, expected = case
    control = expected["control_method"]
    for options, pairs, wanted in (
        ({}, expected["pairs"], expected["all_pairs_exact"][ranks]),
        (
            {"control": control},
            [(control, other) for other in expected["versus_control"]],
            expected["control"][ranks]["exact"],
        ),
    ):
        result = stats.compare(path, ranks=ranks, decide_by="exact-ranks", **options)
        rows, _ = in_order(result, pairs)
        assert_close(rows["pvalue"], wanted["p"])
        assert_close(rows["adjusted_pvalue"], wanted["holm"])
    plain = [stats.exact_rank_test(read(path), *pair, ranks=ranks).pvalue for pair in pairs]
    assert_close(plain, wanted["p"])


@pytest.mark.parametrize("adjust", ["bonferroni", "holm", "shaffer", "bergmann-hommel", "nemenyi"])
def test_all_pairs_on_friedman_ranks(case, adjust):
    path, expected = case
    result = stats.compare(path, ranks="friedman", decide_by="z", adjust=adjust)
    (pairs, side), wanted = in_order(result, expected["pairs"]), expected["all_pairs"]
    assert_close(pairs["z"] * side, wanted["z"])
    assert_close(pairs["pvalue"], wanted["p"])
    assert_close(pairs["adjusted_pvalue"], wanted[adjust.replace("-", "_")])


def test_the_plain_functions_for_all_pairs(case):
    path, expected = case
    wanted, nemenyi = expected["all_pairs"], stats.nemenyi(read(path))
    monotone = stats.bergmann_hommel(wanted["p"]["expected"], monotone=True)
    assert_close(monotone, wanted["bergmann_hommel_monotone"])
    assert_close([nemenyi.pvalues.loc[a, b] for a, b in expected["pairs"]], wanted["nemenyi"])
    for found in (nemenyi, stats.compare(path), stats.compare(path).nemenyi):
        assert_close([found.critical_difference], [wanted["nemenyi_cd"]["expected"]])


def test_the_default_verdict(case):
    from statsmodels.stats.multitest import multipletests

    path, expected = case
    pairs, _ = in_order(stats.compare(path), expected["pairs"])
    exact = expected["wilcoxon"]["drop"]["p_exact"]["expected"]
    assert_close(pairs["pvalue"], exact)
    assert_close(pairs["adjusted_pvalue"], multipletests(exact, method="holm")[1])


@pytest.mark.parametrize("zeros", ["drop", "pratt", "split"])
def test_wilcoxon(case, zeros):
    path, expected = case
    scores, wanted = read(path), expected["wilcoxon"][zeros]
    for method in ("exact", "normal"):
        results = [
            stats.wilcoxon(scores[a], scores[b], zeros=zeros, method=method)
            for a, b in expected["pairs"]
        ]
        assert [r.r_plus for r in results] == wanted["r_plus"]["expected"]
        assert [r.r_minus for r in results] == wanted["r_minus"]["expected"]
        pvalues = wanted.get(f"p_{method}", expected["wilcoxon"]["pratt"]["p_exact"])
        assert_close([r.pvalue for r in results], pvalues)
        pairs, _ = in_order(stats.compare(path, zeros=zeros, wilcoxon_p=method), expected["pairs"])
        assert_close(pairs["pvalue"], pvalues)


@pytest.mark.parametrize(("zeros", "key"), [("drop", "p_ties_dropped"), ("split", "p_ties_split")])
def test_sign_test_and_counts(case, zeros, key):
    path, expected = case
    scores, wanted = read(path), expected["sign"]
    for test in (stats.wilcoxon, stats.sign_test):
        results = [test(scores[a], scores[b], zeros=zeros) for a, b in expected["pairs"]]
        counts = [[r.wins, r.ties, r.losses] for r in results]
        assert counts == wanted["wins_ties_losses"]["expected"]
    assert_close([r.pvalue for r in results], wanted[key])
    pairs, _ = in_order(stats.compare(path, decide_by="sign", zeros=zeros), expected["pairs"])
    assert_close(pairs["pvalue"], wanted[key])


def test_contrast_estimation(case):
    path, expected = case
    for table in (stats.contrast_estimation(read(path)), stats.compare(path).contrasts):
        assert_close([table.loc[a, b] for a, b in expected["pairs"]], expected["contrast_medians"])


@pytest.mark.parametrize(
    ("name", "test", "tolerance"),
    [
        ("sign", stats.bayesian_sign_test, {"rtol": 1e-6, "atol": 1e-9}),
        ("signed-rank", stats.bayesian_signed_rank_test, {"atol": 0.01}),
    ],
)
def test_bayesian(case, name, test, tolerance):
    path, expected = case
    scores, wanted = read(path), expected["bayesian"][name.replace("-", "_")]["expected"]
    result = stats.compare(path, rope=expected["rope"], bayesian=name)
    rows, sides = in_order(result, expected["pairs"])
    chances = result.bayesian.loc[rows.index, REGIONS].to_numpy()
    assert_allclose(
        [row[::side] for row, side in zip(chances, sides, strict=True)], wanted, **tolerance
    )
    a, b = expected["pairs"][0]
    plain = test(scores[a], scores[b], rope=expected["rope"])
    assert_allclose([getattr(plain, region) for region in REGIONS], wanted[0], **tolerance)
    counts = _region_counts(
        *subtract(
            *(scores[list(side)].T.to_numpy() for side in zip(*expected["pairs"], strict=True)),
            1e-13,
        ),
        0.01,
    )
    assert (counts - [0, 1, 0]).tolist() == expected["bayesian"]["sign_counts"]["expected"]


def test_the_corrected_t_test_and_its_bayesian_twin():
    path = shared("stats/tables/kcv_example_long.csv")
    expected = json.loads(shared("stats/expected/kcv_example_long.json").read_text("utf-8"))
    folds = pd.read_csv(path).pivot(index=["dataset", "repetition", "fold"], columns="method")[
        "score"
    ]
    tests = stats.compare(path, per_dataset="corrected-t", rope=0.01).per_dataset.tests
    tests = tests.set_index(["dataset", "method_a", "method_b"])
    for i, dataset in enumerate(expected["datasets"]):
        for j, (a, b) in enumerate(expected["pairs"]):
            frequentist = expected["corrected_t"]["expected"][i][j]
            posterior = expected["bayesian_correlated_t"]["expected"][i][j]
            side = 1 if (dataset, a, b) in tests.index else -1
            row = tests.loc[dataset, *(a, b)[::side]]
            assert_close([side * row["statistic"], row["pvalue"]], frequentist)
            assert_close(row[REGIONS[::side]], posterior)
            samples = folds.loc[dataset, a], folds.loc[dataset, b]
            t = stats.corrected_t_test(*samples, test_train_ratio=1 / 9)
            twin = stats.bayesian_correlated_t_test(*samples, rope=0.01, test_train_ratio=1 / 9)
            assert_close([t.statistic, t.pvalue, *vars(twin).values()], frequentist + posterior)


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
