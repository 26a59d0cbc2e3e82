"""Making estimators from their names, and fitting the user's own beside ours."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from types import ModuleType
from typing import Any

import cloudpickle
import numpy as np
from sklearn.base import clone

from rankwise._files.errors import InputError, quoted
from rankwise.reducers.arrays import Floats, Ints
from rankwise.reducers.base import Reducer
from rankwise.reducers.chain import Chain
from rankwise.reducers.data.settings import SET_BY_COMMANDS, make_reducer
from rankwise.reducers.one_nn import OneNN
from rankwise.reducers.partitioned import Partitioned
from rankwise.reducers.registry import CLASS_NAMES, REDUCERS, method_name
from rankwise.reducers.study.own_code import HOW_TO_NAME, imported

USE = "use"


class Resampled(Reducer):
    """1-NN on the rows that any object's `fit_resample` returns."""

    kind = "resampler"

    def __init__(self, sampler: Any) -> None:
        self.sampler = sampler

    def _reduce(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        rows, labels = self.sampler.fit_resample(X.copy(), y.copy())
        prototypes = np.array(rows, dtype=np.float64, order="C")
        if not len(prototypes) or prototypes.shape != (len(labels), X.shape[1]):
            raise ValueError(
                f"fit_resample returned shape {prototypes.shape} and {len(labels)} labels for "
                f"{X.shape[1]} features."
            )
        return self._measurable(prototypes), np.array(labels, dtype=np.int64)


def is_estimator(value: object) -> bool:
    return not isinstance(value, type) and (hasattr(value, "fit") or hasattr(value, "fit_resample"))


def is_ours(estimator: object) -> bool:
    return isinstance(estimator, Reducer) and type(estimator).__module__.startswith("rankwise.")


def parameters_of(estimator: Any, *, deep: bool = False) -> dict[str, Any]:
    if hasattr(estimator, "get_params"):
        return estimator.get_params(deep=deep)
    return {k: v for k, v in getattr(estimator, "__dict__", {}).items() if not k.startswith("_")}


def parts_of(value: Any) -> list[Any]:
    """Return an estimator and all those within it."""
    if isinstance(value, list | tuple):
        return [part for item in value for part in parts_of(item)]
    if not is_estimator(value):
        return []
    return [value, *parts_of(list(parameters_of(value).values()))]


def reducers_run_by(estimator: Any) -> list[Reducer]:
    """Return what its combinations run, which WilsonHart, for one, holds in no parameter."""
    inner: list[Reducer] = []
    for part in parts_of(estimator):
        with suppress(InputError):  # its fit will say what is wrong
            if isinstance(part, Chain):
                inner += part._links()
            elif isinstance(part, Partitioned):
                inner.append(part._for_a_part())
    return inner + reducers_run_by(inner) if inner else []


def default_name(use: Any) -> str:
    if isinstance(use, str) and ":" in use:
        return use.strip().rpartition(":")[2]
    if isinstance(use, str):
        try:
            return method_name(use)
        except InputError as error:
            raise InputError(f"{error} {HOW_TO_NAME}") from None
    kind = use if isinstance(use, type) else type(use)
    ours = (n for n, known in CLASS_NAMES.items() if known == kind.__name__ and REDUCERS[n] is kind)
    return next(ours, kind.__name__)


def build(use: Any, parameters: Mapping[str, Any]) -> Any:
    """Return a new, unfitted estimator. `use` is a name, "module:Name", a class or an object."""
    name = default_name(use)
    values = {key: _with_estimators(value) for key, value in parameters.items()}
    if isinstance(use, str) and ":" in use:
        use = imported(use.strip())
    elif isinstance(use, str):
        use = make_reducer(
            use, {k: values.pop(k) for k in list(values) if k not in SET_BY_COMMANDS}
        )
    try:
        if callable(use) and not is_estimator(use):
            estimator = use(**values)
        else:
            estimator = clone(use, safe=False)
            if values:
                estimator.set_params(**values)
        if hasattr(estimator, "_parameter_constraints"):
            estimator._validate_params()
    except Exception as error:
        raise InputError(f"Cannot set up the method {quoted(name)}: {error}") from error
    return estimator


def as_classifier(estimator: Any, name: str) -> Any:
    if hasattr(estimator, "fit") and hasattr(estimator, "predict"):
        return estimator
    if not hasattr(estimator, "fit_resample"):
        raise InputError(
            f"The method {quoted(name)} has neither fit and predict, nor fit_resample."
        )
    if any(hasattr(step, "transform") for step in getattr(estimator, "named_steps", {}).values()):
        # Its rows come out transformed, so the rows to classify must go through it too.
        return clone(estimator).set_params(steps=[*estimator.steps, ("then 1-NN", OneNN())])
    return Resampled(estimator)


def packed(estimator: object, user_modules: Iterable[ModuleType], name: str) -> bytes:
    """Pickle an estimator with the user's code inside, since workers may lack their files."""
    registered = cloudpickle.list_registry_pickle_by_value()
    added = [module for module in user_modules if module.__name__ not in registered]
    try:
        for module in added:
            cloudpickle.register_pickle_by_value(module)
        return cloudpickle.dumps(estimator)
    except Exception:  # code that holds a lock or is compiled can only travel by name
        pass
    finally:
        for module in added:
            if module.__name__ in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.unregister_pickle_by_value(module)
    try:
        return cloudpickle.dumps(estimator)
    except Exception as error:
        raise InputError(f"{quoted(name)} cannot be sent to a worker process: {error}.") from error


def _with_estimators(value: Any) -> Any:
    if isinstance(value, Mapping) and USE in value:
        return build(value[USE], {key: item for key, item in value.items() if key != USE})
    return [_with_estimators(item) for item in value] if isinstance(value, list) else value
