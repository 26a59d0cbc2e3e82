"""A k-d tree, for many points that span few dimensions."""

from typing import NamedTuple

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.kernels import inlined, kernel, routine
from rankwise.reducers.neighbours.exact import clear, precedes
from rankwise.reducers.neighbours.lanes import PANEL
from rankwise.reducers.neighbours.pool import (
    Pool,
    offer_panel,
    panel_distances,
    panels_for,
    pool_of,
)

_DEEPEST = 64
_SAMPLE = PANEL


class Tree(NamedTuple):
    """Nodes in depth-first order.

    A node covers the panels from `starts` to `stops`, inside the box from `low` to `high`. A leaf
    has one panel. Another node's first child follows it, and holds the lower values on `axes`.
    """

    pool: Pool
    starts: Ints
    stops: Ints
    low: Floats
    high: Floats
    axes: Ints
    lowest_id: Ints


class Trail(NamedTuple):
    """The nodes that a search has yet to visit, and how near each could be at best."""

    waiting: Ints
    gaps: Floats


@kernel
def make_trail() -> Trail:
    return Trail(np.empty(_DEEPEST, np.int64), np.empty(_DEEPEST))


@inlined
def is_leaf(tree: Tree, node: int) -> bool:
    return tree.stops[node] - tree.starts[node] == 1


@inlined
def second_child(tree: Tree, node: int) -> int:
    return node + 2 * ((tree.stops[node] - tree.starts[node]) // 2)


@kernel
def make_tree(points: Floats) -> Tree:
    nodes, features = 2 * panels_for(len(points)) - 1, points.shape[1]
    order, keys = np.arange(len(points)), np.empty(len(points))
    starts, stops = np.zeros(nodes, np.int64), np.full(nodes, panels_for(len(points)))
    axes, lowest_id = np.zeros(nodes, np.int64), np.empty(nodes, np.int64)
    low, high = np.empty((nodes, features)), np.empty((nodes, features))
    for node in range(nodes):
        rows = order[starts[node] * PANEL : stops[node] * PANEL]
        half = (stops[node] - starts[node]) // 2
        # A sample shows the widest axis. Only a leaf's box is measured in full.
        step = max(1, len(rows) // _SAMPLE)
        axes[node], lowest_id[node] = _bound(points, rows, step, low[node], high[node])
        if half:
            for i in range(len(rows)):
                keys[i] = points[rows[i], axes[node]]
            _partition(keys, rows, half * PANEL)
            middle, second = starts[node] + half, node + 2 * half
            starts[node + 1], stops[node + 1] = starts[node], middle
            starts[second], stops[second] = middle, stops[node]
    tree = Tree(pool_of(points, order), starts, stops, low, high, axes, lowest_id)
    _bound_by_children(tree)
    return tree


@routine
def _bound(points: Floats, rows: Ints, step: int, low: Floats, high: Floats) -> tuple[int, int]:
    """Fill in the box of every `step`-th row. Return its widest axis, and their lowest index."""
    widest, lowest = 0, rows[0]
    for k in range(len(low)):
        least = most = points[rows[0], k]
        for i in range(0, len(rows), step):
            value, lowest = points[rows[i], k], min(lowest, rows[i])
            least, most = min(least, value), max(most, value)
        low[k], high[k] = least, most
        if most - least > high[widest] - low[widest]:
            widest = k
    return widest, lowest


@routine
def _bound_by_children(tree: Tree) -> None:
    for node in range(len(tree.starts) - 1, -1, -1):
        if not is_leaf(tree, node):
            first, second = node + 1, second_child(tree, node)
            tree.lowest_id[node] = min(tree.lowest_id[first], tree.lowest_id[second])
            for k in range(tree.low.shape[1]):
                tree.low[node, k] = min(tree.low[first, k], tree.low[second, k])
                tree.high[node, k] = max(tree.high[first, k], tree.high[second, k])


@routine
def _partition(keys: Floats, rows: Ints, count: int) -> None:
    """Bring the `count` rows with the lowest keys to the front, by quickselect."""
    start, stop, state = 0, len(rows), 1
    while start < count < stop:
        # A pivot at a fixed place would take quadratic time on some regular grids.
        state = (state * 48271) % 2147483647
        pivot = keys[start + state % (stop - start)]
        below = _gather_below(keys, rows, start, stop, pivot)
        if below >= count:
            stop = below
        elif below > start:
            start = below
        else:  # the pivot is the lowest key, perhaps many times over
            start = _gather_below(keys, rows, start, stop, np.nextafter(pivot, np.inf))


@inlined
def _gather_below(keys: Floats, rows: Ints, start: int, stop: int, pivot: float) -> int:
    # Swapping every time leaves no branch to mispredict, and unsigned indices need no check.
    end = np.uint64(start)
    for i in range(end, np.uint64(stop)):
        key, row = keys[i], rows[i]
        keys[i], rows[i] = keys[end], rows[end]
        keys[end], rows[end] = key, row
        end += np.uint64(key < pivot)
    return int(np.int64(end))


@inlined
def _box_distance(tree: Tree, node: int, x: Floats) -> float:
    """Summed as a point's distance is, so that rounding cannot lift it above any in the box."""
    total = 0.0
    for k in range(len(x)):
        gap = max(tree.low[node, k] - x[k], x[k] - tree.high[node, k], 0.0)
        total += gap * gap
    return total


@routine
def search(tree: Tree, trail: Trail, x: Floats, found: Ints, lengths: Floats) -> int:
    """Fill in x's nearest points. Return how many panels that took."""
    clear(found, lengths)
    last, panels = len(found) - 1, 0
    trail.waiting[0], trail.gaps[0], waiting = 0, 0.0, 1
    while waiting:
        waiting -= 1
        if trail.gaps[waiting] > lengths[last]:
            continue
        node = trail.waiting[waiting]
        gap = _box_distance(tree, node, x)
        if not precedes(gap, tree.lowest_id[node], lengths[last], found[last]):
            continue
        while not is_leaf(tree, node):
            first, second, axis = node + 1, second_child(tree, node), tree.axes[node]
            past = x[axis] - tree.high[first, axis]
            node, trail.waiting[waiting] = (first, second) if past <= 0 else (second, first)
            trail.gaps[waiting] = past * past
            waiting += 1
        panel = tree.starts[node]
        offer_panel(tree.pool, panel, panel_distances(tree.pool, panel, x), found, lengths)
        panels += 1
    return panels
