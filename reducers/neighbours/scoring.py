"""Counting the training rows that a set of prototypes gets wrong, many times over."""

from typing import NamedTuple

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.kernels import inlined, kernel, routine
from rankwise.reducers.neighbours.lanes import (
    TILE,
    Vector,
    aligned,
    at_most,
    count_bits,
    if_equal,
    lesser,
    load,
    lowest_bit,
    spread,
)
from rankwise.reducers.neighbours.pool import Pool, empty_pool, refill, two_nearest
from rankwise.reducers.neighbours.screen import (
    Singles,
    Tiles,
    live_lanes,
    pack,
    room_to_pack,
    score_pair,
    tiles_of,
    widened,
)

_FIRST, _END, _NEXT, _ERRORS = range(4)


class Scorer(NamedTuple):
    """Training rows in tiles, with working space. Not for sharing between threads.

    The tiles form runs, with a row of `runs` each: its first tile, its end, the next tile to
    score, and the errors in the last one scored.
    """

    X: Floats
    y: Ints
    order: Ints
    tiles: Tiles
    classes: Singles
    runs: Ints
    wrong: Ints
    doubtful: Ints
    packed: Singles
    pool: Pool
    slots: Ints


@kernel
def make_scorer(X: Floats, y: Ints, order: Ints, most_prototypes: int) -> Scorer:
    """Lay out the rows in `order`. Likely errors first lets `count_errors` give up sooner.

    So does an order by class, and by likely error within it: it then stays with the class that
    is giving the most errors.
    """
    tiles = tiles_of(X, order)
    classes = aligned((len(tiles.values), TILE), np.float32)
    classes.fill(0)
    for i in range(len(order)):
        classes[i // TILE, i % TILE] = y[order[i]]
    return Scorer(
        X,
        y,
        order,
        tiles,
        classes,
        _runs(classes),
        np.empty(len(classes), dtype=np.int64),
        np.empty(len(classes), dtype=np.int64),
        room_to_pack(most_prototypes, X.shape[1]),
        empty_pool(most_prototypes, X.shape[1]),
        np.arange(most_prototypes),
    )


@kernel
def _runs(classes: Singles) -> Ints:
    """Return a run for each class if the tiles are in order of class, and otherwise one run."""
    runs, count = np.zeros((len(classes) + 1, 4), dtype=np.int64), 0
    for tile in range(1, len(classes)):
        if classes[tile, 0] < classes[tile - 1, 0]:
            count = 0
            break
        if classes[tile, 0] > classes[tile - 1, 0]:
            runs[count, _END] = runs[count + 1, _FIRST] = tile
            count += 1
    runs[count, _END] = len(classes)
    return runs[: count + 1]


@inlined
def count_errors(scorer: Scorer, prototypes: Floats, labels: Ints, enough: int) -> int:
    """Return how many rows are misclassified, or `enough` if there are at least that many."""
    return count_errors_of(scorer, prototypes, labels, scorer.slots[: len(prototypes)], enough)


@routine
def count_errors_of(scorer: Scorer, points: Floats, labels: Ints, ids: Ints, enough: int) -> int:
    """As `count_errors`, for the prototypes points[ids]. A tie goes to the lowest of `ids`."""
    tiles, count = scorer.tiles, len(ids)
    extra_slack = pack(tiles.frame, points, ids, scorer.packed)
    errors = any_doubt = 0
    runs = scorer.runs
    for run in range(len(runs)):
        runs[run, _NEXT], runs[run, _ERRORS] = runs[run, _FIRST], TILE
    for _ in range(len(tiles.values)):
        run = 0
        for other in range(1, len(runs)):
            run = other if runs[other, _ERRORS] > runs[run, _ERRORS] else run
        tile = runs[run, _NEXT]
        classes = load(scorer.classes, (tile,))
        own = enemy = spread(np.float32(np.inf))
        for j in range(0, count, 2):
            first, second = score_pair(tiles.values, tile, scorer.packed, j)
            own, enemy = _lowest(classes, labels[ids[j]], first, own, enemy)
            own, enemy = _lowest(classes, labels[ids[min(j + 1, count - 1)]], second, own, enemy)
        slack = load(tiles.slack, (tile,)) + extra_slack
        may_be_right = at_most(own, widened(tiles.frame, enemy, slack))
        may_be_wrong = at_most(enemy, widened(tiles.frame, own, slack))
        live = live_lanes(min(TILE, len(scorer.order) - tile * TILE))
        scorer.wrong[tile] = live & ~may_be_right
        errors += count_bits(scorer.wrong[tile])
        if errors >= enough:
            return enough
        runs[run, _NEXT] = tile + 1
        runs[run, _ERRORS] = count_bits(scorer.wrong[tile]) if tile + 1 < runs[run, _END] else -1
        scorer.doubtful[tile] = live & may_be_right & may_be_wrong
        any_doubt |= scorer.doubtful[tile]
    if any_doubt:
        errors += _doubtful_errors(scorer, points, labels, ids, enough - errors)
    return errors


@inlined
def _lowest(
    classes: Vector, label: int, scores: Vector, own: Vector, enemy: Vector
) -> tuple[Vector, Vector]:
    """Update each row's lowest score among the prototypes of its class, and among the others."""
    return (
        if_equal(classes, label, lesser(scores, own), own),
        if_equal(classes, label, enemy, lesser(scores, enemy)),
    )


@routine
def _doubtful_errors(scorer: Scorer, points: Floats, labels: Ints, ids: Ints, enough: int) -> int:
    refill(scorer.pool, points, ids)
    errors = 0
    for tile in range(len(scorer.doubtful)):
        doubtful = scorer.doubtful[tile]
        while doubtful and errors < enough:
            row = scorer.order[tile * TILE + lowest_bit(doubtful)]
            doubtful &= doubtful - 1
            winner = two_nearest(scorer.pool, len(ids), scorer.X[row])[0]
            errors += labels[winner] != scorer.y[row]
    return errors


@routine
def blame(scorer: Scorer, tallies: Ints) -> None:
    """Add 1 for each row that was clearly wrong in the last count, which must have been whole."""
    for tile in range(len(scorer.wrong)):
        wrong = scorer.wrong[tile]
        while wrong:
            tallies[scorer.order[tile * TILE + lowest_bit(wrong)]] += 1
            wrong &= wrong - 1
