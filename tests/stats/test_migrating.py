"""What docs/migrating.md and docs/choosing.md claim.

The Python tools are run here. The numbers from scmamp 0.3.2 (R 4.2) and KEEL 5f404a94 are what the
calls named beside them printed for stats/examples/ipade_accuracy.csv.
"""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx

from rankwise import stats
from support import ROOT, pair_of

SCORES = stats.load_example().table
A, B = SCORES["IPADE"], SCORES["1NN"]


@pytest.mark.filterwarnings("ignore")
def test_autorank():
    autorank = pytest.importorskip("autorank").autorank
    theirs = autorank(SCORES, force_mode="nonparametric")
    ours = stats.compare(SCORES, decide_by="nemenyi")
    assert theirs.rankdf["meanrank"].to_dict() == approx(ours.mean_ranks.to_dict())
    assert theirs.pvalue == approx(ours.omnibus.pvalue, rel=1e-9, abs=0)
    assert (theirs.cd, ours.critical_difference) == approx((1.698892, 1.698888), abs=5e-7)

    theirs = autorank(SCORES[["IPADE", "1NN"]], force_mode="nonparametric")
    assert theirs.pvalue == approx(stats.wilcoxon(A, B, method="normal").pvalue / 2)
    assert (theirs.pvalue, stats.wilcoxon(A, B).pvalue) == approx((1.44e-5, 1.02e-5), abs=5e-8)

    theirs = autorank(SCORES, force_mode="parametric")
    assert theirs.pvalue == approx(
        stats.compare(SCORES, omnibus="anova").omnibus.pvalue, rel=1e-9, abs=0
    )


def test_baycomp():
    baycomp = pytest.importorskip("baycomp")
    a, b = SCORES[["RSP3", "1NN"]].to_numpy().T
    for theirs, ours in (
        (baycomp.SignedRankTest, stats.bayesian_signed_rank_test(a, b, rope=0.01234)),
        (baycomp.SignTest, stats.bayesian_sign_test(a, b, rope=0.01234)),
    ):
        wanted = theirs.probs(a, b, rope=0.01234, nsamples=10_000, random_state=0)
        assert (ours.a_better, ours.equivalent, ours.b_better) == approx(wanted, abs=0.02)
    ours = stats.bayesian_correlated_t_test(a, b, rope=0.01, test_train_ratio=1 / 9)
    assert tuple(vars(ours).values()) == approx(baycomp.two_on_single(a, b, rope=0.01, runs=5))


@pytest.mark.filterwarnings("ignore")
def test_scikit_posthocs():
    import scikit_posthocs as posthocs

    theirs = posthocs.posthoc_wilcoxon(np.array([A, B])).iat[0, 1]
    assert theirs == approx(2.88e-5, abs=5e-8)
    assert pair_of(stats.compare(SCORES, wilcoxon_p="normal"), "IPADE", "1NN").pvalue == approx(
        theirs
    )
    assert_allclose(
        stats.nemenyi(SCORES).pvalues, posthocs.posthoc_nemenyi_friedman(SCORES), atol=1e-12
    )
    theirs = posthocs.posthoc_siegel_friedman(SCORES)
    for pair in stats.compare(SCORES, decide_by="z", ranks="friedman").pairs.itertuples():
        assert pair.pvalue == approx(theirs.loc[pair.method_a, pair.method_b], rel=1e-9, abs=0)


