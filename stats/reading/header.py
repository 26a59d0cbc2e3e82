"""Finding the header among a grid's first rows, and making one name of several rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rankwise._files.errors import InputError, counted, names
from rankwise._files.numbers import is_number
from rankwise._files.printed import is_no_score, is_score
from rankwise.stats.arrays import Bools
from rankwise.stats.direction import direction_of
from rankwise.stats.reading.labels import JOINER, clean_name
from rankwise.stats.reading.vocabulary import heads_names, is_facet, is_summary, means, spelling

_MOST_LEVELS = 4
_ROWS_PROBED = 12

Row = Sequence[str]


@dataclass(frozen=True)
class Header:
    """`layered` names have several levels. `measure` is a metric that spans all the scores."""

    names: list[str]
    layered: bool = False
    measure: str | None = None


def find_header(rows: Sequence[Row], filled: Bools, given: list[str]) -> tuple[Header, range]:
    """Return the header and its rows. Titles come before those, and scores after them."""
    top = _first_full_row(filled)
    probed = rows[top + 1 : top + _ROWS_PROBED]
    scored = [any(is_score(row[j]) for row in probed) for j in range(filled.shape[1])]
    first = _cleaned(rows[top])
    named = (
        heads_names(first[0])
        or means(first[0], "runs")
        or any(means(n, "dataset") or means(n, "method") for n in first)
    )
    if not named and any(map(is_score if given else is_number, first[1:])):
        if top > 1 and (filled[top - 2] ^ filled[top - 1]).all() and not filled[top - 2, 0]:
            # pandas shows the names of the index below those of the columns.
            both = map("".join, zip(*rows[top - 2 : top], strict=True))
            return Header(_cleaned(list(both))), range(top - 2, top)
        if not given:
            raise InputError(
                f"The first full row, {names(first)}, looks like scores, not like a header. Name "
                "the columns of scores with --names. If a shorter header stands above, give that "
                "a name for every column, and look for decimal commas among separating ones."
            )
        return Header([""] * len(first)), range(top, top)

    end = top + 1
    while end < min(len(rows), top + _MOST_LEVELS) and _is_heading(rows[end], first, scored):
        end += 1
    start = top
    while start and filled[start - 1].sum() > 1 and _repeated(_cleaned(rows[start]), scored):
        start -= 1
    last = _cleaned(rows[end - 1])
    if all(last) and not _repeated(last, scored) and not _is_key(first[0]):
        start = end - 1  # the separators in a title made it look like a row of the header
    header = merged([_cleaned(row) for row in rows[start:end]], scored)
    title = next(filter(None, rows[start - 1]), "") if start else ""
    if header.measure is None and direction_of(title) is not None:
        header = Header(header.names, header.layered, clean_name(title))
    return header, range(start, end)


def merged(levels: list[list[str]], scored: list[bool]) -> Header:
    """`scored` marks the columns of numbers."""
    if len(levels) == 1:
        return Header(_with_own_spreads(levels[0]))
    lowest = [next(filter(None, reversed(column)), "") for column in zip(*levels, strict=True)]
    scored = [is_one and not _is_key(name) for is_one, name in zip(scored, lowest, strict=True)]
    levels = [[n if s else "" for n, s in zip(level, scored, strict=True)] for level in levels]
    telling = [level for level in levels if len(set(filter(None, level))) > 1]
    spanning = [next(filter(None, level), "") for level in levels if level not in telling]
    measure = next((name for name in spanning if direction_of(name) is not None), None)
    if not telling:
        return Header(lowest, measure=measure)

    *groups, bottom = telling
    layered = bool(groups and _repeated(bottom, scored))
    if layered:
        groups = [_spread_over(group, bottom) for group in groups]
    parts = zip(*groups, bottom, strict=True)
    if layered or not (groups and _repeated(groups[-1], scored, blanks=True)):
        joined = [(JOINER if layered else " ").join(filter(None, _once(p))) for p in parts]
    else:  # groups such as 'Baselines' add nothing to names that differ already
        joined = bottom
    return Header([n or low for n, low in zip(joined, lowest, strict=True)], layered, measure)


def renamed(header: Header, given: list[str], scored: list[bool]) -> Header:
    """Give the user's names to the last columns, or to the groups of a two-row header."""
    columns = [j for j, name in enumerate(header.names) if scored[j] and not _is_key(name)]
    if len(given) == sum(scored):
        columns = [j for j, is_one in enumerate(scored) if is_one]
    new = dict(zip(columns, given, strict=False))
    groups = list(dict.fromkeys(header.names[j].partition(JOINER)[0] for j in columns))
    by_group = header.layered and len(given) == len(groups)
    if by_group:
        for j in columns:
            group, joiner, rest = header.names[j].partition(JOINER)
            new[j] = given[groups.index(group)] + joiner + rest
    elif len(given) != len(columns):
        raise InputError(
            f"--names gives {counted(len(given), 'name')}, but the table has "
            f"{counted(len(columns), 'column')} of numbers. Name each one, from left to right."
        )
    return Header([new.get(j, n) for j, n in enumerate(header.names)], by_group, header.measure)


