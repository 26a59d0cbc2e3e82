"""What every selector shares."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Reducer


class Selector(Reducer):
    """A reducer whose prototypes are training rows.

    A distance tie goes to the earlier row, and a tied vote to the class that sorts first. Editing
    may empty a class. A method that would keep no row at all keeps every row.

    Attributes
    ----------
    sample_indices_ : the positions of the kept rows in X, in rising order
    """

    family = "selection"
    most_rows: ClassVar[int | None] = 1_000_000

    @abstractmethod
    def _select(self, X: Floats, y: Ints) -> Ints:
        """Return distinct positions in X, in any order."""

    def _reduce(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        self.sample_indices_ = or_all(np.sort(self._select(X, y)), len(X))
        return X[self.sample_indices_], y[self.sample_indices_]


def or_all(kept: Ints, rows: int) -> Ints:
    return kept if len(kept) else np.arange(rows)
