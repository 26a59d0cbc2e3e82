"""The command line, beside Python scripts that do the same with the peers."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from inputs import SHAPES, long_table, mixed_table, numeric_table, score_table
from jobs import OUTPUT, Command
from table import Race, Table

ANALYSIS = """
import autorank, pandas
table = pandas.read_csv("accuracy.csv", index_col=0)
if "seed" in table:
    table = table.groupby(["dataset", "method"])["accuracy"].mean().unstack()
result = autorank.autorank(table, order="descending", force_mode="nonparametric")
"""
REPORT = f"autorank.latex_report(result, figure_path={OUTPUT!r}, complete_document=True)"
# What autorank's report holds: prose, one table and one diagram.
SHORT_REPORT = f"""
from rankwise.reports import Report
from rankwise.stats import compare
report = Report(compare("accuracy.csv"))
parts = (report.text("methods"), report.text("results"), report.table("ranks"))
print(*(part.to_latex() for part in parts))
report.save_figure("ranks", "{OUTPUT}/ranks.pdf")
"""
EDITING = f"""
import pandas
from imblearn.under_sampling import EditedNearestNeighbours
from sklearn.preprocessing import minmax_scale
table = pandas.read_csv("data.csv")
editor = EditedNearestNeighbours(sampling_strategy="all", kind_sel="mode")
editor.fit_resample(minmax_scale(table.drop(columns="label")), table["label"].factorize()[0])
table.take(sorted(editor.sample_indices_)).to_csv("{OUTPUT}/small.csv", index=False)
"""
REGIONS = f"""
import pandas
from imblearn.under_sampling import EditedNearestNeighbours
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.neighbors import KNeighborsClassifier
table = pandas.read_csv("data.csv")
editor = EditedNearestNeighbours(sampling_strategy="all", kind_sel="mode")
X, y = editor.fit_resample(table[["x0", "x1"]].to_numpy(), table["label"].factorize()[0])
model = KNeighborsClassifier(1).fit(X, y)
shown = DecisionBoundaryDisplay.from_estimator(
    model, X, grid_resolution=400, plot_method="pcolormesh", response_method="predict"
)
shown.ax_.scatter(*X.T, c=y)
shown.figure_.savefig("{OUTPUT}/regions.png", dpi=300)
"""
STUDY = """
import autorank, pandas, pathlib
from imblearn import pipeline, under_sampling
from sklearn import model_selection, neighbors, preprocessing
steps = {
    "1nn": "passthrough",
    "wilson": under_sampling.EditedNearestNeighbours(sampling_strategy="all", kind_sel="mode"),
    "tomeklinks": under_sampling.TomekLinks(sampling_strategy="all"),
}
table = pandas.DataFrame()
for path in pathlib.Path("sets").iterdir():
    X = pandas.read_csv(path)
    y = X.pop("label").factorize()[0]
    for name, step in steps.items():
        scale, nearest = preprocessing.MinMaxScaler(), neighbors.KNeighborsClassifier(1)
        scores = model_selection.cross_validate(
            pipeline.make_pipeline(scale, step, nearest), X, y, cv=10, return_train_score=True
        )
        table.loc[path.stem, name] = scores["test_score"].mean()
