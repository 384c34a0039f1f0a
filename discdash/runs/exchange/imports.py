"""Another system's predictions, stored as a run with the same rows as a trained one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import fields
from functools import partial

import pandas as pd

from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.library import load_corpus
from discdash.errors import DiscdashError
from discdash.files.storage import digest_of
from discdash.runs.config import config_from_dict, config_to_dict
from discdash.runs.store import Run, list_runs, save_run
from discdash.runs.training import CROSS_VALIDATION
from discdash.tasks.prediction_files import Matching, read_prediction_file
from discdash.tasks.registry import task_named


def import_predictions(
    files: Sequence[SourceFile],
    corpus: str = "",
    label: str = "",
    **settings: object,
) -> Run:
    """Each split that the files touch is scored. The same predictions give the same run.

    Those `settings` that are among the task's `example_settings` say which examples are scored.
    """
    target = load_corpus(corpus)
    read = [read_prediction_file(file) for file in files]
    tasks = {each.task for each in read}
    if len(tasks) != 1:
        raise DiscdashError(
            "A run has one task. Import the files of each task on their own."
            if tasks
            else "There is no file of predictions to import."
        )
    task = task_named(name := str(tasks.pop()))
    own = {setting: settings[setting] for setting in task.example_settings if setting in settings}
    config = config_from_dict(name, {"corpus": target.name, **own})
    matching = Matching(target, partial(_stored_tables, name, target.digest))
    labels, tables = task.imported_tables(read, matching, config)
    content = {split: table.to_csv(lineterminator="\n") for split, table in tables.items()}
    identity = config_to_dict(config) | {"corpus": target.digest}
    for setting in fields(config):
        if setting.metadata.get("added later"):  # and must not change the ids of earlier imports
            del identity[setting.name]
    return save_run(
        digest_of(["imported", identity, content]),
        config,
        target,
        labels,
        tables,
        label=" ".join(label.split()) or files[0].path.stem,
        warnings=matching.warnings(),
    )


def _stored_tables(task: str, corpus_digest: str, split: str) -> Iterator[pd.DataFrame]:
    for run in list_runs(task):
        for each in (split, CROSS_VALIDATION):
            if run.has(each, corpus_digest):
                with suppress(DiscdashError):  # a damaged run
                    yield run.predictions(each, corpus_digest)
