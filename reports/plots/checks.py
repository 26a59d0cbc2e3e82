"""What the plots of a comparison require of their arguments."""

from rankwise._files.errors import InputError, unknown_name
from rankwise.stats import Comparison


def require_comparison(result: object, highlight: str | None = None) -> None:
    if not isinstance(result, Comparison):
        raise InputError(f"A plot takes what compare() returns, not a {type(result).__name__}.")
    if highlight is not None and highlight not in result.methods:
        raise unknown_name("method", highlight, result.methods)
