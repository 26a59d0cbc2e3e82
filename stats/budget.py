"""Keeping the checks of robustness bounded.

Work is counted in differences tested and not in seconds, so a table always gives the same report.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from rankwise.stats.signflip import ALWAYS_EXACT_TERMS, TooManySteps
from rankwise.stats.verdict import RANK_TESTS, Contest

# What each check may spend.
BUDGET = 24_000_000
MOST_STEPS = 100 * BUDGET


def cost(contest: Contest, test: str) -> float:
    """Estimate the work of judging all pairs once, in differences."""
    (n, k), pairs, options = contest.merits.shape, len(contest.first), contest.options
    rank_span = k if test == "exact-ranks" else 1
    each_pair = n + (rank_span * n**3 / 500 if n <= ALWAYS_EXACT_TERMS else 100)
    if test == "z":
        each_pair = n if options.omnibus == "skillings-mack" else 10
    adjusting = {
        "bergmann-hommel": 2.0 ** min(k, 20) * 500,
        "hommel": pairs * 200,
        "nemenyi": pairs * 400,
    }.get(options.adjust, 0)
    ranking = 10 * n * k if test in RANK_TESTS else 0
    return 15_000 + pairs * each_pair + ranking + adjusting


def affordable(each: float, share: float = 1) -> int:
    """Return how many pieces of work of this cost fit into a share of the budget."""
    return int(share * BUDGET / each)


def require_budget(contest: Contest, test: str, runs: int = 1) -> None:
    if affordable(cost(contest, test)) < runs:
        raise TooManySteps


def too_large(check: str) -> str:
    return f"{check} was skipped, because the table is too large."


@contextmanager
def unless_too_large(check: str, left_out: list[str]) -> Iterator[None]:
    try:
        yield
    except TooManySteps:
        left_out.append(too_large(check))
