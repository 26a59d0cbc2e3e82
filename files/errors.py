"""The error for refused input, and the wording that its messages share."""

import difflib
import re
from collections.abc import Collection, Iterable, Sequence

_CONTROL_CHARACTERS = re.compile("[\x00-\x1f\x7f-\x9f]")
_LONGEST_QUOTE = 80


class InputError(ValueError):
    """Input that rankwise refuses. The message names the cause and a way out."""


def printable(text: str) -> str:
    """Replace the characters that a terminal would obey instead of showing."""
    return _CONTROL_CHARACTERS.sub(" ", text)


def quoted(value: object) -> str:
    text = printable(str(value))
    return f"'{text}'" if len(text) <= _LONGEST_QUOTE else f"'{text[:_LONGEST_QUOTE]}...'"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], *, most: int = 12, total: int | None = None) -> str:
    """Join as 'a, b and c'. Give `total` where `items` are only the first of many."""
    shown = list(items[:most])
    left_out = (len(items) if total is None else total) - len(shown)
    if left_out:
        shown.append(f"{left_out:,} more")
    return " and ".join([", ".join(shown[:-1]), shown[-1]] if len(shown) > 1 else shown)


def names(values: Iterable[object]) -> str:
    return listed([quoted(value) for value in values])


def unknown_name(kind: str, name: object, known: Iterable[str]) -> InputError:
    by_spelling = {option.casefold(): option for option in known}
    close = difflib.get_close_matches(str(name).casefold(), by_spelling, n=1)
    hint = f" Did you mean {quoted(by_spelling[close[0]])}?" if close else ""
    return InputError(
        f"Unknown {kind} {quoted(name)}.{hint} Choose from {names(by_spelling.values())}."
    )


def require_choice(option: str, value: object, choices: Collection[str]) -> None:
    """Refuse a value outside `choices`. None stands for the option's default."""
    if value is not None and value not in choices:
        raise unknown_name(f"{option} setting", value, choices)
