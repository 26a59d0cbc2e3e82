"""The names that people give to columns and to summary rows."""

import re

from rankwise.stats.direction import direction_of

_RUN_WORDS = "run|seed|randomseed|randomstate|repeat|repetition|rep|replicate|trial|resample"
_FOLD_WORDS = "fold|cvfold|cv|split"

# Each pattern must match a whole name, once `spelling` has reduced it to letters and digits.
_PATTERNS = {
    "dataset": "(dataset|data|task|problem|benchmark|corpus|function|instance|database)"
    "(s|name|id|no|number)?",
    "method": "(method|algorithm|algo|model|classifier|clf|learner|estimator|framework|approach"
    "|solver|optimi[sz]er)(s|name)?",
    "run": f"({_RUN_WORDS}|{_FOLD_WORDS})(id|no|number|index)?",
    "fold": f"({_FOLD_WORDS})(id|no|number|index)?",
    "numbered run": f".*({_RUN_WORDS}|{_FOLD_WORDS})[0-9]+",
    "data part": "(train|training|val|valid|validation|dev|test|testing)(set)?",
    "metric": "(eval|evaluation)?(metric|measure)(s|name)?|scoring|scorer",
    "status": "status|state",
    "finished": "|ok|finished|success|successful|succeeded|complete|completed|done|converged"
    "|optimal|solved",
    "failed": "fail|failed|failure|crash|crashed|killed|error|timeout|timedout|oom|aborted|running"
    "|cancell?ed|scheduled|pending|pruned",
    "row name": "|name|id|no|index|unnamed0",
    "remark": "(note|remark|comment|description|source|reference|type|group|category)s?",
    "plain score": "(mean|avg)?(score|result|value|val|performance)",
    "average": "(overall|total)?(average|avg|mean|median)s?",
    "description": "(n|num|number|numberof|no)?(rows|samples|instances|examples|features|attributes"
    "|classes|size|dim|dimensions?)|n|ntrain|ntest|id|ir|year|epochs?|iter|iterations?|steps?"
    "|diff|difference|delta|improvement|.+(std|stdev|stddev)",
    "spread": "sd|se|sem|var|ci|err",
    # These two match the single words of a summary's name, which may be run together: 'AvgRank'.
    "summary word": "(overall|total)?(average|avg|av|mean|median|geomean|geometricmean|total|sum"
    "|std|stdev|stddev|sd|(standard)?deviation|variance|min|max|minimum|maximum|best|rank|ranking"
    "|pvalue|win|ties|losses|wtl|wintieloss|overall|count|promedio|mittelwert|durchschnitt"
    "|moyenne)s?(friedman|aligned)?(rank|ranking|acc|accuracy|error|score)?s?",
    "filler word": "grand|of|no|number|friedman|aligned|arithmetic|geometric|harmonic|weighted"
    "|macro|micro|standard|dev|all|data|sets|datasets|score|value",
}
_COMPILED = {role: re.compile(pattern) for role, pattern in _PATTERNS.items()}


def words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.casefold())


def spelling(name: str) -> str:
    """Reduce a name so that 'Data set', 'data_set' and 'DATASET:' are the same."""
    return "".join(words(name))


def means(name: str, role: str) -> bool:
    return _COMPILED[role].fullmatch(spelling(name)) is not None


def is_summary(name: str) -> bool:
    """Know 'Avg. rank', 'Grand Total' and 'Mean (small sets)', but not 'mean_shift'."""
    parts = words(name)
    if not any(map(_COMPILED["summary word"].fullmatch, [*parts, "".join(parts)])):
        # pandas calls its margins 'All'. 'ALL' is a leukaemia data set.
        return name in ("All", "All datasets", "All data sets")
    return (
        means(name, "summary word")
        or means(re.split(r"[ (]", name)[0], "average")
        or all(
            means(word, "summary word")
            or means(word, "filler word")
            or direction_of(word) is not None
            for word in parts
        )
    )
