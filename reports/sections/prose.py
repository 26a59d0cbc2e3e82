"""A methods paragraph and a results paragraph, to paste into a paper."""

from rankwise._files.errors import counted, listed
from rankwise.reports import numbers
from rankwise.reports.document import Block, Cite, Passage, Text
from rankwise.reports.numbers import chance
from rankwise.reports.plots.pairs import focus, pairs_in
from rankwise.reports.sections.provenance import program
from rankwise.reports.sections.ranks import omnibus_statistic
from rankwise.reports.sections.verdict import claims, limits_of_evidence
from rankwise.reports.wording import basis_of, confidence, measure_of, words_for
from rankwise.stats import Comparison
from rankwise.stats.adjustments import ADJUSTMENTS
from rankwise.stats.per_dataset import WITHIN_TESTS, listed_ratios

# More claims than these are for a table, not a paragraph.
_MOST_CLAIMS = 9
_ZEROS = {
    "drop": "Data sets on which a pair ties were left out of its test.",
    "pratt": "Zero differences were ranked, and then left out of the sums.",
    "split": "The ranks of zero differences were shared between the two methods.",
}


def passages(result: Comparison, only: str | None = None) -> list[Block]:
    writers = {"methods": _methods, "results": _results}
    chosen = [only] if only in writers else writers
    return [Passage(name=name, text=_spaced(writers[name](result))) for name in chosen]


def _spaced(sentences: list[Text]) -> Text:
    return tuple(part for sentence in sentences for part in (" ", sentence))[1:]


def _citations(result: Comparison) -> dict[str, Text]:
    return {role: Cite(tuple(keys)) if keys else "" for role, keys in result.citations.items()}


def _methods(result: Comparison) -> list[Text]:
    options, scores = result.options, result.scores
    cite = _citations(result)
    direction = "higher" if options.higher_is_better else "lower"
    sense = "" if options.direction_assumed else f" ({direction} is better)"
    sentences: list[Text] = [
        f"We compared {len(result.methods)} methods by {basis_of(result)}{sense}."
    ]
    if scores.all_runs is not None and not result.single_dataset:
        sentences.append(
            f"Each score is the {scores.aggregate} over a method’s runs on a "
            "data set, and the data sets are the units of the analysis."
        )
    if result.has_failures:
        sentences.append("A method that failed on a data set was ranked below every score there.")
    elif result.has_gaps:
        sentences.append("Each pair was compared on the data sets on which both have a score.")
    elif options.missing in ("drop-datasets", "drop-methods"):
        dropped = "data set" if options.missing == "drop-datasets" else "method"
        sentences.append(f"Any {dropped} with a missing score was left out.")
    if scores.negated:
        sentences.append(f"Scores of {listed(scores.negated)} were negated.")
    if options.scales == "unlike":
        sentences.append(
            "As the data sets are on unlike scales, a difference between two scores was divided "
            "by the sum of their absolute values."
        )
    if not result.single_dataset:
        sentences.append(
            (
                "We tested whether all methods perform alike with the ",
                result.omnibus.test,
                " test",
                cite["omnibus"],
                ".",
            )
        )
    subject = (
        f"{options.control} against each other method"
        if options.control
        else "every pair of methods"
    )
    sentences.append(
        (
            f"We tested {subject if len(result.pairs) > 1 else 'the pair'} by the two-sided "
            f"{result.test_name}",
            cite["test"],
            f" with {result.adjustment_name}",
            cite["adjustment"],
            f" over {counted(len(result.pairs), 'comparison')}, at α = {options.alpha:g}.",
        )
    )
    if options.decide_by == "z":
        sentences.append("No difference was claimed unless the test of all methods rejected.")
    if options.decide_by == "sign":
        split = "Ties were shared between the two methods, and an odd one was left out."
        sentences.append(split if options.zeros == "split" else _ZEROS["drop"])
    if options.decide_by == "wilcoxon":
        sentences.append(_ZEROS[options.zeros])
        if options.wilcoxon_p != "exact":
            sentences.append("The p-values come from the normal approximation.")
    if not result.single_dataset:
        sentences.append(
            (
                "Effect sizes are Hodges–Lehmann estimates",
                Cite(("hodges1963",)),
                f" with {confidence(result)} confidence intervals, not adjusted for multiplicity.",
            )
        )
    if options.bayesian:
        sentences.append(
            (
                f"We also ran the Bayesian {options.bayesian} test",
                cite["bayesian"],
                f", counting differences of up to {options.rope:g} as practically equivalent.",
            )
        )
    return [*sentences, *_within(result), *result.caveats, f"The analysis used {program()}."]


