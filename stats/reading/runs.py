"""Results as one row for each run, whatever layout they came in."""

from dataclasses import dataclass, replace
from typing import Any, Self

from numpy.typing import NDArray

from rankwise._files.errors import quoted
from rankwise.stats.arrays import Bools
from rankwise.stats.reading.labels import Labels


@dataclass(frozen=True, kw_only=True, eq=False)
class Runs:
    """`labels` has "dataset" and "method", and may have "metric", "status" and "run".

    "fold" and "repeat" are the parts of a run's name that do and do not number a fold.
    """

    labels: dict[str, Labels]
    cells: NDArray[Any]
    tolerance: float
    measure: str | None
    # Columns that were not read, which may be what tells repeated rows apart.
    unused: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def dataset(self) -> Labels:
        return self.labels["dataset"]

    @property
    def method(self) -> Labels:
        return self.labels["method"]

    def take(self, chosen: Bools) -> Self:
        if chosen.all():
            return self
        labels = {role: column.take(chosen) for role, column in self.labels.items()}
        return replace(self, labels=labels, cells=self.cells[chosen])

    def noting(self, note: str) -> Self:
        return replace(self, notes=(*self.notes, note))

    def place(self, row: int) -> str:
        run = f" in run {quoted(self.labels['run'][row])}" if "run" in self.labels else ""
        return f"{quoted(self.method[row])} on {quoted(self.dataset[row])}{run}"
