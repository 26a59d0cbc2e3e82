"""Plots of a finished comparison. Each draws on one Axes, and imports matplotlib on use."""

from rankwise.reports.plots.axes import size_for
from rankwise.reports.plots.differences import plot_differences
from rankwise.reports.plots.ranks import plot_ranks

__all__ = ["plot_differences", "plot_ranks", "size_for"]
