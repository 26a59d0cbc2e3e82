"""Which sections a report has, and in what order."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike

from rankwise.reports.document import (
    Block,
    Figure,
    Passage,
    Section,
    Table,
    with_blocks,
)
from rankwise.reports.sections.evidence import EVIDENCE, essentials
from rankwise.reports.sections.figures import FIGURES, figures
from rankwise.reports.sections.notes import notes
from rankwise.reports.sections.pairs import holm_table
from rankwise.reports.sections.prose import passages
from rankwise.reports.sections.provenance import provenance
from rankwise.reports.sections.ranks import ranks_table
from rankwise.reports.sections.scores import scores_table
from rankwise.reports.sections.study import setup
from rankwise.reports.sections.summary import headlines, summary_table
from rankwise.reports.sections.tradeoff import tradeoff_blocks
from rankwise.reports.sections.verdict import verdict
from rankwise.reports.style import Style
from rankwise.reports.wording import measure_of
from rankwise.stats import Comparison
from rankwise.stats.pareto import tradeoff_of

# The figure that follows a table of the evidence, by the table's name.
_ILLUSTRATIONS = {
    "rank-intervals": "rank-intervals",
    "holm": "matrix",
    "effects": "effects",
    "bayesian": "posterior",
}
_ACCURACIES = ("test accuracy", "test_accuracy", "accuracy", "test_acc", "acc")
FIGURE_NAMES = (*FIGURES, "tradeoff")


def opening(result: Comparison, style: Style) -> list[Block]:
    """Return what to grasp in ten seconds, the headline and the diagram, and then the details."""
    headline, *details = verdict(result)
    return [headline, *figures(result, style, "ranks"), *details]


def sections_for(
    result: Comparison, style: Style, groups: Mapping[str, Comparison]
) -> list[Section]:
    *evidence, robustness = (
        Section(title, _illustrated(build(result), result, style))
        for title, build in EVIDENCE.items()
    )
    by_dataset = figures(result, style, "differences", "scatter", "profiles")
    sections = [
        Section("Verdict", opening(result, style)),
        Section("Notes", notes(result)),
        *evidence,
        Section("Data set by data set", by_dataset),
        robustness,
        Section("Groups of data sets", _groups(groups, style)),
        Section("Scores", [scores_table(result, style)]),
        Section("Text for a paper", passages(result)),
        Section("Provenance", provenance(result)),
    ]
    return [section for section in sections if section.blocks]


def build_alone(kind: type, name: str, result: Comparison, style: Style) -> Sequence[Block]:
    """Return the block of this kind and name, if it can be had without the rest of the report."""
    if kind is Figure:
        return figures(result, replace(style, figures=None), *FIGURES.keys() & {name})
    if kind is Passage:
        return passages(result, name)
    tables: dict[str, Callable[[Comparison], Table]] = {
        "ranks": ranks_table,
        "holm": holm_table,
        "scores": partial(scores_table, style=style),
    }
    return [tables[name](result)] if name in tables and not result.single_dataset else []


def overview(
    results: Mapping[str, Comparison],
    style: Style,
    study: str | PathLike[str] | None,
    labels: Mapping[str, str],
) -> list[Section]:
    """Return the sections that belong to no one measure."""
    sections = []
    if len(results) > 1:
        sections.append(Section("Summary", [*headlines(results), summary_table(results, style)]))
    scores = {measure_of(result).casefold(): result.scores for result in results.values()}
    accuracy = next((scores[name] for name in _ACCURACIES if name in scores), None)
    if accuracy and "reduction" in scores:
        blocks = tradeoff_blocks(tradeoff_of(accuracy, scores["reduction"]))
        wanted = [b for b in blocks if not isinstance(b, Figure) or style.wants(b.name)]
        sections.append(Section("Accuracy against reduction", wanted))
    if study is not None:
        sections.append(Section("The study", setup(study, results.values(), labels)))
    return sections


def led_by_a_diagram(overview: list[Section], chapters: list[Section]) -> list[Section]:
    """Join the sections, moving the first measure's diagram up to its headline in the summary."""
    (summary, *others), (first, *rest) = overview, chapters
    decision, *evidence = first.blocks
    assert isinstance(decision, Section)
    diagram = [block for block in decision.blocks if isinstance(block, Figure)]
    decision = replace(decision, blocks=[b for b in decision.blocks if not isinstance(b, Figure)])
    return [
        replace(summary, blocks=[summary.blocks[0], *diagram, *summary.blocks[1:]]),
        *others,
        replace(first, blocks=[decision, *evidence]),
        *rest,
    ]


def _illustrated(blocks: Sequence[Block], result: Comparison, style: Style) -> list[Block]:
    illustrated = []
    for block in blocks:
        illustrated.append(block)
        if isinstance(block, Table) and block.name in _ILLUSTRATIONS:
            illustrated += figures(result, style, _ILLUSTRATIONS[block.name])
    return illustrated


def _groups(groups: Mapping[str, Comparison], style: Style) -> list[Section]:
    sections = []
    for number, (name, result) in enumerate(groups.items(), start=1):
        blocks = [*opening(result, style), *essentials(result)]
        section = Section(name, [*blocks, scores_table(result, style)])
        section = with_blocks(section, partial(_of_group, name=name))
        sections.append(prefixed(section, f"group-{file_stem(number, name)}"))
    return sections


def _of_group(block: Block, name: str) -> Block:
    if not isinstance(block, Table | Figure):
        return block
    return replace(block, caption=(f"Group “{name}”, analysed alone. ", block.caption))


def file_stem(number: int, name: str) -> str:
    """Make a name safe for files and LaTeX labels. The number keeps it distinct."""
    return f"{number}-" + ("-".join(re.findall(r"[a-z0-9]+", name.lower()))[:40] or "measure")


def prefixed(section: Section, prefix: str) -> Section:
    def renamed(block: Block) -> Block:
        if isinstance(block, Table | Figure | Passage):
            return replace(block, name=f"{prefix}-{block.name}")
        return block

    return with_blocks(section, renamed)
