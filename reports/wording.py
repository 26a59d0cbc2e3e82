"""Words that depend on the comparison."""

from collections.abc import Mapping
from dataclasses import dataclass

from rankwise._files.errors import counted
from rankwise.stats import Comparison

PARTIAL_MEANS = " A mean covers only the scores observed, and one that lacks any is never bold."


@dataclass(frozen=True)
class Words:
    verb: str
    better: str
    worse: str
    best: str


_JUDGING = Words("is", "better", "worse", "best")
# True whichever way the score points.
_NEUTRAL = Words("scores", "higher", "lower", "highest")


def words_for(result: Comparison) -> Words:
    return _NEUTRAL if result.options.direction_assumed else _JUDGING


def measure_of(result: Comparison) -> str:
    return result.measure or "score"


def first_side(result: Comparison) -> str:
    return result.options.control or "the first method"


def deciding_test(result: Comparison) -> str:
    """Name the test behind the verdicts, its adjustment and its level."""
    test = f"two-sided {result.test_name} with {result.adjustment_name}"
    return f"{test}, α = {result.options.alpha:g}"


def closed_gate(result: Comparison) -> list[str]:
    """Say, where it is so, why small p-values give no verdict."""
    stopped = result.options.decide_by == "z" and result.gate_closed
    return ["The omnibus test did not reject, so this procedure makes no claim."] * stopped


def win_tie_loss(pair: Mapping[str, object]) -> str:
    return f"{pair['wins']}/{pair['ties']}/{pair['losses']}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def rank_title(result: Comparison) -> str:
    return f"Average rank (1 is the {words_for(result).best})"


def basis_of(result: Comparison) -> str:
    """Name, for a caption, the measure and the number of data sets."""
    return f"{measure_of(result)} on {counted(len(result.datasets), 'data set')}"


def confidence(result: Comparison) -> str:
    return f"{100 * (1 - result.options.alpha):g}%"
