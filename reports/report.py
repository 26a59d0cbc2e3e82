"""A report on one comparison, or on one for each of several measures."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from rankwise._files.errors import (
    InputError,
    counted,
    listed,
    names,
    quoted,
    require_choice,
    unknown_name,
)
from rankwise.reports.best_of import best_of
from rankwise.reports.document import (
    Block,
    Document,
    Figure,
    Passage,
    Section,
    Table,
    blocks_of,
    with_blocks,
)
from rankwise.reports.groups import analysed_alone, members_of
from rankwise.reports.labels import Labels
from rankwise.reports.outline import (
    FIGURE_NAMES,
    build_alone,
    file_stem,
    led_by_a_diagram,
    opening,
    overview,
    prefixed,
    sections_for,
)
from rankwise.reports.render.html import fragment_html
from rankwise.reports.saving import OWNER, save_document
from rankwise.reports.sections.evidence import essentials
from rankwise.reports.sections.lettering import lettering
from rankwise.reports.sections.notes import notes
from rankwise.reports.sections.provenance import program
from rankwise.reports.style import Style
from rankwise.reports.wording import capitalised, measure_of
from rankwise.stats import Comparison, compare, read_study
from rankwise.stats.result import to_json

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["MAIN_FILES", "MAX_METHODS", "OWNER", "Report"]

Named = TypeVar("Named", Table, Figure, Passage)

MAX_METHODS = 500
MAIN_FILES = ("report.html", "report.tex", "comparison.json")
_FIGURE_FILES = {".pdf": "pdf", ".svg": "svg", ".png": "png", ".tex": "tikz", ".tikz": "tikz"}


class Report:
    """The verdict, prose, tables and figures for a comparison.

    Parameters
    ----------
    results : a Comparison, or several as {name of the measure: Comparison}.
    title : by default, the numbers of methods and data sets.
    digits : the decimals of scores; by default those that they were written with, or need.
    order : of the methods in score tables: "given", "rank", "name", or the names to put first.
    labels : {name: label} for methods and data sets. A label may hold LaTeX between dollar signs.
    highlight : a method to stand out in score tables and figures. It changes no test.
    pair : the two methods of the scatter plot and the Bayesian triangle. By default they are the
        highlighted method, the control or the leader, and its best-ranked rival.
    groups : {name: data sets} to analyse alone as well. With `study`, a condition such as
        "rows<2000" can stand for the data sets.
    figures : the names of the figures to draw; by default all that apply.
    study : the folder that the results came from, to add its data sets and parameters.

    Examples
    --------
    >>> from rankwise.stats import compare, load_example
    >>> report = Report(compare(load_example(), control="IPADE"))
    >>> "109.62" in report.table("ranks").to_latex()
    True
    """

    def __init__(
        self,
        results: Comparison | Mapping[str, Comparison],
        *,
        title: str | None = None,
        digits: int | None = None,
        order: str | Sequence[str] = "given",
        labels: Mapping[str, str] | None = None,
        highlight: str | None = None,
        pair: Sequence[str] = (),
        groups: Mapping[str, str | Sequence[str]] | None = None,
        figures: Collection[str] | None = None,
        study: str | PathLike[str] | None = None,
    ) -> None:
        self.results = _by_measure(results)
        _require(str, "text", title=title, highlight=highlight)
        _require(Mapping, "a dict", labels=labels, groups=groups)
        _require(Collection, "a list of names", order=order, pair=pair, figures=figures)
        if study is not None:
            self.results |= best_of(self.results, study)
        self._title, self._study = title, study
        every = self.results.values()
        self._methods = dict.fromkeys(method for result in every for method in result.methods)
        self._datasets = dict.fromkeys(name for result in every for name in result.datasets)
        figures = [figures] if isinstance(figures, str) else figures
        for name in set(figures or ()).difference(FIGURE_NAMES):
            raise unknown_name("figure", name, FIGURE_NAMES)
        self._style = Style(
            digits=digits, order=order, highlight=highlight, pair=pair, figures=figures
        )
        self._style.check(self._methods)
        # Groups and labels may name what a rule for gaps then left out.
        tables = [result.given.table for result in every]
        methods = dict.fromkeys(method for table in tables for method in table.columns)
        datasets = dict.fromkeys(name for table in tables for name in table.index)
        self._groups = {
            str(name): members_of(name, given, datasets, study)
            for name, given in (groups or {}).items()
        }
        self._labels = Labels(labels or {}, [methods, datasets])

    @classmethod
    def from_study(
        cls, folder: str | PathLike[str], *, control: str | None = None, **choices: Any
    ) -> Report:
        """Report every measure of a study by the default tests. `choices` are those of `Report`."""
        results = (compare(scores, control=control) for scores in read_study(folder))
        return cls({measure_of(result): result for result in results}, study=folder, **choices)

    def table(self, name: str, *, measure: str | None = None) -> Table:
        """Return a table, such as "ranks", "holm" or "scores", by the name of its file."""
        return self._find(Table, name, measure)

    def text(self, name: str, *, measure: str | None = None) -> Passage:
        """Return the "methods" or the "results" paragraph."""
        return self._find(Passage, name, measure)

    def figure(self, name: str, *, measure: str | None = None, ax: Axes | None = None) -> Axes:
        """Draw a figure, such as "ranks" or "effects", on `ax` or on new axes."""
        return self._find(Figure, name, measure).draw(ax=ax)

    def save_figure(
        self, name: str, path: str | PathLike[str], *, measure: str | None = None
    ) -> None:
        """Write one figure as .pdf, .svg or .png, or as TikZ for a path that ends in .tex."""
        ending = Path(path).suffix.lower()
        require_choice("file ending", ending, _FIGURE_FILES)
        Path(path).write_bytes(self._find(Figure, name, measure).to_bytes(_FIGURE_FILES[ending]))

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write report.html, report.tex, comparison.json and every part; return the page.

        An earlier report there is replaced. Any other file in the way, an edited report included,
        is an InputError, and then nothing is written.
        """
        data = {"comparison.json": to_json(self.results.values())}
        for number, group in enumerate(self._groups, start=1):
            alone = (groups[group] for groups in self._alone.values())
            data[f"groups/{file_stem(number, group)}.json"] = to_json(alone)
        return save_document(self._document(), folder, {k: v + "\n" for k, v in data.items()})

    def lettering(self) -> list[Block]:
        """Return a note on the names that LaTeX can only show as code points, if there are any."""
        given = [*self._methods, *self._datasets]
        shown = [self._labels.plain.get(name, name) for name in given]
        return lettering([*shown, *self.results, *self._groups, self._title or ""])

    def _repr_html_(self) -> str:
        return fragment_html(
            [
                Section(
                    capitalised(measure),
                    [
                        *opening(result, self._style_of(measure)),
                        *notes(result),
                        *essentials(result),
                    ],
                )
                for measure, result in self._shown.items()
            ]
        )

    @cached_property
    def _shown(self) -> dict[str, Comparison]:
        return {name: self._labels.renamed(result) for name, result in self.results.items()}

    @cached_property
    def _alone(self) -> dict[str, dict[str, Comparison]]:
        """The comparison for each measure and group."""
        return {
            measure: {g: analysed_alone(result, g, members) for g, members in self._groups.items()}
            for measure, result in self.results.items()
        }

    def _style_of(self, measure: str) -> Style:
        return self._style.applied_to(self.results[measure], self._labels.plain)

    @cached_property
    def _chapters(self) -> dict[str, Section]:
        chapters = {}
        for measure, result in self._shown.items():
            groups = {name: self._labels.renamed(r) for name, r in self._alone[measure].items()}
            sections = sections_for(result, self._style_of(measure), groups)
            chapters[measure] = with_blocks(
                Section(capitalised(measure), sections), self._labels.typeset
            )
        return chapters

    @cached_property
    def _overview(self) -> list[Section]:
        """The sections that belong to no one measure."""
        style = self._style_of(next(iter(self.results)))
        sections = overview(self._shown, style, self._study, self._labels.plain)
        return [with_blocks(section, self._labels.typeset) for section in sections]

    def _document(self) -> Document:
        chapters = list(self._chapters.items())
        if len(chapters) == 1:
            first, *rest = (part for part in chapters[0][1].blocks if isinstance(part, Section))
            sections = [first, *self._overview, *rest]
        else:
            numbered = [
                prefixed(chapter, file_stem(number, measure))
                for number, (measure, chapter) in enumerate(chapters, start=1)
            ]
            sections = led_by_a_diagram(self._overview, numbered)
        if note := self.lettering():
            sections.insert(1, Section("Names in print", note))
        return Document(
            title=self._title
            or f"{len(self._methods)} methods on {counted(len(self._datasets), 'data set')}",
            subtitle=f"Compared by {listed(list(self.results))}, with {program()}.",
            sections=sections,
        )

    def _find(self, kind: type[Named], name: str, measure: str | None) -> Named:
        if measure is not None and measure not in self.results:
            raise unknown_name("measure", measure, self.results)
        chosen = measure or next(iter(self.results))
        alone: Sequence[Block] = build_alone(
            kind, name, self._shown[chosen], self._style_of(chosen)
        )
        shared = _by_name(kind, [] if alone else self._overview)
        if name in shared:
            return shared[name]
        if measure is None and len(self.results) > 1:
            raise InputError(f"Say which measure, with measure=: {names(self.results)}.")
        found = _by_name(kind, [*map(self._labels.typeset, alone)] or [self._chapters[chosen]])
        if name not in found:
            raise unknown_name(kind.__name__.lower(), name, found | shared)
        return found[name]


def _require(kind: type, wanted: str, **arguments: object) -> None:
    for name, value in arguments.items():
        if value is not None and not isinstance(value, kind):
            raise InputError(f"{name} must be {wanted}, not {quoted(value)}.")


def _by_name(kind: type[Named], parts: Sequence[Block | Section]) -> dict[str, Named]:
    return {block.name: block for block in blocks_of(parts) if isinstance(block, kind)}


def _by_measure(results: Comparison | Mapping[str, Comparison]) -> dict[str, Comparison]:
    given = {measure_of(results): results} if isinstance(results, Comparison) else results
    if not isinstance(given, Mapping) or {type(r) for r in given.values()} != {Comparison}:
        raise InputError("Report takes what compare() returns, or a dict of such results.")
    if (most := max(len(result.methods) for result in given.values())) > MAX_METHODS:
        raise InputError(
            f"A report can draw at most {MAX_METHODS} methods, not {most:,}. Choose some with "
            "--only, or use `rankwise compare --json`."
        )
    return {
        # A comparison whose table gave no name to its measure takes the one given here.
        str(name): replace(result, scores=replace(result.scores, measure=str(name)))
        if result.measure is None and given is results
        else result
        for name, result in given.items()
    }
