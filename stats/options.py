"""The settings of a comparison: their defaults, and which of them go together."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

from rankwise._files.errors import InputError, require_choice
from rankwise.stats.adjust import require_count
from rankwise.stats.adjustments import ADJUSTMENTS
from rankwise.stats.bayesian import (
    BAYESIAN_TESTS,
    require_affordable,
    require_rope,
    require_sampling,
)
from rankwise.stats.direction import resolve_direction
from rankwise.stats.gaps import MISSING_RULES, failures_in, has_kept_gaps
from rankwise.stats.logical import require_few_methods
from rankwise.stats.matrix import require_flag, require_level
from rankwise.stats.omnibus import OMNIBUS_TESTS, RANKINGS
from rankwise.stats.paired import WILCOXON_PVALUES, ZERO_RULES
from rankwise.stats.scales import SCALES, resolve_scales
from rankwise.stats.scores import Scores

CHOICES = {
    "ranks": tuple(RANKINGS),
    "omnibus": tuple(OMNIBUS_TESTS),
    "scales": SCALES,
    "decide_by": ("wilcoxon", "z", "exact-ranks", "sign", "t", "nemenyi"),
    "adjust": tuple(ADJUSTMENTS),
    "zeros": ZERO_RULES,
    "wilcoxon_p": WILCOXON_PVALUES,
    "missing": MISSING_RULES,
    "bayesian": BAYESIAN_TESTS,
    "per_dataset": ("ranksum", "signed-rank", "corrected-t"),
    "per_dataset_adjust": tuple(name for name in ADJUSTMENTS if name != "nemenyi"),
}
# What `decide_by` is on a single data set, where the test over its runs gives the verdict.
WITHIN = "per-dataset"


@dataclass(frozen=True, kw_only=True)
class Options:
    """The settings in force, with every default resolved. See `compare`."""

    control: str | None
    alpha: float
    higher_is_better: bool
    direction_assumed: bool
    ranks: str
    scales: str
    decide_by: str
    adjust: str
    missing: str | None
    omnibus: str
    zeros: str
    wilcoxon_p: str
    rope: float | None
    bayesian: str | None
    per_dataset: str | None
    per_dataset_adjust: str | None
    test_train_ratio: float | None
    draws: int
    seed: int
    robustness: bool


def check_request(given: dict[str, Any]) -> None:
    """Refuse what is wrong whatever the table, before it is read."""
    for option, choices in CHOICES.items():
        require_choice(option, given[option], choices)
    require_level(given["alpha"])
    require_flag("robustness", given["robustness"])
    require_sampling(given["draws"], given["seed"])
    if given["rope"] is not None:
        require_rope(given["rope"])
    elif given["bayesian"]:
        raise InputError(
            "A Bayesian test needs --rope: the largest difference that does not matter."
        )
    if given["per_dataset_adjust"] and not given["per_dataset"]:
        raise InputError("--per-dataset-adjust needs a test to adjust: add --per-dataset.")
    if given["test_train_ratio"] is not None:
        require_ratio(given["test_train_ratio"])
        if given["per_dataset"] != "corrected-t":
            raise InputError("--test-train-ratio is for --per-dataset corrected-t only.")


def require_ratio(ratio: float) -> None:
    if not (isinstance(ratio, Real) and 0 < ratio < math.inf):
        raise InputError(
            "The test/train ratio is test rows over training rows, such as 0.25 for an 80:20 "
            f"split. It must be above 0, but it is {ratio}."
        )


def resolve_options(scores: Scores, given: dict[str, Any]) -> tuple[Options, list[str]]:
    """Fill in the defaults that depend on the table, and return notes on them."""
    has_gaps = has_kept_gaps(scores, given["missing"])
    decide_by, adjust, ranks, omnibus = _procedure(given, has_gaps)
    direction, direction_notes = resolve_direction(scores, given["higher_is_better"])
    scales, ranks, scale_notes = resolve_scales(scores, given["scales"], ranks)
    within_adjust = given["per_dataset_adjust"] or ("holm" if adjust == "nemenyi" else adjust)
    if len(scores.table) == 1:
        if given["decide_by"] or given["ranks"] or omnibus or adjust == "nemenyi":
            raise InputError(
                "With one data set, --per-dataset gives the verdict. Leave out --decide-by, "
                "--ranks, --omnibus and --adjust nemenyi, which are for many data sets."
            )
        if given["rope"] is not None and given["per_dataset"] != "corrected-t":
            raise InputError("With one data set, --rope needs --per-dataset corrected-t.")
        decide_by, adjust, ranks = WITHIN, within_adjust, "friedman"
    rope, ratio = given["rope"], given["test_train_ratio"]
    bayesian = given["bayesian"] or ("signed-rank" if scales == "alike" else "sign")
    resolved: dict[str, Any] = {
        "alpha": float(given["alpha"]),
        "higher_is_better": direction is not False,
        "direction_assumed": direction is None,
        "ranks": ranks,
        "scales": scales,
        "decide_by": decide_by,
        "adjust": adjust,
        "omnibus": omnibus or ranks,
        "zeros": given["zeros"] or "drop",
        "wilcoxon_p": given["wilcoxon_p"] or "exact",
        "rope": None if rope is None else float(rope),
        "bayesian": None if rope is None or decide_by == WITHIN else bayesian,
        "per_dataset_adjust": within_adjust if given["per_dataset"] else None,
        "test_train_ratio": None if ratio is None else float(ratio),
        "draws": int(given["draws"]),
        "seed": int(given["seed"]),
        "robustness": bool(given["robustness"]) and decide_by != WITHIN,
    }
    options = Options(**given | resolved)
    require_feasible(options, scores)
    return options, [*direction_notes, *scale_notes]


def _procedure(given: dict[str, Any], has_gaps: bool) -> tuple[str, str, str | None, str | None]:
    """Return the test, adjustment, ranking and omnibus test, where one choice implies others."""
    chosen = {key: given[key] for key in ("decide_by", "adjust", "ranks", "omnibus")}

    def imply(cause: str, **implied: str) -> None:
        for option, value in implied.items():
            if chosen[option] not in (None, value):
                flag = f"--{option.replace('_', '-')}"
                raise InputError(
                    f"{cause} needs {flag} {value}, so it cannot go with {flag} {chosen[option]}."
                )
            chosen[option] = value

    if "nemenyi" in (chosen["decide_by"], chosen["adjust"]):
        chosen["decide_by"] = "z" if chosen["decide_by"] == "nemenyi" else chosen["decide_by"]
        imply("Nemenyi’s test", decide_by="z", adjust="nemenyi", ranks="friedman")
    if has_gaps:
        imply("A table with kept gaps", ranks="friedman", omnibus="skillings-mack")
    if chosen["omnibus"] and (test := OMNIBUS_TESTS[chosen["omnibus"]]).ranks:
        imply(f"The {test.name} test", ranks=test.ranks)
    decide_by, adjust, ranks, omnibus = chosen.values()
    return decide_by or "wilcoxon", adjust or "holm", ranks, omnibus


def count_pairs(methods: int, control: str | None) -> int:
    return math.comb(methods, 2) if control is None else methods - 1


def require_feasible(options: Options, scores: Scores) -> None:
    """Refuse, before any work, what cannot be computed on this table."""
    datasets, methods = scores.table.shape
    pairs = count_pairs(methods, options.control)
    if options.bayesian:
        require_affordable(options.bayesian, pairs, datasets, options.draws)
    if options.adjust == "nemenyi" and has_kept_gaps(scores, options.missing):
        raise InputError("Nemenyi’s test needs a complete table, and --missing keep left gaps.")
    for name in filter(None, (options.adjust, options.per_dataset_adjust)):
        adjustment = ADJUSTMENTS[name]
        if adjustment.all_pairs_only and options.control is not None:
            raise InputError(
                f"{adjustment.title} is for all pairs. Leave out --control, or use --adjust holm."
            )
        if name == "bergmann-hommel":
            require_few_methods(methods)
        if pairs > adjustment.most_comparisons:
            require_count(adjustment.name, pairs, int(adjustment.most_comparisons))
    needs_sizes = options.decide_by == "t" or options.omnibus == "anova"
    if needs_sizes and failures_in(scores, options.missing).any():
        raise InputError(
            "A failure has no size, so ANOVA and the t-test cannot take it. Use a rank test, or "
            "--missing drop-datasets."
        )
