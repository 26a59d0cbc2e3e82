"""Comparisons as prose, tables and figures, in HTML and LaTeX."""

from rankwise.reports.plots import plot_differences, plot_ranks
from rankwise.reports.report import Report

__all__ = ["Report", "plot_differences", "plot_ranks"]
