"""The reducer that needs no parameters."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import softmax

from rankwise._files.errors import InputError
from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.auto.descent import Model
from rankwise.reducers.auto.search import Search, class_scores
from rankwise.reducers.base import Reducer, Seed, generator_from
from rankwise.reducers.class_weights import row_weights
from rankwise.reducers.generation.space import FeatureLevels, make_space
from rankwise.reducers.generation.start import share_of
from rankwise.reducers.parameters import count_parameter, share_parameter
from rankwise.reducers.threads import one_blas_thread

# One percent of the rows must buy this many percent of accuracy.
SIZE_COST = 1.0
_LADDER = 1.4
_MOST_PROTOTYPES = 10_000


class AutoPrototypes(Reducer):
    """Learn a few prototypes by gradient descent, and choose their number by cross-validation.

    It starts from k-means centres in each class, moves them to lower a smoothed 1-NN error, and
    prunes them step by step down to one for each class. Held-out training rows decide the size and
    the strength of regularisation. The result is plain prototypes for Euclidean 1-NN.

    They are placed for the boundaries between them, and so may lie far outside the data. With
    `feature_levels` they are possible rows instead, which costs time and some accuracy.

    Parameters
    ----------
    n_prototypes : exactly this many, up to 10,000 and at most the rows. With fewer than the
        classes, the smallest classes get none.
    reduction : instead, the share of the rows to save, such as 0.99.
    class_weight : "balanced" makes every class count equally, however few rows it has. A
        dictionary gives the weight of each class's rows, by default 1.
    feature_levels : for each feature None, or the values that it may take. If given, prototypes
        also stay within the training range.
    random_state : the seed.

    Attributes
    ----------
    curve_ : a DataFrame of each number of `prototypes` tried, and its held-out `accuracy`
        (weighted, if the classes are). The chosen size's is a little optimistic.
    temperature_ : `predict_proba` is a softmax of −distance² / (2 · temperature_) over each class's
        nearest prototype. It is calibrated on the held-out rows.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> model = AutoPrototypes(random_state=0).fit(X, y)
    >>> len(model.prototypes_), model.score(X, y) > 0.97
    (3, True)
    """

    kind = "generation"

    def __init__(
        self,
        *,
        n_prototypes: int | None = None,
        reduction: float | None = None,
        class_weight: str | Mapping[Any, float] | None = None,
        feature_levels: FeatureLevels = None,
        random_state: Seed = None,
    ) -> None:
        self.n_prototypes = n_prototypes
        self.reduction = reduction
        self.class_weight = class_weight
        self.feature_levels = feature_levels
        self.random_state = random_state

    def _wanted(self, rows: int) -> int | None:
        if self.reduction is None:
            given = self.n_prototypes
            return (
                None
                if given is None
                else min(count_parameter("n_prototypes", given, least=1), rows)
            )
        if self.n_prototypes is not None:
            raise InputError("n_prototypes and reduction both set the size. Give only one.")
        return max(1, share_of(rows, 1 - share_parameter("reduction", self.reduction)))

    def _reduce(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        wanted, rng = self._wanted(len(X)), generator_from(self.random_state)
        if wanted and wanted > _MOST_PROTOTYPES:
            raise InputError(
                f"n_prototypes or reduction asks for {wanted:,} prototypes, past the limit of "
                f"{_MOST_PROTOTYPES:,}. Ask for fewer, or wrap the method in Partitioned."
            )
        space = None if self.feature_levels is None else make_space(X, self.feature_levels)

        weights = row_weights(self.class_weight, self.classes_, y)
        totals = np.bincount(y, weights)
        served = np.sort(np.argsort(-totals, kind="stable")[:wanted])
        if len(served) < len(totals):
            rows = np.isin(y, served)
            X, y, weights = X[rows], np.searchsorted(served, y[rows]), weights[rows]
        weights /= weights.mean()
        sizes = _sizes(len(y), len(served), wanted)
        costs = SIZE_COST * np.divide(sizes, len(y))
        if wanted:
            costs[:-1] = np.inf
        with one_blas_thread():
            model, accuracies = Search(X, y, weights, sizes, costs, space, rng).run()
        accuracies *= totals[served].sum() / totals.sum()
        curve = pd.DataFrame({"prototypes": sizes, "accuracy": accuracies})
        self.curve_ = curve[::-1].reset_index(drop=True)
        self.temperature_ = model.temperature
        return model.prototypes, served[model.labels]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return each row's chance of each class, in the order of `classes_`."""
        rows = self._checked_rows(X)
        labels = np.searchsorted(self.classes_, self.prototype_labels_)
        model = Model(self.prototypes_, labels, self.temperature_)
        return softmax(class_scores(model, rows, len(self.classes_)), axis=1)


def _sizes(rows: int, classes: int, wanted: int | None) -> list[int]:
    """Return the sizes to try, largest first: closely spaced near the smallest."""
    most = min(max(0.08 * rows, 2 * classes + 4), max(100, 4 * classes, min(0.015 * rows, 400)))
    least = wanted or classes
    most = min(max(most, min(2 * least, least + 100)), rows)
    sizes, extra = [least], float(max(1, (least - classes) // 4, classes // 10))
    while least + round(extra) <= most:
        sizes.append(least + round(extra))
        extra = max(extra + 1, extra * _LADDER)
    return sizes[::-1]
