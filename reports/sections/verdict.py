"""The outcome, in plain sentences."""

from collections import defaultdict
from typing import NamedTuple

from rankwise._files.errors import counted, listed
from rankwise.reports.document import Block, Bullets, Paragraph, Strong
from rankwise.reports.wording import closed_gate, deciding_test, measure_of, words_for
from rankwise.stats import Comparison


class _Rival(NamedTuple):
    """The other method of a significant pair. `lead` is the winner's mean lead."""

    name: str
    lead: float
    within_rope: bool


def verdict(result: Comparison) -> list[Block]:
    headline, *details = claims(result)
    blocks: list[Block] = [Paragraph(Strong(headline))]
    if details:
        blocks.append(Bullets(details))
    basis = [_basis(result), *limits_of_evidence(result), *_advice(result), *_agreement(result)]
    return [*blocks, Paragraph(" ".join(basis))]


def claims(result: Comparison) -> list[str]:
    """Return the headline, and then a sentence for each finding behind it."""
    beaten: dict[str, list[_Rival]] = defaultdict(list)
    undecided = []
    keys = ("method_a", "method_b", "better", "mean_advantage")
    columns = [*(result.pairs[key].tolist() for key in keys), _within_rope(result)]
    for a, b, winner, lead, slight in zip(*columns, strict=True):
        if winner == a:
            beaten[a].append(_Rival(b, lead, slight))
        elif winner == b:
            beaten[b].append(_Rival(a, -lead, slight))
        else:
            undecided.append((a, b))
    write = _against_control if result.options.control else _all_pairs
    # A name such as "Log. reg." brings its own full stop.
    return [text.removesuffix(".") + "." for text in write(result, beaten, undecided)]


def _against_control(
    result: Comparison, beaten: dict[str, list[_Rival]], undecided: list[tuple[str, str]]
) -> list[str]:
    control, words = str(result.options.control), words_for(result)
    won = beaten.pop(control, [])
    lost = [rival._replace(name=winner) for winner, (rival,) in beaten.items()]
    sentences = [
        _claim(result, control, rivals, wins=rivals is won) for rivals in (won, lost) if rivals
    ]
    if others := [b for _, b in undecided]:
        rivals = listed(others) if len(others) == 1 else f"any of {listed(others)}"
        sentences.append(f"No significant difference was found between {control} and {rivals}")
    if len(sentences) == 1:
        return sentences
    headline = (
        f"Of the {len(result.pairs)} other methods, {control} {words.verb} significantly "
        f"{words.better} than {len(won) or 'none'}, and {words.worse} than {len(lost) or 'none'}"
    )
    return [headline, *sentences]


def _all_pairs(
    result: Comparison, beaten: dict[str, list[_Rival]], undecided: list[tuple[str, str]]
) -> list[str]:
    pairs, methods, words = len(result.pairs), result.methods, words_for(result)
    if not beaten:
        among = listed(methods) if len(methods) == 2 else f"any two of the {len(methods)} methods"
        return [f"No significant difference was found between {among}"]
    # The sort is stable, so methods with as many wins stay in ranking order.
    winners = sorted((m for m in methods if m in beaten), key=lambda m: -len(beaten[m]))
    sentences = [_claim(result, winner, beaten[winner], wins=True) for winner in winners]
    if undecided:
        rest = f"in the other {len(undecided):,} pairs"
        where = rest if undecided[1:] else f"between {listed(undecided[0])}"
        sentences.append(f"No significant difference was found {where}")
    if len(beaten[winners[0]]) == len(methods) - 1:
        return sentences
    headline = (
        f"There is a significant difference in {pairs - len(undecided):,} of the {pairs:,} pairs, "
        f"but no method {words.verb} significantly {words.better} than all others"
    )
    return [headline, *sentences]


def _claim(result: Comparison, subject: str, rivals: list[_Rival], *, wins: bool) -> str:
    """Say that `subject` beats, or loses to, these rivals, and where the means say otherwise."""
    words = words_for(result)
    everyone = len(rivals) == len(result.mean_ranks) - 1 > 2
    others = f"all {len(rivals)} other methods" if everyone else listed([r.name for r in rivals])
    standing = words.better if wins else words.worse
    sentence = f"{subject} {words.verb} significantly {standing} than {others}"

    contrary = [rival.name for rival in rivals if rival.lead < 0]
    reservations = []
    if contrary and result.options.scales == "alike":
        shared = " on the data sets they share" if result.has_failures or result.has_gaps else ""
        reservations.append(
            f"its mean {measure_of(result)}{shared} is "
            f"{words.worse if wins else words.better} than that of {listed(contrary)}"
        )
    if slight := [rival.name for rival in rivals if rival.within_rope]:
        reservations.append(
            f"its difference from {listed(slight)} most probably lies within the rope of "
            f"±{result.options.rope:g}"
        )
    return f"{sentence}{', although ' if reservations else ''}{', and '.join(reservations)}"


