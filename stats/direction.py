"""Whether high or low scores are the good ones."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rankwise._files.errors import InputError, names, quoted
from rankwise.stats.matrix import require_direction
from rankwise.stats.scores import Scores

# Names are matched whole: "accuracy drop" is no accuracy, and "score" or "fitness" says nothing.
_HIGHER = """
    acc accuracy balacc percentcorrect auc auroc rocauc aucroc prauc aucpr auprc
    precision recall sensitivity specificity f1 fmeasure gmean kappa cohenkappa mcc r2 ndcg mrr
    bleu rouge iou miou dice jaccard psnr ssim nmi ari silhouette hv hypervolume reward
    areaunderroc areaunderprc kappastatistic matthewscorrelation matthewscorrcoef irprecision
    irrecall correlationcoefficient explainedvariance exactmatch rougel rouge1 rouge2 meteor
    reduction accred accuracyreduction successrate throughput speedup
"""
_LOWER = """
    err error errors errorrate errorrates percentincorrect loss logloss crossentropy nll brier
    brierloss hammingloss mse rmse rmsle mae mape smape mase crps squarederror absoluteerror
    rootsquarederror absolutepercentageerror perplexity wer cer fid ece igd regret cost
    igdplus gd ep gspread nhv deltap spacing relativeabsoluteerror rootrelativesquarederror
    traintime predicttime scoretime cputime walltime elapsedtime inferencetime elapsed
    time times runtime fittime seconds duration latency memory prototypes
"""
_DIRECTIONS = dict.fromkeys(_HIGHER.split(), True) | dict.fromkeys(_LOWER.split(), False)
_QUALIFIERS = """
    test testing train training val valid validation eval cv mean median avg average metrics value
    score macro micro weighted balanced top1 top5 pct s sec ms classification
    summary data final best
"""
_QUALIFYING = frozenset(_QUALIFIERS.split())


@lru_cache(maxsize=2**10)
def direction_of(name: str) -> bool | None:
    """Return True if `name` is a metric that is better when higher, False if lower, else None."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
    core = [word for word in words if word not in _QUALIFYING]
    # Only a prefix negates: 'recall_neg' is the recall of the negative class.
    negated = core[:1] == ["neg"] or name.lstrip().startswith(("-", "−"))
    direction = _DIRECTIONS.get("".join(core).removeprefix("neg" if negated else ""))
    if negated:
        return True if direction is False else None
    return direction


def against_the_others(metrics: Sequence[str]) -> list[str]:
    """Return the metrics that are better when lower, if all the others are better when higher."""
    directions = list(map(direction_of, metrics))
    if set(directions) != {True, False}:
        return []
    return [name for name, higher in zip(metrics, directions, strict=True) if not higher]


def common_direction(metrics: Sequence[str]) -> bool | None:
    """Return the direction that all the metrics share, or None if any is unknown."""
    directions = {metric: direction_of(metric) for metric in metrics}
    higher = [metric for metric in metrics if directions[metric] is True]
    lower = [metric for metric in metrics if directions[metric] is False]
    if higher and lower:
        raise InputError(
            f"The scores mix {names(higher)}, where higher is better, with {names(lower)}, where "
            f"lower is. Compare one at a time with --where, or negate the scores of "
            f"{quoted(lower[0])} and call it {quoted('neg_' + lower[0])}."
        )
    return None if None in directions.values() else bool(higher)


def resolve_direction(scores: Scores, requested: bool | None) -> tuple[bool | None, list[str]]:
    """Return the user's direction, or else that of the metric's name, and notes on it."""
    implied = scores.higher_is_better
    if requested is None and implied is None:
        if len(scores.metrics) > 1:
            raise InputError(
                f"The scores mix the metrics {names(scores.metrics)}, which may point in different "
                "directions. If they agree, pass --higher-is-better or --lower-is-better; if not, "
                "compare one at a time with --where."
            )
        return None, [
            "The direction of the score is not known, so methods are only called higher or lower. "
            "State it with --higher-is-better or --lower-is-better."
        ]
    if requested is None:
        return implied, []
    require_direction(requested)
    known = {name: direction_of(name) for name in scores.metrics}
    opposed = [name for name in known if known[name] is (not requested)]
    if scores.negated or 0 < len(opposed) < len(known):
        raise InputError(
            f"The scores mix the metrics {names(name.removeprefix('neg_') for name in known)}, "
            "which one direction does not fit. Leave the direction out, or compare one metric at "
            "a time with --where."
        )
    if implied is None or implied == requested:
        return bool(requested), []
    return bool(requested), [
        f"{'Higher' if requested else 'Lower'} scores count as better, as requested, although the "
        f"name {quoted(scores.measure)} suggests the opposite."
    ]
