"""The reducers by the names that commands and studies use."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from rankwise import reducers
from rankwise._files.errors import unknown_name

if TYPE_CHECKING:
    from rankwise.reducers.base import Reducer

_GENERATORS = ("IPADE", "RSP3", "MixtGauss", "ENPC", "AMPSO", "LVQPRU", "HYB", "LVQ3", "PSO", "LPD")
_SELECTORS = (
    *("Hart", "Wilson", "WilsonHart", "RNGE", "RNN", "RMHC", "MC1", "GA", "RENN", "AllKNN"),
    *("TomekLinks", "GabrielEditing", "FCNN", "MSS", "DROP3", "ICF", "LSSm", "LSBo", "CHC", "SSMA"),
)
CLASS_NAMES = {"1NN": "OneNN", "Auto": "AutoPrototypes"} | {
    name: name for name in (*_GENERATORS, *_SELECTORS, "Partitioned")
}


class _Registry(Mapping[str, type["Reducer"]]):
    """Imports a class only when it is looked up."""

    def __getitem__(self, name: str) -> type["Reducer"]:
        return getattr(reducers, CLASS_NAMES[name])

    def __iter__(self) -> Iterator[str]:
        return iter(CLASS_NAMES)

    def __len__(self) -> int:
        return len(CLASS_NAMES)


REDUCERS = _Registry()


def method_name(given: str, role: str = "method") -> str:
    """Return the registered spelling of a method's or its class's name, in any letter case."""
    for name, class_name in CLASS_NAMES.items():
        if given.strip().casefold() in (name.casefold(), class_name.casefold()):
            return name
    raise unknown_name(role, given, CLASS_NAMES)
