"""What the two training commands share: their options and their report."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from discdash.cli.console import note, print_json, print_table, progress_bar

if TYPE_CHECKING:
    from discdash.runs.config import Config
    from discdash.runs.store import Evaluation, Run

CorpusOption = Annotated[
    str,
    typer.Option(
        help="A corpus's name or path; gum once it is fetched, else sample.", show_default=False
    ),
]
CvFlag = Annotated[bool, typer.Option("--cv", help="Also cross-validate over documents.")]


def given(**options: Any) -> dict[str, Any]:
    """The options that the user gave, so that the rest can come from a preset."""
    return {name: value for name, value in options.items() if value is not None}


def train_and_report(config: "Config", as_json: bool, cv: bool = False) -> None:
    from discdash.corpus.library import load_corpus
    from discdash.runs import training
    from discdash.runs.store import find_run

    with progress_bar() as progress:
        corpus = load_corpus(config.corpus, progress)
        stored = find_run(config)
        run = stored or training.train(config, progress)
        if cv:
            training.cross_validate(run, progress)
    for message in corpus.notes:
        note(f"Note: {message}")
    report(run, as_json, cached=stored is not None)


def report(run: "Run", as_json: bool, corpus_digest: str | None = None, **more: Any) -> None:
    """A run's scores on each split of one corpus: its own, unless another is given."""
    from discdash.runs.config import config_to_dict

    digest = corpus_digest or run.corpus_digest
    evaluations = [each for each in run.evaluations() if each.corpus_digest == digest]
    for warning in run.warnings:
        note(f"Warning: {warning}")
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
        print_json(about | {name: scores for name, scores in splits.items() if name not in about})
        return
    cached = ", cached" if more.get("cached") else ""
    print(f"{run.label}\nRun {run.id}{cached}; {run.n_features:,} features")
    held_out = [each for each in evaluations if corpus_digest or each.split != "train"]
    for evaluation in held_out or evaluations:
        print()
        _print_scores(run, evaluation)


def _print_scores(run: "Run", evaluation: "Evaluation") -> None:
    from discdash.evaluation.scores import ALL_SENSES, connective_scores, implicit_scores

    predictions = run.predictions(evaluation.split, evaluation.corpus_digest)
    header = [f"{evaluation.corpus} {evaluation.split}", "score", "95% interval", "n"]
    if run.task == "connectives":
        rows = [_cells(row["metric"], row) for _, row in connective_scores(predictions).iterrows()]
        print_table(header, rows)
        return
    scores = implicit_scores(predictions, run.labels).set_index(["sense", "metric"])
    shown = [(f"{label} F1", label, "f1") for label in run.labels] + [
        ("mean F1", ALL_SENSES, "mean_f1"),
        ("multi-class macro F1", ALL_SENSES, "macro_f1"),
        ("multi-class accuracy", ALL_SENSES, "accuracy"),
    ]
    rows = []
    for name, sense, metric in shown:
        binary = metric in ("f1", "mean_f1")
        baseline = scores["value"][sense, "baseline_f1"] if binary else ""
        rows.append([*_cells(name, scores.xs((sense, metric))), baseline])
    print_table([*header, "all-positive F1"], rows)


def _cells(name: str, score: Any) -> list[object]:
    interval = f"{score['low']:.1f} to {score['high']:.1f}"
    return [name, float(score["value"]), interval, int(score["n"])]
