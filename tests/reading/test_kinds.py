"""One small table, in each of the ways that people and programs write it."""

import io
import json

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from rankwise.stats import InputError, compare, read_measures, read_results
from support import rankwise

SCORES = {"A": {"iris": 0.95, "wine": 0.7, "zoo": 0.4}, "B": {"iris": 0.9, "wine": 0.8, "zoo": 0.1}}
WIDE = pd.DataFrame(SCORES).rename_axis("dataset")
LONG = WIDE.reset_index().melt("dataset", var_name="method", value_name="accuracy")


def rows(template, joiner="\n"):
    """Fill in each data set's name {d}, its number {n}, and the scores {a} and {b}."""
    lines = (
        template.replace("{d}", d)
        .replace("{n}", str(n))
        .replace("{a}", str(a))
        .replace("{b}", str(b))
        for n, (d, a, b) in enumerate(WIDE.itertuples(), 1)
    )
    return "\n" + joiner.join(lines) + "\n"


def runs(template):
    """Write two runs {r} of each method {m}, whose scores {s} average to the table's."""
    return "\n" + "".join(
        template.format(d=d, m=m, r=r, s=round(score + shift, 2), i=2 * i + r) + "\n"
        for i, (d, m, score) in enumerate(LONG.itertuples(index=False))
        for r, shift in enumerate((-0.02, 0.02))
    )


