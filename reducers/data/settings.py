"""A reducer from a name and parameters, as a command gives them."""

import ast
from collections.abc import Mapping
from typing import Any

from sklearn.base import clone

from rankwise._files.errors import InputError, unknown_name
from rankwise.reducers.base import Reducer
from rankwise.reducers.registry import REDUCERS, method_name

# Commands set these themselves, from --seed and from the data.
SET_BY_COMMANDS = ("random_state", "feature_levels")


def _parsed(text: str) -> Any:
    """Read a number, true, false, none or a list of these. Anything else is a word."""
    text = text.strip()
    try:
        return ast.literal_eval(text.capitalize() if text.isalpha() else text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return text


def settable(reducer: Reducer) -> dict[str, Any]:
    parameters = reducer.get_params(deep=False)
    return {name: value for name, value in parameters.items() if name not in SET_BY_COMMANDS}


def make_reducer(method: str | Reducer, parameters: Mapping[str, Any]) -> Reducer:
    if not isinstance(method, str | Reducer):
        raise InputError(
            f"method must be a name such as 'ipade', or a reducer such as IPADE(), not {method!r}."
        )
    if not isinstance(parameters, Mapping):
        raise InputError(f"parameters must be a dictionary, not {parameters!r}.")
    reducer = REDUCERS[method_name(method)]() if isinstance(method, str) else clone(method)
    known = settable(reducer)
    for given, value in parameters.items():
        name = given.strip().replace("-", "_")
        if not known:
            raise InputError(f"{type(reducer).__name__} has no parameters to set.")
        if name not in known:
            raise unknown_name(f"{type(reducer).__name__} parameter", given, known)
        # Where a word is expected, "none" is one.
        typed_in = isinstance(value, str) and not isinstance(known[name], str)
        if typed_in:
            value = make_reducer(value, {}) if name == "reducer" else _parsed(value)
        reducer.set_params(**{name: value})
    return reducer
