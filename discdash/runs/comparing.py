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

TRIVIAL = "trivial"  # in place of a baseline's id


def error_views(task: Task, run_count: int) -> dict[str, str]:
    """The ways of grouping errors, with their titles."""
    names = {"confusion": "Confusion matrix"} if task.predicts_labels else {}
    names |= {view: title for view, (_, title) in task.slicings.items()}
    return names | ({"agreement": "A against B"} if run_count == 2 else {})


def stacked(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables, names=["run"]).reset_index("run").reset_index(drop=True)


def _opened(ids: Sequence[str], split: str, corpus: str) -> tuple[Run, dict[str, Table]]:
    """The first run, and each one's predictions by its id."""
    runs = [open_run(each) for each in ids]
    if len(tasks := {run.task for run in runs}) > 1:
        raise DiscdashError(f"These runs are of different tasks: {', '.join(sorted(tasks))}.")
    digest = corpus_digest(corpus) if corpus else None
    return runs[0], {run.id: run.predictions(split, digest) for run in runs}


def differences(
    ids: Sequence[str],
    baseline: str,
    metric: str = "",
    split: str = "test",
    corpus: str = "",
    comparisons: int = 0,
) -> pd.DataFrame:
    """Intervals are widened for the number of runs, or for `comparisons` if that is more."""
    first, tables = _opened(ids if baseline == TRIVIAL else [baseline, *ids], split, corpus)
    scorer = Scorer(task_named(first.task), first.labels)
    metric = scorer.checked(metric)
    if baseline != TRIVIAL:
        reference = tables.pop(baseline)
    elif trivial := scorer.trivial([tables[first.id]], metric):
        [reference] = trivial
    else:
        raise DiscdashError(f"These runs hold no trivial baseline for {metric}. Name a run.")
    if not tables:
        raise DiscdashError("Name at least one run besides the baseline.")
    count = max(comparisons, len(tables))
    found = {run: scorer.differences(own, reference, metric, count) for run, own in tables.items()}
    return stacked(found) if scorer.all_senses else stacked(found).drop(columns="sense")


def error_counts(
    ids: Sequence[str], view: str, aspect: str = "", split: str = "test", corpus: str = ""
) -> pd.DataFrame:
    first, tables = _opened(ids, split, corpus)
    task = task_named(first.task)
    require_choice("grouping", view, error_views(task, len(tables)))
    aspects = list(task.aspects(first.labels))
    if aspect:
        require_choice("aspect", aspect, aspects)
    part = aspect if aspect in aspects[1:] else None
    if view == "agreement":
        pair = (task.with_outcomes(each, part) for each in task.paired(*tables.values()))
        return slices.agreement_counts(slices.with_agreement(*pair))
    if view == "confusion":
        return stacked({run: slices.confusion(each, first.labels) for run, each in tables.items()})
    by = task.slicings[view][0]
    labelled = {run: task.with_outcomes(each, part) for run, each in tables.items()}
    return stacked({run: slices.error_counts(each, by) for run, each in labelled.items()})