PLAIN = "dataset,A,B" + rows("{d},{a},{b}")
WITH_SPREAD = {
    "plus-minus": "dataset,A,B" + rows("{d},{a} ± 0.01,{b}+/-0.02"),
    "brackets": "dataset,A,B" + rows("{d},{a} (0.01) +,**{b}(.02)**"),
    "on the next row": "dataset,A,B" + rows("{d},{a},{b}\n,(0.01),±0.02"),
    "pasted on the next line": "Data A B" + rows("{d} {a} {b}\n(0.01) (0.02)") + "7",
    "own macro": r"Data & \A & \B \\" + rows(r"{d} & \res{{a}}{0.01} & \res{{b}}{0.02}\best\\"),
    "flat columns": "dataset,A_mean,A_std,B_mean,B_std" + rows("{d},{a},0.01,{b},0.02"),
    "spread columns last": "dataset,A,B,std A,std B" + rows("{d},{a},{b},0.01,0.02"),
    "repeated SD": "dataset,A,SD,B,SD" + rows("{d},{a},0.01,{b},0.02"),
    "two rows": ",A,,B,\nData set,Mean,SD,Mean,SD" + rows("{d},{a},0.01,{b},0.02"),
    "two rows, corner above": "Data set;A;;B;\n;Avg.;Std.;Avg.;Std."
    + rows("{d};{a};0.01;{b};0.02"),
    "statistic above": "x,mean,mean,std,std\ndataset,A,B,A,B" + rows("{d},{a},{b},0.01,0.02"),
    "pandas": "method,A,A,B,B\n,mean,std,mean,std\ndataset,,,," + rows("{d},{a},0.01,{b},0.02"),
    "statistics in rows": "Function,,A,B" + rows("{d},Mean,{a},{b}\n,Std,0.01,0.02\n,Rank,1,2"),
    "spreads as rows": "dataset,A,B" + rows("{d} mean,{a},{b}\n{d} std,0.01,0.02"),
    "long": "dataset,method,acc_mean,acc_std" + rows("{d},A,{a},0.01\n{d},B,{b},0.02"),
    "long, grouped": ",,acc,acc\n,,mean,std\ndataset,method,,"
    + rows("{d},A,{a},0.01\n{d},B,{b},0.02"),
    "pasted": "Table 2: Results on 3 sets\nData set A B" + rows("{d} {a} ± 0.01 {b} (0.02) +"),
    "pasted marks": "Problem A B" + rows("{d} {a} (1e-2) - {b} (2e-2) =") + "+/-/= 0/3/0 0/0/3",
    "pasted, two rows": "Data set A B\nMean SD Mean SD" + rows("{d} {a} 0.01 {b} 0.02"),
    "pasted statistics": "Function A B" + rows("{d} Mean {a} {b}\nStd 0.01 0.02"),
    "PlatEMO": "Problem,N,M,D,FE,A,B"
    + rows("{d},100,3,1{n},10000,{a}e+0 (1.00e-2) -,{b}e+0 (2.00e-2)")
    + "+/-/=,,,,,0/3/0,",
    "PlatEMO's LaTeX": r"\begin{tabular}{ccccc}\toprule Problem&$M$&$D$&A&B\\\midrule"
    + rows(r"\multirow{1}{*}{{d}}&2&30&{a} (1e-2) $\approx$&\hl{{b} (2e-2)}\\\hline")
    + r"\multicolumn{3}{c}{$+/-/\approx$}&0/0/3&\\\bottomrule\end{tabular}",
    "jMetal's LaTeX": r"\begin{tabular}{lll}\hline & A & B\\\hline"
    + rows(r"{d} & \cellcolor{gray95}$ {a}e+00_{ 1.0e-02}$ & $ {b}e+00_{ 2.0e-02}$ \\")
    + r"\end{tabular}",
    "small print": r"Data & A & B \\"
    + rows(r"{d} & {a}{\tiny$\pm$0.01} & \textbf{{b}}\sd{0.02}\\"),
    "LaTeX, two rows": r"\multirow{2}{*}{Data} & \multicolumn{2}{c}{A} & \multicolumn{2}{c}{B}\\"
    + r"\cmidrule(lr){2-3} & Mean & Std & Mean & Std \\[2pt]"
    + rows(r"{d} & {a} & 0.01 & {b} & 0.02 \\ % 1 & 2"),
    "Markdown": "| | A | B |\n|:--|--:|--:|"
    + rows("| {d} | **{a}** ± 0.01 | {b}<sub>0.02</sub> |"),
}
WITHOUT_SPREAD = {
    "ranks in brackets": "dataset,A,B" + rows("{d},{a} (1),{b} (2)") + "average rank,1.3,1.7",
    "marks": "dataset,A,B" + rows("{d},{a}*,{b} † "),
    "marks in columns": "Dataset,A,B," + rows("{d},{a},{b},v") + "(v/ /*),,,(3/0/0)",
    "ranks in columns": "dataset,A,Rank,B,Rank" + rows("{d},{a},1,{b},2"),
    "melted": "dataset,variable,value" + rows("{d},A,{a}\n{d},B,{b}"),
    "R": '"A" "B"' + rows('"{d}" {a} {b}'),
    "Weights & Biases' API": ",summary,config,name"
    + runs(
        """{i},"{{'f1': {s}, 'x': nan, '_step': 9}}","{{'task': '{d}', 'model': '{m}', """
        """'seed': {r}}}",run"""
    ),
    "coloured": PLAIN.replace("iris,0.95", "\x1b[1miris\x1b[0m,\x1b[1;32m0.95\x1b[m"),
    "fenced": f"```csv\n{PLAIN}```\n",
    "full width": PLAIN.replace("0.95", "\uff10\uff0e\uff19\uff15"),
    "long with a total": LONG.to_csv(index=False) + ",Total,3.85",
    "powers of ten": "dataset,A,B" + rows("{d},{a}×10⁰,{b} x 10^0"),
    "quartiles": "dataset;A;B" + rows("{d};{a} [0.1, 1.0] ≈;{b} [0.0, 0.9] −"),
    "units below": "dataset,A,B\n,(%),(%)" + rows("{d},{a},{b}"),
    "metric above": "dataset,Accuracy,\n,A,B" + rows("{d},{a},{b}"),
    "pivot": "method,A,B\ndataset,," + rows("{d},{a},{b}"),
    "title with commas": "Results, all runs, final\n" + PLAIN,
    "Excel's hint": "sep=;\n" + PLAIN.replace(",", ";").replace(".", ","),
    "descriptions": "No.,Data set,#Ex.,Classes,Domain,A,B,Best"
    + rows("{n},{d},15{n},3,bio,{a},{b},A"),
    "summary columns": "dataset,A,B,Max,Rank\niris,.95,.9,.95,1\nwine,.7,.8,.8,2\nzoo,.4,.1,.4,3",
    "footers": PLAIN + "Media,0.68,0.6\nOurs vs.,-,2/0/1\n",
    "sections": "dataset,A,B\nSmall data sets,," + rows("{d},{a},{b}"),
    "merged names": "dataset,method,f1" + rows("{d},A,{a}\n,B,{b}"),
    "runs across": "dataset,A_run1,A_run2,B_run1,B_run2" + rows("{d},{a},{a},{b},{b}"),
    "folds across": "dataset,method,Fold 1,Fold 2,Mean" + rows("{d},A,{a},{a},9\n{d},B,{b},{b},9"),
    "blanks": "dataset A B" + rows("{d} {a} {b}") + "Average 0.68 0.60\nWins 2",
    "blanks, commas": "Conjunto A B" + rows("{d} {a} {b}").replace(".", ","),
    "blanks, long": "dataset method seed accuracy" + runs("{d} {m} {r} {s}"),
    "printed frame": WIDE.to_string(),
    "printed long frame": LONG.to_string(),
    "bars": "+--+--+--+\n| dataset | A | B |\n+==+==+==+" + rows("| {d} | {a} | {b} |\n+--+--+--+"),
    "box": "┃ dataset ┃ A ┃ B ┃\n┡━━━╇━━━╇━━━┩" + rows("│ {d} │ {a} │ {b} │"),
    "Markdown without edges": "a | b\n\nData | *A* | [B](x)\n--- | --- | ---"
    + rows("`{d}` | {a} | {b}"),
    "LaTeX traps": r"\begin{tabular}{@{}l*{2}{r}@{}} Data & A~\cite{x1} & \makecell[c]{B\\}\\"
    + rows(r"\textit{{d}} & {a}\phantom{1}\footnote{2} & \textcolor{red!50}{{b}}$^{\dagger}$\\")
    + r"\end{tabular}",
    "longtable": r"\begin{longtable}{lrr}\caption{x}\\ Data & A & B\\\endfirsthead Data & A & B\\"
    + r"\endhead \multicolumn{3}{r}{Continued}\\\endfoot\endlastfoot"
    + rows(r"{d} & {a} & {b} \\")
    + r"\end{longtable}",
    **{
        f"JSON {o}": LONG.to_json(orient=o)
        for o in ("records", "columns", "index", "split", "table")
    },
    "JSON Lines": LONG.to_json(orient="records", lines=True),
    "JSON lists": json.dumps(LONG.to_dict("list")),
    "JSON with folds": "["
    + rows(
        '{"data": "{d}", "model": "A", "f1": [{a}, {a}]},'
        '{"data": "{d}", "model": "B", "f1": [{b}, {b}]}',
        ",",
    )
    + "]",
    "JSON nested": runs(
        '{{"config": {{"dataset": "{d}", "model": "{m}", "seed": {r}, "lr": 0.1}},'
        '"summary": {{"acc": {s}}}}}'
    ),
    "Parquet": LONG.to_parquet(),
    "Parquet with an index": WIDE.to_parquet(),
    "jMetal": "Algorithm,Problem,IndicatorName,ExecutionId,IndicatorValue"
    + runs("{m},{d},HV,{r},{s}"),
    "log": runs("dataset={d} model='{m}', seed={r} acc={s}"),
    "Neptune": "sys/id,sys/state,sys/failed,sys/running_time,parameters/dataset,parameters/model,"
    "parameters/seed,test/f1" + runs("X-{i},Inactive,False,{i}.5,{d},{m},{r},{s}"),
    "Ray Tune": "acc,training_iteration,trial_id,time_total_s,pid,config/task,config/model,logdir"
    + runs("{s},1{r},a_{i},{i}.5,9{i},{d},{m},x{i}"),
    "copied from a notebook": "\t\tf1\ndataset\tmethod\t" + rows("{d}\tA\t{a}\n\tB\t{b}"),
    "tsml": "Estimators:,A,B" + rows("{d},{a},{b}"),
    "Weka": "Key_Dataset,Key_Run,Key_Scheme,Key_Scheme_options,Number_correct,Percent_correct"
    + runs("{d},{r},{m},'-R 1,2 -A \\'x\\'',{i},{s}"),
    "Weka's ARFF": "@relation x\n@attribute Key_Dataset {a,b}\n@attribute Key_Fold {1,2}\n"
    "@attribute Key_Scheme {A,B}\n@attribute Percent_correct numeric\n\n@data"
    + runs("{d},{r},{m},{s}"),
    "cross_validate": ",fit_time,score_time,test_score,dataset,model"
    + runs("{i},.{i},.1,{s},{d},{m}"),
    "MLflow, a parent run": "run_id,experiment_id,status,metrics.f1,params.dataset,params.model,"
    "params.lr" + runs("r{i},1,FINISHED,{s},{d},{m},0.1") + "r99,1,FINISHED,,,,",
}


