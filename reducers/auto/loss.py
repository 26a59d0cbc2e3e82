"""A smooth stand-in for the errors of 1-NN, and its gradient.

Up to a term that all share, minus a row's squared distance to a prototype is an affine score. A
class scores log(Σ exp(2·score))/2 over its prototypes, and a softmax over classes gives the chance
p of the row's own. The loss 4(1 − p^¼) is bounded, so that hopeless rows do not drag the boundary.
"""

from typing import NamedTuple

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.kernels import inlined, kernel, routine
from rankwise.reducers.neighbours.lanes import (
    TILE,
    Vector,
    aligned,
    fused,
    greater,
    if_equal,
    lane_sum,
    load,
    root,
    spread,
    store,
)
from rankwise.reducers.neighbours.screen import Singles, score_pair

_BLOCK = 8
_GROUP = 4
# exp(t) is (exp(t / 32)) ** 32, with the inner one from its series. Lower t count as _FLOOR.
_FLOOR = -24.0
_SERIES = (1 / 5040, 1 / 720, 1 / 120, 1 / 24, 1 / 6, 1 / 2, 1.0, 1.0)


class Sample(NamedTuple):
    """Rows in tiles, with their classes and weights. Padding has the weight 0."""

    values: Singles
    classes: Singles
    weights: Singles


@kernel
def sample_of(Z: Floats, y: Ints, weights: Floats) -> Sample:
    count = (len(Z) + TILE - 1) // TILE
    sample = Sample(
        aligned((count, Z.shape[1], TILE), np.float32),
        aligned((count, TILE), np.float32),
        aligned((count, TILE), np.float32),
    )
    sample.values[-1].fill(0)
    sample.classes[-1].fill(0)
    sample.weights[-1].fill(0)
    for i in range(len(Z)):
        sample.classes[i // TILE, i % TILE], sample.weights[i // TILE, i % TILE] = y[i], weights[i]
        for k in range(Z.shape[1]):
            sample.values[i // TILE, k, i % TILE] = Z[i, k]
    return sample


@kernel
def loss_and_gradient(sample: Sample, affine: Floats, bounds: Ints) -> tuple[float, Floats]:
    """Each row of `affine` is a prototype's slopes and offset. `bounds` delimit the classes."""
    count, width = affine.shape
    packed = np.zeros((count + 1, width), dtype=np.float32)
    for j in range(count):
        for k in range(width):
            packed[j, k] = affine[j, k]
    gradient = np.zeros_like(affine)
    scores = aligned((_BLOCK, count + _GROUP, TILE), np.float32)
    scores[:, count:] = 0
    by_class = aligned((2, len(bounds), TILE), np.float32)
    return _sweep(sample, packed, bounds, scores, by_class, gradient), gradient


@inlined
def _exp(t: Vector) -> Vector:
    t, value = greater(t, _FLOOR) * (1 / 32), spread(np.float32(0))
    for coefficient in _SERIES:
        value = fused(value, t, coefficient)
    for _ in range(5):
        value = value * value
    return value


@routine
def _sweep(
    sample: Sample,
    packed: Singles,
    bounds: Ints,
    scores: Singles,
    by_class: Singles,
    gradient: Floats,
) -> float:
    count, features, loss = len(gradient), gradient.shape[1] - 1, 0.0
    for start in range(0, len(sample.values), _BLOCK):
        tiles = min(_BLOCK, len(sample.values) - start)
        for t in range(tiles):
            for j in range(0, count, 2):
                first, second = score_pair(sample.values, start + t, packed, j)
                store(scores, (t, j), first)
                store(scores, (t, j + 1), second)
            loss += _differentiate(sample, start + t, bounds, scores[t], by_class)
        for j in range(0, count, _GROUP):
            _add_slopes(sample.values[start : start + tiles], scores, j, gradient)
        for j in range(count):
            sums = spread(np.float32(0))
            for t in range(tiles):
                sums = sums + load(scores, (t, j))
            gradient[j, features] += lane_sum(sums)
    return loss


@inlined
def _add_slopes(values: Singles, derivatives: Singles, j: int, gradient: Floats) -> None:
    """Add these tiles' part of the gradient for the group from j, whose members share each load."""
    for k in range(values.shape[1]):
        first = second = third = fourth = spread(np.float32(0))
        for t in range(len(values)):
            value = load(values, (t, k))
            first = fused(load(derivatives, (t, j)), value, first)
            second = fused(load(derivatives, (t, j + 1)), value, second)
            third = fused(load(derivatives, (t, j + 2)), value, third)
            fourth = fused(load(derivatives, (t, j + 3)), value, fourth)
        sums = lane_sum(first), lane_sum(second), lane_sum(third), lane_sum(fourth)
        for member in range(min(_GROUP, len(gradient) - j)):
            gradient[j + member, k] += sums[member]


@inlined
def _differentiate(
    sample: Sample, tile: int, bounds: Ints, scores: Singles, by_class: Singles
) -> float:
    """Return a tile's loss, and replace each score by the loss's derivative with respect to it."""
    classes, zero = load(sample.classes, (tile,)), spread(np.float32(0))
    highest = zero - np.inf
    for c in range(len(bounds) - 1):
        best, mass = zero - np.inf, zero
        for j in range(bounds[c], bounds[c + 1]):
            best = greater(best, load(scores, (j,)))
        for j in range(bounds[c], bounds[c + 1]):
            share = _exp((load(scores, (j,)) - best) * 2)
            store(scores, (j,), share)
            mass = mass + share
        store(by_class, (0, c), best)
        store(by_class, (1, c), mass)
        highest = greater(highest, best)
    everything = own = zero
    for c in range(len(bounds) - 1):
        odds = _exp(load(by_class, (0, c)) - highest) * root(load(by_class, (1, c)))
        store(by_class, (0, c), odds)
        everything, own = everything + odds, if_equal(classes, c, odds, own)
    powered, weights = root(root(own / everything)), load(sample.weights, (tile,))
    for c in range(len(bounds) - 1):
        excess = load(by_class, (0, c)) / everything - if_equal(classes, c, 1, 0)
        factor = excess * powered * weights / load(by_class, (1, c))
        for j in range(bounds[c], bounds[c + 1]):
            store(scores, (j,), load(scores, (j,)) * factor)
    return 4 * lane_sum(weights - weights * powered)