def _cleaned(row: Row) -> list[str]:
    return list(map(clean_name, row))


def _once(parts: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(parts))


def _is_key(name: str) -> bool:
    if not spelling(name):
        return not name
    return heads_names(name) or means(name, "run") or means(name, "problem size")


def _first_full_row(filled: Bools) -> int:
    """Return the first row that is as wide as most are. A title is narrower."""
    widths = filled.shape[1] - filled[:, ::-1].argmax(axis=1)
    tabular = filled.sum(axis=1) > 1
    if not tabular.any():
        return 0
    tally = Counter(widths[tabular].tolist())
    usual = max(tally, key=lambda width: (tally[width], width))
    return int((tabular & (widths >= usual)).argmax())


def _is_heading(row: Row, above: Row, scored: list[bool]) -> bool:
    """Tell a further row of the header from a data set on which every method failed."""
    over_scores = [c for c, is_one in zip(row, scored, strict=True) if is_one and c.strip()]
    if any(map(is_score, over_scores)):
        return False
    corner = clean_name(row[0])
    if all(map(is_no_score, over_scores)) and not all(map(is_facet, over_scores or [""])):
        return all(map(_is_key, row))  # pandas puts the index's names on a row of their own
    if not corner or corner == above[0]:
        return True
    if all(map(is_facet, over_scores)):
        return heads_names(corner) or not above[0]
    return heads_names(corner) and not means(above[0], "dataset")


def _repeated(level: Row, scored: list[bool], *, blanks: bool = False) -> bool:
    found = [n for n, is_one in zip(level, scored, strict=True) if is_one and (n or blanks)]
    return len(set(found)) < len(found) or "" in found


def _spread_over(groups: list[str], below: list[str]) -> list[str]:
    """Give a group's name to all its columns, whether it stands over the first or the middle."""
    counts = Counter(filter(None, below))
    blocks: list[list[int]] = [[]]
    for j in (j for j, name in enumerate(below) if counts[name] > 1):
        if any(below[i] == below[j] for i in blocks[-1]):
            blocks.append([])
        blocks[-1].append(j)
    spread = list(groups)
    for j in range(1, len(spread)):
        spread[j] = spread[j] or spread[j - 1]
    heads = [{groups[j] for j in block} - {""} for block in blocks]
    if all(len(head) == 1 for head in heads):
        for block, (head,) in zip(blocks, heads, strict=True):
            for j in block:
                spread[j] = head
    return [
        groups[j] if not name or (counts[name] == 1 and is_summary(name)) else spread[j]
        for j, name in enumerate(below)
    ]


def _with_own_spreads(header: list[str]) -> list[str]:
    """In 'A, SD, B, SD', each spread belongs to the column before it. So does a rank."""
    counts, owned, owner = Counter(header), [], ""
    for name in header:
        if counts[name] > 1 and owner and (name == "±" or means(name, "spread")):
            owned.append(f"{owner} std")
        elif counts[name] > 1 and owner and spelling(name) == "rank":
            owned.append(f"{owner} rank")
        else:
            owned.append(owner := name)
    return owned
