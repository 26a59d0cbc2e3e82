"""The names that people give to columns and to summary rows."""

import re
from functools import cache, lru_cache

from rankwise.stats.direction import direction_of

_RUN_WORDS = (
    "run|seed|randomseed|randomstate|repeat|repetition|rep|replicate|replication|trial|resample"
    "|execution"
)
_FOLD_WORDS = "fold|cvfold|cv|split|kfold"
_AVERAGE_WORDS = (
    "average|avg|ave|mean|median|media|média|mediana|moyenne|promedio|mittelwert|mittel"
    "|durchschnitt|gemiddelde|średnia|среднее|平均|平均值|均值|ø|⌀"
)
CENTRE_WORDS = "mean|avg|average|ave|median|best|worst|min|max"
# 'ResNet-SE' beside 'ResNet' is a method, so the doubtful words need a 'ResNet-mean' beside them.
SPREAD_WORDS = "std|stdev|stddev|stderr"
DOUBTFUL_SPREAD_WORDS = "sd|se|sem|var|ci|ci95|iqr"
RUN_NUMBER = f"(?:{_RUN_WORDS}|{_FOLD_WORDS})[-_ =]?[0-9]+"
_WORD = re.compile(r"[^\W_]+")
_TALLY = re.compile(r"[^\w\s/]\s*/\s*[^\w\s/]|\(v/")  # as in '+/-/='
_PREFIX = re.compile(
    r"^(?:(?:params?|(?:hyper)?parameters|(?:train_loop_)?config|cfg|hparams|args|tags|metrics"
    r"|summary(?:_metrics)?|data|info|sys)[./:]|param_|key_)+",
    re.IGNORECASE,
)
_SETTING_PREFIX = re.compile(
    r"(data\.)?(params?[._/]|((hyper)?parameters|(train_loop_)?config|hparams)[./])"
)

# Each pattern must match a whole name, once `spelling` has reduced it to letters and digits.
_PATTERNS = {
    "dataset": "(dataset|data|task|problem|benchmark|corpus|function|instance|database|env"
    "|environment|test(function|problem|instance)|datensatz|conjunto(dedatos)?|jeudedonnées)"
    "(s|name|id|no|number)?",
    "method": "(method|algorithm|algo|alg|model|classifier|clf|learner|estimator|framework|approach"
    "|solver|optimi[sz]er|regressor|scheme|methode|método|méthode|algoritmo|algorithmus|modelo)"
    "(s|name|type)?",
    "run": f"({_RUN_WORDS}|{_FOLD_WORDS})(id|no|num|number|index|idx)?",
    "runs": f"({_RUN_WORDS}|{_FOLD_WORDS})s",
    "fold": f"({_FOLD_WORDS})(s|id|no|num|number|index|idx|[0-9]+)?",
    "numbered run": f".*({_RUN_WORDS}|{_FOLD_WORDS})[0-9]+",
    "data part": "(train|training|tra|val|valid|validation|dev|test|testing|tst)(set)?",
    "metric": "(eval|evaluation)?(metric|measure|indicator)(s|name)?|scoring|scorer",
    "stat": "stat|stats|statistics?|index|criteri(a|on)|metrics?|measures?",
    "status": "(run|job)?(status|state)",
    "finished": "|ok|finished|success|successful|succeeded|complete|completed|done|converged"
    "|optimal|solved",
    "failed": "fail|failed|failure|crash|crashed|killed|error|timeout|timedout|oom|aborted|running"
    "|cancell?ed|scheduled|pending|pruned|preempted|memout|outofmemory|diverged",
    "failure flag": "(is|has)?(failed|crashed|timedout|oom)|(exit|return)code",
    "success flag": "(is|has)?(finished|completed)",
    "error text": "(error|exception|traceback|failure)(message|msg|reason)?",
    "start time": "starttime|started(at)?|created(at)?|creationtime|utc|datetime(start)?|date"
    "|timestamp",
    "row name": "|name|id|no|index|unnamed0",
    "abbreviated corner": "f|fn|fun|func|prob|ds",
    "remark": "(note|remark|comment|description|source|reference|type|group|category|suite|domain"
    "|family)s?",
    "section": ".+(datasets|functions|problems|tasks|instances|benchmarks|methods|models)"
    "|baselines",
    "file word": "results?|scores?|metrics|test|testfolds|out|output|eval|summary",
    "plain score": "(mean|avg|test|indicator|metric)?(score|result|value|val|performance)",
    "average": f"(overall|total)?({_AVERAGE_WORDS})s?",
    "function": "(test|benchmark)?(function|problem)(s|name|id|no|number)?",
    "problem size": "dim|dims|dimensions?|d|m|n|fe|maxfe|nvar|nobj|objectives|variables",
    "description": "(n|num|number|numberof|no)?(rows|samples|instances|examples|features|attributes"
    "|classes|size|dim|dimensions?)|n|ntrain|ntest|id|ir|year|epochs?|iter|iterations?|steps?"
    "|diff|difference|delta|optimum|bks|bestknown|(lower|upper)bound|noise(level)?"
    "|budget|fraction|learningrate|batchsize|.+(std|stdev|stddev)",
    # No method, and no data set either.
    "side fact": "(n|num|no|numberof)?param(eter)?s[kmb]?|[gm]?(flops|macs)[gm]?|venue"
    "|(cpu|run|training|inference)?time(s|sec|ms|min|h)?|(rel)?improv(ement)?s?|δ|9[059]ci|ci9[059]",
    # These are also the names of methods, so they count only in the last column.
    "comparison": "p|gain|gap|imp|ratio|speedup",
    "setting": "lr|learningrate|batchsize|weightdecay|dropout|momentum|(max)?depth|nestimators"
    "|nneighbors|k|c|alpha|beta|gamma|lambda|hidden(size|dim)?|(num|n)?layers|kernel|popsize"
    "|eta|sigma|mu|eps|epsilon|tol|temperature|subsample|(mutation|crossover)(rate|prob)"
    "|population(size)?|config(uration)?|variant|setting|params|(hyper)?parameters",
    # A single word of a name that marks what a run produced, not what it was given.
    "outcome word": "metrics|summary|best|selected|time|date|utc|created|updated|duration|runtime"
    "|timestamp|host|hostname|node|machine|gpu|device|worker|user|name|id|uri|path|notes?|tags"
    "|dir|logdir|folder|file|log|checkpoint|output|job|pid|info|correct|converged|success|score|rank|percent|std",
    "spread": f"{SPREAD_WORDS}|{DOUBTFUL_SPREAD_WORDS}|(standard|st|std)(dev|deviation|error)"
    "|variance",
    "statistic": f"{CENTRE_WORDS}|minimum|maximum",
    "aside": "((average|avg|mean|friedman|aligned|final|overall)*rank(ing)?|win|wtl|wintieloss"
    "|pvalue|p|sig|count)s?",
    # These two match the single words of a summary's name, which may be run together: 'AvgRank'.
    "summary word": f"(overall|total)?({_AVERAGE_WORDS}|av|(g|geo|geometric|h)mean|iqm|total"
    "|sum|summe|gesamt|σ|std|stdev|stddev|sd|(standard)?deviation|variance|min|max|best|worst"
    "|minimum|maximum|rank|ranking|rang|pvalue|win|ties|losses|wtl|wlt|wdl|wl|wintieloss|overall"
    "|count|better|worse|improvement|observed|wilcoxon)s?(friedman|aligned)?"
    "(rank|ranking|acc|accuracy|error|score)?s?",
    "filler word": "grand|of|no|number|friedman|aligned|arithmetic|geometric|harmonic|weighted"
    "|macro|micro|standard|dev|all|data|sets|datasets|scores?|value|significant|final|relative"
    "|equal|similar|w|t|l|p|1st|first|top",
}


