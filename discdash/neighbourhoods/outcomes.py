"""How a run answered on each use."""

from collections.abc import Sequence

import pandas as pd

from discdash.corpus.model import Corpus, Relation, Span, runs_of
from discdash.evaluation.slices import is_error
from discdash.neighbourhoods.uses import Use, use_of
from discdash.runs.store import Run
from discdash.tasks.registry import task_named

RIGHT, UNSCORED = "right", "not scored"


def held_out_splits(run: Run, corpus: Corpus) -> list[str]:
    """Cross-validation scores every document. Without it, the training split is left out."""
    splits = [each.split for each in run.evaluations() if each.corpus_digest == corpus.digest]
    return ["cv"] if "cv" in splits else [split for split in splits if split != "train"]


def outcomes_of(run: Run, corpus: Corpus, uses: Sequence[Use]) -> list[str]:
    """For each use: RIGHT, the task's name for the run's error, or UNSCORED."""
    task = task_named(run.task)
    tables = [run.predictions(split, corpus.digest) for split in held_out_splits(run, corpus)]
    table = pd.concat(tables, ignore_index=True)
    table = task.with_outcomes(table[table["doc"].isin({use.document.id for use in uses})])
    found: dict[tuple[str, str, Span], str] = {}
    for row, is_wrong in zip(table.to_dict("records"), is_error(table), strict=True):
        document = corpus.by_id[row["doc"]]
        example = task.example(document, row)
        if not isinstance(example, Relation):
            places = [("word", example)]
        elif example.connective_tokens:
            places = [("word", span) for span in runs_of(example.connective_tokens)]
        else:
            gap = use_of(document, example)
            places = [(gap.kind, gap.span)]
        for kind, span in places:
            found.setdefault((document.id, kind, span), row["outcome"] if is_wrong else RIGHT)
    return [found.get((use.document.id, use.kind, use.span), UNSCORED) for use in uses]
