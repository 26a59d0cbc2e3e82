"""Checking a parameter's value, with a message that names it."""

from numbers import Integral, Real

import numpy as np

from rankwise._files.errors import InputError

# In a swarm or a population, each of which is held in memory.
MOST_INDIVIDUALS = 10_000


def count_parameter(name: str, value: object, *, least: int = 0, most: int = 2**63 - 2) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise InputError(f"{name} must be a whole number, {least} or more, but it is {value!r}.")
    if int(value) > most:
        raise InputError(f"{name} may be at most {most:,}, but it is {value!r}.")
    return int(value)


def share_parameter(name: str, value: object, *, most: float = 1, positive: bool = False) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) <= most or (positive and value == 0):
        span = "above 0 and at most" if positive else "from 0 to"
        raise InputError(f"{name} must be a number {span} {most:g}, but it is {value!r}.")
    return float(value)


def flag_parameter(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, but it is {value!r}.")
    return bool(value)