@pytest.mark.parametrize("kind", WITH_SPREAD)
def test_a_printed_spread_is_kept(read, kind):
    scores = read(WITH_SPREAD[kind])
    assert scores.table.to_dict() == SCORES
    assert scores.spread.to_numpy().tolist() == [[0.01, 0.02]] * 3
    assert scores.runs is None


@pytest.mark.parametrize("kind", WITHOUT_SPREAD)
def test_the_same_table(read, kind):
    scores = read(WITHOUT_SPREAD[kind])
    assert scores.table.round(12).to_dict() == SCORES
    assert scores.spread is None or scores.runs is not None


SWEEP = "dataset,method,run,{},accuracy" + runs("{d},{m},{i},0.{r}1,{s}")
METRICS = ",A,,B,\ndataset,Acc,Time,Acc,Time" + rows("{d},{a},5.5,{b},6.5")
CEC = ",,A,,,B,\nF,Best,Mean,Std,Best,Mean,Std" + rows("{d},1.0,{a},0.1,1.0,{b},0.1")
TEN = "dataset,A,B\n" + "".join(f"d{i},0.{700 + 23 * i},0.{900 - i**2}\n" for i in range(9))


@pytest.mark.parametrize(
    ("content", "message", "options"),
    [
        (METRICS, "'Acc' and 'Time' with --score", {"score": "acc"}),
        (METRICS.replace("Acc", "Foo").replace("Time", "Bar"), "--score", {"score": "Foo"}),
        ("dataset,A_f1,A_auc,B_f1,B_auc" + rows("{d},{a},1,{b},1"), "--score", {"score": "f1"}),
        (
            ",A,,,,B,,,\n,Tra,,Tst,,Tra,,Tst,\nData"
            + ",Mean,SD" * 4
            + rows("{d},1,.1,{a},.2,1,.1,{b},.3"),
            "'Tra' and 'Tst'",
            {"score": "Tst"},
        ),
        (CEC, "'Best' and 'Mean'", {"score": "Mean"}),
        (json.dumps(SCORES), "--method-column outer", {"method_column": "outer"}),
        (json.dumps(WIDE.T.to_dict()), "outer keys", {"method_column": "inner"}),
        (rows("{d},{a},{b}"), "--names", {"names": "A,B"}),
        (rows("{d} {a} {b}"), "--names", {"names": "A,B"}),
        ("Ours Random Forest" + rows("{d} {a} {b}"), "--names", {"names": "A,B"}),
        (SWEEP.format("lr"), "differ in 'lr'.*sweep", {"exclude": "lr"}),
        (
            "task,model,trial,drawn,f1" + runs("{d},{m},{i},0.{i}7,{s}"),
            "differ in 'drawn'",
            {"exclude": "drawn", "score": "f1"},
        ),
        (SWEEP.format("wobble"), "differ in 'wobble'", {"exclude": "wobble", "score": "accuracy"}),
        (f"# One\n{WITH_SPREAD['Markdown']}\n# Two\n|a|b|\n|-|-|\n|1|2|", "--sheet", {"sheet": 1}),
        (
            "dataset,method,seed,acc,error" + runs("{d},{m},{r},{s},") + "zoo,B,2,0.0,MemoryError",
            "--failed-runs",
            {"failed_runs": "skip"},
        ),
        (
            "dataset,method,seed,state,acc\nzoo,B,0,crashed,?!" + runs("{d},{m},{r},ok,{s}"),
            "--failed-runs skip",
            {"failed_runs": "skip"},
        ),
        (
            "dataset,method,seed,created,acc"
            + runs("{d},{m},{r},2025-02-01,{s}")
            + "zoo,B,0,2025-01-01,0",
            "--reruns latest",
            {"reruns": "latest"},
        ),
    ],
)
def test_a_refusal_shows_the_option_that_settles_it(read, content, message, options):
    with pytest.raises(InputError, match=message):
        read(
            content, **{key: options[key] for key in options if key == "score" and len(options) > 1}
        )
    assert read(content, **options).table.round(12).to_dict() == SCORES


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (TEN + "Keskiarvo,0.792,0.877", "Keskiarvo"),
        (TEN + "R,1.89,1.11", "R"),
        (TEN + "Victories,1,8", "Victories"),
        (TEN + "Average,0.792,0.877\nvs. A,0.000,0.085", "vs. A"),
    ],
)
def test_a_footer_is_known_by_its_numbers_or_place(read, content, name):
    with pytest.raises(InputError, match=f"--exclude '{name}'"):
        read(content)
    assert len(read(content, exclude=name).table) == 9
    assert name in read(content, keep=name).table.index


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("dataset,accuracy,f1" + rows("{d},{a},{b}"), "look like metrics"),
        ("dataset,fold,k,accuracy" + rows("{d},1,3,{a}\n{d},2,5,{b}"), "look like metrics"),
        ("x,A,B\naccuracy,.9,.8\nrecall,.7,.6\ntime,3,4", "look like metrics"),
        ("dataset,A,B,Größe" + rows("{d},9{a},8{b},15{n}0"), "--exclude 'Größe'"),
        ("dataset,A,B,Δ\nx,1.5,2.5,7.1\ny,2.5,1.5,8.1", "--exclude 'Δ'"),
        ("dataset,A,B,A-B\nx,.95,.9,.05\ny,.7,.8,-.1\nz,.4,.1,.3", "--exclude 'A-B'"),
        ("dataset,A,A_time,B,B_time" + rows("{d},{a},1.5,{b},2.5"), "--exclude 'A_time,B_time'"),
        (PLAIN + "Time (s),12.5,30.1", "--exclude 'Time \\(s\\)'"),
        ("dataset,A,B\nx,95.1,.9\ny,70.2,.8\nz,40.3,.1", "look like percentages"),
        ("Data A B" + rows("{d} {a} {b}") + "Data B A\ncar 0.5 0.6", "one table at a time"),
        ("dataset A B" + rows("{d} {a} {b}") + "car 0.5", "'car'"),
        ("dataset A B" + rows("{d} {a} {b}") + "car 0.5 0.6 0.7", "'car'"),
        ("dataset A B" + rows("{d} {a} {b}") + "car 0.5 O.6", "'B' on 'car' is 'O.6'"),
        ("dataset A B" + rows("{d} {a} {b}") + "car 0.8l 0.6", "'A' on 'car' is '0.8l'"),
        ("dataset,A,B" + rows("{d},{a}s,{b}ms"), "one unit"),
        ("dataset,A,B" + rows("{d},{a},<{b}"), "'<0.9'"),
        ('{"iris": {"A": 1, "A": 2}}', "'A' appears twice"),
        ('[{"dataset": "x",]', "line 1, column 18"),
        (r"a & b \\ x & {1 \\ y & 2 \\", "never closed"),
        (runs("task={d} model={m} f1={s}") + "task=big cat model=A f1=1", "'task=big cat"),
        ("%PDF-1.7", "is a PDF"),
    ],
)
def test_what_cannot_be_read_safely_is_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_symbol_in_utf_8_is_not_taken_for_two_letters(read):
    assert list(read("dataset,A,B,Ψ" + rows("{d},{a},{b},0.5")).table) == ["A", "B", "Ψ"]


