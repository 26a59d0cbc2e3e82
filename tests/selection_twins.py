"""The selectors as their definitions read, on a full matrix D of squared distances."""

import numpy as np


def neighbours(D, row, among):
    return sorted((other for other in among if other != row), key=lambda o: (D[row, o], o))


def vote(y, voters):
    return np.bincount(y[voters]).argmax()


def right_rows(D, y, kept):
    kept = np.unique(kept)
    return y[kept[D[:, kept].argmin(axis=1)]] == y


def within(method, D, y, rows):
    return [rows[i] for i in method(D[np.ix_(rows, rows)], y[rows])]


def hart(D, y):
    kept, size = [0], 0
    while len(kept) > size:
        size = len(kept)
        for row in range(len(y)):
            if row not in kept and not right_rows(D, y, kept)[row]:
                kept.append(row)
    return sorted(kept)


def rnn(D, y):
    kept, size = hart(D, y), len(y) + 1
    while len(kept) < size:
        size = len(kept)
        for member in kept:
            rest = [other for other in kept if other != member]
            if rest and (right_rows(D, y, rest) >= right_rows(D, y, kept)).all():
                kept = rest
    return kept


def wilson(D, y, k=3):
    rows = range(len(y))
    return [row for row in rows if vote(y, neighbours(D, row, rows)[:k]) == y[row]]


def wilson_hart(D, y):
    return within(hart, D, y, wilson(D, y))


def renn(D, y):
    kept = list(range(len(y)))
    while len(kept) > 3 and (survivors := within(wilson, D, y, kept)) not in ([], kept):
        kept = survivors
    return kept


def all_knn(D, y):
    return sorted(set.intersection(*(set(wilson(D, y, k)) for k in (1, 2, 3))))


def tomek(D, y):
    partner = [neighbours(D, row, range(len(y)))[0] for row in range(len(y))]
    return [row for row, other in enumerate(partner) if partner[other] != row or y[other] == y[row]]


def graph(D, gabriel):
    combine = np.add if gabriel else np.maximum
    joined = np.array([(combine(D[p], D) >= D[p][:, None]).all(axis=1) for p in range(len(D))])
    return joined & ~np.eye(len(D), dtype=bool)


def rnge(D, y, gabriel=False):
    return [row for row, voters in enumerate(graph(D, gabriel)) if vote(y, voters) == y[row]]


def gabriel(D, y):
    return rnge(D, y, gabriel=True)


def fcnn(D, y, central_rows):
    kept, nominees = [], central_rows
    while nominees:
        kept = sorted(kept + nominees)
        owners = np.array(kept)[D[:, kept].argmin(axis=1)]
        wrong = [row for row in np.flatnonzero(y[owners] != y) if row not in kept]
        nominees = [
            neighbours(D, owner, [row for row in wrong if owners[row] == owner])[0]
            for owner in set(owners[wrong])
        ]
    return kept


def to_enemies(D, y):
    return np.where(y[:, None] != y, D, np.inf)


def local_sets(D, y):
    return (to_enemies(D, y).min(axis=1)[:, None] > D) | np.eye(len(y), dtype=bool)


def mss(D, y):
    sets, covered, kept = local_sets(D, y), np.zeros(len(y), dtype=bool), []
    for row in np.argsort(to_enemies(D, y).min(axis=1), kind="stable"):
        if (sets[:, row] & ~covered).any():
            kept.append(row)
            covered |= sets[:, row]
    return sorted(kept)


def drop3(D, y):
    kept = wilson(D, y)
    radii = to_enemies(D, y)[np.ix_(kept, kept)].min(axis=1)

    def hits(members):
        return sum(vote(y, neighbours(D, row, members)[:3]) == y[row] for row in range(len(y)))

    for member in np.array(kept)[np.argsort(-radii, kind="stable")]:
        rest = [other for other in kept if other != member]
        if len(rest) >= 4 and hits(rest) >= hits(kept):
            kept = rest
    return kept


def icf(D, y):
    def one_round(D, y):
        sets = local_sets(D, y)
        return np.flatnonzero(sets.sum(axis=1) <= sets.sum(axis=0))

    kept = wilson(D, y)
    while (survivors := within(one_round, D, y, kept)) != kept:
        kept = survivors
    return kept


def lssm(D, y):
    harm = np.bincount(to_enemies(D, y).argmin(axis=1), minlength=len(y))
    return np.flatnonzero(local_sets(D, y).sum(axis=0) >= harm).tolist()


def lsbo(D, y):
    def borders(D, y):
        sets, kept = local_sets(D, y), []
        for row in np.argsort(sets.sum(axis=1), kind="stable"):
            kept += [] if sets[row, kept].any() else [row]
        return sorted(kept)

    return within(borders, D, y, lssm(D, y))


def draw(rng, count):
    return int(rng.random() * count)


def sample(rng, items, count):
    for i in range(count):
        j = i + draw(rng, len(items) - i)
        items[i], items[j] = items[j], items[i]
    return items[:count]


def fittest_first(D, y, subsets):
    return sorted(subsets, key=lambda subset: -right_rows(D, y, subset).sum())


def mc1(D, y, size, trials, rng):
    rows = list(range(len(y)))
    return sorted(fittest_first(D, y, [sample(rng, rows, size) for _ in range(trials)])[0])


