"""The inner loop: a block of rows, stored by feature so that the processor takes many at once."""

import numpy as np

from rankwise.reducers.kernels import Floats, Ints, kernel

BLOCK = 128


@kernel
def fill_block(block: Floats, X: Floats, rows: Ints) -> None:
    """Copy these rows of X into the first columns of a block of shape (features, BLOCK)."""
    for i in range(len(rows)):
        for k in range(X.shape[1]):
            block[k, i] = X[rows[i], k]


@kernel
def nearest_in_block(block: Floats, prototypes: Floats, scratch: Floats, found: Ints) -> None:
    """Put each row's nearest prototype in `found`. `scratch` has shape (2, BLOCK)."""
    features = prototypes.shape[1]
    in_fours = features - features % 4
    total, best = scratch[0], scratch[1]
    for i in range(BLOCK):
        total[i], best[i], found[i] = 0.0, np.inf, 0
    for j in range(len(prototypes)):
        # Four features to a pass save loads and stores, and keep the order of the sum.
        for k in range(0, in_fours, 4):
            p0, p1 = prototypes[j, k], prototypes[j, k + 1]
            p2, p3 = prototypes[j, k + 2], prototypes[j, k + 3]
            for i in range(BLOCK):
                d0, d1 = block[k, i] - p0, block[k + 1, i] - p1
                d2, d3 = block[k + 2, i] - p2, block[k + 3, i] - p3
                total[i] = total[i] + d0 * d0 + d1 * d1 + d2 * d2 + d3 * d3
        for k in range(in_fours, features):
            p0 = prototypes[j, k]
            for i in range(BLOCK):
                d0 = block[k, i] - p0
                total[i] += d0 * d0
        for i in range(BLOCK):
            distance, least, index = total[i], best[i], found[i]
            found[i] = j if distance < least else index
            best[i] = distance if distance < least else least
            total[i] = 0.0