def test_what_a_run_measured_is_no_setting(read):
    content = "dataset,method,seed,leaves,f1" + runs("{d},{m},{r},1{i},{s}")
    assert read(content, score="f1").table.round(9).to_dict() == SCORES


def test_pasted_names_may_hold_blanks_and_numbers(read):
    header = "Data set   Random Forest   k-NN (k = 3)\n"
    table = read(header + "breast cancer 0.9 OOM\nyeast 3 0.5 0.6\nzoo 0.1 0.2").table
    assert list(table) == ["Random Forest", "k-NN (k = 3)"]
    assert table["Random Forest"].to_dict() == {"breast cancer": 0.9, "yeast 3": 0.5, "zoo": 0.1}


@pytest.mark.parametrize(
    "content",
    [
        "Problem,M,D,A,B\nF1,2,30,1.5,2.5\n,3,30,3.5,4.5\nF2,2,10,5.5,6.5",
        "function,dim,algorithm,error\nF1,2,A,1.5\nF1,3,A,3.5\nF2,2,A,5.5",
    ],
)
def test_a_function_is_another_problem_in_each_dimension(read, content):
    assert read(content).table["A"].to_dict() == {"F1 / 2": 1.5, "F1 / 3": 3.5, "F2 / 2": 5.5}


def test_tiny_errors_are_kept_or_count_as_zero(read):
    content = "function,run,A,B\nf,1,1e-300,9e-9\nf,2,3E-300,1.0000000001e+10\n"
    assert read(content).table.iloc[0].tolist() == [2e-300, 5000000000.5]
    zeroed = read(content, zero_below=1e-8)
    assert zeroed.runs["score"].tolist() == [0, 0, 0, 10000000001]


