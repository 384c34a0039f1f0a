"""What the training commands share: their options and their report."""

import math
from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Any

import typer

from discdash.cli.console import note, note_all, print_json, print_table, progress_bar
from discdash.runs.config import config_from_dict, config_to_dict
from discdash.tasks.registry import task_named

if TYPE_CHECKING:
    from discdash.runs.store import Evaluation, Run

CorpusOption = Annotated[
    str,
    typer.Option(
        help="A corpus's name or path; gum once it is fetched, else sample.", show_default=False
    ),
]
AlsoOption = Annotated[
    list[str] | None,
    typer.Option(help="A further corpus to train on; repeatable.", show_default=False),
]
ShareOption = Annotated[
    int | None, typer.Option(help="Train on this percentage of the documents.  [default: 100]")
]
ShareSeedOption = Annotated[
    int | None, typer.Option(help="Decides which documents those are.  [default: 0]")
]
NetworkOption = Annotated[
    str | None,
    typer.Option(help="Train nothing, and score the run of `discdash relations` with this id."),
]
CvFlag = Annotated[bool, typer.Option("--cv", help="Also cross-validate over documents.")]


def option(text: str, default: str, values: Iterable[str] = ()) -> Any:
    """A setting that is `None` unless given, so that it can come from a preset."""
    listed = f": {', '.join(values)}." if values else ""
    return typer.Option(help=f"{text}{listed}  [default: {default}]", show_default=False)


def train_and_report(task: str, as_json: bool, cv: bool, **options: Any) -> None:
    from discdash.corpus.library import corpus_notes
    from discdash.runs.store import find_run

    config = config_from_dict(task, {k: v for k, v in options.items() if v is not None})
    if config.is_finetuned:
        from discdash.sweeps.forecast import training_notice

        if notice := training_notice(config, cv):
            note(notice)
    with progress_bar() as progress:
        notes = corpus_notes(config.corpus, progress)
        run = stored = find_run(config)
        if run is None or cv:
            from discdash.runs import training

            run = run or training.train(config, progress)
            if cv:
                training.cross_validate(run, progress)
    note_all(notes)
    report(run, as_json, cached=stored is not None)


def report(run: "Run", as_json: bool, corpus_digest: str | None = None, **more: Any) -> None:
    """Print a run's scores on each split of its training corpora, or of the corpus given."""
    from discdash.runs.dependencies import training_digests

    digest = corpus_digest or run.corpus_digest
    evaluations = [each for each in run.evaluations() if each.corpus_digest == digest]
    others = training_digests(run)[1:] if corpus_digest is None else []
    further = [each for each in run.evaluations() if each.corpus_digest in others]
    note_all(run.warnings, "Warning")
    if as_json:
        about = {
            "run": run.id,
            **more,
            "task": run.task,
            "config": config_to_dict(run.config),
            "n_features": run.n_features,
            "chosen": run.chosen,
            "warnings": run.warnings,
        }
        splits = {each.split: run.summary(each.split, digest) for each in evaluations}
        if further:
            about["also"] = {
                name: {x.split: run.summary(x.split, x.corpus_digest) for x in group}
                for name, group in groupby(further, key=lambda each: each.corpus)
            }
        print_json(about | {name: scores for name, scores in splits.items() if name not in about})
        return
    cached = ", cached" if more.get("cached") else ""
    print(f"{run.label}\nRun {run.id}{cached}; {run.n_features:,} features")
    held_out = [each for each in evaluations + further if corpus_digest or each.split != "train"]
    for evaluation in held_out or evaluations:
        print()
        _print_scores(run, evaluation)


def _print_scores(run: "Run", evaluation: "Evaluation") -> None:
    """Print each sense's score, if the headline metric is their mean, and then every metric."""
    from discdash.tasks.scoring import Scorer

    task = task_named(run.task)
    predictions = run.predictions(evaluation.split, evaluation.corpus_digest)
    titles = {name: each.title for name, each in task.metrics.items()}
    titles[task.headline] = task.headline_of(predictions, run.labels)
    rows = []
    for row in Scorer(task, run.labels).scores(predictions).to_dict("records"):
        if row["metric"] in titles:
            name = titles[row["metric"]]
        elif row["metric"] == task.metrics[task.headline].per_sense and row["n"]:
            name = f"{row['sense']} {titles[task.headline].removeprefix('mean ')}"
        else:
            continue
        baseline = "" if math.isnan(row["baseline"]) else row["baseline"]
        interval = f"{row['low']:.1f} to {row['high']:.1f}"
        rows.append([name, row["value"], interval, row["n"], baseline])
    place = f"{evaluation.corpus} {evaluation.split}"
    print_table([place, "score", "95% interval", "n", "baseline"], rows)
