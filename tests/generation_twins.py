"""Slow, obvious versions of the generators' kernels. They make the same random draws."""

from itertools import combinations

import numpy as np
from scipy.special import expit, logsumexp, softmax
from scipy.stats import norm

from twins import nearest, squared_distances


def errors_of(prototypes, labels, X, y):
    return (labels[nearest(prototypes, X)] != y).sum()


def snap(prototypes, feature_levels):
    snapped = prototypes.copy()
    for k, levels in enumerate(feature_levels):
        if levels is not None:
            descending = np.sort(levels)[::-1]
            snapped[:, k] = descending[np.abs(prototypes[:, [k]] - descending).argmin(axis=1)]
    return snapped


def lvq3(prototypes, labels, X, y, rows, alpha, window, epsilon):
    prototypes = prototypes.copy()
    for row in rows:
        distances = np.sqrt(squared_distances(prototypes, X[[row]])[0])
        two = np.argsort(distances, kind="stable")[:2]
        right = labels[two] == y[row]
        if right.all():
            prototypes[two] += epsilon * alpha * (X[row] - prototypes[two])
        elif right.any() and distances[two[0]] > distances[two[1]] * (1 - window) / (1 + window):
            prototypes[two] += np.where(right, alpha, -alpha)[:, None] * (X[row] - prototypes[two])
    return prototypes


def evolve(prototypes, labels, X, y, feature_levels, iterations, search, rng):
    """IPADE's optimiser, scoring every trial in full. `search` is "golden", "climb" or None."""
    low, high = X.min(axis=0), X.max(axis=0)

    def errors(candidate):
        return errors_of(snap(candidate, feature_levels), labels, X, y)

    def trial(scale):
        moved = []
        for p, label in zip(prototypes, labels, strict=True):
            pool = list(X[y == label])
            pool += [None] * (3 - len(pool))
            drawn = [pool.pop(int(rng.random() * len(pool))) for _ in range(3)]
            a, b, e = (
                p + 0.1 * (2 * rng.random(len(p)) - 1) * (high - low) if row is None else row
                for row in drawn
            )
            moved.append(np.clip(p + rng.random() * (a - p + scale * (b - e)), low, high))
        return np.array(moved)

    def golden(a=0.1, b=1.0, ratio=(1 + 5**0.5) / 2):
        for _ in range(8):
            first, second = b - (b - a) / ratio, a + (b - a) / ratio
            first_wins = errors(trial(first)) < errors(trial(second))
            a, b = (a, second) if first_wins else (first, b)
        return first if first_wins else second

    def climb(scale=0.5, stride=0.5):
        for _ in range(20):
            options = np.clip([scale - stride, scale, scale + stride], 0.1, 1)
            best = np.argmin([errors(trial(option)) for option in options])
            scale, stride = options[best], stride / 2 if best == 1 else stride
        return scale

    rng.random()  # the draw that picks the search
    for iteration in range(iterations):
        searches = {"golden": golden, "climb": climb}
        scale = searches[search]() if search and not iteration else 0.1 + 0.9 * rng.random()
        candidate = trial(scale)
        if errors(candidate) < errors(prototypes):
            prototypes = candidate
    return prototypes, errors(prototypes)


def rsp3(X, y):
    distances = squared_distances(X, X)
    if len(set(y)) == 1 or distances.max() == 0:
        return [(X.mean(axis=0), np.bincount(y).argmax())]
    u, v = max(combinations(range(len(X)), 2), key=lambda pair: distances[pair])
    with_u = distances[u] <= distances[v]
    return rsp3(X[with_u], y[with_u]) + rsp3(X[~with_u], y[~with_u])


def em_step(X, weights, means, variances):
    densities = norm.logpdf(X[:, None], means, np.sqrt(variances)).sum(axis=2)
    shares = softmax(densities + np.log(weights), axis=1)
    means = np.array([np.average(X, axis=0, weights=share) for share in shares.T])
    spread = [np.average((X - m) ** 2, 0, share) for m, share in zip(means, shares.T, strict=True)]
    return shares.mean(axis=0), means, np.maximum(spread, 1e-6)


def roulette(rng, weights):
    point = rng.random() * sum(weights)
    return np.searchsorted(np.cumsum(weights), point, side="right") if any(weights) else None


def enpc(X, y, iterations, as_published, rng):
    first, classes = int(rng.random() * len(X)), y.max() + 1
    P, labels = X[[first]], y[[first]]

    def counts(j):
        return np.bincount(y[owners == j], minlength=classes)

    def quality():
        right = np.array([counts(j)[label] for j, label in enumerate(labels)])
        held = np.array([max(1, counts(j).sum()) for j in range(len(P))])
        fair = np.bincount(y)[labels] / np.bincount(labels)[labels] if as_published else 1
        return np.minimum(1, right / held * right / (fair / 2))

    for _ in range(iterations):
        owners = nearest(P, X)
        for j in range(len(P)):
            if counts(j)[labels[j]] < counts(j).max():
                labels[j] = counts(j).argmax()
        drawn = [(j, roulette(rng, counts(j))) for j in range(len(P))]
        young = [(j, c) for j, c in drawn if c is not None and c != labels[j]]
        if young:
            P = np.vstack([P, *(X[(owners == j) & (y == c)].mean(axis=0) for j, c in young)])
            used, owners = np.unique(nearest(P, X), return_inverse=True)
            P, labels = P[used], np.append(labels, [c for _, c in young])[used]
        q = quality()
        for j in range(len(P) if as_published else 0):
            near = np.argsort(squared_distances(P, P)[j], kind="stable")[:4]
            rank = roulette(rng, abs(q[near] - q[j]))
            if rank is not None and rng.random() < abs(q[near[rank]] - q[j]):
                winner, loser = j, near[rank]
                if labels[j] == labels[loser] and rng.random() * (q[j] + q[loser]) >= q[j]:
                    winner, loser = loser, winner
                owners[(owners == loser) & (y == labels[winner])] = winner
        for j in range(len(P)):
            if counts(j)[labels[j]]:
                P[j] = X[(owners == j) & (y == labels[j])].mean(axis=0)
        q = quality()
        alive = rng.random(len(P)) < 2 * q
        alive[[np.where(labels == label, q, -1).argmax() for label in set(labels)]] = True
        P, labels = P[alive], labels[alive]
    return P, labels


