"""Which options go together, what is labelled, and what reaches the JSON and the report."""

import json

import numpy as np
import pytest

from rankwise.reports.document import Table, plain
from rankwise.reports.sections.evidence import EVIDENCE
from rankwise.stats import InputError, compare, extras, load_example
from rankwise.stats.citations import KEYS
from rankwise.stats.options import CHOICES
from rankwise.stats.result import to_json
from support import rankwise, sentences, table

SCORES = np.random.default_rng(0).normal(size=(12, 4)) + np.arange(4)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"adjust": "shaffer", "control": "0"}, "for all pairs"),
        ({"decide_by": "nemenyi", "control": "0"}, "for all pairs"),
        ({"adjust": "nemenyi", "decide_by": "wilcoxon"}, "needs --decide-by z"),
        ({"adjust": "nemenyi", "ranks": "aligned"}, "needs --ranks friedman"),
        ({"omnibus": "quade", "ranks": "friedman"}, "needs --ranks quade"),
        ({"adjust": "hochbreg"}, "Did you mean 'hochberg'"),
        ({"bayesian": "sign"}, "needs --rope"),
        ({"rope": -1}, "cannot be -1"),
        ({"rope": np.nan}, "cannot be nan"),
        ({"rope": 0.1, "draws": 10**8}, "at most"),
        ({"seed": -1}, "seed must be"),
        ({"test_train_ratio": 0.1}, "corrected-t only"),
        ({"per_dataset": "corrected-t", "test_train_ratio": 0}, "above 0"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(InputError, match=cause):
        compare(SCORES, **options)


def test_failures_are_kept_from_tests_that_need_their_size():
    with pytest.raises(InputError, match="no size"):
        compare(table(A=[1, np.nan, 3], B=0), missing="worst", decide_by="t")


@pytest.mark.parametrize(
    ("options", "label"),
    [
        ({"adjust": "shaffer"}, "not for this test"),
        ({"adjust": "hochberg"}, "not assured over all pairs"),
        ({"adjust": "finner", "control": "0"}, "only if no method differs"),
        ({"adjust": "li", "control": "0"}, "assumes independent tests"),
        ({"adjust": "fdr-by"}, "not the chance of any"),
        ({"adjust": "none"}, "Not adjusting"),
        ({"decide_by": "exact-ranks"}, "third method"),
        ({"omnibus": "anova"}, "sphericity"),
    ],
)
def test_a_guarantee_that_does_not_hold_is_labelled(options, label):
    assert label in " ".join(compare(SCORES, **options).notes)


def test_sound_combinations_carry_no_label():
    assert compare(SCORES).caveats == compare(SCORES, adjust="bonferroni").caveats == ()
    z = compare(SCORES, decide_by="z", ranks="friedman", adjust="shaffer")
    assert "Shaffer" not in " ".join(z.caveats)


def test_finners_label_is_deserved():
    from rankwise.stats import finner

    nulls = np.random.default_rng(0).random((1000, 4))
    assert np.mean([(finner(np.r_[p, [1e-9] * 4])[:4] <= 0.05).any() for p in nulls]) > 0.1


@pytest.mark.parametrize(
    "options",
    [
        {option: value}
        for option in ("decide_by", "adjust", "omnibus", "zeros", "wilcoxon_p", "scales")
        for value in CHOICES[option]
    ],
    ids=str,
)
def test_every_choice_reaches_the_report_and_the_json(options):
    result = compare(SCORES[:8], rope=0.1, draws=100, **options)
    blocks = [block for section in EVIDENCE.values() for block in section(result)]
    tables = {block.name: block for block in blocks if isinstance(block, Table)}
    assert {"ranks", "holm", "adjustments", "effects", "bayesian", "robustness"} <= tables.keys()
    assert all(len(row) == len(t.columns) for t in tables.values() for row in t.rows)
    assert result.omnibus.test.lower() in plain(tables["ranks"].caption).lower()
    assert f"{result.test_name} with {result.adjustment_name}" in sentences(result)
    assert {key for keys in result.citations.values() for key in keys} <= KEYS
    assert json.loads(to_json([result]))["comparisons"] == [result.to_dict()]


def test_a_winner_within_the_rope_is_called_so():
    scores = table(A=0.8 + np.arange(1, 13) / 1e4, B=0.8)
    assert sentences(compare(scores, rope=0.01, higher_is_better=True)).startswith(
        "A is significantly better than B, although its difference from B most probably lies "
        "within the rope of ±0.01."
    )
    assert "rope" not in sentences(compare(scores, rope=1e-5))


def test_a_failure_is_an_unbounded_lead():
    scores = table(A=np.arange(1.0, 9), B=[0, 0, 0, 0, 0, 0, np.nan, np.nan])
    effect = compare(scores, missing="worst").effect("B", "A")
    assert (effect.difference, effect.difference_low, effect.win_chance) == (-5, -np.inf, 0)


def test_on_a_huge_table_effects_start_with_the_neighbours(monkeypatch):
    monkeypatch.setattr(extras, "MOST_EFFECTS", 3)
    result = compare(SCORES)
    assert result.effects[["method_a", "method_b"]].sum(axis=1).tolist() == ["32", "21", "10"]
    assert ["effect" in pair for pair in result.to_dict()["pairs"]] == [1, 0, 0, 1, 0, 1]


def test_rerun_keeps_the_resolved_options():
    result = compare(load_example(), control="IPADE", adjust="rom", scales="unlike")
    assert result.rerun(load_example("ipade_acc_red")).options == result.options


def test_the_released_json_keys_are_all_still_there(tmp_path):
    load_example().table.to_csv(tmp_path / "accuracy.csv")
    found = json.loads(
        rankwise("compare", tmp_path / "accuracy.csv", "--json", "--rope", 0.01).output
    )
    entry = found["comparisons"][0]
    pair, outcome = entry["pairs"][0], "pvalue adjusted_pvalue better"
    assert found["format"] == 1
    for part, released in (
        (entry, "measure options datasets methods mean_scores score_counts mean_ranks notes"),
        (entry["options"], "control alpha higher_is_better direction_assumed ranks scales"),
        (entry["options"], "decide_by adjust missing"),
        (entry["omnibus"], "ranks mean_ranks statistic degrees_of_freedom pvalue standard_error"),
        (pair, f"method_a method_b wins ties losses {outcome}"),
        (pair["wilcoxon"], f"r_plus r_minus exact {outcome}"),
        (pair["z_test"], f"statistic threshold {outcome}"),
    ):
        assert set(released.split()) <= part.keys()
    assert list(pair["bayesian"]) == ["a_better", "equivalent", "b_better"]