def test_scmamp_and_keel_omnibus_and_z_tests():
    for test, statistic, corrected in (
        (stats.friedman, 64.448, 64.60),  # friedmanTest; KEEL agrees on all three
        (stats.iman_davenport, 9.41121495327, 9.44),  # imanDavenportTest
        (stats.quade, 5.8913060191, 5.89),  # quadeTest
    ):
        assert test(SCORES, tie_correction=False).statistic == approx(statistic)
        assert round(test(SCORES).statistic, 2) == corrected
    # friedmanAlignedRanksTest gives 55.666, and KEEL 55.649.
    assert round(stats.friedman_aligned_ranks(SCORES).statistic, 3) == 55.658
    # R's quade.test, which corrects for ties. KEEL gives 24.371768.
    assert stats.quade(SCORES.iloc[:, :4]).statistic == approx(10.83525)
    assert round(stats.quade(SCORES.iloc[:, :4], tie_correction=False).statistic, 2) == 10.81
    # friedmanPost and quadePost, then KEEL's z
    for test, pvalue, z in (
        (stats.friedman, 9.75863834185e-12, 6.810017),
        (stats.quade, 0.00550877072114, 2.775672),
    ):
        ours = stats.z_test(test(SCORES), "IPADE", "HYB")
        assert (ours.pvalue, ours.statistic) == approx((pvalue, z), rel=1e-5, abs=0)
    # postHocTest(data, control="IPADE")
    ours = stats.compare(SCORES, control="IPADE", decide_by="z", ranks="friedman", adjust="finner")
    assert pair_of(ours, "IPADE", "1NN").adjusted_pvalue == approx(
        1.59326447424e-06, rel=1e-9, abs=0
    )


def test_scmamp_and_keel_pairs():
    ours = stats.wilcoxon(A, B, zeros="split", method="normal")
    assert (ours.r_minus, ours.pvalue / 2) == approx((202.5, 1.33943890258e-05), rel=1e-3)
    ours = stats.wilcoxon(A, B, method="normal")  # KEEL, with one zero
    assert (ours.r_plus, ours.r_minus, ours.pvalue) == approx((1033, 192, 0.000028), abs=1e-6)
    assert stats.contrast_estimation(SCORES).loc["IPADE", "1NN"] == approx(0.0379444444444)
    # correlatedTtest and bCorrelatedTtest, with rho=0.1
    assert stats.corrected_t_test(A, B, test_train_ratio=1 / 9).pvalue == approx(0.11511500143)
    ours = stats.bayesian_correlated_t_test(A, B, rope=0.01, test_train_ratio=1 / 9)
    assert (ours.a_better, ours.b_better) == approx((0.9021034767043, 0.0318843607363))


def test_scmamp_and_keel_adjustments():
    p = [0.011, 0.02, 0.03, 0.04]
    assert_allclose(stats.holland(p), [0.043279309359, 0.058808, 0.0591, 0.0591])
    assert_allclose(stats.finner(p), [0.043279309359] * 4)
    assert_allclose(stats.li(p), [0.0113285272915, 0.0204081632653, 0.030303030303, 0.04])
    assert (stats.rom(p) < [0.0432611801576, 0.0592592592593, 0.06, 0.06]).all()
    # KEEL's N x N table for the first four methods, by rising raw p-value
    result = stats.compare(SCORES.iloc[:, :4], decide_by="z", ranks="friedman")
    ours = result.adjusted_pvalues.sort_values("pvalue")
    for name, theirs in {
        "bonferroni": [1e-6, 14e-6, 123e-6, 1.883679, 3.526011, 3.852629],  # its "Nemenyi"
        "shaffer": [1e-6, 7e-6, 61e-6, 0.941839, 1.175337, 1.175337],
        "bergmann-hommel": [1e-6, 7e-6, 41e-6, 0.941839, 0.941839, 0.941839],
    }.items():
        assert_allclose(ours[name], np.minimum(theirs, 1), atol=1e-6)


@pytest.mark.parametrize(("row", "control"), [("Against a control", "0"), ("All pairs", None)])
def test_the_fewest_data_sets_in_the_manual_are_just_enough(row, control):
    page = (ROOT / "docs/choosing.md").read_text(encoding="utf-8")
    methods, needed = (
        map(int, re.findall(r"\d+", re.search(rf"\| {start} \|.*", page)[0]))
        for start in ("Methods", row)
    )
    for k, n in zip(methods, needed, strict=True):
        sweep = np.random.default_rng(0).random((n, k)) - np.arange(k)
        assert stats.compare(sweep, control=control).pairs["better"].notna().all()
        assert stats.compare(sweep[1:], control=control).pairs["better"].isna().all()