@cache
def _compiled(role: str) -> re.Pattern[str]:
    return re.compile(_PATTERNS[role])


def words(name: str) -> list[str]:
    return _WORD.findall(name.casefold())


@lru_cache(maxsize=2**12)
def spelling(name: str) -> str:
    """Reduce a name so that 'Data set', 'data_set' and 'DATASET:' are the same."""
    return "".join(words(name))


def unprefixed(name: str) -> str:
    """Drop what a tracker puts before a name, as in 'params.model' and 'Key_Run'."""
    return _PREFIX.sub("", name)


def is_logged_setting(name: str) -> bool:
    """Know the prefixes under which trackers keep what a run was given."""
    return _SETTING_PREFIX.match(name) is not None


def means(name: str, role: str) -> bool:
    """Say whether a name, with or without a tracker's prefix, is one of those for `role`."""
    pattern = _compiled(role)
    if pattern.fullmatch(spelling(name)):
        return True
    prefix = role != "row name" and _PREFIX.match(name)
    return bool(prefix and pattern.fullmatch(spelling(name[prefix.end() :])))


def heads_names(name: str) -> bool:
    return any(
        means(name, role) for role in ("dataset", "method", "row name", "abbreviated corner")
    )


def is_statistic(name: str) -> bool:
    return any(means(name, role) for role in ("statistic", "spread", "aside"))


def is_facet(name: str) -> bool:
    """Say whether a name tells which of a method's numbers this is: 'Mean', 'F1' or 'Test'."""
    return is_statistic(name) or means(name, "data part") or direction_of(name) is not None


def is_summary(name: str) -> bool:
    """Know 'Avg. rank', 'Grand Total' and 'Mean (small sets)', but not 'mean_shift'."""
    parts = words(name)
    lettered = filter(str.isalpha, {*parts, "".join(parts)})
    if not any(map(_compiled("summary word").fullmatch, lettered)):
        # pandas calls its margins 'All'. 'ALL' is a leukaemia data set.
        return bool(_TALLY.match(name)) or name in ("All", "All datasets", "All data sets")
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
