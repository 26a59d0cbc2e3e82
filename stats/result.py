"""The outcome of a comparison, and its JSON form."""

import json
import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from rankwise._files.errors import unknown_name
from rankwise.stats.groups import Groups, undecided_groups
from rankwise.stats.matrix import oriented
from rankwise.stats.omnibus import RankTestResult
from rankwise.stats.pairwise import advantages
from rankwise.stats.scores import Scores
from rankwise.stats.ties import cells_tie
from rankwise.stats.verdict import datasets_needed

JSON_FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class Options:
    """The settings in force, with every default resolved."""

    control: str | None
    alpha: float
    higher_is_better: bool
    direction_assumed: bool
    ranks: str
    scales: str
    decide_by: str
    adjust: str
    missing: str | None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Comparison:
    """What `compare` found.

    Attributes
    ----------
    scores : the table that was compared, after the rule for gaps.
    ranks : Friedman's ranks, data sets by methods.
    mean_ranks, mean_scores : by method, from best to worst mean rank.
    omnibus : the test of all methods at once, on `options.ranks`.
    pairs : one row for each comparison.

        - `method_a` is the control, or else the better-ranked method. `wins`, `ties`, `losses`,
          `r_plus`, `r_minus`, `mean_advantage` and `z` are from its side.
        - `pvalue`, `adjusted_pvalue` and `better` are the verdict. `better` is None without a
          significant difference.
        - The `wilcoxon_*` and `z_*` columns give both tests, whichever decided. `exact` is False
          where Wilcoxon's p-value is a saddlepoint approximation.
    notes : what a reader must know about the input and the choices made.
    """

    scores: Scores
    options: Options
    ranks: pd.DataFrame
    mean_ranks: pd.Series
    mean_scores: pd.Series
    omnibus: RankTestResult
    pairs: pd.DataFrame
    notes: tuple[str, ...]

    @property
    def measure(self) -> str | None:
        return self.scores.measure

    @property
    def datasets(self) -> list[str]:
        return self.scores.table.index.tolist()

    @property
    def methods(self) -> list[str]:
        """From best to worst mean Friedman rank."""
        return self.mean_ranks.index.tolist()

    @property
    def has_failures(self) -> bool:
        """Whether any cell has no score, and so ranks last."""
        return bool(self.scores.table.isna().any(axis=None))

    @property
    def datasets_needed(self) -> int:
        """The fewest data sets on which Wilcoxon's test could find any difference here."""
        return datasets_needed(len(self.pairs), self.options.alpha)

    @property
    def best_cells(self) -> pd.DataFrame:
        """True for the best score on each data set, ties included."""
        return self.ranks.eq(self.ranks.min(axis=1), axis=0) & self.scores.table.notna()

    @property
    def best_means(self) -> pd.Series:
        """True for the best mean score, ties included, among the methods with no failure."""
        complete = self.mean_scores.where(self.scores.table.notna().all())
        merits = oriented(complete.to_frame(), self.options.higher_is_better)[:, 0]
        return complete.notna() & cells_tie(merits, merits.max(), self.scores.tolerance)

    def groups(self) -> Groups:
        """Return the methods that a diagram may join as not significantly different."""
        undecided = self.pairs.loc[self.pairs["better"].isna(), ["method_a", "method_b"]]
        return undecided_groups(self.methods, undecided.itertuples(index=False, name=None))

    def advantages(self, a: str, b: str) -> pd.Series:
        """Return a's lead over b on each data set, exactly as Wilcoxon's test saw it."""
        for method in {a, b} - set(self.methods):
            raise unknown_name("method", method, self.methods)
        merits = oriented(self.scores.table[[a, b]], self.options.higher_is_better)
        relative = self.options.scales == "unlike"
        leads, _ = advantages(merits[:, 0], merits[:, 1], self.scores.tolerance, relative)
        return pd.Series(leads, index=self.scores.table.index)

    def to_dict(self) -> dict[str, Any]:
        """Return this comparison's entry in comparison.json."""
        return {
            "measure": self.measure,
            "options": asdict(self.options),
            "datasets": self.datasets,
            "methods": self.methods,
            "mean_scores": {
                method: None if math.isnan(mean) else mean
                for method, mean in self.mean_scores.to_dict().items()
            },
            "score_counts": self.scores.table.count()[self.methods].to_dict(),
            "mean_ranks": self.mean_ranks.to_dict(),
            "omnibus": {
                "ranks": self.omnibus.ranks,
                "mean_ranks": self.omnibus.mean_ranks[self.methods].to_dict(),
                "statistic": self.omnibus.statistic,
                "degrees_of_freedom": self.omnibus.degrees_of_freedom,
                "pvalue": self.omnibus.pvalue,
                "standard_error": self.omnibus.standard_error,
            },
            "pairs": [_pair_entry(pair) for pair in self.pairs.to_dict("records")],
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        return (
            f"<Comparison of {len(self.methods)} methods on {len(self.datasets)} data sets: "
            f"{self.pairs['better'].count()} of {len(self.pairs)} pairs differ>"
        )

    def _repr_html_(self) -> str:
        from rankwise.reports import Report  # the one import against the layers' direction

        return Report(self)._repr_html_()


def to_json(comparisons: Iterable[Comparison]) -> str:
    """Return the text of comparison.json."""
    entries = [comparison.to_dict() for comparison in comparisons]
    return json.dumps({"format": JSON_FORMAT, "comparisons": entries}, indent=1, allow_nan=False)


def _pair_entry(pair: dict[str, Any]) -> dict[str, Any]:
    outcome = ("pvalue", "adjusted_pvalue", "better")
    return {
        key: pair[key] for key in ("method_a", "method_b", "wins", "ties", "losses", *outcome)
    } | {
        "wilcoxon": {key: pair[key] for key in ("r_plus", "r_minus", "exact")}
        | {key: pair[f"wilcoxon_{key}"] for key in outcome},
        "z_test": {"statistic": pair["z"], "threshold": pair["z_threshold"]}
        | {key: pair[f"z_{key}"] for key in outcome},
    }
