"""Many rows against many prototypes: single precision shortlists, and exact distances decide.

With both centred and scaled, the score |p|²/2 − x·p orders the prototypes p as their distances to x
do, at one multiply-add for each feature. With d features and γ = (d + 6)·2⁻²⁴, its rounding error
is below γ(|p|²/2 + |x||p|) ≤ γ(4|x|² + 3·score). So a prototype can be as near as another only if
its score is at most the other's times 1 + 7γ, plus 10γ|x|².
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.kernels import inlined, kernel, routine
from rankwise.reducers.neighbours.exact import clear, distance, offer
from rankwise.reducers.neighbours.lanes import (
    TILE,
    Vector,
    aligned,
    at_most,
    fused,
    greater,
    if_equal,
    lesser,
    load,
    lowest_bit,
    spread,
    store,
)

Singles = NDArray[np.float32]

# Outside these a square overflows or vanishes in single precision.
_HUGE, _TINY = 1e15, 1e-30
_MOST_ERROR = 0.02
_SAMPLE = 64
_LOG = 512
_LINE = 16


class Frame(NamedTuple):
    centre: Floats
    scale: float
    error: float


class Tiles(NamedTuple):
    """Row i has its coordinates in values[i // TILE, :, i % TILE], and 10γ|x|² in `slack`."""

    frame: Frame
    values: Singles
    slack: Singles


@kernel
def frame_of(X: Floats) -> Frame:
    """Any frame gives exact answers. One that suits the data gives short shortlists."""
    rows = range(0, len(X), max(1, len(X) // _SAMPLE))
    centre, reach = np.zeros(X.shape[1]), 0.0
    for i in rows:
        for k in range(X.shape[1]):
            centre[k] += X[i, k] / len(rows)
    for i in rows:
        reach = max(reach, distance(X[i], centre))
    return Frame(centre, 1 / np.sqrt(reach) if reach else 1.0, (X.shape[1] + 6) * 2.0**-24)


@kernel
def empty_tiles(frame: Frame, rows: int) -> Tiles:
    count = (rows + TILE - 1) // TILE
    values = aligned((count, len(frame.centre), TILE), np.float32)
    slack = aligned((count, TILE), np.float32)
    if count:
        values[-1].fill(0)
    return Tiles(frame, values, slack)


@kernel
def tiles_of(X: Floats, order: Ints) -> Tiles:
    tiles, staged = empty_tiles(frame_of(X), len(order)), np.zeros((_LINE, X.shape[1]), np.float32)
    for start in range(0, len(order), TILE):
        _fill(tiles, start // TILE, X, order[start : start + TILE], staged)
    return tiles


@inlined
def _framed(frame: Frame, x: Floats, k: int) -> float:
    return min(max((x[k] - frame.centre[k]) * frame.scale, -_HUGE), _HUGE)


@routine
def _fill(tiles: Tiles, tile: int, X: Floats, rows: Ints, staged: Singles) -> None:
    # A cache line's worth of rows at a time keeps both the reads and the writes in sequence.
    for start in range(0, len(rows), _LINE):
        for i in range(min(_LINE, len(rows) - start)):
            x, framed = X[rows[start + i]], staged[i]
            for k in range(len(x)):
                framed[k] = _framed(tiles.frame, x, k)
        for k in range(np.uint64(X.shape[1])):
            for i in range(np.uint64(_LINE)):
                tiles.values[tile, k, np.uint64(start) + i] = staged[i, k]
    norms = spread(np.float32(0))
    for k in range(X.shape[1]):
        norms = fused(load(tiles.values, (tile, k)), load(tiles.values, (tile, k)), norms)
    slack = fused(norms, 10 * tiles.frame.error, _TINY)
    store(tiles.slack, (tile,), if_equal(norms, lesser(norms, _HUGE), slack, np.inf))


@kernel
def room_to_pack(prototypes: int, features: int) -> Singles:
    return np.empty((prototypes + 1, features + 1), dtype=np.float32)


@routine
def pack(frame: Frame, points: Floats, ids: Ints, packed: Singles) -> float:
    """Write each of points[ids] as −p, then |p|²/2. Return slack to add: 0, or else infinity."""
    features, largest = points.shape[1], 0.0
    for j in range(len(ids)):
        norm = 0.0
        for k in range(features):
            value = _framed(frame, points[ids[j]], k)
            packed[j, k] = -value
            norm += value * value
        packed[j, features], largest = norm / 2, max(largest, norm)
    # Prototypes are scored in pairs, and the last one may lack a partner.
    for k in range(features):
        packed[len(ids), k] = 0
    packed[len(ids), features] = np.inf
    return 0.0 if largest < _HUGE and frame.error < _MOST_ERROR else np.inf


@inlined
def score_pair(tiles: Singles, tile: int, packed: Singles, j: int) -> tuple[Vector, Vector]:
    """Return a tile's scores for prototypes j and j + 1, which then share each load."""
    features = tiles.shape[1]
    first, second = spread(packed[j, features]), spread(packed[j + 1, features])
    for k in range(features):
        values = load(tiles, (tile, k))
        first, second = fused(values, packed[j, k], first), fused(values, packed[j + 1, k], second)
    return first, second


@inlined
def widened(frame: Frame, scores: Vector, slack: Vector) -> Vector:
    """Return the highest score of a prototype that might be as near as one with `scores`."""
    return fused(scores, 1 + 7 * frame.error, slack)


@inlined
def live_lanes(rows: int) -> int:
    return (1 << rows) - 1 if rows < 64 else -1


class Shortlist(NamedTuple):
    """Working space: the packed prototypes, each row's k lowest scores, and a log of candidates."""

    prototypes: Floats
    packed: Singles
    slack: float
    measuring: bool
    lowest: Singles
    logged: Ints
    scores: Singles


@kernel
def shortlist_of(frame: Frame, prototypes: Floats, k: int, measuring: bool) -> Shortlist:
    packed = room_to_pack(len(prototypes), prototypes.shape[1])
    room = min(len(prototypes) + 2, _LOG * k)
    return Shortlist(
        prototypes,
        packed,
        pack(frame, prototypes, np.arange(len(prototypes)), packed),
        measuring or k > 1,
        aligned((k, TILE), np.float32),
        np.empty(room, dtype=np.int64),
        aligned((room, TILE), np.float32),
    )


@routine
def search_tile(
    tiles: Tiles, tile: int, work: Shortlist, X: Floats, found: Ints, lengths: Floats
) -> None:
    """Fill in the nearest prototypes of X, the rows in this tile."""
    live, slack = live_lanes(len(X)), load(tiles.slack, (tile,)) + work.slack
    limit = spread(np.float32(np.inf))
    for place in range(len(work.lowest)):
        store(work.lowest, (place,), limit)
    for i in range(len(X)):
        clear(found[i], lengths[i])
    j = 0
    while j < len(work.prototypes):
        count, begun = 0, j
        while j < len(work.prototypes) and count + 2 <= len(work.logged):
            first, second = score_pair(tiles.values, tile, work.packed, j)
            if at_most(lesser(first, second), limit):
                _log(work, count, j, first)
                limit = widened(tiles.frame, _log(work, count + 1, j + 1, second), slack)
                count += 2 if j + 1 < len(work.prototypes) else 1
            j += 2
        # A row with a single candidate needs no exact distance to know its nearest.
        once, contested = 0, -int(work.measuring or begun > 0 or j < len(work.prototypes))
        for entry in range(count if contested == 0 else 0):
            near = at_most(load(work.scores, (entry,)), limit)
            once, contested = once | near, contested | (once & near)
        for entry in range(count):
            near, index = at_most(load(work.scores, (entry,)), limit) & live, work.logged[entry]
            while near:
                i = lowest_bit(near)
                near &= near - 1
                if contested >> i & 1:
                    offer(found[i], lengths[i], index, distance(X[i], work.prototypes[index]))
                else:
                    found[i, 0] = index


@inlined
def _log(work: Shortlist, entry: int, j: int, scores: Vector) -> Vector:
    """Note a candidate, and return each row's k-th lowest score so far."""
    work.logged[entry] = j
    store(work.scores, (entry,), scores)
    kept = scores
    for place in range(len(work.lowest)):
        held = load(work.lowest, (place,))
        kept, scores = lesser(held, scores), greater(held, scores)
        store(work.lowest, (place,), kept)
    return kept


@kernel
def screen(prototypes: Floats, X: Floats, found: Ints, lengths: Floats, measuring: bool) -> None:
    """Fill in each row's nearest prototypes. Unless `measuring`, distances may be left out."""
    tiles, every = empty_tiles(frame_of(X if len(X) > 1 else prototypes), TILE), np.arange(TILE)
    work = shortlist_of(tiles.frame, prototypes, found.shape[1], measuring)
    staged = np.zeros((_LINE, X.shape[1]), np.float32)
    for start in range(0, len(X), TILE):
        rows = slice(start, start + TILE)
        _fill(tiles, 0, X[rows], every[: len(X) - start], staged)
        search_tile(tiles, 0, work, X[rows], found[rows], lengths[rows])


@kernel
def assign(tiles: Tiles, X: Floats, prototypes: Floats, k: int) -> tuple[Ints, Floats]:
    """As `k_nearest`, for rows that are searched many times and so were put in tiles, in order."""
    work = shortlist_of(tiles.frame, prototypes, k, True)
    found, lengths = np.empty((len(X), k), dtype=np.int64), np.empty((len(X), k))
    for start in range(0, len(X), TILE):
        rows = slice(start, start + TILE)
        search_tile(tiles, start // TILE, work, X[rows], found[rows], lengths[rows])
    return found, lengths
