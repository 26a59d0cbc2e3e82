"""Every distance is computed here.

Distances are Euclidean, compared as squares summed from coordinate differences in feature order.
The dot-product shortcut rounds differently and would break exact ties, so it only shortlists. A tie
goes to the lowest index, and a neighbour at distance 0 wins.
"""

from rankwise.reducers.neighbours.scoring import Scorer, count_errors, count_errors_of, make_scorer
from rankwise.reducers.neighbours.search import (
    Searcher,
    k_nearest,
    nearest,
    nearest_apart,
    nearest_enemies,
    nearest_others,
)

__all__ = [
    "Scorer",
    "Searcher",
    "count_errors",
    "count_errors_of",
    "k_nearest",
    "make_scorer",
    "nearest",
    "nearest_apart",
    "nearest_enemies",
    "nearest_others",
]