def _within(result: Comparison) -> list[Text]:
    """Describe the tests within a data set, but for what the verdict's own test has said."""
    if result.per_dataset is None:
        return []
    options, cite, tests = result.options, _citations(result), result.per_dataset.tests
    sentences: list[Text] = []
    if not result.single_dataset:
        title = ADJUSTMENTS[str(options.per_dataset_adjust)].title
        adjustment = (f" with {title}", cite["per_dataset_adjustment"], " over its comparisons")
        sentences.append(
            (
                "Within each data set, runs were compared by the two-sided ",
                WITHIN_TESTS[str(options.per_dataset)][0],
                cite["per_dataset"],
                adjustment if len(result.pairs) > 1 else "",
                ".",
            )
        )
    if "test_train_ratio" in tests:
        sentences.append(f"The correction took a test/train ratio of {listed_ratios(tests)}.")
    if "equivalent" in tests:
        sentences.append(
            (
                "We also ran the Bayesian correlated t-test",
                cite["per_dataset_bayesian"],
                f" over the runs, with a region of practical equivalence of ±{options.rope:g}.",
            )
        )
    return sentences


def _results(result: Comparison) -> list[Text]:
    headline, *details = claims(result)
    findings = [headline, *(details if len(details) <= _MOST_CLAIMS else [])]
    if result.single_dataset:
        return [*findings, _nearest_rival(result), *limits_of_evidence(result)]
    test, ranks = result.omnibus, result.mean_ranks
    outcome = "does not reject" if result.gate_closed else "rejects"
    leaders = ranks.index[ranks == ranks.min()].tolist()
    sentences: list[Text] = [
        (
            f"The {test.test} test {outcome} the hypothesis that all {len(ranks)} methods perform "
            f"alike in {measure_of(result)} (",
            omnibus_statistic(result),
            ").",
        ),
        f"{listed(leaders)} {'rank' if leaders[1:] else 'ranks'} first, with an average Friedman "
        f"rank of {ranks.min():.2f} (1 is the {words_for(result).best} score).",
        *findings,
        _nearest_rival(result),
    ]
    if result.options.bayesian:
        sentences.append(_bayesian(result))
    return [*sentences, *limits_of_evidence(result)]


def _bayesian(result: Comparison) -> Text:
    a, b = focus(result)
    chances, better = result.posterior(a, b), words_for(result).better
    return (
        ("The Bayesian test gives probabilities of ", chance(chances.a_better)),
        (f" to {a} being {better}, ", chance(chances.equivalent)),
        (" to practical equivalence and ", chance(chances.b_better)),
        f" to {b} being {better}.",
    )


def _nearest_rival(result: Comparison) -> Text:
    """Give the numbers for the control or the leader against its best-ranked rival."""
    a, b = focus(result)
    pairs, words = result.pairs, words_for(result)
    row = pairs_in(pairs).index((a, b))
    pair = {key: pairs[key].iat[row] for key in ("adjusted_pvalue", "wins", "ties", "losses")}
    rival = f"{b}, its best-ranked rival" if len(result.methods) > 2 else b
    pvalue = numbers.p_equals(pair["adjusted_pvalue"], level=result.options.alpha)
    if result.single_dataset:
        return f"For {a} against {rival}, the adjusted ", pvalue, "."
    sentence: Text = (
        f"Against {rival}, {a} scores {words.better} on {counted(pair['wins'], 'data set')}, the "
        f"same on {pair['ties'] or 'none'} and {words.worse} on {pair['losses'] or 'none'} "
        "(adjusted ",
        pvalue,
        ")",
    )
    effect = result.effect(a, b)
    values = (effect.difference, effect.difference_low, effect.difference_high)
    if not all(abs(value) < float("inf") for value in values):
        return sentence, "."
    relative = result.options.scales == "unlike"
    notation = numbers.score_format(result.scores, derived=True)
    lead, low, high = (numbers.fixed(v, 3) if relative else notation(v) for v in values)
    estimate = f", with an estimated {'relative ' * relative}lead of "
    interval = f" ({confidence(result)} confidence interval ", low, " to ", high, ")."
    return sentence, estimate, lead, interval
