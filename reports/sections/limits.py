"""Keeping printed tables to a size that a browser and LaTeX can take."""

MOST_ROWS = 1_000


def cut_notice(total: int, rows: str, rest: str) -> str:
    if total <= MOST_ROWS:
        return ""
    return f" Only the first {MOST_ROWS:,} of {total:,} {rows} are printed; {rest}."
