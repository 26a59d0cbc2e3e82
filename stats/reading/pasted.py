"""Text copied from a PDF or a terminal, where blanks separate both words and columns."""

import re
from collections import Counter
from typing import NoReturn

import pandas as pd

from rankwise._files.errors import InputError, counted, quoted
from rankwise._files.grid import grid_of
from rankwise._files.printed import MARK, is_no_score, is_score
from rankwise.stats.reading.vocabulary import heads_names, is_facet, means

_LONGEST_LINE = 100_000
# Blanks inside a score: before a spread, a power of ten, a unit or a mark of significance.
_INSIDE_SCORE = re.compile(
    rf"""(?<=[\d%)*])[ ]+(?=±|\+/?-|[(\[][ ±]*[-.\d]|%|×[ ]?10|(?![-−–]){MARK}+(?:[ ]|$))
       | (?<=[±×(\[])[ ]+ | (?<=\+/-)[ ]+ | (?<=\+-)[ ]+""",
    re.VERBOSE,
)
_WORSE_MARK = re.compile(r"(?<=\d\))[ ]+(?=[-−–](?:[ ]|$))")
_CAPTION = re.compile(r"\s*(?:[#%]|(?:table|tab\.|tabla|tabelle|note|source)s?\b)", re.IGNORECASE)
_SPREAD = re.compile(r" *(?:\( *±? *[\d.,eE+-]+ *\)|± *[\d.,eE+-]+) *")
_RULE = re.compile(r"[-=_─\s]*")


def align_pasted(text: str, given: list[str]) -> pd.DataFrame:
    """Return a grid in which each score stands under its own name."""
    lines = [
        line for line in re.sub(r"[^\S\r\n]", " ", text).splitlines() if not _RULE.fullmatch(line)
    ]
    if max(map(len, lines), default=0) > _LONGEST_LINE:
        raise InputError(f"A line has over {_LONGEST_LINE:,} characters. Save the table as CSV.")
    # A lone '-' is a gap, unless it is one of the marks '+', '-' and '='.
    marked = re.search(r"\d\) +[+=≈](?: |$)", text, re.MULTILINE) is not None
    rows = [_words(line, marked) for line in lines]
    scored = [
        i
        for i, row in enumerate(rows)
        if any(map(is_score, row[1:]))
        and not _CAPTION.match(lines[i])
        and _SPREAD.sub("", lines[i])
    ]
    if not scored:
        return grid_of(rows)
    width = Counter(len(rows[i]) for i in scored).most_common(1)[0][0]
    tally = Counter(_trailing_scores(rows[i]) for i in scored)
    count = max(tally, key=lambda size: (tally[size], size))
    body = [i for i in scored if 2 * sum(map(_is_cell, rows[i][1:])) >= count] or scored
    # A sentence may hold numbers too.
    body = [i for i in body if _trailing_scores(rows[i]) or len(rows[i]) <= width + 2] or body
    first = next((i for i in body if not _has_corner(rows[i])), body[0])
    above = [i for i in range(first) if not _CAPTION.match(lines[i])][-2:]
    chosen = set(body)
    if len(above) > 1 and len(rows[above[-1]]) == 1 and heads_names(rows[above[-1]][0]):
        # pandas prints the name of its index on a line of its own.
        lines[above[0]] = "  ".join([lines[above[-1]].strip(), *rows[above[0]][-count:]])
        above.pop()

    plain = rows[above[-1]] if above else []
    if len(plain) == width - 1 and all(rows[i][0].isdigit() for i in body):
        plain = ["", *plain]
    if len(plain) == width and _is_plain(plain, width - count):
        cells = [
            _whole_row(rows[i], width) if i in chosen else [lines[i]]
            for i in range(first, len(rows))
        ]
        return grid_of([*([line] for line in lines[: above[-1]]), plain, *cells])
    header = _header([lines[i] for i in above], count, given)
    titles = [i for i in range(first) if i not in above[-len(header) :]]
    whole = Counter(rows[i][-count].isdigit() for i in body if len(rows[i]) > count > 0)
    table = []
    for i in range(first, len(rows)):
        if i in chosen:
            table.append(_named_row(rows[i], count, whole[True] > whole[False]))
        elif len(spreads := _SPREAD.findall(lines[i])) == count and not _SPREAD.sub("", lines[i]):
            table.append(["", *spreads])
        elif rows[i] not in [rows[j] for j in above]:
            table.append([_text_row(lines[i].strip(), rows[i], count, last=i > body[-1])])
    return grid_of([*([lines[i].strip()] for i in titles), *_with_statistics(header, table)])


def _text_row(line: str, words: list[str], count: int, *, last: bool) -> str:
    """End a remark with a colon. Any other line may be a data set that has lost its scores."""
    if last or line.isdigit() or _CAPTION.match(line):
        return line if ": " in line else f"{line}:"
    if len(words) >= max(2, count) and not means(line, "section"):
        raise InputError(
            f"The line {quoted(line)} stands among the scores. If it heads another table, paste "
            "one table at a time. Otherwise remove it, or start it with '#'."
        )
    return line


