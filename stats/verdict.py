"""The one decision about each pair, which every table, figure and sentence then reads."""

import math

import numpy as np
import pandas as pd

from rankwise.stats.adjust import holm, holm_thresholds
from rankwise.stats.arrays import Bools, Floats, Ints
from rankwise.stats.omnibus import RankTestResult
from rankwise.stats.pairwise import z_tests

DECIDERS = ("wilcoxon", "z")


def decide_pairs(
    first: Ints,
    second: Ints,
    signed_ranks: pd.DataFrame,
    omnibus: RankTestResult,
    *,
    decide_by: str,
    alpha: float,
) -> pd.DataFrame:
    """Adjust both tests' p-values, and name each pair's winner. See `Comparison.pairs`."""
    methods = omnibus.mean_ranks.index.to_numpy(dtype=object)
    a, b = methods[first], methods[second]

    def winners(lead: Floats, significant: Bools) -> pd.Series:
        return pd.Series(np.where(significant, np.where(lead > 0, a, b), None), dtype=object)

    z, z_pvalues = z_tests(omnibus, first, second)
    z_adjusted = holm(z_pvalues)
    wilcoxon_adjusted = holm(signed_ranks["pvalue"])
    rank_lead = (signed_ranks["r_plus"] - signed_ranks["r_minus"]).to_numpy()
    tests = {
        "wilcoxon_pvalue": signed_ranks["pvalue"],
        "wilcoxon_adjusted_pvalue": wilcoxon_adjusted,
        "wilcoxon_better": winners(rank_lead, wilcoxon_adjusted <= alpha),
        "z": z,
        "z_pvalue": z_pvalues,
        "z_threshold": holm_thresholds(z_pvalues, alpha=alpha),
        "z_adjusted_pvalue": z_adjusted,
        # The published procedure looks at pairs only after the omnibus test has rejected.
        "z_better": winners(z, (z_adjusted <= alpha) & (omnibus.pvalue <= alpha)),
    }
    return pd.DataFrame(
        {"method_a": a, "method_b": b}
        | {key: signed_ranks[key] for key in ("wins", "ties", "losses")}
        | {key: tests[f"{decide_by}_{key}"] for key in ("pvalue", "adjusted_pvalue", "better")}
        | {key: signed_ranks[key] for key in ("mean_advantage", "r_plus", "r_minus", "exact")}
        | tests
    )


def datasets_needed(comparisons: int, alpha: float) -> int:
    """Return the fewest data sets on which a clean sweep passes Wilcoxon's test with Holm.

    Winning all of n gives p = 2 ** (1 - n), which must reach alpha / comparisons.
    """
    return math.ceil(1 + math.log2(comparisons) - math.log2(alpha))