result = autorank.autorank(table, order="descending", force_mode="nonparametric")
"""
LOADING = """
import gc
gc.disable()
import sklearn.base, numba.core.registry
numba.core.registry.cpu_target.target_context.refresh()
gc.freeze()
"""
FIRST_FIT = "from rankwise.reducers import {0}; {0}().fit([[0], [1], [2], [3]] * 9, [0, 1] * 18)"


def rankwise(line: str) -> Command:
    return Command([shutil.which("rankwise", path=Path(sys.executable).parent), *line.split()])


def python(code: str, **environment: str) -> Command:
    return Command([sys.executable, "-W", "ignore", "-c", code], environment)


LIBRARIES = "loading scikit-learn and numba alone", python(LOADING)


def starting(_: None) -> Iterator[Race]:
    yield Race("Python alone", python(""))
    yield Race("`rankwise --help`", rankwise("--help"))
    for command in ("compare --help", "reduce --help", "methods"):
        yield Race(f"`rankwise {command}`", rankwise(command))
    yield Race("`rankwise demo`", rankwise(f"demo -o {OUTPUT}"))
    yield Race("`rankwise picture`", rankwise(f"picture -o {OUTPUT}/rows.csv"))
    yield Race(
        "`from rankwise.stats import compare`",
        python("from rankwise.stats import compare"),
        {
            "autorank": python("import autorank"),
            "scikit-posthocs": python("import scikit_posthocs"),
        },
    )
    yield Race(
        "`from rankwise.reducers import Wilson`",
        python("from rankwise.reducers import Wilson"),
        {"imbalanced-learn": python("import imblearn.under_sampling")},
        LIBRARIES,
    )
    for method in ("Wilson", "IPADE", "AutoPrototypes"):
        fit = FIRST_FIT.format(method)
        yield Race(f"{method}'s first fit, which compiles", python(fit, NUMBA_CACHE_DIR=OUTPUT))
    yield Race("IPADE's first fit in a later process", python(FIRST_FIT.format("IPADE")))


def comparing(shape: tuple[int, ...]) -> Iterator[Race]:
    if len(shape) == 1:
        long_table(*shape).to_csv("accuracy.csv", index=False)
    else:
        score_table(*shape).to_csv("accuracy.csv")
    analysis, report = ({"autorank": python(code)} for code in (ANALYSIS, ANALYSIS + REPORT))
    yield Race("`compare`", rankwise("compare accuracy.csv"), analysis)
    yield Race("Text, a table and a diagram, from Python", python(SHORT_REPORT), report)
    yield Race("`report`", rankwise(f"report accuracy.csv -o {OUTPUT}"), report)


def reducing(rows: int) -> Iterator[Race]:
    output = f"-o {OUTPUT}/small.csv"
    numeric_table(rows).to_csv("data.csv", index=False)
    mixed_table(rows).to_csv("mixed.csv", index=False)
    yield Race(
        "`reduce --method wilson --no-holdout`",
        rankwise(f"reduce data.csv --method wilson --no-holdout {output}"),
        {"imbalanced-learn": python(EDITING)},
        LIBRARIES,
    )
    yield Race("`reduce`, with text and gaps", rankwise(f"reduce mixed.csv {output}"))
    yield Race(
        "`regions --method wilson`",
        rankwise(f"regions data.csv --features x0,x1 --method wilson -o {OUTPUT}/regions.png"),
        {"scikit-learn": python(REGIONS)},
        LIBRARIES,
    )


def studying(rows: int) -> Iterator[Race]:
    Path("sets").mkdir(exist_ok=True)
    for seed in range(10):
        numeric_table(rows, seed=seed).to_csv(f"sets/set{seed}.csv", index=False)
    study = f"run sets --methods 1nn,wilson,tomeklinks -o {OUTPUT}"
    peers = {"imbalanced-learn and autorank": python(STUDY + REPORT)}
    yield Race("`run`", rankwise(study), peers)
    yield Race("`run --jobs 2`", rankwise(f"{study} --jobs 2"))


TABLES = [
    Table("Start-up", {"Whole process": None}, starting, grows=False),
    Table("Commands on results", SHAPES, comparing),
    Table(
        "Commands on the largest results",
        {"1,000 × 200": (1000, 200), "100,000 × 10": (100_000, 10), "2,000,000 rows": (2 * 10**6,)},
        comparing,
        grows=False,
    ),
    Table("Commands on data", {"10,000 rows": 10_000, "100,000 rows": 100_000}, reducing),
    Table("Studies of 300 fits", {"Sets of 500 rows": 500, "5,000 rows": 5000}, studying),
]
