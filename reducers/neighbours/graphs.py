"""The relative neighbourhood graph and the Gabriel graph.

Rows p and q are joined unless a third row r blocks them, which only a row nearer to p than q can.
So the edges among p's nearest rows can be found from those rows alone. In few dimensions the tree
then proves that they block every other row; where it cannot, all rows are examined.
"""

from typing import NamedTuple

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.classes import distinct_rows, tally
from rankwise.reducers.kernels import inlined, kernel, routine
from rankwise.reducers.neighbours.exact import FAR
from rankwise.reducers.neighbours.lanes import PANEL, Vector, at_most, greater, load, spread, store
from rankwise.reducers.neighbours.pool import Pool, empty_pool, panel_distances, refill
from rankwise.reducers.neighbours.tree import (
    Trail,
    Tree,
    is_leaf,
    make_trail,
    make_tree,
    search,
    second_child,
)

_TREE_FEATURES = 5
_ALL_LANES = (1 << PANEL) - 1
# A box counts as blocked only by a margin that rounding cannot explain.
_MARGIN = 1e-9


class _Survey(NamedTuple):
    """Rows around p, nearly nearest first. None from ends[i] on is nearer to p than rows[i]."""

    X: Floats
    gabriel: bool
    tree: Tree
    trail: Trail
    rows: Ints
    lengths: Floats
    ends: Ints
    pool: Pool


def graph_votes(X: Floats, y: Ints, gabriel: bool) -> Ints:
    """Return how many neighbours of each class each row has. No edge is stored."""
    # Equal rows are all joined, and share their other edges. One by one they would take cubic time.
    first, point_of = distinct_rows(X)
    residents = tally(point_of, len(first), y)
    votes = (_votes_between(X[first], residents, gabriel) + residents)[point_of]
    votes[np.arange(len(y)), y] -= 1
    return votes


@kernel
def _votes_between(X: Floats, residents: Ints, gabriel: bool) -> Ints:
    count, features = X.shape
    rows, ends = np.empty(count, np.int64), np.empty(count, np.int64)
    survey = _Survey(
        X,
        gabriel,
        make_tree(X),
        make_trail(),
        rows,
        np.empty(count),
        ends,
        empty_pool(count, features),
    )
    survey.pool.lengths.fill(0.0)
    votes, bins = np.zeros_like(residents), np.empty(count // 4 + 2, np.int64)
    for p in range(count):
        size, wanted = -1, 8 * features
        while size < 0 and features <= _TREE_FEATURES and wanted < min(count, 200 * features):
            size, wanted = _survey_nearest(survey, p, wanted), 4 * wanted
        _vote(survey, p, size if size >= 0 else _survey_all(survey, p, bins), residents, votes)
    return votes


@inlined
def _unblocked(gabriel: bool, length: Vector, to_p: Vector, to_q: Vector) -> int:
    """Return the lanes where a row this far from p and q lets an edge of this length stand."""
    return at_most(length, to_q + to_p if gabriel else greater(to_q, to_p))


@routine
def _vote(survey: _Survey, p: int, size: int, residents: Ints, votes: Ints) -> None:
    pool = survey.pool
    refill(pool, survey.X, survey.rows[:size])
    for i in range(size):
        pool.lengths[i // PANEL, i % PANEL] = survey.lengths[i]
    for i in range(size):
        q, panel = survey.rows[i], 0
        joined = q > p
        while joined and panel * PANEL < survey.ends[i]:
            to_p, to_q = load(pool.lengths, (panel,)), panel_distances(pool, panel, survey.X[q])
            joined = _unblocked(survey.gabriel, spread(survey.lengths[i]), to_p, to_q) == _ALL_LANES
            panel += 1
        for label in range(votes.shape[1] if joined else 0):
            votes[p, label] += residents[q, label]
            votes[q, label] += residents[p, label]


@routine
def _survey_all(survey: _Survey, p: int, bins: Ints) -> int:
    """Order every row by a counting sort on its distance from p, which is all the order needed."""
    everyone, count, total = survey.tree.pool, len(survey.X), 0.0
    for panel in range(len(everyone.panels)):
        store(everyone.lengths, (panel,), panel_distances(everyone, panel, survey.X[p]))
    for slot in range(count):
        total += everyone.lengths[slot // PANEL, slot % PANEL] / count
    last = len(bins) - 2
    for step in range(2):
        for index in range(len(bins)):
            bins[index] = step * (bins[index] + (bins[index - 1] if index else 0))
        for slot in range(count):
            length = everyone.lengths[slot // PANEL, slot % PANEL]
            index = int(min(length / total / 2, 1.0) * last) if total else 0
            if step:
                survey.rows[bins[index]], survey.lengths[bins[index]] = everyone.ids[slot], length
                survey.ends[bins[index]] = index
            bins[index + 1 - step] += 1
    for i in range(count):
        survey.ends[i] = bins[survey.ends[i]]
    return count


@routine
def _survey_nearest(survey: _Survey, p: int, wanted: int) -> int:
    """List some of p's nearest rows. Return how many, or -1 if they leave another unblocked."""
    tree, trail, x = survey.tree, survey.trail, survey.X[p]
    search(tree, trail, x, survey.rows[:wanted], survey.lengths[:wanted])
    reach, size = survey.lengths[wanted - 1], 0
    while survey.lengths[size] < reach:
        survey.ends[size] = size
        size += 1
    trail.waiting[0], waiting = 0, 1
    while waiting:
        waiting -= 1
        node = trail.waiting[waiting]
        if is_leaf(tree, node):
            if not _blocks_panel(survey, x, size, reach, tree.starts[node]):
                return -1
        elif not _blocks_box(survey, x, size, tree.low[node], tree.high[node]):
            trail.waiting[waiting], trail.waiting[waiting + 1] = node + 1, second_child(tree, node)
            waiting += 2
    return size


@routine
def _blocks_panel(survey: _Survey, x: Floats, size: int, reach: float, panel: int) -> bool:
    points = survey.tree.pool
    lengths = panel_distances(points, panel, x)
    standing = at_most(spread(reach), lengths) & at_most(lengths, FAR)
    for i in range(size):
        if standing:
            to_q = panel_distances(points, panel, survey.X[survey.rows[i]])
            standing &= _unblocked(survey.gabriel, lengths, spread(survey.lengths[i]), to_q)
    return not standing


@routine
def _blocks_box(survey: _Survey, x: Floats, size: int, low: Floats, high: Floats) -> bool:
    """Say whether one listed row r blocks all of a box. |q − r|² − |q − p|² is linear in q."""
    span = 0.0
    for k in range(len(x)):
        if low[k] > x[k] or x[k] > high[k]:
            break
    else:
        return False
    for k in range(len(x)):
        span += max(high[k] - x[k], x[k] - low[k]) ** 2
    for i in range(size):
        highest = survey.lengths[i] * (2 if survey.gabriel else 1)
        for k in range(len(x)):
            step = survey.X[survey.rows[i], k] - x[k]
            highest -= 2 * min(step * (low[k] - x[k]), step * (high[k] - x[k]))
        if highest < -_MARGIN * span:
            return True
    return False
