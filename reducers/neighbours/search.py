"""Finding nearest neighbours, by the tree or the screen, whichever is cheaper."""

import numpy as np

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.classes import distinct_rows
from rankwise.reducers.kernels import kernel, routine
from rankwise.reducers.neighbours.screen import screen
from rankwise.reducers.neighbours.tree import Trail, Tree, make_trail, make_tree, search
from rankwise.reducers.threads import in_slices

# Outside these, building and descending a tree costs more than screening everything.
_TREE_POINTS = 1000
_TREE_ROWS = 2000
_TREE_FEATURES = 16
# The screen handles this many points while the tree finds and searches one panel.
_POINTS_PER_PANEL = 500
_TRIAL_ROWS = 64


def k_nearest(points: Floats, X: Floats, k: int) -> tuple[Ints, Floats]:
    """Return each row's k nearest points, nearest first, and their squared distances.

    With fewer than k points the lists end in -1.
    """
    return _search(points, X, k, measuring=True)


def _suits_tree(points: Floats) -> bool:
    return len(points) >= _TREE_POINTS and points.shape[1] <= _TREE_FEATURES


def _search(
    points: Floats, X: Floats, k: int, *, measuring: bool, tree: Tree | None = None
) -> tuple[Ints, Floats]:
    if tree is None and len(X) >= _TREE_ROWS and _suits_tree(points):
        tree = make_tree(points)
    found, lengths = np.empty((len(X), k), dtype=np.int64), np.empty((len(X), k))

    def fill(rows: slice) -> None:
        done = _search_while_cheaper(tree, X[rows], found[rows], lengths[rows]) if tree else 0
        rest = slice(rows.start + done, rows.stop)
        if rest.start < rest.stop:
            screen(points, X[rest], found[rest], lengths[rest], measuring)

    # Laying a row out costs as much as scoring some dozens of points.
    visited = min(len(points), 2 * _TREE_POINTS * k) if tree else len(points)
    in_slices(fill, len(X), (visited + 50) * (X.shape[1] + 4))
    return found, lengths


@kernel
def _search_while_cheaper(tree: Tree, X: Floats, found: Ints, lengths: Floats) -> int:
    """Return how many rows were done. How well a tree prunes shows only by trying it."""
    return _search_rows(tree, make_trail(), X, found, lengths)


@routine
def _search_rows(tree: Tree, trail: Trail, X: Floats, found: Ints, lengths: Floats) -> int:
    allowance = len(tree.pool.ids) / _POINTS_PER_PANEL + found.shape[1]
    panels = 0
    for i in range(len(X)):
        panels += search(tree, trail, X[i], found[i], lengths[i])
        if panels > allowance * (i + _TRIAL_ROWS):
            return i + 1
    return len(X)


def nearest(points: Floats, X: Floats) -> Ints:
    """Return the index of each row's nearest point."""
    return _search(points, X, 1, measuring=False)[0].ravel()


class Searcher:
    """`nearest` for points that seldom change: it keeps their tree, though not when pickled."""

    def __init__(self) -> None:
        self._kept: tuple[Floats, Tree] | None = None

    def __reduce__(self) -> tuple[type["Searcher"], tuple[()]]:
        return Searcher, ()

    def __call__(self, points: Floats, X: Floats) -> Ints:
        if not _suits_tree(points):
            return nearest(points, X)
        kept = self._kept
        if kept is None or not np.array_equal(kept[0], points):
            kept = self._kept = points.copy(), make_tree(points)
        return _search(points, X, 1, measuring=False, tree=kept[1])[0].ravel()


def nearest_apart(points: Floats, X: Floats) -> Ints:
    """As `nearest`, but pass over points at distance 0 unless there is no other."""
    distinct = distinct_rows(points)[0]
    found, lengths = k_nearest(points[distinct], X, 2)
    return distinct[np.where((lengths[:, 0] == 0) & (found[:, 1] >= 0), found[:, 1], found[:, 0])]


def nearest_others(X: Floats, k: int, rows: Ints | None = None) -> Ints:
    """Return the k nearest other rows of each of `rows`. Duplicates count as other rows."""
    found = k_nearest(X, X if rows is None else X[rows], k + 1)[0]
    own = np.arange(len(X)) if rows is None else rows
    past_itself = np.logical_or.accumulate(found[:, :k] == own[:, None], axis=1)
    return np.where(past_itself, found[:, 1:], found[:, :k])


def nearest_enemies(X: Floats, y: Ints) -> tuple[Ints, Floats]:
    """Return each row's nearest row of another class and its squared distance, or -1 and FAR."""
    enemies, radii = np.full(len(X), -1), np.empty(len(X))
    for label in np.unique(y):
        own, others = np.flatnonzero(y == label), np.flatnonzero(y != label)
        found, lengths = k_nearest(X[others], X[own], 1)
        enemies[own], radii[own] = np.append(others, -1)[found[:, 0]], lengths[:, 0]
    return enemies, radii
