"""Placing a given number of prototypes by descending the smooth loss."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.auto.loss import loss_and_gradient, sample_of
from rankwise.reducers.neighbours.exact import ranges
from rankwise.reducers.threads import threads_for

# Past this, prototypes would lie so close together, or so far apart, that rounding decided.
_WIDEST_LOG = 10.0
# A weak pull keeps the prototypes near the data where the loss does not care.
_TETHER = 0.01
_STEPS = 40
# On a bound, the sine that enforces it would have no slope to leave by.
_INSIDE = 0.995

Objective = Callable[[Floats], tuple[float, Floats]]


@dataclass(frozen=True, eq=False)
class Model:
    """Prototypes sorted by class. Each scores a row −distance² / (2·temperature)."""

    prototypes: Floats
    labels: Ints
    temperature: float

    def only(self, kept: Ints) -> "Model":
        return replace(self, prototypes=self.prototypes[kept], labels=self.labels[kept])


class Descent:
    """The loss on some rows, plus `penalty` times the squared slopes of the prototypes' scores.

    The search runs on standardised rows z, where a prototype scores w·(z − τ) − s·Σ g·w²/2. Its
    slopes w are free, the shift τ and the spread s are shared, and g undoes the standardising.
    Moving τ and s apart from w lets a boundary turn or slide without the prototypes running off.
    """

    def __init__(self, X: Floats, y: Ints, weights: Floats, classes: int) -> None:
        self.X, self.y, self.weights, self.classes = X, y, weights, classes
        self.ranges = ranges(X)
        self.centre, deviations = X.mean(axis=0), X.std(axis=0) * np.less(*self.ranges)
        self.unit = float(np.sqrt(np.mean(deviations**2))) or 1.0
        self.varies = deviations > 1e-9 * self.unit
        self.scales = np.where(self.varies, deviations, self.unit)
        self.g = (self.unit / self.scales) ** 2
        # Halfway between the features' own units and unit variance, which trusts rare flags.
        self.stiffness = np.sqrt(self.g)
        self.sample = sample_of(self.standardised(X), y, weights)

    def standardised(self, X: Floats) -> Floats:
        return (X - self.centre) / self.scales * self.varies

    def threads(self, size: int) -> int:
        """Return how many descents to run at once. Small ones would only fight for the GIL."""
        return threads_for(_STEPS * size * self.X.size)

    def affine(self, model: Model) -> Floats:
        """Return each prototype's slopes on standardised rows, then its offset."""
        return self._affine(*self._parameters(model))

    def objective(self, model: Model, penalty: float) -> float:
        return self._evaluate(*self._parameters(model), model.labels, penalty)[0]

    def improved(self, model: Model, penalty: float, effort: float = 1) -> Model:
        slopes, shift, spread = self._parameters(model)
        size = slopes.size

        def unpacked(flat: Floats) -> tuple[Floats, Floats, float]:
            return flat[:size].reshape(slopes.shape), flat[size:-1], _spread(flat[-1])

        def evaluate(flat: Floats) -> tuple[float, Floats]:
            value, by_slopes, by_shift, by_log = self._evaluate(
                *unpacked(flat), model.labels, penalty
            )
            shared = flat[size:]
            by_shared = np.append(by_shift, by_log) + _TETHER * shared
            return value + _TETHER * float(shared @ shared) / 2, np.append(by_slopes, by_shared)

        flat = self._minimum(evaluate, np.r_[slopes.ravel(), shift, np.log(spread)], effort)
        slopes, shift, spread = unpacked(flat)
        return self._model(shift + spread * self.g * slopes, model.labels, spread)

    def improved_within(
        self, model: Model, penalty: float, low: Floats, high: Floats, effort: float = 1
    ) -> Model:
        """As `improved`, with each coordinate of each prototype between bounds.

        With no penalty the temperature stays as it is, since it would only fall.
        """
        shape, origin = model.prototypes.shape, np.zeros(len(self.g))
        # A sine folds every value into the bounds. SciPy's own take long to set up.
        middle = self.standardised((low + high) / 2)
        reach = np.maximum(self.standardised(high) - middle, 1e-12)

        def evaluate(flat: Floats) -> tuple[float, Floats]:
            angles, spread = flat[:-1].reshape(shape) / reach, _spread(flat[-1])
            slopes = (middle + reach * np.sin(angles)) / (spread * self.g)
            value, by_slopes, _, by_log = self._evaluate(
                slopes, origin, spread, model.labels, penalty
            )
            by_points = by_slopes * np.cos(angles) * (high > low) / (spread * self.g)
            return value, np.append(
                by_points, by_log - np.vdot(by_slopes, slopes) if penalty else 0
            )

        sines = ((self.standardised(model.prototypes) - middle) / reach).clip(-_INSIDE, _INSIDE)
        start = np.append(reach * np.arcsin(sines), np.log(model.temperature / self.unit**2))
        flat = self._minimum(evaluate, start, effort)
        points = middle + reach * np.sin(flat[:-1].reshape(shape) / reach)
        found = self._model(points, model.labels, _spread(flat[-1]))
        return replace(found, prototypes=found.prototypes.clip(low, high))

    def _minimum(self, evaluate: Objective, start: Floats, effort: float) -> Floats:
        def per_row(flat: Floats) -> tuple[float, Floats]:
            value, gradient = evaluate(flat)
            return value / len(self.y), gradient / len(self.y)

        steps = round(_STEPS * effort)
        limits = {"maxiter": steps, "maxfun": 2 * steps, "ftol": 1e-6, "gtol": 1e-6}
        return minimize(per_row, start, jac=True, method="L-BFGS-B", options=limits).x

    def _parameters(self, model: Model) -> tuple[Floats, Floats, float]:
        points, spread = self.standardised(model.prototypes), model.temperature / self.unit**2
        shift = points.mean(axis=0)
        return (points - shift) / (spread * self.g), shift, spread

    def _model(self, points: Floats, labels: Ints, spread: float) -> Model:
        prototypes = np.where(self.varies, self.centre + points * self.scales, self.X[0])
        return Model(prototypes, labels, spread * self.unit**2)

    def _affine(self, slopes: Floats, shift: Floats, spread: float) -> Floats:
        affine = np.empty((len(slopes), len(shift) + 1))
        affine[:, :-1], affine[:, -1] = slopes, -slopes @ shift - spread / 2 * (slopes**2 @ self.g)
        return affine

    def _evaluate(
        self, slopes: Floats, shift: Floats, spread: float, labels: Ints, penalty: float
    ) -> tuple[float, Floats, Floats, float]:
        """Return the objective, and its gradient by the slopes, the shift and the spread's log."""
        bounds = np.searchsorted(labels, np.arange(self.classes + 1))
        loss, gradient = loss_and_gradient(self.sample, self._affine(slopes, shift, spread), bounds)
        by_offsets, centred = gradient[:, -1], slopes - slopes.sum(axis=0) / len(slopes)
        restraint = penalty * self.stiffness * centred
        return (
            loss + np.vdot(restraint, centred) / 2,
            gradient[:, :-1] - by_offsets[:, None] * (shift + spread * self.g * slopes) + restraint,
            -by_offsets @ slopes,
            -spread / 2 * float(by_offsets @ (slopes**2 @ self.g)),
        )


def _spread(logarithm: float) -> float:
    return math.exp(min(max(logarithm, -_WIDEST_LOG), _WIDEST_LOG))
