"""How far each verdict depends on one data set, one method, one test or one rule for gaps.

All of this describes the table at hand. None of it is a further test.
"""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from rankwise._files.errors import InputError, counted
from rankwise.stats import budget
from rankwise.stats.adjustments import datasets_needed
from rankwise.stats.arrays import Floats, Ints
from rankwise.stats.fragility import enough_removed, fewest_removed
from rankwise.stats.gaps import MISSING_RULES, gaps_in, resolve_gaps
from rankwise.stats.options import require_feasible
from rankwise.stats.scores import Scores
from rankwise.stats.signflip import TooManySteps
from rankwise.stats.subsets import Subsets
from rankwise.stats.tails import normal_bound
from rankwise.stats.verdict import PAIR_TESTS, RANK_TESTS, Contest, contest_for, winners

POWER = 0.8
_OTHER_TESTS = ("wilcoxon", "sign", "exact-ranks", "z")

Names = list[tuple[str, ...] | None]


@dataclass(frozen=True, kw_only=True, eq=False)
class Robustness:
    """What would change each verdict. None stands for a check that does not apply or was left out.

    Attributes
    ----------
    pairs : a row for each of `Comparison.pairs`, with `method_a`, `method_b`, `better` and

        - `pivotal_datasets`: those whose omission alone changes the verdict.
        - `pivotal_methods`: those whose omission alone changes the z test's answer.
        - `removals`: leaving out this many of the winner's largest wins loses the claim. Where
          `removals_tight` is True one fewer does not; elsewhere fewer may do.
        - `dissenting_tests`, `dissenting_gap_rules`: those that give another verdict.
        - `datasets_needed`: for an undecided pair, roughly how many data sets in all would show
          a difference of the observed size four times in five. Infinite if none was observed.
    tests, gap_rules : the alternatives that were tried.
    left_out : a sentence for each check that was skipped or cut short.
    """

    pairs: pd.DataFrame = field(repr=False)
    tests: tuple[str, ...]
    gap_rules: tuple[str, ...]
    left_out: tuple[str, ...]


def examine(contest: Contest, pairs: pd.DataFrame, datasets: pd.Index, given: Scores) -> Robustness:
    """`pairs` holds the verdicts of `contest`, and `given` the scores before the rule for gaps."""
    by_name = np.argsort(datasets.to_numpy(dtype=str))
    contest = replace(contest, merits=contest.merits[by_name], most_steps=budget.MOST_STEPS)
    verdict, z_verdict = (_signs(contest, pairs[column]) for column in ("better", "z_better"))
    left_out: list[str] = []

    subsets = Subsets(contest)
    pivotal_datasets = _pivotal_datasets(subsets, verdict, datasets[by_name], left_out)
    pivotal_methods = _pivotal_methods(contest, z_verdict, left_out)
    found = _removals(subsets, verdict, pairs["pvalue"].to_numpy(), left_out)
    # A data set that is no large win can still be pivotal, through the other pairs' p-values.
    found |= {
        pair: (1, True) for pair in np.flatnonzero(verdict).tolist() if pivotal_datasets[pair]
    }
    removals, tight = zip(
        *(found.get(pair, (None, None)) for pair in range(len(pairs))), strict=True
    )
    tests = _other_tests(contest, pairs, left_out)
    rules = _other_gap_rules(contest, verdict, given, left_out)
    a, b = contest.names(contest.first), contest.names(contest.second)
    checks = {
        "pivotal_datasets": pivotal_datasets,
        "pivotal_methods": pivotal_methods,
        "removals": removals,
        "removals_tight": tight,
        "dissenting_tests": _dissenters(tests, verdict),
        "dissenting_gap_rules": _dissenters(rules, verdict),
        "datasets_needed": _datasets_needed(contest, pairs),
    }
    return Robustness(
        pairs=pd.DataFrame(
            {"method_a": a, "method_b": b, "better": winners(verdict, a, b)}
            | {name: pd.Series(values, dtype=object) for name, values in checks.items()}
        ),
        tests=tuple(tests),
        gap_rules=tuple(rules),
        left_out=tuple(left_out),
    )


def _signs(contest: Contest, better: pd.Series) -> Ints:
    sides = contest.names(np.stack([contest.first, contest.second]))
    wins = (better.to_numpy() == sides).astype(np.int64)
    return wins[0] - wins[1]


def _dissenters(alternatives: Mapping[str, Ints], verdict: Ints) -> Names:
    if not alternatives:
        return [None] * len(verdict)
    names = np.array(list(alternatives), dtype=object)
    differs = np.column_stack(list(alternatives.values())) != verdict[:, None]
    return [tuple(names[row]) for row in differs]


def _pivotal_datasets(
    subsets: Subsets, verdict: Ints, names: pd.Index, left_out: list[str]
) -> Names:
    contest, without = subsets.contest, {}
    if len(names) > 2:
        with budget.unless_too_large("Leaving out each data set in turn", left_out):
            budget.require_budget(contest, contest.options.decide_by, len(names))
            verdicts = subsets.verdicts(np.eye(len(names), dtype=bool))
            without = dict(zip(names.tolist(), verdicts, strict=True))
    return _dissenters(without, verdict)


