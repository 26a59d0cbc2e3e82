"""The Holm table: the z procedure in full, with Wilcoxon's test beside it."""

from rankwise._files.errors import counted
from rankwise.reports import numbers
from rankwise.reports.document import Block, Column, Footnote, Math, Paragraph, Strong, Table, Text
from rankwise.reports.sections.limits import MOST_ROWS, cut_notice
from rankwise.reports.wording import capitalised, measure_of, win_tie_loss, words_for, z_name
from rankwise.stats import Comparison
from rankwise.stats.omnibus import misprinted_standard_error

_FORMULAS = {
    "aligned": Math("√(k(kn + 1)/6)", r"\sqrt{k(kn+1)/6}"),
    "friedman": Math("√(k(k + 1)/(6n))", r"\sqrt{k(k+1)/(6n)}"),
}
_MISPRINT = Math("√(k(n + 1)/6)", r"\sqrt{k(n+1)/6}")
_WILCOXON = "Wilcoxon’s test"


def pairs(result: Comparison) -> list[Block]:
    return [Paragraph(_z_method(result)), Paragraph(_wilcoxon_method(result)), holm_table(result)]


def _z_method(result: Comparison) -> Text:
    n, k, error = len(result.datasets), len(result.methods), result.omnibus.standard_error
    aligned = result.omnibus.ranks == "aligned"
    misprint = misprinted_standard_error(n, k)
    footnote = Footnote(
        (
            "The complementary material to the IPADE study (Triguero, García and Herrera, 2010) "
            "prints the denominator as ",
            _MISPRINT,
            f". That is a misprint. Here it would be {misprint:.3f} in place of {error:.3f}, and "
            f"would make every z {error / misprint:.2f} times too large.",
        )
    )
    return (
        f"The {'Kruskal–Wallis-style z' if aligned else 'z'} statistic is the difference between "
        f"two average {'aligned' if aligned else 'Friedman'} ranks, divided by ",
        _FORMULAS[result.omnibus.ranks],
        f" = {error:.3f} for k = {k} methods and n = {n:,} data sets.",
        footnote if aligned else "",
        " Once the omnibus test has rejected, Holm’s procedure takes the p-values from the "
        "smallest upwards, and stops at the first that exceeds its threshold.",
    )


def _wilcoxon_method(result: Comparison) -> str:
    approximated = int((~result.pairs["exact"]).sum())
    exactness = (
        f"The p-values of {counted(approximated, 'pair')}, marked ≈, are saddlepoint "
        "approximations; any others are exact."
        if approximated
        else "Its p-values are exact."
    )
    role = (
        "It gives the verdicts, because the z test can raise false alarms at up to three times "
        "the promised rate, and a third method can create or reverse its answer."
        if result.options.decide_by == "wilcoxon"
        else "It is shown for reference: as requested, the z test gives the verdicts, although it "
        "can raise false alarms at up to three times the promised rate."
    )
    return (
        "Wilcoxon’s signed-rank test uses only the two methods’ own scores. Data sets on which "
        f"they tie are dropped, and equal differences share a rank. {exactness} {role}"
    )


def holm_table(result: Comparison) -> Table:
    options, better = result.options, capitalised(words_for(result).better)
    z_group = z_name(result)
    keys = {"method_a": "First", "method_b": "Second"}
    if options.control:
        keys = {"method_b": "Method"}

    def winner(name: str | None, test: str) -> Text:
        if name is None:
            return "n.s."
        return Strong(name) if test == options.decide_by else name

    # Holm's own order, so that the thresholds rise down the table.
    ordered = result.pairs.sort_values("z_threshold").head(MOST_ROWS)
    rows = [
        [
            *(pair[key] for key in keys),
            numbers.fixed(pair["z"], 3),
            numbers.pvalue(pair["z_pvalue"]),
            numbers.pvalue(pair["z_threshold"]),
            numbers.pvalue(pair["z_adjusted_pvalue"], level=options.alpha),
            winner(pair["z_better"], "z"),
            win_tie_loss(pair),
            ("" if pair["exact"] else "≈", numbers.pvalue(pair["wilcoxon_pvalue"])),
            numbers.pvalue(pair["wilcoxon_adjusted_pvalue"], level=options.alpha),
            winner(pair["wilcoxon_better"], "wilcoxon"),
        ]
        for pair in ordered.to_dict("records")
    ]
    subject = f"{options.control} against each other method" if options.control else "All pairs"
    side = options.control or "the first method"
    decider = _WILCOXON if options.decide_by == "wilcoxon" else "The z test"
    return Table(
        name="holm",
        caption=f"{subject}, by {measure_of(result)} on {len(result.datasets):,} data sets. "
        f"Two-sided p-values with Holm’s adjustment, α = {options.alpha:g}. The sign of z and the "
        f"wins, ties and losses (W/T/L) are from the side of {side}. "
        f"{decider} gives the verdict, in bold; n.s. is no significant difference."
        + cut_notice(len(result.pairs), "pairs", "comparison.json has them all"),
        columns=[
            *(Column(heading, numeric=False, key=True) for heading in keys.values()),
            *(Column(heading, group=z_group) for heading in ("z", "p", "Threshold", "Adjusted p")),
            Column(better, numeric=False, group=z_group),
            *(Column(heading, group=_WILCOXON) for heading in ("W/T/L", "p", "Adjusted p")),
            Column(better, numeric=False, group=_WILCOXON),
        ],
        rows=rows,
    )
