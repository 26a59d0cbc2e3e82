"""The estimator contract, which every reducer keeps."""

import html
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self, TypeGuard

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_random_state, validate_data

from rankwise._files.errors import InputError, counted, listed, quoted
from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.neighbours import Searcher, nearest_apart
from rankwise.reducers.neighbours.exact import ranges, within
from rankwise.reducers.threads import in_slices

# Squared distances must neither overflow nor vanish, or every prototype would tie.
LARGEST_VALUE = 1e150
_AS_ARRAY = {"dtype": np.float64, "order": "C", "ensure_all_finite": False}

Seed = int | np.random.RandomState | None


class Reducer(ClassifierMixin, BaseEstimator, ABC):
    """A 1-NN classifier on prototypes that a subclass derives from the training rows.

    Distance is Euclidean on X as given; nothing is rescaled.

    Attributes
    ----------
    prototypes_ : array of shape (prototypes, features)
    prototype_labels_ : their classes, in the labels of y
    reduction_ : the share of the training set's size that was saved
    classes_ : the distinct labels of y, sorted

    Examples
    --------
    >>> import numpy as np
    >>> class Centroids(Reducer):
    ...     def _reduce(self, X, y):
    ...         labels = np.unique(y)
    ...         return np.array([X[y == label].mean(axis=0) for label in labels]), labels
    >>> Centroids().fit([[0], [2], [7]], ["a", "a", "b"]).prototypes_.tolist()
    [[1.0], [7.0]]
    """

    # "generation", "selection", "baseline" or "combination".
    family: ClassVar[str] = "generation"
    # The family, or for a selector "condensing", "editing" or "hybrid".
    kind: ClassVar[str]
    # Raised whenever the same seed would give another result, so that studies do not reuse fits.
    revision: ClassVar[int] = 1
    # Reports print this with each measure that it names.
    caveat: ClassVar[str] = ""
    # Set where time grows with the square of the rows, so that more would take hours.
    most_rows: ClassVar[int | None] = None

    @abstractmethod
    def _reduce(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        """Return new arrays of prototypes and labels. y counts classes from 0. Leave X alone."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Derive the prototypes from the training rows."""
        if self._takes_as_is(X) and _is_plain(y, np.int64, 1) and len(X) == len(y):
            rows, labels, self.n_features_in_ = X, y, X.shape[1]
        else:
            rows, labels = validate_data(self, X, y, **_AS_ARRAY)
        if self.most_rows is not None and len(rows) > self.most_rows:
            raise InputError(
                f"{type(self).__name__} takes at most {self.most_rows:,} rows, as its time grows "
                f"with their square, but X has {len(rows):,}. Wrap it in Partitioned, or use IPADE."
            )
        rows = self._measurable(rows)
        low, high = ranges(rows)
        if 0 < (high - low).max() < 1 / LARGEST_VALUE:
            raise InputError(f"No feature spans {1 / LARGEST_VALUE:g} or more. Rescale X.")
        # Whole numbers are always classes. The check would warn of a set with one row for each.
        if labels.dtype.kind not in "iu":
            check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        self.prototypes_, prototype_codes = self._reduce(rows, codes.astype(np.int64))
        self.prototype_labels_ = self.classes_[prototype_codes]
        self._searcher = Searcher()
        self.reduction_ = 1 - len(self.prototypes_) / len(rows)
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Give each row the label of its nearest prototype, the first on ties."""
        return self._classify(X, apart=False)

    def predict_apart(self, X: ArrayLike) -> NDArray[Any]:
        """Predict as KEEL does, passing over prototypes at distance 0 unless there is no other.

        It is worse wherever rows repeat, and serves only to reproduce published figures.
        """
        return self._classify(X, apart=True)

    def _classify(self, X: ArrayLike, *, apart: bool) -> NDArray[Any]:
        winners = self._nearest(self._checked_rows(X), apart=apart)
        return self.prototype_labels_[winners]

    def _checked_rows(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "prototypes_")
        if self._takes_as_is(X) and X.shape[1] == self.n_features_in_:
            return self._measurable(X)
        return self._measurable(validate_data(self, X, reset=False, **_AS_ARRAY))

    def _takes_as_is(self, X: object) -> TypeGuard[Floats]:
        """Say whether scikit-learn's checks, which outlast a small fit, would find nothing."""
        return _is_plain(X, np.float64, 2) and not hasattr(self, "feature_names_in_")

    def _nearest(self, X: Floats, *, apart: bool) -> Ints:
        # Memory-mapped prototypes are read-only, and would be compiled for anew.
        prototypes = np.require(self.prototypes_, requirements=["C", "W"])
        return (nearest_apart if apart else self._searcher)(prototypes, X)

    def fit_resample(self, X: ArrayLike, y: ArrayLike) -> tuple[Any, Any]:
        """Fit, and return the prototypes and their labels, as pandas objects if given those.

        Selected rows keep their index and their columns' types.
        """
        self.fit(X, y)
        prototypes, labels = self.prototypes_.copy(), self.prototype_labels_.copy()
        kept = getattr(self, "sample_indices_", None)
        if isinstance(X, pd.DataFrame):
            prototypes = (
                pd.DataFrame(prototypes, columns=X.columns) if kept is None else X.take(kept)
            )
        if isinstance(y, pd.Series):
            labels = pd.Series(labels, name=y.name, dtype=y.dtype) if kept is None else y.take(kept)
        return prototypes, labels

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        """Put what was learned above scikit-learn's view of the parameters."""
        shown = super()._repr_mimebundle_(**options)
        if hasattr(self, "prototypes_") and "text/html" in shown:
            counts = (
                f"{label}: {(self.prototype_labels_ == label).sum():,}" for label in self.classes_
            )
            summary = (
                f"{counted(len(self.prototypes_), 'prototype')}, a reduction of "
                f"{self.reduction_:.2%}. By class, {listed(list(counts))}."
            )
            shown["text/html"] = f"<p>{html.escape(summary)}</p>{shown['text/html']}"
        return shown

    def _measurable(self, X: Floats) -> Floats:
        # A read-only array would make numba compile every kernel a second time.
        X = np.require(X, requirements="W")
        values = X.ravel()
        if not all(in_slices(lambda part: within(values[part], LARGEST_VALUE), X.size, 10)):
            row, column = np.argwhere(~(np.abs(X) <= LARGEST_VALUE))[0]
            name = getattr(self, "feature_names_in_", range(X.shape[1]))[column]
            raise InputError(
                f"Column {quoted(name)} holds {X[row, column]} in row {row}. Distances need "
                f"numbers within ±{LARGEST_VALUE:g}, not NaN or infinity: fill in gaps, or rescale."
            )
        return X


def _is_plain(given: object, dtype: type, dimensions: int) -> TypeGuard[NDArray[Any]]:
    return (
        type(given) is np.ndarray
        and (given.dtype, given.ndim) == (dtype, dimensions)
        and given.size > 0
        and given.flags.c_contiguous
    )


def fill_in(estimator: object, **settings: object) -> None:
    """Give an estimator those of the settings that it takes and has left as None."""
    for name, value in settings.items():
        if getattr(estimator, "__dict__", {}).get(name, 0) is None:
            setattr(estimator, name, value)


def filled_in(reducer: Reducer, **settings: object) -> Reducer:
    """As `fill_in`, on an unfitted copy."""
    copy = clone(reducer)
    fill_in(copy, **settings)
    return copy


def generator_from(seed: Seed) -> np.random.Generator:
    """Follow scikit-learn's rules for `random_state`."""
    try:
        return np.random.default_rng(check_random_state(seed).randint(2**31, size=4))
    except ValueError as error:
        raise InputError(
            f"random_state must be None, a RandomState or a whole number from 0 to {2**32 - 1}, "
            f"but it is {seed!r}."
        ) from error
