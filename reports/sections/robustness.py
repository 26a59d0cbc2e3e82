"""How far each verdict can be trusted: what it would take to change it."""

from functools import partial

from rankwise._files.errors import listed
from rankwise.reports.document import Block, Bullets, Column, Paragraph, Table, Text
from rankwise.reports.sections.limits import MOST_SUPPORTING_ROWS, cut_notice
from rankwise.reports.sections.pair_table import NOTHING, Cell, Row, pair_table, records
from rankwise.stats import Comparison, Robustness
from rankwise.stats.robustness import POWER
from rankwise.stats.verdict import PAIR_TESTS

_MOST_NAMED = 3
_MOST_DATASETS = 10_000
_FINDINGS = {
    "pivotal_datasets": "unchanged by leaving out any one data set",
    "dissenting_tests": "backed by every other test tried",
    "dissenting_gap_rules": "unchanged by the other rules for gaps",
}
_SHORT_NAMES = {"wilcoxon": "Wilcoxon", "sign": "sign", "exact-ranks": "exact ranks", "z": "z"}


def robustness(result: Comparison) -> list[Block]:
    if (checks := result.robustness) is None:
        return []
    purpose = (
        "These checks describe how the verdicts depend on this table. They are not further tests, "
        "and change no verdict."
    )
    claims = checks.pairs.assign(pvalue=result.pairs["pvalue"]).dropna(subset="better")
    weakest_first = claims.sort_values("pvalue", ascending=False, kind="stable")
    sentences = [
        _sentence(result, checks, claim)
        for claim in records(weakest_first.head(MOST_SUPPORTING_ROWS))
    ]
    text = " ".join(filter(None, [purpose, summary(result), *checks.left_out]))
    if len(claims) > 1:
        text += " The weakest claims come first."
    text += cut_notice(
        len(claims), "claims", "comparison.json has the others", MOST_SUPPORTING_ROWS
    )
    return [Paragraph(text), *([Bullets(sentences)] if sentences else []), _table(result, checks)]


def summary(result: Comparison) -> str:
    """Say in one sentence how the claims stand up; nothing if there is none."""
    checks = result.robustness
    if checks is None or (claims := checks.pairs.dropna(subset="better")).empty:
        return ""
    counts = {
        finding: int((claims[column].map(len) == 0).sum())
        for column, finding in _FINDINGS.items()
        if claims[column].notna().all()
    }
    if not counts:
        return ""
    if len(claims) == 1:
        parts = [f"{'is' if count else 'is not'} {finding}" for finding, count in counts.items()]
        return f"The one claim {listed(parts)}."
    parts = [
        f"{f'{count:,}' if count else 'none'} {'are' if count > 1 else 'is'} {finding}"
        for finding, count in counts.items()
    ]
    return f"Of the {len(claims):,} claims, {listed(parts)}."


def _sentence(result: Comparison, checks: Robustness, claim: Row) -> str:
    winner = claim["better"]
    loser = claim["method_b" if winner == claim["method_a"] else "method_a"]
    clauses = [_on_datasets(claim), _on_tests(result, claim), _on_methods(claim)]
    if rules := claim["dissenting_gap_rules"]:
        clauses.append(f"it does not hold under --missing {listed(rules)}")
    elif checks.gap_rules:
        clauses.append("no other rule for gaps overturns it")
    return f"{winner} over {loser}: {'; '.join(filter(None, clauses)).removesuffix('.')}."


def _on_datasets(claim: Row) -> str:
    pivotal, removals = claim["pivotal_datasets"], claim["removals"]
    if pivotal:
        which = "any one of " if len(pivotal) > 1 else ""
        return f"it is lost without {which}{listed(pivotal, most=_MOST_NAMED)}"
    parts = [] if pivotal is None else ["survives leaving out any one data set"]
    if removals is not None:
        wins = "largest win" if removals == 1 else f"{removals:,} largest wins"
        parts.append(f"is lost without its {wins}{'' if claim['removals_tight'] else ', or fewer'}")
    return f"it {', but '.join(parts)}" if parts else ""


def _on_tests(result: Comparison, claim: Row) -> str:
    if not (tests := claim["dissenting_tests"]):
        return "" if tests is None else "the other tests agree"
    titles = [f"the {PAIR_TESTS[test].title(result.options)}" for test in tests]
    return f"{listed(titles)} {'does' if len(tests) == 1 else 'do'} not agree"


def _on_methods(claim: Row) -> str:
    if not (methods := claim["pivotal_methods"]):
        return "" if methods is None else "no third method changes the z test’s answer"
    which = "any one of " if len(methods) > 1 else ""
    return f"the z test’s answer changes without {which}{listed(methods, most=_MOST_NAMED)}"


def _table(result: Comparison, checks: Robustness) -> Table:
    def count(key: str, pair: Row) -> Text:
        return NOTHING if pair[key] is None else f"{len(pair[key]):,}"

    def names(key: str, pair: Row) -> Text:
        if pair[key] is None:
            return NOTHING
        return ", ".join(_SHORT_NAMES.get(name, name) for name in pair[key]) or "none"

    def removals(pair: Row) -> Text:
        if pair["removals"] is None:
            return NOTHING
        return f"{'' if pair['removals_tight'] else '≤'}{pair['removals']:,}"

    def needed(pair: Row) -> Text:
        if (datasets := pair["datasets_needed"]) is None:
            return NOTHING
        return f">{_MOST_DATASETS:,}" if datasets > _MOST_DATASETS else f"{datasets:,}"

    cells: list[Cell] = [
        (Column("Verdict", numeric=False), lambda pair: pair["better"] or "n.s."),
        (Column("Data sets", group="Pivotal"), partial(count, "pivotal_datasets")),
        (Column("Methods", group="Pivotal"), partial(count, "pivotal_methods")),
        (Column("To lose"), removals),
        (Column("Needed"), needed),
        (Column("Dissenting tests", numeric=False), partial(names, "dissenting_tests")),
    ]
    if checks.gap_rules:
        heading = Column("Dissenting gap rules", numeric=False)
        cells.append((heading, partial(names, "dissenting_gap_rules")))
    tried = listed([f"the {PAIR_TESTS[test].title(result.options)}" for test in checks.tests])
    caption = (
        "What would change each verdict; a description, not a test. Leaving out a pivotal data set "
        "changes the verdict, and leaving out a pivotal method changes the z test’s answer. To "
        "lose: how many of the winner’s largest wins must go for the claim to go. Needed: roughly "
        f"how many data sets in all would give an undecided pair an {POWER:.0%} chance of a "
        "verdict, if the observed difference is the true one. The other tests are "
        f"{tried}."
    )
    return pair_table(result, checks.pairs, cells, name="robustness", caption=caption)
