"""A run's predictions as CSV, or in one of its task's own formats."""

import pandas as pd

from discdash.corpus.library import load_corpus
from discdash.corpus.model import Corpus
from discdash.errors import DiscdashError
from discdash.files.spreadsheet import safe_csv
from discdash.runs.store import Run
from discdash.runs.training import CROSS_VALIDATION, FOLDED_SPLITS, own_corpus
from discdash.tasks.registry import task_named
from discdash.tasks.task import Task

AS_EXPORTED = "as_exported"  # a copy of `predicted`, by which an import knows that it was edited


def export_predictions(
    run: Run, extension: str, split: str = "test", corpus: str = "", gold: bool = False
) -> bytes:
    """A file's content. With `gold`, the corpus's own labels on the same rows, to score against.

    `corpus` names another corpus that the run was evaluated on.
    """
    task = task_named(run.task)
    if extension not in task.formats:
        raise DiscdashError(
            f"Predictions of the task {run.task} are not written as {extension!r}. "
            f"Choose from: {', '.join(task.formats)}."
        )
    source = load_corpus(corpus) if corpus else own_corpus(run)
    table = run.predictions(split, source.digest)
    if extension == "csv":
        table = with_texts(table, task, source).assign(**{AS_EXPORTED: table["predicted"]})
        # Excel reads UTF-8 only after a byte-order mark.
        return safe_csv(table).encode("utf-8-sig")
    splits = FOLDED_SPLITS if split == CROSS_VALIDATION else (split,)
    documents = {each.id: each for each in source.documents if each.split in splits}
    lines = task.lines(table, documents, extension, "gold" if gold else "predicted")
    return "".join(f"{line}\n" for line in lines).encode()


def with_texts(table: pd.DataFrame, task: Task, corpus: Corpus) -> pd.DataFrame:
    texts = [task.texts(corpus.by_id[row["doc"]], row) for row in table.to_dict("records")]
    return table.join(pd.DataFrame(texts, index=table.index))
