"""The names that people give to columns and to summary rows."""

import re

_RUN_WORDS = "run|seed|randomseed|randomstate|repeat|repetition|rep|replicate|trial|resample"
_FOLD_WORDS = "fold|cvfold|split"

# Each pattern must match a whole name, once `spelling` has reduced it to letters and digits.
_PATTERNS = {
    "dataset": "(dataset|data|task|problem|benchmark|corpus|function|instance|database)(s|name)?",
    "method": "(method|algorithm|algo|model|classifier|learner|estimator|framework|approach"
    "|solver|optimi[sz]er)(name)?",
    "run": f"({_RUN_WORDS}|{_FOLD_WORDS})(id|no|number|index)?",
    "fold": f"({_FOLD_WORDS})(id|no|number|index)?",
    "numbered run": f".*({_RUN_WORDS}|{_FOLD_WORDS})[0-9]+",
    "metric": "(metric|measure)(name)?",
    "status": "status|state",
    "finished": "|ok|finished|success|succeeded|complete|completed|done",
    "row name": "|name|id|no|index|unnamed0",
    "remark": "(note|remark|comment|description|source|reference|type|group|category)s?",
    "plain score": "score|result|value|performance",
    "average": "(overall|total)?(average|avg|mean|median)s?",
    "summary": "(overall|total)?(average|avg|av|mean|median|geomean|geometricmean|total|sum|std"
    "|stdev|stddev|sd|standarddeviation|variance|min|max|best|rank|ranking|pvalue|wins?|ties"
    "|losses|wtl|wintieloss|overall|promedio|mittelwert|durchschnitt|moyenne)s?"
    "(friedman|aligned)?(rank|ranking|acc|accuracy|error|score)?s?",
    "description": "(n|num|number|numberof|no)?(rows|samples|instances|examples|features|attributes"
    "|classes|size|dim|dimensions?)|n|diff|difference|delta|improvement|.+(std|stdev|stddev)",
}
_COMPILED = {role: re.compile(pattern) for role, pattern in _PATTERNS.items()}


def spelling(name: str) -> str:
    """Reduce a name so that 'Data set', 'data_set' and 'DATASET:' are the same."""
    return re.sub(r"[\W_]+", "", name.casefold())


def means(name: str, role: str) -> bool:
    return _COMPILED[role].fullmatch(spelling(name)) is not None


def is_summary(name: str) -> bool:
    """Know 'Avg. rank', and also 'Mean (small sets)' or 'Average of 50', by its first word."""
    return means(name, "summary") or means(re.split(r"[ (]", name)[0], "average")
