"""The reducers by the names that commands and studies use."""

from rankwise._files.errors import unknown_name
from rankwise.reducers.base import Reducer
from rankwise.reducers.generation.ipade import IPADE
from rankwise.reducers.generation.lvq3 import LVQ3
from rankwise.reducers.one_nn import OneNN

REDUCERS: dict[str, type[Reducer]] = {"1NN": OneNN, "IPADE": IPADE, "LVQ3": LVQ3}


def method_name(given: str) -> str:
    """Return the registered spelling of a method's or its class's name, in any letter case."""
    for name, reducer in REDUCERS.items():
        if given.strip().casefold() in (name.casefold(), reducer.__name__.casefold()):
            return name
    raise unknown_name("method", given, REDUCERS)
