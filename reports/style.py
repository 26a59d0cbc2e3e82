"""What a user can choose about a report's presentation. None of it changes a verdict."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral

from rankwise._files.errors import InputError, unknown_name
from rankwise.stats import Comparison

ORDERS = ("given", "rank", "name")
_MOST_DIGITS = 15


@dataclass(frozen=True, kw_only=True)
class Style:
    """See `Report` for the fields."""

    digits: int | None = None
    order: str | Sequence[str] = "given"
    highlight: str | None = None
    pair: Sequence[str] = ()
    figures: Collection[str] | None = None

    def check(self, methods: Collection[str]) -> None:
        if self.digits is not None and not (
            isinstance(self.digits, Integral) and 0 <= self.digits <= _MOST_DIGITS
        ):
            raise InputError(f"digits must be from 0 to {_MOST_DIGITS}, not {self.digits!r}.")
        if isinstance(self.order, str) and self.order not in ORDERS:
            raise unknown_name("order", self.order, ORDERS)
        if self.pair and (isinstance(self.pair, str) or len({*self.pair}) != 2 or self.pair[2:]):
            raise InputError("The pair to draw must be two different methods.")
        for method in (*self._listed, *self.pair, self.highlight):
            if method is not None and method not in methods:
                raise unknown_name("method", method, methods)

    @property
    def _listed(self) -> Sequence[str]:
        return () if isinstance(self.order, str) else self.order

    def applied_to(self, result: Comparison, labels: Mapping[str, str]) -> "Style":
        """Return the style under display labels, without the methods that `result` lacks."""

        def kept(names: Sequence[str | None]) -> list[str]:
            return [labels.get(name, name) for name in names if name and name in result.methods]

        return replace(
            self,
            order=self.order if isinstance(self.order, str) else kept(self.order),
            highlight=next(iter(kept([self.highlight])), None),
            pair=kept(self.pair),
        )

    def wants(self, figure: str) -> bool:
        return self.figures is None or figure in self.figures

    def ordered(self, result: Comparison) -> list[str]:
        """Return the methods in the order of a score table's columns."""
        given = result.scores.table.columns.tolist()
        if self.order == "rank":
            return result.methods
        if self.order == "name":
            return sorted(given, key=str.casefold)
        return list(dict.fromkeys([*self._listed, *given]))
