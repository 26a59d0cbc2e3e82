"""Which method is better, and how sure can one be? Tests for results on many data sets."""

from rankwise._files.errors import InputError
from rankwise.stats.adjust import holm, holm_thresholds
from rankwise.stats.comparison import compare
from rankwise.stats.examples import load_example
from rankwise.stats.omnibus import RankTestResult, friedman, friedman_aligned_ranks
from rankwise.stats.pairwise import WilcoxonResult, ZTestResult, wilcoxon, z_test
from rankwise.stats.ranks import aligned_ranks, friedman_ranks
from rankwise.stats.reading import read_results
from rankwise.stats.reading.study import read_study
from rankwise.stats.result import Comparison
from rankwise.stats.scores import Scores

__all__ = [
    "Comparison",
    "InputError",
    "RankTestResult",
    "Scores",
    "WilcoxonResult",
    "ZTestResult",
    "aligned_ranks",
    "compare",
    "friedman",
    "friedman_aligned_ranks",
    "friedman_ranks",
    "holm",
    "holm_thresholds",
    "load_example",
    "read_results",
    "read_study",
    "wilcoxon",
    "z_test",
]
