"""The evolutionary nearest prototype classifier."""

import numpy as np

from rankwise._files.errors import require_choice
from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Reducer, Seed, generator_from
from rankwise.reducers.classes import centroids_of, tally
from rankwise.reducers.generation.space import FeatureLevels, make_space, settled
from rankwise.reducers.kernels import copy_row, draw, kernel, routine, rows_at, spin
from rankwise.reducers.neighbours.screen import Tiles, assign, tiles_of
from rankwise.reducers.parameters import count_parameter


class ENPC(Reducer):
    """Let prototypes relabel themselves, breed, fight over rows, move and die.

    It starts from one random row. A prototype's quality is its accuracy times its number of right
    rows, relative to half a fair share of its class. Poor ones die, so the size finds itself.

    F. Fernández and P. Isasi, "Evolutionary Design of Nearest Prototype Classifiers", Journal of
    Heuristics 10, 2004. The winner of a fight takes all the contested rows, a tie keeps a
    prototype's label, and the best prototype of a class never dies: among many classes, the first
    ones are all poor, and would die faster than they breed. Death goes by the quality after the
    fights: judged before them, losers linger and the set grows by seven tenths. A tiny class may
    end with no prototype.

    Parameters
    ----------
    iterations : how many times the operators are applied.
    rivals : how many of its nearest prototypes one may fight.
    variant : "paper", or "keel" for what the IPADE study ran, where a fair share is always one row
        and no fight happens. That keeps more prototypes.
    feature_levels : for each feature None, or the values to which it is snapped at the end.
    random_state : the seed.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> ENPC(random_state=0).fit(X, y).score(X, y) > 0.9
    True
    """

    kind = "generation"
    revision = 2
    most_rows = 100_000

    def __init__(
        self,
        *,
        iterations: int = 500,
        rivals: int = 3,
        variant: str = "paper",
        feature_levels: FeatureLevels = None,
        random_state: Seed = None,
    ) -> None:
        self.iterations = iterations
        self.rivals = rivals
        self.variant = variant
        self.feature_levels = feature_levels
        self.random_state = random_state

    def _reduce(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        require_choice("variant", str(self.variant), ("paper", "keel"))
        iterations = count_parameter("iterations", self.iterations)
        rivals = min(count_parameter("rivals", self.rivals), len(X))
        space = make_space(X, self.feature_levels)
        as_published = self.variant == "paper"
        rng = generator_from(self.random_state)
        prototypes, labels = evolve(X, y, iterations, rivals * as_published, as_published, rng)
        return settled(space, prototypes), labels


@kernel
def evolve(
    X: Floats, y: Ints, iterations: int, rivals: int, fair: bool, rng: np.random.Generator
) -> tuple[Floats, Ints]:
    tiles, sizes = tiles_of(X, np.arange(len(X))), np.bincount(y)
    first = draw(rng, len(X))
    prototypes, labels = X[first : first + 1].copy(), y[first : first + 1].copy()
    for _ in range(iterations):
        found, lengths = assign(tiles, X, prototypes, 1)
        owners = found.reshape(len(X))
        counts = tally(owners, len(labels), y)
        _mutate(counts, labels)

        young, young_labels = _reproduce(X, y, owners, counts, labels, rng)
        if len(young):
            _claim_rows(tiles, X, young, len(labels), owners, lengths)
            prototypes = np.concatenate((prototypes, young))
            labels = np.concatenate((labels, young_labels))
            used = _renumber(owners, len(labels))
            prototypes, labels = _chosen(prototypes, labels, used)
            counts = tally(owners, len(labels), y)
        quality = _quality(counts, labels, sizes, fair)

        heirs = _fight(prototypes, labels, quality, len(sizes), rivals, rng)
        for i in range(len(X)):
            owners[i] = heirs[owners[i], y[i]]
        _move(X, y, owners, prototypes, labels)
        quality = _quality(tally(owners, len(labels), y), labels, sizes, fair)

        best, alive = np.full(len(sizes), -1), np.empty(len(labels), dtype=np.bool_)
        for j, label in enumerate(labels):
            best[label] = j if best[label] < 0 or quality[j] > quality[best[label]] else best[label]
        for j, label in enumerate(labels):
            alive[j] = rng.random() < 2 * quality[j] or j == best[label]
        prototypes, labels = _chosen(prototypes, labels, np.nonzero(alive)[0])
    return prototypes, labels


@kernel
def _chosen(prototypes: Floats, labels: Ints, indices: Ints) -> tuple[Floats, Ints]:
    return rows_at(prototypes, indices), labels[indices]


@routine
def _mutate(counts: Ints, labels: Ints) -> None:
    for j in range(len(labels)):
        for label in range(counts.shape[1]):
            if counts[j, label] > counts[j, labels[j]]:
                labels[j] = label


@kernel
def _reproduce(
    X: Floats, y: Ints, owners: Ints, counts: Ints, labels: Ints, rng: np.random.Generator
) -> tuple[Floats, Ints]:
    """Each prototype draws the class of one of its rows. A foreign class gets a new prototype."""
    young_of, young_labels, born = np.full(counts.shape, -1), np.empty_like(labels), 0
    for j in range(len(labels)):
        label = spin(rng, counts[j])
        if label >= 0 and label != labels[j]:
            young_of[j, label], young_labels[born] = born, label
            born += 1
    groups = np.empty_like(owners)
    for i in range(len(X)):
        groups[i] = young_of[owners[i], y[i]]
    return centroids_of(X, groups, born), young_labels[:born]


@kernel
def _claim_rows(
    tiles: Tiles, X: Floats, young: Floats, elders: int, owners: Ints, lengths: Floats
) -> None:
    found, new_lengths = assign(tiles, X, young, 1)
    for i in range(len(X)):
        owners[i] = elders + found[i, 0] if new_lengths[i, 0] < lengths[i, 0] else owners[i]


@kernel
def _renumber(owners: Ints, count: int) -> Ints:
    """Return the prototypes that have rows, and make `owners` count those alone."""
    numbers = np.zeros(count, dtype=np.int64)
    for owner in owners:
        numbers[owner] = 1
    used = np.nonzero(numbers)[0]
    for number, j in enumerate(used):
        numbers[j] = number
    for i in range(len(owners)):
        owners[i] = numbers[owners[i]]
    return used


@kernel
def _quality(counts: Ints, labels: Ints, sizes: Ints, fair: bool) -> Floats:
    quality, peers = np.zeros(len(labels)), np.bincount(labels)
    for j, label in enumerate(labels):
        if counts[j, label]:
            share = sizes[label] / peers[label] if fair else 1.0
            quality[j] = min(
                1.0, counts[j, label] / counts[j].sum() * counts[j, label] / (share / 2)
            )
    return quality


@kernel
def _fight(
    prototypes: Floats,
    labels: Ints,
    quality: Floats,
    classes: int,
    rivals: int,
    rng: np.random.Generator,
) -> Ints:
    """Return, for each prototype and class, who ends up with those of its rows."""
    count = len(labels)
    heirs = np.arange(count).repeat(classes).reshape(count, classes)
    if rivals == 0:
        return heirs
    near = assign(tiles_of(prototypes, np.arange(count)), prototypes, prototypes, rivals + 1)[0]
    gaps, wins = np.empty(rivals + 1), np.empty((count, 3), dtype=np.int64)
    fights = 0
    for j in range(count):
        for rank, other in enumerate(near[j]):
            gaps[rank] = abs(quality[j] - quality[other]) if other >= 0 else 0.0
        rank = spin(rng, gaps)
        if rank < 0 or rng.random() >= gaps[rank]:
            continue
        winner, loser = j, near[j, rank]
        total = quality[winner] + quality[loser]
        if labels[winner] == labels[loser] and rng.random() * total >= quality[winner]:
            winner, loser = loser, winner
        wins[fights, 0], wins[fights, 1], wins[fights, 2] = winner, loser, labels[winner]
        fights += 1
    # Going backwards, the winner's entry already says where its rows go in later fights.
    for fight in range(fights - 1, -1, -1):
        winner, loser, label = wins[fight, 0], wins[fight, 1], wins[fight, 2]
        heirs[loser, label] = heirs[winner, label]
    return heirs


@kernel
def _move(X: Floats, y: Ints, owners: Ints, prototypes: Floats, labels: Ints) -> None:
    groups = np.empty_like(owners)
    for i in range(len(X)):
        groups[i] = owners[i] if labels[owners[i]] == y[i] else -1
    centroids = centroids_of(X, groups, len(labels))
    for j in range(len(labels)):
        if not np.isnan(centroids[j, 0]):
            copy_row(centroids[j], prototypes[j])
