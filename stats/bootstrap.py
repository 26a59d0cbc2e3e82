"""How far the mean ranks would move on other data sets like these."""

import numpy as np
import pandas as pd

from rankwise.stats.arrays import Floats
from rankwise.stats.matrix import Table, observed_means, require_level, require_whole
from rankwise.stats.ranks import friedman_ranks, on_full_scale

_MOST_RESAMPLES, _FEWEST_RESAMPLES = 5_000, 1_000
_DRAWS = 5_000_000
_DRAWS_AT_A_TIME = 2**17


def rank_intervals(
    scores: Table,
    *,
    higher_is_better: bool = True,
    alpha: float = 0.05,
    seed: int = 0,
) -> pd.DataFrame:
    """Return each method's `mean_rank` with a percentile bootstrap interval, `low` to `high`.

    Data sets are resampled. On fewer than about 20 the intervals are too narrow.

    >>> from rankwise.stats import load_example
    >>> rank_intervals(load_example().table).loc["IPADE"].round().to_dict()
    {'mean_rank': 2.0, 'low': 2.0, 'high': 3.0}
    """
    require_level(alpha)
    require_whole("seed", seed, least=0)
    return bootstrap_ranks(friedman_ranks(scores, higher_is_better=higher_is_better), alpha, seed)


def resamples_for(datasets: int) -> int:
    return min(max(_DRAWS // datasets, _FEWEST_RESAMPLES), _MOST_RESAMPLES)


def bootstrap_ranks(ranks: pd.DataFrame, alpha: float, seed: int) -> pd.DataFrame:
    values = on_full_scale(ranks.to_numpy())
    means = observed_means(values, axis=0)
    # One order of rows and columns, so that the table's layout changes no draw.
    columns = np.lexsort((ranks.columns.to_numpy(dtype=str), means))
    values = values[:, columns]
    values = values[np.lexsort(values.T)]
    resampled = _resampled_means(values, np.random.default_rng(seed))
    low, high = np.nanquantile(resampled, [alpha / 2, 1 - alpha / 2], axis=0)
    intervals = {"mean_rank": means[columns], "low": low, "high": high}
    return pd.DataFrame(intervals, index=ranks.columns[columns])


def _resampled_means(values: Floats, rng: np.random.Generator) -> Floats:
    n, resamples = len(values), resamples_for(len(values))
    present, filled = (~np.isnan(values)).astype(np.float64), np.nan_to_num(values)
    step = max(1, _DRAWS_AT_A_TIME // n)
    batches = []
    for done in range(0, resamples, step):
        size = min(step, resamples - done)
        drawn = rng.integers(n, size=(size, n)) + n * np.arange(size)[:, None]
        counts = np.bincount(drawn.ravel(), minlength=size * n).reshape(size, n).astype(np.float64)
        with np.errstate(invalid="ignore"):
            batches.append(counts @ filled / (n if present.all() else counts @ present))
    return np.concatenate(batches)
