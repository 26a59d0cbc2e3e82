"""Deleting the prototypes that a 1-NN classifier can do without."""

import numpy as np

from rankwise.reducers.arrays import Ints
from rankwise.reducers.kernels import kernel
from rankwise.reducers.neighbours.roster import Roster, dismiss, effect_of_dismissing


@kernel
def deletion_costs(roster: Roster, labels: Ints, y: Ints) -> Ints:
    """Return the rise in errors from deleting each prototype alone."""
    costs = np.empty(len(labels), dtype=np.int64)
    for j in range(len(labels)):
        spoiled, corrected, _ = effect_of_dismissing(roster, j, labels, y)
        costs[j] = spoiled - corrected
    return costs


@kernel
def prune(roster: Roster, labels: Ints, y: Ints, order: Ints, most: int, allowed: int) -> int:
    """Go through `order`, deleting a prototype if that adds at most `allowed` errors.

    The last of a class stays. Stop after `most` deletions, and return how many there were.
    """
    left, deleted = np.bincount(labels), 0
    for j in order:
        spoiled, corrected, _ = effect_of_dismissing(roster, j, labels, y)
        if deleted < most and spoiled - corrected <= allowed and left[labels[j]] > 1:
            dismiss(roster, j)
            left[labels[j]] -= 1
            deleted += 1
    return deleted