def test_a_frame_with_several_levels_of_columns():
    frame = pd.concat({"mean": WIDE, "std": WIDE / 10}, axis=1).swaplevel(axis=1)
    scores = read_results(frame)
    assert scores.table.to_dict() == SCORES
    assert scores.spread.to_dict() == (WIDE / 10).to_dict()


def test_a_search_straight_from_scikit_learn():
    from sklearn.datasets import load_iris
    from sklearn.model_selection import GridSearchCV
    from sklearn.neighbors import KNeighborsClassifier

    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 50]}, cv=3)
    found = pd.DataFrame(search.fit(*load_iris(return_X_y=True)).cv_results_)
    for frame in (found, found.assign(dataset="iris")):
        scores = read_results(frame)
        assert scores.table.iloc[0].tolist() == pytest.approx(found["mean_test_score"].tolist())
        assert (scores.folds, len(scores.runs)) == (3, 6)


def by_method(template, header):
    return lambda m: header + rows(template.replace("{s}", "{a}" if m == "A" else "{b}"))


FOLDERS = {
    "one for each method": {f"{m}.csv": by_method("{d},{s}", "dataset,accuracy")(m) for m in "AB"},
    "tsml": {f"{m}_accuracy.csv": by_method("{d},{s},{s}", "Resamples:,0,1")(m) for m in "AB"},
    "one column each": {f"{m}1.csv": by_method("{d},{s}", f"dataset,{m}")(m) for m in "AB"},
    "folders": {f"{m}/results.csv": by_method("{d},1,{s}", "task,seed,f1")(m) for m in "AB"},
    "one for each data set": {
        f"results_{d}.csv": f"Method,F1\nA,{a}\nB,{b}" for d, a, b in WIDE.itertuples()
    },
    "folds of each data set": {
        f"{d}.tsv": f"fold\tA\tB\n1\t{a}\t{b}\n2\t{a}\t{b}" for d, a, b in WIDE.itertuples()
    },
    "one for each seed": {"seed1.csv": PLAIN, "seed2.csv": PLAIN, "README.md": "Hello"},
    "shards": {"x.csv": LONG[:2].to_csv(), "y.json": LONG[2:].to_json(orient="records")},
}


