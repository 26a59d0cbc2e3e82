"""Reducing a large training set part by part."""

import math

import numpy as np
from joblib import Parallel, delayed

from rankwise._files.errors import InputError
from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Reducer, Seed, filled_in, generator_from
from rankwise.reducers.chain import Chain
from rankwise.reducers.class_weights import renumber_weights
from rankwise.reducers.data.folds import dealt_by_class
from rankwise.reducers.generation.space import FeatureLevels
from rankwise.reducers.parameters import count_parameter


class Partitioned(Reducer):
    """Reduce stratified parts of the training set apart, and join their prototypes.

    A method that is quadratic in the rows becomes linear. The price is that no part sees
    another, and that a size such as `n_prototypes` holds for each part.

    Parameters
    ----------
    reducer : the reducer for each part, or its name; by default IPADE.
    parts : how many parts. By default the fewest of at most `part_rows` rows.
    part_rows : see `parts`.
    n_jobs : how many parts are reduced at once, through joblib: in threads, or on a cluster
        within `joblib.parallel_config(backend="dask")`. The result does not depend on it.
    feature_levels : for `reducer`, if it takes them and has none of its own.
    random_state : decides the parts, and the seed of each unless `reducer` has its own.

    Attributes
    ----------
    sample_indices_ : if `reducer` selects rows, the kept rows of X, in order.

    >>> from rankwise.reducers import OneNN
    >>> Partitioned(OneNN(), parts=2).fit([[0], [1], [5], [6]], [0, 0, 1, 1]).predict([[4]])
    array([1])
    """

    family = kind = "combination"

    def __init__(
        self,
        reducer: Reducer | str | None = None,
        *,
        parts: int | None = None,
        part_rows: int = 10_000,
        n_jobs: int | None = None,
        feature_levels: FeatureLevels = None,
        random_state: Seed = None,
    ) -> None:
        self.reducer = reducer
        self.parts = parts
        self.part_rows = part_rows
        self.n_jobs = n_jobs
        self.feature_levels = feature_levels
        self.random_state = random_state

    def _for_a_part(self) -> Reducer:
        from rankwise.reducers.registry import REDUCERS, method_name  # which lists this class

        reducer = "IPADE" if self.reducer is None else self.reducer
        if isinstance(reducer, str):
            reducer = REDUCERS[method_name(reducer, "reducer")]()
        if not isinstance(reducer, Reducer):
            raise InputError(f"reducer must be a reducer or its name, but it is {reducer!r}.")
        last = reducer
        while isinstance(last, Chain):
            last = last._links()[-1]
        if type(last)._nearest is not Reducer._nearest:
            raise InputError(
                f"The reducer {type(last).__name__} learns a distance of its own, which its parts "
                "would not share. Choose another."
            )
        return reducer

    def _reduce(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        reducer = self._for_a_part()
        count = math.ceil(len(y) / count_parameter("part_rows", self.part_rows, least=1))
        if self.parts is not None:
            count = min(count_parameter("parts", self.parts, least=1), len(y))
        rng = generator_from(self.random_state)
        part_of = dealt_by_class(y, count, rng)
        parts = np.split(np.argsort(part_of, kind="stable"), np.bincount(part_of).cumsum()[:-1])
        seeds = rng.integers(2**31, size=count).tolist()
        # The kernels release the GIL, so threads need no copies of the data or the code.
        models = Parallel(n_jobs=self.n_jobs, prefer="threads")(
            delayed(self._part(reducer, y[rows], seed).fit)(X[rows], y[rows])
            for rows, seed in zip(parts, seeds, strict=True)
        )
        self.__dict__.pop("sample_indices_", None)
        if hasattr(models[0], "sample_indices_"):
            kept = [rows[model.sample_indices_] for rows, model in zip(parts, models, strict=True)]
            self.sample_indices_ = np.sort(np.concatenate(kept))
            return X[self.sample_indices_], y[self.sample_indices_]
        return (
            np.concatenate([model.prototypes_ for model in models]),
            np.concatenate([model.prototype_labels_ for model in models]),
        )

    def _part(self, reducer: Reducer, y: Ints, seed: int) -> Reducer:
        part = filled_in(reducer, feature_levels=self.feature_levels, random_state=seed)
        renumber_weights(part, self.classes_.tolist(), y)
        return part
