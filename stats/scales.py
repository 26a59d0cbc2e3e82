"""Whether scores from different data sets can be subtracted and averaged."""

import numpy as np

from rankwise._files.errors import names
from rankwise.stats import ties
from rankwise.stats.scores import Scores

SCALES = ("alike", "unlike")
RANGE_RATIO = 100
MAGNITUDE_RATIO = 10


def resolve_scales(
    scores: Scores, scales: str | None, ranks: str | None
) -> tuple[str, str, list[str]]:
    """Return the scales and the ranking to use, the user's where given, and notes on them."""
    reason = _why_scales_differ(scores)
    if scales == "alike" or (scales is None and reason is None):
        notes = [f"Scores are subtracted and averaged as requested, although {reason}."]
        return "alike", ranks or "aligned", notes if reason else []
    ranking = (
        f"{ranks.capitalize()} ranks are used as requested, though they subtract scores"
        if ranks in ("aligned", "quade")
        else "The ranking is therefore Friedman's, not aligned"
    )
    note = (
        f"The data sets are on unlike scales: {reason or 'this was stated'}. Ranks can be compared "
        f"across them, but means and raw differences cannot. {ranking}; Wilcoxon's test takes "
        "relative differences, (a − b)/(|a| + |b|); and no average score is shown. "
        "--scales alike overrides this."
    )
    return "unlike", ranks or "friedman", [note]


def _why_scales_differ(scores: Scores) -> str | None:
    """Return the reason, as a clause, or None if the data sets are on like scales."""
    if len(scores.metrics) > 1:
        return f"the scores mix the metrics {names(scores.metrics)}"
    values = scores.table.to_numpy()
    highest, lowest = np.fmax.reduce(values, axis=1), np.fmin.reduce(values, axis=1)
    # A data set on which all methods tie has no scale to speak of.
    varied = ~np.isnan(highest) & ~ties.cells_tie(highest, lowest, scores.tolerance)
    sizes = np.maximum(highest, -lowest)[varied]
    if not sizes.size or sizes.max() <= MAGNITUDE_RATIO * sizes.min():
        return None
    narrow, wide = np.percentile((highest - lowest)[varied], [10, 90]).tolist()
    small, large = np.percentile(sizes, [10, 90]).tolist()
    if wide <= RANGE_RATIO * narrow or large <= MAGNITUDE_RATIO * small:
        return None
    return (
        f"the data sets' ranges run from {narrow:.2g} to {wide:.2g} and their magnitudes from "
        f"{small:.2g} to {large:.2g} (10th to 90th percentile)"
    )
