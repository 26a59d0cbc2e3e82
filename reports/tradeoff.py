"""A report on accuracy against size alone, which one data set is enough for."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rankwise._files.errors import counted
from rankwise.reports.document import Document, Section, Table
from rankwise.reports.plots.pareto import plot_pareto
from rankwise.reports.render.html import fragment_html
from rankwise.reports.saving import save_document
from rankwise.reports.sections.lettering import lettering
from rankwise.reports.sections.provenance import program
from rankwise.reports.sections.tradeoff import tradeoff_blocks, tradeoff_table
from rankwise.stats.pareto import tradeoff

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class TradeoffReport:
    """A study's table of error, size and time, and the plot of its Pareto front.

    Parameters
    ----------
    study : a study's folder, or what `run_study` returned.
    title : by default, the number of methods and the data.

    Examples
    --------
    >>> from rankwise.reducers import run_study
    >>> study = run_study(["sklearn:iris"], ["1nn", "hart"], folds=2, jobs=1)
    >>> "Error rate" in TradeoffReport(study).table().to_markdown()
    True
    """

    def __init__(self, study: str | PathLike[str] | Any, *, title: str | None = None) -> None:
        self.result = tradeoff(study)
        datasets = self.result.datasets
        data = datasets[0] if len(datasets) == 1 else counted(len(datasets), "data set")
        self._title = title or f"{counted(len(self.result.table), 'method')} on {data}"

    def table(self) -> Table:
        """Return each method's error or accuracy, size and time, the Pareto front in bold."""
        return tradeoff_table(self.result)

    def figure(self, *, ax: Axes | None = None) -> Axes:
        """Draw the methods and their Pareto front on `ax`, or on new axes."""
        return plot_pareto(self.result, ax=ax)

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write report.html, report.tex, tables/ and figures/ as `Report` does; return the page."""
        names = [*self.result.table.index, *self.result.datasets, self._title]
        blocks = [*tradeoff_blocks(self.result), *lettering(names)]
        document = Document(
            title=self._title,
            subtitle=f"Made with {program()}.",
            sections=[Section("Accuracy against size", blocks)],
        )
        return save_document(document, folder)

    def _repr_html_(self) -> str:
        return fragment_html(tradeoff_blocks(self.result))
