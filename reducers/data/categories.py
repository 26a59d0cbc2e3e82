"""Choosing one category where a generated prototype holds a blend of several.

The largest share alone is a poor choice: prototypes of different classes often share it, and can
then do worse than always guessing the largest class.
"""

from typing import NamedTuple

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.data.prepare import ONE_HOT, Preparation
from rankwise.reducers.neighbours import nearest

# Each nominal feature's coordinates, and its category in each row.
Categories = list[tuple[slice, Ints]]

_MOST_SWEEPS = 5
# A sweep takes about this many steps at most. It sees fewer rows where it must.
_BUDGET, _MOST_ROWS = 10**9, 20_000
_TIE = 1e-9


class Sample(NamedTuple):
    """Training rows' coordinates, their classes, and how much each row counts."""

    X: Floats
    y: Ints
    weights: Floats

    def only(self, rows: Ints) -> "Sample":
        return Sample(self.X[rows], self.y[rows], self.weights[rows])

    def at_most(self, count: int) -> "Sample":
        return self.only(np.random.default_rng(0).permutation(len(self.y))[:count])

    def hits(self, prototypes: Floats, labels: Ints) -> float:
        return float(self.weights[labels[nearest(prototypes, self.X)] == self.y].sum())


def choose_categories(
    prototypes: Floats, labels: Ints, preparation: Preparation, sample: Sample
) -> Floats:
    """Change one category at a time while more of the sample is then classified correctly.

    `prototypes` are coordinates of legal rows. Very many prototypes are left as they are.
    """
    blocks = [block for block in preparation.blocks if block.stop - block.start > 1]
    rows = min(_BUDGET // (prototypes.size * (len(prototypes) + 20)), _MOST_ROWS, len(sample.y))
    if not blocks or rows < min(10 * len(prototypes), len(sample.y)) or len(prototypes) < 2:
        return prototypes
    sample = sample.at_most(rows)
    categories = [(block, sample.X[:, block].argmax(axis=1)) for block in blocks]
    # Categories that differ by chance drown the other features, and no single change may undo
    # that. So a second search starts with none differing.
    alike = prototypes.copy()
    for block, _ in categories:
        alike[:, block] = prototypes[0, block]
    found = [_climb(start, labels, categories, sample) for start in (prototypes.copy(), alike)]
    return max(found, key=lambda candidate: sample.hits(candidate, labels))


def _climb(prototypes: Floats, labels: Ints, categories: Categories, sample: Sample) -> Floats:
    for _ in range(_MOST_SWEEPS):
        before = prototypes.copy()
        for j in range(len(prototypes)):
            _improve(prototypes, labels, j, categories, sample)
        if np.array_equal(before, prototypes):
            break
    return prototypes


def _improve(
    prototypes: Floats, labels: Ints, j: int, categories: Categories, sample: Sample
) -> None:
    X, y, weights = sample
    others = np.delete(np.arange(len(prototypes)), j)
    rival = others[nearest(prototypes[others], X)]
    # Prototype j takes a row where its lead in squared distance is positive. The first wins a tie.
    lead = ((X - prototypes[rival]) ** 2 - (X - prototypes[j]) ** 2).sum(axis=1)
    lead += np.where(j < rival, _TIE, -_TIE)
    gain = weights * (labels[j] == y) - weights * (labels[rival] == y)
    for block, of_rows in categories:
        own = prototypes[j, block]
        current = own.argmax()
        if_matched = lead + (of_rows != current)
        # A mismatch costs 1, so the category decides only these rows.
        open_rows = (if_matched > 0) & (if_matched <= 1)
        gains = np.bincount(of_rows[open_rows], gain[open_rows], minlength=len(own))
        if gains.max() > gains[current]:
            own[[current, gains.argmax()]] = 0, ONE_HOT
            lead = if_matched - (of_rows != gains.argmax())
