"""How few data sets, removed against a claim, would lose it."""

from collections.abc import Callable

import numpy as np

from rankwise.stats import ties
from rankwise.stats.arrays import Bools, Ints
from rankwise.stats.subsets import Subsets
from rankwise.stats.verdict import RANK_TESTS, Contest


def fewest_removed(subsets: Subsets, pairs: Ints, verdicts: Ints) -> Ints:
    """Remove each winner's largest wins, and repeat the procedure, until its claim is lost."""
    places, wins = _largest_wins_first(subsets.contest, pairs, verdicts)

    def holds(counts: Ints, unsettled: Bools) -> Bools:
        held = unsettled & (counts <= places.shape[1] - 2)
        if (claims := np.flatnonzero(held)).size:
            removed = places[claims] < counts[claims, None]
            held[claims] = subsets.verdicts(removed, pairs[claims]) == verdicts[claims]
        return held

    return _first_failing(holds, wins)


def enough_removed(contest: Contest, verdicts: Ints) -> Ints:
    """Return for every pair a number of removals that is sure to lose its claim.

    No adjustment saves a raw p-value above alpha, so each pair's own test is enough to tell.
    """
    subsets = Subsets(contest)
    places, wins = _largest_wins_first(contest, np.arange(len(verdicts)), verdicts)
    return _first_failing(
        lambda counts, _: subsets.unadjusted_verdicts(places < counts[:, None]) == verdicts, wins
    )


def _first_failing(holds: Callable[[Ints, Bools], Bools], failing: Ints) -> Ints:
    holding = np.zeros_like(failing)
    while (unsettled := failing - holding > 1).any():
        middle = (holding + failing + 1) // 2
        held = holds(middle, unsettled) & unsettled
        holding, failing = np.where(held, middle, holding), np.where(held, failing, middle)
    return failing


def _largest_wins_first(contest: Contest, pairs: Ints, verdicts: Ints) -> tuple[Ints, Ints]:
    """Order the data sets by the winner's lead, as the deciding test sees it.

    Return for each claim every data set's place in that order, and the number of wins.
    """
    values = -contest.ranks if contest.options.decide_by in RANK_TESTS else contest.merits
    sides = contest.first[pairs], contest.second[pairs]
    winners, losers = np.where(verdicts > 0, sides, sides[::-1])
    relative = values is contest.merits and contest.options.scales == "unlike"
    leads, slack = ties.subtract(values.T[winners], values.T[losers], contest.tolerance, relative)
    rows = np.argsort(leads, axis=1)
    leads, slack = (np.take_along_axis(part, rows, axis=1) for part in (leads, slack))
    # Equal wins go in the order of the rows, whatever the rounding.
    levels = np.cumsum(ties.difference_groups(leads, slack), axis=1, dtype=np.int64) * (leads > 0)
    ordered = np.sort(rows - levels * len(values), axis=1) % len(values)
    return np.argsort(ordered, axis=1), np.count_nonzero(leads > 0, axis=1)