def _pivotal_methods(contest: Contest, z_verdict: Ints, left_out: list[str]) -> Names:
    methods, without = contest.methods, {}
    if len(methods) > 2:
        with budget.unless_too_large("Leaving out each method in turn", left_out):
            budget.require_budget(contest, "z", len(methods))
            for name in sorted(set(methods) - {contest.options.control}):
                rest, kept = contest.without_method(methods.get_loc(name))
                without[name] = z_verdict.copy()
                without[name][kept] = rest.judge("z")["verdict"]
    return _dissenters(without, z_verdict)


def _removals(
    subsets: Subsets, verdict: Ints, pvalues: Floats, left_out: list[str]
) -> dict[int, tuple[int, bool]]:
    """Return, for as many claims as the budget allows, the count and whether it is tight."""
    contest, test = subsets.contest, subsets.contest.options.decide_by
    found: dict[int, tuple[int, bool]] = {}
    weakest_first = np.argsort(-pvalues, kind="stable")
    claims = weakest_first[verdict[weakest_first] != 0]
    search = len(contest.merits).bit_length() * budget.cost(contest, test)
    searched, rest = np.split(claims, [budget.affordable(search, share=1 / 3)])

    def record(pairs: Ints, counts: Ints, tight: bool) -> None:
        found.update(zip(pairs.tolist(), ((n, tight) for n in counts.tolist()), strict=True))

    with suppress(TooManySteps):
        # A test on ranks can run out of steps, and must not take the finished claims with it.
        for pairs in searched[:, None] if test in RANK_TESTS else [searched]:
            if pairs.size:
                record(pairs, fewest_removed(subsets, pairs, verdict[pairs]), True)
    bounded = rest[: budget.affordable(search / len(verdict), share=2 / 3)]
    if bounded.size and test not in RANK_TESTS:
        record(bounded, enough_removed(contest.only(bounded), verdict[bounded]), False)
        left_out.append(
            f"For {counted(len(bounded), 'claim')}, the number of data sets to remove ignores "
            "the adjustment, so fewer may do."
        )
    if skipped := len(claims) - len(found):
        left_out.append(budget.too_large(f"Removing data sets against {counted(skipped, 'claim')}"))
    return found


def _other_tests(contest: Contest, pairs: pd.DataFrame, left_out: list[str]) -> dict[str, Ints]:
    found = {}
    for test in (test for test in _OTHER_TESTS if test != contest.options.decide_by):
        if f"{test}_better" in pairs:
            found[test] = _signs(contest, pairs[f"{test}_better"])
            continue
        with budget.unless_too_large(f"The {PAIR_TESTS[test].title(contest.options)}", left_out):
            budget.require_budget(contest, test)
            found[test] = contest.judge(test)["verdict"]
    return found


def _other_gap_rules(
    contest: Contest, verdict: Ints, given: Scores, left_out: list[str]
) -> dict[str, Ints]:
    found = {}
    rules = [rule for rule in MISSING_RULES if rule != contest.options.missing]
    for rule in rules if gaps_in(given).any() else ():
        try:
            with budget.unless_too_large(f"--missing {rule}", left_out):
                found[rule] = _verdicts_under(rule, given, contest, verdict)
        except InputError:
            left_out.append(f"--missing {rule} gives a table that this procedure cannot compare.")
    return found


def _verdicts_under(rule: str, given: Scores, contest: Contest, verdict: Ints) -> Ints:
    scores, options = resolve_gaps(given, rule), replace(contest.options, missing=rule)
    if rule == "keep":
        options = replace(options, ranks="friedman", omnibus="skillings-mack")
    if min(scores.table.shape) < 2 or options.control not in (None, *scores.table.columns):
        raise InputError("Too little is left.")
    require_feasible(options, scores)
    other = replace(contest_for(scores, options), most_steps=contest.most_steps)
    budget.require_budget(other, options.decide_by)
    signs = np.zeros((len(other.methods),) * 2, dtype=np.int64)
    signs[other.first, other.second] = other.judge(options.decide_by)["verdict"]
    places = other.methods.get_indexer(contest.methods)
    rows, columns = places[contest.first], places[contest.second]
    # A rule that drops one of the two methods has no say on their pair.
    return np.where((rows >= 0) & (columns >= 0), (signs - signs.T)[rows, columns], verdict)


def _datasets_needed(contest: Contest, pairs: pd.DataFrame) -> list[float | None]:
    """Scale the data sets by (z wanted / z observed)², as if the pair faced the strictest level."""
    options = contest.options
    comparisons = 1 if options.adjust == "none" else len(pairs)
    wanted = normal_bound(options.alpha / comparisons) + normal_bound(2 * (1 - POWER))
    least = datasets_needed(comparisons, "holm", options.alpha)
    shared = (pairs["wins"] + pairs["ties"] + pairs["losses"]).tolist()

    def needed(n: int, pvalue: float) -> float:
        if pvalue > 1 - 1e-9:
            return math.inf
        return max(math.ceil(n * (wanted / normal_bound(pvalue)) ** 2), n + 1, least)

    return [
        needed(n, pvalue) if better is None else None
        for n, pvalue, better in zip(shared, pairs["pvalue"], pairs["better"], strict=True)
    ]
