"""A comparison's entry in comparison.json. Keys may be added; none is removed or redefined."""

from __future__ import annotations

import json
import math
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import pandas as pd

if TYPE_CHECKING:
    from rankwise.stats.result import Comparison

_OUTCOME = ("pvalue", "adjusted_pvalue", "better")
_one_line = json.JSONEncoder(allow_nan=False).encode


def entry(result: Comparison) -> dict[str, Any]:
    omnibus, methods = result.omnibus, result.methods
    found = {
        "measure": result.measure,
        "options": asdict(result.options),
        "datasets": result.datasets,
        "methods": methods,
        "mean_scores": {name: _plain(mean) for name, mean in result.mean_scores.to_dict().items()},
        "score_counts": result.scores.table.count()[methods].to_dict(),
        "mean_ranks": result.mean_ranks.to_dict(),
        "omnibus": {
            "ranks": omnibus.ranks,
            "mean_ranks": omnibus.mean_ranks[methods].to_dict(),
            "statistic": _plain(omnibus.statistic),
            "degrees_of_freedom": omnibus.degrees_of_freedom,
            "denominator_degrees_of_freedom": omnibus.denominator_degrees_of_freedom,
            "pvalue": omnibus.pvalue,
            "standard_error": _plain(omnibus.standard_error),
        },
        "pairs": _pairs(result),
        "notes": list(result.notes),
    }
    if not result.single_dataset:
        found["critical_difference"] = result.critical_difference
        found["rank_intervals"] = result.rank_intervals[["low", "high"]].to_dict("index")
    if (robustness := result.robustness) is not None:
        found["robustness"] = {
            key: list(getattr(robustness, key)) for key in ("tests", "gap_rules", "left_out")
        }
    if (within := result.per_dataset) is not None:
        found["per_dataset"] = {"tests": _records(within.tests), "counts": _records(within.counts)}
    return found


def as_text(value: object, margin: str = "\n") -> str:
    """Return indented JSON with each pair or test on one line.

    `json.dumps` would give a line to every number, and is several times slower when it indents.
    """
    inner = f"{margin} "
    if isinstance(value, dict) and value and "method_a" not in value:
        items = (f"{inner}{_one_line(str(key))}: {as_text(v, inner)}" for key, v in value.items())
        return f"{{{','.join(items)}{margin}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return f"[{','.join(inner + as_text(item, inner) for item in value)}{margin}]"
    return _one_line(value)


def _pairs(result: Comparison) -> list[dict[str, Any]]:
    entries = [_pair(pair) for pair in result.pairs.to_dict("records")]
    extras: dict[str, Any] = {
        "effect": None if result.single_dataset else result.effects,
        "bayesian": result.bayesian,
        "robustness": result.robustness and result.robustness.pairs.drop(columns="better"),
    }
    for key, frame in extras.items():
        if frame is not None:
            records = _records(frame.drop(columns=["method_a", "method_b"]))
            for row, record in zip(frame.index, records, strict=True):
                entries[row][key] = record
    return entries


def _pair(pair: dict[str, Any]) -> dict[str, Any]:
    own = ("method_a", "method_b", "wins", "ties", "losses", *_OUTCOME, "approximate")
    return {key: pair[key] for key in own} | {
        "wilcoxon": {key: pair[key] for key in ("r_plus", "r_minus", "exact")}
        | {key: pair[f"wilcoxon_{key}"] for key in _OUTCOME},
        "z_test": {"statistic": pair["z"], "threshold": pair["z_threshold"]}
        | {key: pair[f"z_{key}"] for key in _OUTCOME},
    }


def _records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    return [{key: _plain(cell) for key, cell in row.items()} for row in frame.to_dict("records")]


def _plain(value: object) -> object:
    """JSON has no infinity, no NaN and no tuple."""
    if isinstance(value, tuple):
        return list(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value