def rmhc(D, y, size, steps, restarts, rng):
    rows, climbs = list(range(len(y))), []
    for _ in range(restarts):
        sample(rng, rows, size)
        for _ in range(steps):
            slot, outside, trial = draw(rng, size), size + draw(rng, len(y) - size), rows.copy()
            trial[slot], trial[outside] = rows[outside], rows[slot]
            if right_rows(D, y, trial[:size]).sum() >= right_rows(D, y, rows[:size]).sum():
                rows = trial
        climbs.append(rows[:size])
    return sorted(fittest_first(D, y, climbs)[0])


def ga(D, y, size, population, generations, rng):
    rows = list(range(len(y)))
    parents = fittest_first(D, y, [sample(rng, rows, size) for _ in range(population)])
    for _ in range(generations - 1):
        children = []
        for _ in range(population // 2):
            mother, father = (parents[draw(rng, population)] for _ in range(2))
            cut = 1 + draw(rng, size)
            for child in (mother[:cut] + father[cut:], father[:cut] + mother[cut:]):
                slot = draw(rng, size)
                child[slot] = next(r for r in iter(lambda: draw(rng, len(y)), -1) if r not in child)
                children.append(child)
        parents = fittest_first(D, y, parents + children)[:population]
    return sorted(set(parents[0]))


def left_out_winners(D, subset):
    distances = np.where(subset & ~np.eye(len(D), dtype=bool), D, np.inf)
    return np.where(distances.min(axis=1) < np.inf, distances.argmin(axis=1), -1)


def left_out_hits(D, y, subset):
    return (np.append(y, -1)[left_out_winners(D, subset)] == y).sum()


def subset_fitness(D, y, subset):
    return (left_out_hits(D, y, subset) + (~subset).sum()) / 2 / len(y) if subset.any() else -1


def chc(D, y, population, evaluations, rng):
    def ranked(subsets):
        return sorted(subsets, key=lambda subset: -subset_fitness(D, y, subset))[:population]

    parents, pairing = ranked(rng.random((population, len(y))) < 0.5), list(range(population))
    threshold, spent = len(y) / 4, population
    while spent < evaluations:
        children = []
        for a, b in np.reshape(sample(rng, pairing, population), (-1, 2)):
            differing = np.flatnonzero(parents[a] != parents[b]).tolist()
            if len(differing) / 2 > threshold:
                children += [parents[a].copy(), parents[b].copy()]
                for row in sample(rng, differing, len(differing) // 2):
                    added = rng.random() < 0.25
                    children[-2][row], children[-1][row] = (
                        parents[b][row] & added,
                        parents[a][row] & added,
                    )
        parents, spent = ranked(parents + children), spent + len(children)
        threshold -= not any(child is parent for child in children for parent in parents)
        if threshold < 0:
            redrawn = [
                np.array(
                    [rng.random() < 0.05 if rng.random() < 0.35 else bit for bit in parents[0]]
                )
                for _ in range(population - 1)
            ]
            parents, spent = ranked([parents[0], *redrawn]), spent + population - 1
            threshold = 0.35 * (1 - 0.35) * len(y)
    return np.flatnonzero(parents[0]).tolist()


def local_search(D, y, subset, threshold, rng):
    """Return SSMA's improved subset, and the evaluations that it took."""
    members, reclassified = np.flatnonzero(subset).tolist(), 0
    untried = len(members)
    while untried and len(members) > 1:
        pick, untried = draw(rng, untried), untried - 1
        trial = subset & (np.arange(len(y)) != members[pick])
        reclassified += (left_out_winners(D, subset) == members[pick]).sum()
        if left_out_hits(D, y, trial) - left_out_hits(D, y, subset) >= threshold:
            members[pick] = members[-1]
            subset, members, untried = trial, members[:-1], len(members) - 1
        else:
            members[pick], members[untried] = members[untried], members[pick]
    return subset, reclassified / len(y)


def ssma(D, y, population, evaluations, mutation, rng):
    def fitness(subset):
        return subset_fitness(D, y, subset)

    subsets, spent, threshold = list(rng.random((population, len(y))) < 0.5), population, 0
    leader, stalls = None, {"accuracy": 0, "reduction": 0}
    while spent < evaluations:
        parents = [
            max((subsets[draw(rng, population)] for _ in range(2)), key=fitness) for _ in range(2)
        ]
        bits = []
        for pair in zip(*parents, strict=True):
            exchanged = pair[0] != pair[1] and rng.random() < 0.5
            bits.append([bit ^ (rng.random() < mutation) for bit in pair[:: 1 - 2 * exchanged]])
        for child in np.transpose(bits):
            worst, spent = np.argmin([*map(fitness, subsets)]), spent + 1
            if child.any() and (fitness(child) > fitness(subsets[worst]) or rng.random() < 1 / 16):
                child, cost = local_search(D, y, child, threshold, rng)
                spent += cost
            subsets[worst] = max(subsets[worst], child, key=fitness)

        stalls, best = {kind: n + 1 for kind, n in stalls.items()}, max(subsets, key=fitness)
        if leader is None or fitness(best) > fitness(leader):
            if leader is None or left_out_hits(D, y, best) > left_out_hits(D, y, leader):
                stalls["accuracy"] = 0
            if leader is None or best.sum() < leader.sum():
                stalls["reduction"] = 0
            leader = best
        if due := [kind for kind, n in stalls.items() if n >= 10]:
            kind = due[draw(rng, 2)] if len(due) == 2 else due[0]
            threshold, stalls[kind] = threshold + (1 if kind == "accuracy" else -1), 0
    return np.flatnonzero(max(subsets, key=fitness)).tolist()
