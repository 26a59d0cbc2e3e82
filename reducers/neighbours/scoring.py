"""Counting the training rows that a set of prototypes gets wrong, many times over."""

from typing import NamedTuple

import numpy as np

from rankwise.reducers.kernels import Floats, Ints, kernel
from rankwise.reducers.neighbours.blocks import BLOCK, fill_block, nearest_in_block


class Scorer(NamedTuple):
    """Training rows laid out in blocks, with working space. Not for sharing between threads."""

    blocks: Floats
    labels: Ints
    scratch: Floats
    found: Ints


def make_scorer(X: Floats, y: Ints, order: Ints) -> Scorer:
    """Lay out the rows in `order`. Likely errors first lets `count_errors` give up sooner."""
    blocks = np.zeros((-(-len(X) // BLOCK), X.shape[1], BLOCK))
    for index, block in enumerate(blocks):
        fill_block(block, X, order[index * BLOCK : (index + 1) * BLOCK])
    return Scorer(blocks, y[order], np.empty((2, BLOCK)), np.empty(BLOCK, dtype=np.int64))


@kernel
def count_errors(scorer: Scorer, prototypes: Floats, labels: Ints, enough: int) -> int:
    """Return how many rows are misclassified, or `enough` if there are at least that many."""
    errors = 0
    for index in range(len(scorer.blocks)):
        nearest_in_block(scorer.blocks[index], prototypes, scorer.scratch, scorer.found)
        start = index * BLOCK
        for i in range(min(BLOCK, len(scorer.labels) - start)):
            errors += labels[scorer.found[i]] != scorer.labels[start + i]
        if errors >= enough:
            return enough
    return errors
