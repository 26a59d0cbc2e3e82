"""The scikit-learn scorers that a study computes on the test rows, beside its own measures."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from rankwise._files.errors import InputError, quoted, unknown_name
from rankwise.reducers.study.estimators import packed
from rankwise.reducers.study.fingerprint import Fingerprint
from rankwise.reducers.study.methods import Variant
from rankwise.reducers.study.own_code import imported

Scorers = str | Iterable[str] | Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Scorer:
    column: str
    pickled: bytes
    fingerprint: str
    from_library: bool


def make_scorers(given: Scorers, variants: list[Variant]) -> list[Scorer]:
    if not isinstance(given, Iterable):
        raise InputError(f"scorers must be names, or scorers by name, but it is {given!r}.")
    if not isinstance(given, Mapping):
        wanted = given.split(",") if isinstance(given, str) else map(str, given)
        # Accuracy is always measured.
        given = {w.strip().rpartition(":")[2]: w.strip() for w in wanted if w.strip() != "accuracy"}
    if "accuracy" in given:
        raise InputError("The name 'accuracy' is taken by the study's own measure. Choose another.")
    return [_scorer(str(name), scorer, variants) for name, scorer in given.items()]


def _scorer(name: str, scorer: Any, variants: list[Variant]) -> Scorer:
    from sklearn.metrics import get_scorer, get_scorer_names

    if isinstance(scorer, str) and ":" in scorer:
        scorer = imported(scorer)
    if not callable(scorer):
        if scorer not in get_scorer_names():
            raise unknown_name("scorer", scorer, get_scorer_names())
        scorer = get_scorer(scorer)
    needed = getattr(scorer, "_response_method", "predict")
    needed = [needed] if isinstance(needed, str) else needed
    for variant in variants:
        if not any(hasattr(variant.estimator, method) for method in needed):
            raise InputError(
                f"The scorer {quoted(name)} needs {' or '.join(needed)}, which "
                f"{quoted(variant.name)} does not have. Choose one that takes predicted labels."
            )
    found = Fingerprint(scorer)
    pickled = packed(scorer, found.user_modules, name)
    return Scorer(f"test_{name}", pickled, found.digest, not found.user_modules)
