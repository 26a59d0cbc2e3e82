"""The table that is compared."""

from dataclasses import dataclass, field

import pandas as pd

from rankwise.stats.ties import DOUBLE_TOLERANCE


@dataclass(frozen=True, kw_only=True, eq=False)
class Scores:
    """One score for each data set and method, with what is known about them.

    Attributes
    ----------
    table : data sets by methods, on the scale of the source. NaN is a gap.
    spread : standard deviations over folds and seeds, if any cell had several.
    failed : True for the gaps that `failed_runs="worst"` has made failures.
    measure : the name of the score, if the source gave one.
    metrics : the distinct values of a metric column.
    higher_is_better : the direction that a name implies, or None.
    tolerance : scores this close, relative to their size, are equal.
    notes : what was averaged or set aside in reading.
    """

    table: pd.DataFrame = field(repr=False)
    spread: pd.DataFrame | None = field(default=None, repr=False)
    failed: pd.DataFrame | None = field(default=None, repr=False)
    measure: str | None = None
    metrics: tuple[str, ...] = ()
    higher_is_better: bool | None = None
    tolerance: float = DOUBLE_TOLERANCE
    notes: tuple[str, ...] = ()

    def _repr_html_(self) -> str:
        return self.table.to_html(max_rows=20, max_cols=20)
