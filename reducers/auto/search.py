"""Choosing the number of prototypes and the penalty, by cross-validation on the training rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.auto.descent import Descent, Model
from rankwise.reducers.auto.legal import settled
from rankwise.reducers.auto.resizing import clustered, pruned, tempered
from rankwise.reducers.classes import classes_of
from rankwise.reducers.data.folds import dealt_by_class
from rankwise.reducers.generation.space import Space
from rankwise.reducers.neighbours import k_nearest
from rankwise.reducers.threads import mapped

# 0 keeps the prototypes among the rows, at a fixed temperature, which suits winding boundaries.
PENALTIES = (0.0, 0.03, 2.0)
_FOLDS = 5
# Folds are held out in turn until this many rows are scored. No more than the second are searched.
_ENOUGH_SCORED, _MOST_SEARCHED = 2500, 40_000
_TEMPERATURE_FACTORS = 2.0 ** np.arange(-2, 4.1, 0.25)


class Trial(NamedTuple):
    """What one fold made of one size and penalty: the model, and its held-out scores."""

    model: Model
    scores: Floats


class Outcome(NamedTuple):
    model: Model
    accuracies: Floats


def class_scores(model: Model, X: Floats, classes: int) -> Floats:
    """Return the score of each class's nearest prototype, less the best. Absent ones get −inf."""
    lengths = np.full((len(X), classes), np.inf)
    for label in np.unique(model.labels):
        lengths[:, label] = k_nearest(model.prototypes[model.labels == label], X, 1)[1][:, 0]
    return (lengths.min(axis=1, keepdims=True) - lengths) / (2 * model.temperature)


@dataclass(frozen=True, eq=False)
class Search:
    """`sizes` fall. `size_cost` has what choosing each one costs, in accuracy."""

    X: Floats
    y: Ints
    weights: Floats
    sizes: list[int]
    size_cost: Floats
    space: Space | None
    rng: np.random.Generator

    @property
    def classes(self) -> int:
        return int(self.y.max()) + 1

    def run(self) -> Outcome:
        splits = self._splits()
        folds = self._trials(splits)
        scored = np.concatenate([held_out for _, held_out in splits])
        y, weights = self.y[scored], self.weights[scored]
        scores = [np.vstack([t.scores for t in trials]) for trials in zip(*folds, strict=True)]

        shape = (len(PENALTIES), len(self.sizes))
        accuracies = np.reshape(
            [np.average(s.argmax(1) == y, weights=weights) for s in scores], shape
        )
        # Accuracy alone is too noisy to choose by.
        skills = np.reshape([_skill(s, y, weights) for s in scores], shape)
        merits = (accuracies + skills) / 2 - self.size_cost
        best = int(merits.argmax())
        penalty, size = PENALTIES[best // shape[1]], self.sizes[best % shape[1]]
        model = self._final([trials[best].model for trials in folds], penalty, size)
        factor = max(_TEMPERATURE_FACTORS, key=lambda f: _skill(scores[best] / f, y, weights))
        # The only row of a class is trained on as well. Truly held out, it would be wrong.
        counted = np.bincount(self.y)[y] > 1
        at_each_size = (accuracies + skills).argmax(axis=0) * shape[1] + np.arange(shape[1])
        hits = [(scores[trial].argmax(axis=1) == y) & counted for trial in at_each_size]
        curve = np.average(hits, axis=1, weights=weights)
        return Outcome(replace(model, temperature=model.temperature * factor), curve)

    def _splits(self) -> list[tuple[Ints, Ints]]:
        """Return training and held-out rows. Every class has a row in every training part."""
        share = min(1, max(_MOST_SEARCHED, 4 * self.sizes[0]) / len(self.y))
        members = (self.rng.permutation(own) for own in classes_of(self.y).split())
        rows = np.concatenate([own[: max(_FOLDS, round(share * len(own)))] for own in members])
        folds = dealt_by_class(self.y[rows], _FOLDS, self.rng)
        alone = np.bincount(self.y)[self.y[rows]] == 1
        wanted = np.unique(folds)[: -(-_ENOUGH_SCORED * _FOLDS // len(rows))]
        return [(rows[(folds != fold) | alone], rows[folds == fold]) for fold in wanted]

    def _descent(self, rows: Ints | slice) -> Descent:
        return Descent(self.X[rows], self.y[rows], self.weights[rows], self.classes)

    def _trials(self, splits: list[tuple[Ints, Ints]]) -> list[list[Trial]]:
        """Return each fold's trials, by penalty and then by size."""
        paths = []
        for training, held_out in splits:
            descent, unseen = self._descent(training), self.X[held_out]
            start = clustered(descent, self.sizes[0], self.rng)
            paths += [self._path(descent, start, penalty, unseen) for penalty in PENALTIES]
        # A size at a time, so that an interrupt need not wait for whole paths.
        steps = [mapped(next, paths, descent.threads(size)) for size in self.sizes]
        trials = [trial for path in zip(*steps, strict=True) for trial in path]
        each = len(trials) // len(splits)
        return [trials[start : start + each] for start in range(0, len(trials), each)]

    def _path(
        self, descent: Descent, start: tuple[Floats, Ints], penalty: float, held_out: Floats
    ) -> Iterator[Trial]:
        model = tempered(descent, *start, penalty)
        for size in self.sizes:
            model = pruned(descent, model, size)
            model = self._improved(descent, model, penalty, 2 if size == self.sizes[0] else 1)
            legal = self._settled(descent, model, penalty)
            yield Trial(model, class_scores(legal, held_out, self.classes))

    def _final(self, starts: list[Model], penalty: float, size: int) -> Model:
        """Carry each fold's model on to all the rows, and keep the one that fits them best."""
        descent = self._descent(slice(None))
        if any(len(start.labels) < size for start in starts):  # a fold had too few rows
            starts = [tempered(descent, *clustered(descent, size, self.rng), penalty)]

        def finished(start: Model) -> Model:
            return self._settled(descent, self._improved(descent, start, penalty, 2), penalty)

        models = mapped(finished, starts, descent.threads(size))
        return min(models, key=lambda model: descent.objective(model, penalty))

    def _improved(self, descent: Descent, model: Model, penalty: float, effort: float) -> Model:
        if self.space is None and penalty:
            return descent.improved(model, penalty, effort)
        low, high = self.space[:2] if self.space else descent.ranges
        return descent.improved_within(model, penalty, low, high, effort)

    def _settled(self, descent: Descent, model: Model, penalty: float) -> Model:
        return settled(self.space, descent, model, penalty) if self.space else model


def _skill(scores: Floats, y: Ints, weights: Floats) -> float:
    """Return 1 less half the Brier score, which like accuracy runs from 0 to 1."""
    misses = softmax(scores, axis=1)
    misses[np.arange(len(y)), y] -= 1
    return 1 - np.average((misses**2).sum(axis=1), weights=weights) / 2
