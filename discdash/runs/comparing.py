"""Stored runs against one another: their differences, and their errors by group."""

from collections.abc import Mapping, Sequence

import pandas as pd

from discdash.corpus.library import corpus_digest
from discdash.errors import DiscdashError, require_choice
from discdash.evaluation import slices
from discdash.runs.store import Run, open_run
from discdash.tasks.registry import task_named
from discdash.tasks.scoring import Scorer
from discdash.tasks.task import Table, Task
from discdash.tasks.wording import description, listed

TRIVIAL = "trivial"  # in place of a baseline's id


def error_views(task: Task, run_count: int) -> dict[str, str]:
    """The ways of grouping errors, with their titles."""
    names = {"confusion": "Confusion matrix"} if task.predicts_labels else {}
    names |= {view: title for view, (_, title) in task.slicings.items()}
    return names | ({"agreement": "A against B"} if run_count == 2 else {})


def name_of(run: Run) -> str:
    """The run's name in a sentence. `run.label` is the short form, for tables."""
    return f"{run.label} (imported)" if run.imported else description(run.config) or run.label


def stacked(tables: Mapping[str, pd.DataFrame], column: str = "run") -> pd.DataFrame:
    return pd.concat(tables, names=[column]).reset_index(column).reset_index(drop=True)


def opened(
    runs: Sequence[Run | str], split: str, corpus: str
) -> tuple[list[Run], Scorer, dict[str, Table]]:
    """The distinct runs, a scorer for all their labels, and each one's predictions by its id."""
    given = (open_run(each) if isinstance(each, str) else each for each in runs)
    found = list({run.id: run for run in given}.values())
    if not found:
        raise DiscdashError("Name at least one run.")
    if len(tasks := {run.task for run in found}) > 1:
        raise DiscdashError(f"These runs are of different tasks: {', '.join(sorted(tasks))}.")
    task, digest = task_named(found[0].task), corpus_digest(corpus) if corpus else None
    labels = list(dict.fromkeys(label for run in found for label in run.labels))
    tables = {run.id: task.completed(run.predictions(split, digest), labels) for run in found}
    return found, Scorer(task, labels), tables


def compare_runs(
    runs: Sequence[Run | str],
    baseline: Run | str,
    metric: str = "",
    split: str = "test",
    corpus: str = "",
    comparisons: int = 0,
) -> pd.DataFrame:
    """Each run's score minus that of `baseline`: a run, a run's id, or "trivial".

    Intervals are widened for the number of runs, or for `comparisons` if that is more.
    """
    found, scorer, tables = opened(
        runs if baseline == TRIVIAL else [baseline, *runs], split, corpus
    )
    metric = scorer.checked(metric)
    if baseline != TRIVIAL:
        reference = tables.pop(found[0].id)
    elif trivial := scorer.trivial([tables[found[0].id]], metric):
        [reference] = trivial
    else:
        raise DiscdashError(f"These runs hold no trivial baseline for {metric}. Name a run.")
    if not tables:
        raise DiscdashError("Name at least one run besides the baseline.")
    count = max(comparisons, len(tables))
    gaps = {run: scorer.differences(own, reference, metric, count) for run, own in tables.items()}
    return stacked(gaps) if scorer.all_senses else stacked(gaps).drop(columns="sense")


def error_tables(
    ids: Sequence[str], view: str, aspect: str = "", split: str = "test", corpus: str = ""
) -> dict[str, pd.DataFrame]:
    """The `errors` of each run by group, and for two runs their `differences` too."""
    _, scorer, tables = opened(ids, split, corpus)
    task = scorer.task
    require_choice("grouping", view, error_views(task, len(tables)))
    aspects = list(task.aspects(scorer.labels))
    if aspect:
        require_choice("aspect", aspect, aspects)
    part = aspect if aspect in aspects[1:] else None  # the first is the whole answer
    if view == "confusion":
        matrices = {run: slices.confusion(each, scorer.labels) for run, each in tables.items()}
        return {"errors": stacked(matrices)}
    if view == "agreement":
        first, second = paired_outcomes(task, list(tables.values()), part)
        return {"errors": slices.agreement_counts(slices.with_agreement(first, second))}
    by = task.slicings[view][0]
    counts = {
        run: slices.error_counts(task.with_outcomes(x, part), by) for run, x in tables.items()
    }
    found = {"errors": stacked(counts)}
    if len(tables) == 2:
        first, second = paired_outcomes(task, list(tables.values()), part)
        found["differences"] = slices.error_differences(first, second, by, task.key)
    return found


def paired_outcomes(task: Task, two: Sequence[Table], aspect: str | None) -> tuple[Table, Table]:
    first, second = task.paired(*two)
    return task.with_outcomes(first, aspect), task.with_outcomes(second, aspect)


def difference_sentence(differences: pd.DataFrame) -> str:
    """What `slices.error_differences` found, for runs A and B."""
    first, second = (int(differences[column].sum()) for column in ("errors_a", "errors_b"))
    total = first - second
    if not total:
        return f"Runs A and B make the same number of errors, {first:,}."
    worse, better = ("A", "B") if total > 0 else ("B", "A")
    text = (
        f"Run {worse} makes {max(first, second):,} errors and run {better} "
        f"{min(first, second):,}, a difference of {abs(total):,}."
    )
    leading = differences[differences["share"] > 0].head(3)
    gains = zip(leading["group"], leading["difference"].abs(), strict=True)
    return f"{text} Run {better} gains most on {listed(f'“{x}” ({gain})' for x, gain in gains)}."