def _within_rope(result: Comparison) -> list[bool]:
    """Mark the pairs for which practical equivalence is the most probable outcome."""
    chances = result.bayesian
    if result.single_dataset and result.per_dataset and result.options.rope is not None:
        keys = ["method_a", "method_b"]
        chances = result.pairs[keys].merge(result.per_dataset.tests, how="left", on=keys)
    if chances is None:
        return [False] * len(result.pairs)
    return (chances["equivalent"] > chances[["a_better", "b_better"]].max(axis=1)).tolist()


def _basis(result: Comparison) -> str:
    direction = "higher" if result.options.higher_is_better else "lower"
    measure = measure_of(result)
    if not result.options.direction_assumed:
        measure += f" ({direction} is better)"
    subject = f"This rests on the {measure} of {len(result.methods)} methods on"
    if result.single_dataset and result.per_dataset:
        return (
            f"{subject} one data set, {result.datasets[0]} ({result.per_dataset.method}). It says "
            "nothing about other data sets."
        )
    return (
        f"{subject} {len(result.datasets):,} data sets, by the {deciding_test(result)} over "
        f"{counted(len(result.pairs), 'comparison')}."
    )


def limits_of_evidence(result: Comparison) -> list[str]:
    sentences = [*_too_few(result), *closed_gate(result)]
    if result.pairs["better"].isna().any():
        sentences.append("Finding no significant difference does not show that there is none.")
    return sentences


def _too_few(result: Comparison) -> list[str]:
    pairs, options = result.pairs, result.options
    flips_signs = options.decide_by in ("sign", "exact-ranks") or (
        options.decide_by == "wilcoxon" and options.wilcoxon_p == "exact"
    )
    if not flips_signs or pairs["better"].notna().any():
        return []
    needed = result.datasets_needed
    if len(result.datasets) < needed:
        return [
            f"{len(result.datasets)} data sets are too few to show any difference: even a "
            f"method that won on every one would need at least {needed}."
        ]
    if (untied := (pairs["wins"] + pairs["losses"]).max()) < needed:
        return [
            f"{'Ties and gaps' if result.has_gaps else 'Ties'} leave too few data sets to show any "
            f"difference: no compared pair differs on more than {untied}, and even a clean sweep "
            f"would need at least {needed}."
        ]
    return []


def _advice(result: Comparison) -> list[str]:
    if result.per_dataset or not _too_few(result):
        return []
    have = (
        "The runs allow"
        if result.scores.all_runs is not None
        else "Scores for each run would allow"
    )
    return [
        f"{have} a test within each data set: --per-dataset corrected-t over folds, or "
        "--per-dataset ranksum over independent runs.",
    ]


def _agreement(result: Comparison) -> list[str]:
    """Say whether the test that did not decide agrees, and why not."""
    pairs, decide_by = result.pairs, result.options.decide_by
    if result.single_dataset:
        return []
    other = "Wilcoxon’s test" if decide_by == "z" else f"The {result.z_name}"
    own, others = (
        pairs[key].fillna("").to_numpy()
        for key in ("better", "wilcoxon_better" if decide_by == "z" else "z_better")
    )
    differing = pairs.loc[own != others, ["method_a", "method_b", "wilcoxon_better", "z_better"]]
    if differing.empty:
        return [f"{other} agrees on every pair." if len(pairs) > 1 else f"{other} agrees."]
    disagreement = f"{other} disagrees on {counted(len(differing), 'pair')}."
    if decide_by not in ("wilcoxon", "z"):
        return [disagreement]
    by_reason = defaultdict(list)
    for pair in differing.itertuples():
        if pair.wilcoxon_better is None:
            reason = "only z"
        elif pair.z_better is None:
            reason = "gate" if result.gate_closed else "only wilcoxon"
        else:
            reason = "opposite"
        by_reason[reason].append(f"{pair.method_a} against {pair.method_b}")
    return [
        disagreement,
        *(_REASONS[reason].format(listed(names, most=4)) for reason, names in by_reason.items()),
    ]


_REASONS = {
    "only z": "Only z finds a difference for {}: it applies a normal approximation to ranks among "
    "all the methods, and so can claim what the two methods’ own differences do not support.",
    "only wilcoxon": "Only Wilcoxon’s test finds a difference for {}: the lead is consistent from "
    "data set to data set, but small on the scale of the whole table’s ranks, by which z judges.",
    "gate": "Only Wilcoxon’s test finds a difference for {}: the omnibus test did not reject, "
    "and the z procedure stops there.",
    "opposite": "The two tests point opposite ways for {}: the other methods move the ranks on "
    "which z rests, while Wilcoxon’s test sees only the pair’s own scores.",
}