def _words(line: str, marked: bool) -> list[str]:
    line = _WORSE_MARK.sub("\0", line) if marked else line
    words = _INSIDE_SCORE.sub("\0", line).split()
    words = [word[1:-1] if re.fullmatch('"[^"]+"', word) else word for word in words]
    return [word.replace("\0", " ") for word in _glued(words)]


def _glued(words: list[str]) -> list[str]:
    """Keep 'Data set', 'k-NN (k = 3)' and '0.9 [0.8, 1.0]' together."""
    glued: list[str] = []
    for word in words:
        last = glued[-1] if glued else ""
        unclosed = len(last) < 40 and last.count("(") + last.count("[") > last.count(
            ")"
        ) + last.count("]")
        subscript = glued in (["F"], ["f"]) and word.isdigit()
        if last and (subscript or unclosed or word[0] in "([" or means(last + word, "dataset")):
            glued[-1] += f" {word}"
        else:
            glued.append(word)
    return glued


def _is_cell(word: str) -> bool:
    """A mistyped score or a tally such as 3/1/2 still takes up a column."""
    return is_score(word) or is_no_score(word) or bool(re.match(r"[-+−]?\d+[.,/]\d", word))


def _trailing_scores(row: list[str]) -> int:
    return next(
        n for n, word in enumerate(reversed(row)) if n == len(row) - 1 or not _is_cell(word)
    )


def _has_corner(row: list[str]) -> bool:
    return heads_names(row[0]) and not any(re.search(r"\d[.,]\d", word) for word in row)


def _is_plain(header: list[str], name_columns: int) -> bool:
    """Say whether every word is a column, as in 'dataset method fold accuracy'."""
    roles = [role for role in ("dataset", "method", "run") if any(means(w, role) for w in header)]
    return name_columns > 1 and len(roles) > 1


def _whole_row(row: list[str], width: int) -> list[str]:
    if len(row) != width:
        raise InputError(
            f"The row {quoted(' '.join(row))} has {counted(len(row), 'word')} for {width} columns. "
            "Write '-' for a missing score, or separate the columns by commas or tabs."
        )
    return row


def _named_row(row: list[str], count: int, whole_scores: bool) -> list[str]:
    """A row of the wrong length gets cells that say so: it may yet prove to be a footer."""
    found = _trailing_scores(row)
    name, cells = row[: max(1, len(row) - count)], row[max(1, len(row) - count) :]
    ends_in_number = found == count + 1 and name[-1].isdigit() and not whole_scores
    has_unknown_word = found < count == len(cells) and _is_cell(cells[0])
    if found == count or ends_in_number or has_unknown_word:
        return [" ".join(name), *cells]
    return [
        " ".join(row[: len(row) - found]),
        *[f"one of {found} values for {count} columns"] * count,
    ]


def _header(lines: list[str], count: int, given: list[str]) -> list[list[str]]:
    """Return one or two rows, each with a corner and `count` names."""
    corner, lower = _headings(lines[-1], count) if lines else ("", [])
    if len(given) == count:
        return [[corner, *(f"column {j}" for j in range(count))]]
    period = len(set(lower))
    if len(lower) != count:
        _ask_for_names(lines[-1:], count, "column")
    if period == count or len(lines) < 2 or lower != lower[:period] * (count // period):
        return [[corner, *lower]]
    upper_corner, upper = _headings(lines[0], count // period)
    upper = given if len(given) == count // period else upper
    if len(upper) != count // period:
        _ask_for_names(lines[:1], count // period, "method")
    return [
        ["", *(name for name in upper for _ in range(period))],
        [corner or upper_corner, *lower],
    ]


def _headings(line: str, count: int) -> tuple[str, list[str]]:
    """Split off the corner only where it is known, or wide gaps show the columns."""
    if len(fields := re.split(r" {2,}", line.strip())) in (count, count + 1) and len(fields) > 2:
        if len(fields) > count or heads_names(fields[0]):
            return fields[0], fields[1:]
        return "", fields
    words = _glued(line.replace('"', " ").split())
    corner = next((i for i, w in enumerate(words) if not (heads_names(w) or means(w, "stat"))), 0)
    corner = min(corner, max(1, len(words) - count))
    return "".join(words[:corner][:1]), words[corner:]


def _ask_for_names(lines: list[str], count: int, noun: str) -> NoReturn:
    found = f"The words of {quoted(lines[0].strip())} do not match" if lines else "No header names"
    raise InputError(
        f"{found} the {counted(count, noun)} of scores. Give their names with --names, from left "
        "to right and separated by commas."
    )


def _with_statistics(header: list[list[str]], table: list[list[str]]) -> list[list[str]]:
    """Give a column to the 'Mean' and 'Std' that end the names of most rows."""
    ends = [row[0].rpartition(" ") for row in table]
    chosen = [len(row) > 1 and is_facet(end[2]) for row, end in zip(table, ends, strict=True)]
    if 2 * sum(chosen) <= len(table):
        return [*header, *table]
    return [
        *([row[0], "statistic", *row[1:]] for row in header),
        *(
            [*(end[::2] if split else (row[0], "")), *row[1:]]
            for row, end, split in zip(table, ends, chosen, strict=True)
        ),
    ]
