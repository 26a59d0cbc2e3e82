"""What the names of several files and their folders say about their contents."""

import re
from itertools import takewhile
from pathlib import Path

from rankwise.stats.direction import direction_of
from rankwise.stats.reading.compounds import split_run
from rankwise.stats.reading.vocabulary import means

ENDING = re.compile(
    r"\.(csv|tsv|tab|txt|xlsx|xlsm|xls|ods|parquet|json|jsonl|ndjson|md|tex|arff)(\.gz)?$|\.gz$",
    re.IGNORECASE,
)
_LAST_WORD = re.compile(r"[-_. ]([^-_. ]+)$")
_FIRST_WORD = re.compile(r"^([^-_. ]+)[-_. ]")
# From the surest: 'k-NN__heart_c' has two parts.
_SEPARATORS = ("__", "--", " - ", "_", "-", " ", ".")
_ANCHORS = 20


def stem_of(path: Path) -> str:
    return ENDING.sub("", path.name) if ENDING.search(path.name) else path.stem


def folder_levels(paths: list[Path]) -> dict[str, list[str]]:
    """Give a column to each level that varies, in a tree such as method/data set/seed."""
    folders = [path.absolute().parent for path in paths]
    if len({len(folder.parts) for folder in folders}) > 1:
        # On Windows, files on two drives have no folder in common.
        levels = zip(*(folder.parts for folder in folders), strict=False)
        shared = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
        return {"folder": ["/".join(folder.parts[shared:]) or "." for folder in folders]}
    levels = zip(*(folder.parts for folder in folders), strict=True)
    varying = [list(level) for level in levels if len(set(level)) > 1]
    return {"sub" * depth + "folder": level for depth, level in enumerate(varying)}


def distinctive(stems: list[str], metrics: list[str]) -> tuple[list[str], list[str]]:
    """Drop words such as 'results' or 'accuracy' that all names have, and return the metrics."""
    if metrics == stems:
        return [""] * len(stems), metrics
    for pattern in (_LAST_WORD, _LAST_WORD, _FIRST_WORD, _FIRST_WORD):
        found = [match[1] if (match := pattern.search(stem)) else "" for stem in stems]
        if None not in map(direction_of, found):
            metrics = found
        elif len(set(found)) > 1 or not means(found[0], "file word"):
            continue
        stems = [pattern.sub("", stem) for stem in stems]
    return stems, metrics if all(metrics) else []


def stem_parts(stems: list[str]) -> dict[str, list[str]]:
    """Take names such as 'kNN_iris_seed1' apart, as the columns file1, file2 and so on."""
    heads, runs = map(list, zip(*map(split_run, stems), strict=True))
    if not all(heads) or not all(runs):
        heads, runs = stems, []
    for separator in _SEPARATORS:
        lengths = {head.count(separator) for head in heads}
        parts = _words(heads, separator) if len(lengths) == 1 else _halves(heads, separator)
        if len(parts) > 1:
            return {f"file{i}": part for i, part in enumerate(filter(None, [*parts, runs]), 1)}
    return {}


def _words(stems: list[str], separator: str) -> list[list[str]]:
    """Return the words that vary. Those that imply each other, as 'random_forest', are one."""
    parts: list[list[str]] = []
    for words in zip(*(stem.split(separator) for stem in stems), strict=True):
        if len(set(words)) == 1:
            continue
        both = list(map(separator.join, zip(parts[-1], words, strict=True))) if parts else []
        if both and len(set(both)) == max(len(set(parts[-1])), len(set(words))):
            parts[-1] = both
        else:
            parts.append(list(words))
    return parts


def _halves(stems: list[str], separator: str) -> list[list[str]]:
    """Split 'svm_heart_c' at the one place that makes each first half meet each second half."""
    distinct = sorted(set(stems))
    for anchor in distinct[:: 1 + len(distinct) // _ANCHORS]:
        cuts = (match.span() for match in re.finditer(re.escape(separator), anchor))
        crossings = (_crossed(distinct, anchor[:end], anchor[at:], separator) for at, end in cuts)
        if fitting := list(filter(None, crossings)):
            halves = [[fitting[0][stem][half] for stem in stems] for half in (0, 1)]
            return halves if len(fitting) == 1 else []
    return []


def _crossed(stems: list[str], start: str, end: str, separator: str) -> dict[str, tuple[str, str]]:
    """Pair what precedes `end` with what follows `start`, if that accounts for every name."""
    firsts = [stem.removesuffix(end) for stem in stems if stem.endswith(end)]
    seconds = [stem.removeprefix(start) for stem in stems if stem.startswith(start)]
    # Up to half the files may be missing.
    if min(len(firsts), len(seconds)) < 2 or len(firsts) * len(seconds) > 2 * len(stems):
        return {}
    pairs = {a + separator + b: (a, b) for a in firsts for b in seconds}
    return pairs if pairs.keys() >= set(stems) else {}
