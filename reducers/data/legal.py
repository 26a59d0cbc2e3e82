"""Turning generated prototypes into legal rows, at the least loss of accuracy."""

from functools import partial

import numpy as np
from sklearn.base import clone

from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.auto.descent import Descent, Model
from rankwise.reducers.auto.estimator import SIZE_COST, AutoPrototypes
from rankwise.reducers.auto.legal import Features, rounded_in_stages
from rankwise.reducers.auto.search import PENALTIES
from rankwise.reducers.base import Reducer
from rankwise.reducers.class_weights import row_weights
from rankwise.reducers.data.categories import Sample, choose_categories
from rankwise.reducers.data.prepare import Preparation
from rankwise.reducers.threads import mapped, one_blas_thread

_FIXED_SHARES, _EFFORT = [stage / 8 for stage in range(1, 9)], 0.5
_MOST_ROWS = 20_000
# A blend does the work of several legal rows. So the size doubles while this much accuracy is lost.
_BEARABLE_LOSS, _DOUBLINGS, _MOST_DOUBLED = 0.03, 2, 100


def made_legal(
    model: Reducer, preparation: Preparation, X: Floats, y: Ints
) -> tuple[Reducer, Floats]:
    """Return the fitted model or a larger one, and coordinates of rows for its prototypes."""
    legal, labels = preparation.legal(model.prototypes_), model.prototype_labels_
    if all(part.width == 1 for part in preparation.parts):
        return model, legal
    if not isinstance(model, AutoPrototypes):
        return model, choose_categories(legal, labels, preparation, Sample(X, y, np.ones(len(y))))

    weights = row_weights(model.class_weight, model.classes_, np.searchsorted(model.classes_, y))
    sample = Sample(X, y, weights / weights.sum())
    enough = sample.hits(model.prototypes_, labels) - _BEARABLE_LOSS
    best, (legal, accuracy) = model, _best_rows(model, preparation, sample)
    size_is_free = model.n_prototypes is None and model.reduction is None
    for doubling in range(1, _DOUBLINGS + 1) if size_is_free else ():
        size = len(labels) * 2**doubling
        if accuracy >= enough or size > _MOST_DOUBLED:
            break
        larger = clone(model).set_params(n_prototypes=size).fit(X, y)
        rows, reached = _best_rows(larger, preparation, sample)
        if reached - accuracy > SIZE_COST * (len(rows) - len(legal)) / len(y):
            best, legal, accuracy = larger, rows, reached
    return best, legal


def _best_rows(
    fitted: AutoPrototypes, preparation: Preparation, sample: Sample
) -> tuple[Floats, float]:
    labels = fitted.prototype_labels_
    starts = preparation.legal(fitted.prototypes_), _retuned(fitted, preparation, sample)
    found = (choose_categories(start, labels, preparation, sample) for start in starts)
    return max(((rows, sample.hits(rows, labels)) for rows in found), key=lambda pair: pair[1])


def _retuned(fitted: AutoPrototypes, preparation: Preparation, sample: Sample) -> Floats:
    served, labels = np.unique(fitted.prototype_labels_, return_inverse=True)
    X, y, weights = sample.only(np.flatnonzero(np.isin(sample.y, served))).at_most(_MOST_ROWS)
    descent = Descent(X, np.searchsorted(served, y), weights / weights.mean(), len(served))
    start = Model(fitted.prototypes_, labels, fitted.temperature_)
    widths = np.array([part.width for part in preparation.parts])
    discrete = np.array([p.width > 1 or p.levels()[0] is not None for p in preparation.parts])
    features = Features(preparation.legal, widths, discrete, descent.ranges)
    rounded = partial(
        rounded_in_stages, features, descent, start, shares=_FIXED_SHARES, effort=_EFFORT
    )
    with one_blas_thread():
        models = mapped(rounded, PENALTIES, descent.threads(len(labels)))
    found = (preparation.legal(model.prototypes) for model in models)
    return max(found, key=lambda prototypes: sample.hits(prototypes, fitted.prototype_labels_))