class Particle:
    def __init__(self, label, position, rng):
        self.label, self.position, self.best, self.best_fitness = label, position, position, 0
        self.velocity, self.classes = 2 * rng.random(len(position)) - 1, set()


def ampso(X, y, start, iterations, most, rng):
    """The defaults, on features that span [0, 1]."""
    swarm, history = [Particle(y[row], X[row], rng) for row in start], []
    for t in range(iterations + 1):
        if t:
            swarm = _renewed(swarm, t / iterations, most, rng)
            for p, velocity in [(p, _velocity(p, swarm, rng)) for p in swarm]:
                p.velocity, p.position = velocity, np.clip(p.position + velocity, 0, 1)
        distances = squared_distances(np.array([p.position for p in swarm]), X)
        for j, p in enumerate(swarm):
            rows = distances.argmin(axis=1) == j
            closeness, right = 1 / (1 + np.sqrt(distances[rows, j])), y[rows] == p.label
            good, bad = sum(closeness[right]), sum(closeness[~right])
            p.fitness = 1 + (good - bad) / (good + bad) if bad else 2 + good / len(X) if good else 0
            p.classes = set(y[rows])
            if p.fitness > p.best_fitness:
                p.best, p.best_fitness = p.position, p.fitness
        history.append((np.array([p.best for p in swarm]), np.array([p.label for p in swarm])))
    return min(history, key=lambda found: errors_of(*found, X, y))


def _renewed(swarm, progress, most, rng):
    kept, young = list(swarm), []
    for p in swarm:
        doomed = p.fitness == 0 and rng.random() < 0.1 * progress
        if doomed and sum(other.label == p.label for other in kept) > 1:
            kept.remove(p)
    low, high = (extreme(p.best_fitness for p in swarm) for extreme in (min, max))
    for p in swarm:
        if p.fitness > 0 and rng.random() < 0.1 * (1 - (p.best_fitness - low) / (high - low)):
            young += [(label, p.best) for label in sorted(p.classes)]
    return kept + [Particle(*birth, rng) for birth in young[: most - len(kept)]]


def _velocity(p, swarm, rng):
    def towards_closest(same_class):
        rivals = [o for o in swarm if p.label in o.classes and (o.label == p.label) == same_class]
        gaps = [o.position - p.position for o in rivals if o is not p]
        return np.sign(min(gaps, key=lambda gap: sum(gap**2), default=0))

    u, social = rng.random((len(p.position), 3)).T, 1 / (p.best_fitness + 1)
    velocity = (
        0.1 * p.velocity + u[0] * (p.best - p.position) + u[1] * social * towards_closest(False)
    )
    return np.clip(0.5 * (velocity - 0.25 * u[2] * social * towards_closest(True)), -1, 1)


def prune(prototypes, labels, X, y, order):
    kept = list(range(len(labels)))
    for j in order:
        rest = [other for other in kept if other != j]
        if labels[j] in labels[rest]:
            before, after = (errors_of(prototypes[s], labels[s], X, y) for s in (kept, rest))
            kept = rest if after <= before else kept
    return kept


def pso(positions, velocities, labels, X, y, iterations, rng):
    """The defaults, on features that span [0, 1]."""
    bests = positions.copy()
    leader = min(positions, key=lambda p: errors_of(p, labels, X, y)).copy()
    for t in range(1, iterations + 1):
        u, inertia = rng.random((*positions.shape, 2)), 0.5 + (iterations - t) / iterations
        pull = u[..., 0] * (bests - positions) + 3 * u[..., 1] * (leader - positions)
        velocities = np.clip(inertia * velocities + pull, -0.25, 0.25)
        positions = np.clip(positions + velocities, 0, 1)
        for best, position in zip(bests, positions, strict=True):
            for record in (best, leader):
                if errors_of(position, labels, X, y) < errors_of(record, labels, X, y):
                    record[:] = position
    return leader


def weighted_distances(prototypes, weights, X):
    return sum(((prototypes[:, k] - X[:, [k]]) * weights[:, k]) ** 2 for k in range(X.shape[1]))


def lpd_loss(prototypes, weights, labels, X, y):
    """The sum over the rows, whose gradient LPD descends."""
    distances, own = np.sqrt(weighted_distances(prototypes, weights, X)), y[:, None] == labels
    ratio = np.where(own, distances, np.inf).min(1) / np.where(own, np.inf, distances).min(1)
    return expit(10 * (ratio - 1)).sum()


def smooth_errors(affine, labels, Z, y, weights):
    """AutoPrototypes' loss."""
    scores = Z @ affine[:, :-1].T + affine[:, -1]
    by_class = [logsumexp(2 * scores[:, labels == c], axis=1) / 2 for c in np.unique(labels)]
    return 4 * (1 - softmax(by_class, axis=0)[y, np.arange(len(y))] ** 0.25) @ weights
