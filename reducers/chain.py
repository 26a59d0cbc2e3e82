"""Reducers applied one after another."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from rankwise._files.errors import InputError, unknown_name
from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Reducer, Seed, filled_in
from rankwise.reducers.class_weights import renumber_weights
from rankwise.reducers.generation.space import FeatureLevels


class Chain(Reducer):
    """Give each reducer the prototypes of the one before.

    Parameters
    ----------
    steps : the reducers, in order. They are copied, not fitted. As in scikit-learn's
        `make_pipeline`, a step's parameter is named after its class, as in `wilson__k`, with a
        number if the class comes twice: `wilson-2__k`.
    feature_levels, random_state : for the steps that take them and have none of their own.

    Attributes
    ----------
    steps_ : the fitted copies, whose labels are positions in `classes_`
    sample_indices_ : the positions of the kept rows in X, if every step selects rows
    feature_weights_ : those of the last step, if it learns any

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from rankwise.reducers import RSP3, Wilson
    >>> Chain([Wilson(k=5), RSP3(edit=False)]).fit(*load_iris(return_X_y=True)).reduction_ > 0.8
    True
    """

    family = kind = "combination"

    def __init__(
        self,
        steps: Sequence[Reducer] = (),
        *,
        feature_levels: FeatureLevels = None,
        random_state: Seed = None,
    ) -> None:
        self.steps = steps
        self.feature_levels = feature_levels
        self.random_state = random_state

    def _links(self) -> Sequence[Reducer]:
        if not self._named_steps() or len(self._named_steps()) != len(self.steps):
            raise InputError(f"steps must be a list of one or more reducers, not {self.steps!r}.")
        shared = {"feature_levels": self.feature_levels, "random_state": self.random_state}
        return [filled_in(step, **shared) for step in self.steps]

    def _reduce(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        self.steps_, kept = self._links(), np.arange(len(X))
        for step in self.steps_:
            renumber_weights(step, self.classes_.tolist(), y)
            X, y = step.fit_resample(X, y)
            kept = (
                kept[step.sample_indices_]
                if hasattr(step, "sample_indices_")
                else np.arange(len(X))
            )
        self.__dict__.pop("sample_indices_", None)
        if all(hasattr(step, "sample_indices_") for step in self.steps_):
            self.sample_indices_ = kept
        return X, y

    @property
    def feature_weights_(self) -> Floats:
        return self.steps_[-1].feature_weights_

    def _nearest(self, X: Floats, *, apart: bool) -> Ints:
        return self.steps_[-1]._nearest(X, apart=apart)

    def _named_steps(self) -> dict[str, Reducer]:
        given = getattr(self, "steps", ())
        steps = [s for s in given if isinstance(s, Reducer)] if isinstance(given, Sequence) else []
        names = [type(step).__name__.lower() for step in steps]
        repeats = Counter(names)
        return {
            f"{name}-{names[: i + 1].count(name)}" if repeats[name] > 1 else name: steps[i]
            for i, name in enumerate(names)
        }

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        parameters = super().get_params(deep)
        for name, step in self._named_steps().items() if deep else ():
            parameters |= {f"{name}__{key}": value for key, value in step.get_params().items()}
        return parameters

    def set_params(self, **parameters: Any) -> Self:
        super().set_params(**{key: value for key, value in parameters.items() if "__" not in key})
        steps = self._named_steps()
        for key, value in parameters.items():
            name, nested, rest = key.partition("__")
            if nested and name not in steps:
                raise unknown_name("step", name, steps)
            if nested:
                steps[name].set_params(**{rest: value})
        return self
