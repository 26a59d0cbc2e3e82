"""Which methods a rank diagram may join."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations


@dataclass(frozen=True)
class Groups:
    """Every pair without a significant difference, and no other, is in a bar or is a link.

    A bar is a run of neighbours in the ranking. Pairwise verdicts need not follow the ranking, so
    an undecided pair can enclose a significant one; no bar may span that, and it becomes a link.
    """

    bars: tuple[tuple[str, ...], ...]
    links: tuple[tuple[str, str], ...]


def undecided_groups(methods: Sequence[str], undecided: Iterable[tuple[str, str]]) -> Groups:
    """Group `methods`, given in ranking order."""
    open_pairs = {frozenset(pair) for pair in undecided}
    bars: list[tuple[str, ...]] = []
    end = 0
    for start in range(len(methods)):
        reached = end = max(end, start + 1)
        while end < len(methods) and all(
            frozenset((member, methods[end])) in open_pairs for member in methods[start:end]
        ):
            end += 1
        if end > reached:
            bars.append(tuple(methods[start:end]))
    unjoined = open_pairs - {frozenset(pair) for bar in bars for pair in combinations(bar, 2)}
    links = tuple(pair for pair in combinations(methods, 2) if frozenset(pair) in unjoined)
    return Groups(tuple(bars), links)