@pytest.mark.parametrize("kind", FOLDERS)
def test_several_files(write, tmp_path, kind):
    paths = [write(content, name) for name, content in FOLDERS[kind].items()]
    assert read_results(tmp_path).table.to_dict() == SCORES
    assert read_results(paths[:2] if "seed" in kind else paths).table.to_dict() == SCORES


def test_folders_of_files_need_to_be_told_apart(write, tmp_path):
    for d, m, score in LONG.itertuples(index=False):
        write(f"fold,accuracy\n1,{score}\n2,{score}", f"{m}/{d}.csv")
    with pytest.raises(InputError, match="--method-column folder"):
        read_results(tmp_path)
    assert read_results(tmp_path, method_column="folder").table.to_dict() == SCORES


def test_files_of_several_metrics_are_not_pooled(write, tmp_path):
    for m in "AB":
        write(by_method("{d},{s},{s}", "folds:,0,1")(m), f"{m}_acc.csv")
        write(by_method("{d},7,8", "folds:,0,1")(m), f"{m}_time.csv")
    with pytest.raises(InputError, match="'acc' and 'time' with --score"):
        read_results(tmp_path)
    assert read_results(tmp_path, score="acc").table.to_dict() == SCORES


def workbook(**sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        for name, frame in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.merge_range(1, 1, 1, 3, "Our results")
            for i, row in enumerate([frame.columns, *frame.to_numpy().tolist()]):
                sheet.write_row(3 + i, 1, row)
    return data.getvalue()


def test_a_sheet_for_each_metric(write):
    path = write(workbook(Accuracy=WIDE.reset_index(), Time=(2 * WIDE).reset_index()), "x.xlsx")
    accuracy, time = read_measures(path, sheets=["accuracy", 2])
    assert (accuracy.table.to_dict(), accuracy.higher_is_better) == (SCORES, True)
    assert (time.measure, time.higher_is_better) == ("Time", False)
    assert read_results(path, score="time").table.equals(time.table)


def test_a_sheet_for_each_method(read):
    sheets = {m: part.drop(columns="method") for m, part in LONG.groupby("method")}
    assert read(workbook(**sheets), "x.xlsx").table.to_dict() == SCORES


def test_several_scores_from_standard_input():
    from click.testing import CliRunner

    from rankwise.cli import main

    arguments = ["compare", "-", "--json", "--score", "Acc", "--score", "Time"]
    done = CliRunner().invoke(main, arguments, input=METRICS)
    found = [(c["measure"], c["methods"]) for c in json.loads(done.stdout)["comparisons"]]
    assert found == [("Acc", ["A", "B"]), ("Time", ["A", "B"])]


def test_it_says_what_it_understood(write):
    content = "Draft\ndataset,#Ex.,A,B" + rows("{d},150,{a},{b}") + "Mean,,0.68,0.6"
    said = " ".join(rankwise("compare", write(content, "error.csv")).stdout.split())
    for part in (
        "3 data sets and 2 methods",
        "'error'",
        "lower is better",
        "'Draft'",
        "'#Ex.'",
        "'Mean'",
    ):
        assert part in said


def test_one_direction_is_never_forced_on_mixed_metrics(write):
    path = write("task,metric,A,B\nx,rmse,1,2\ny,novel,4,3")
    for direction in (None, True):
        with pytest.raises(InputError, match="mix the metrics"):
            compare(path, higher_is_better=direction)


def test_runs_follow_the_table(read):
    scores = read("dataset,method,fold,f1" + runs("{d},{m},{r},{s}") + "car,A,0,1\ncar,A,1,1")
    kept = compare(scores, missing="drop-datasets").scores
    assert (
        kept.runs.groupby(["dataset", "method"])["score"].mean().unstack().round(9).to_dict()
        == SCORES
    )
    assert np.allclose(kept.quartiles[1] - kept.quartiles[0], 0.02)
