"""Another system's predictions, stored as a run with the same rows as a trained one."""

from collections.abc import Sequence
from dataclasses import fields, replace

from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.library import load_corpus
from discdash.errors import DiscdashError
from discdash.files.storage import digest_of
from discdash.runs.config import config_from_dict, config_to_dict
from discdash.runs.exchange.exports import AS_EXPORTED
from discdash.runs.exchange.reading import read_prediction_file
from discdash.runs.store import Run, save_run
from discdash.tasks.prediction_files import Matching, PredictionFile, PredictionRow
from discdash.tasks.registry import task_named


def import_predictions(
    files: Sequence[SourceFile],
    corpus: str = "",
    label: str = "",
    **settings: object,
) -> Run:
    """Store the files as a run, scored on each split that they touch. Equal files give one run.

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
    matching = Matching(target)
    labels, tables = task.imported_tables(_following_edits(read, matching), matching, config)
    content = {split: table.to_csv(lineterminator="\n") for split, table in tables.items()}
    identity = config_to_dict(config) | {"corpus": target.digest}
    for setting in fields(config):
        if setting.metadata.get("added later"):  # keeps the ids of earlier imports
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


def _following_edits(files: list[PredictionFile], matching: Matching) -> list[PredictionFile]:
    """Drop the columns `accepted` and `is:SENSE` if `predicted` was edited after the export."""
    records = [record for file in files for record in file.records]
    edited = [
        record
        for record in records
        if {AS_EXPORTED, "predicted"} <= set(record.cells)
        and record.differs("predicted", AS_EXPORTED)
    ]
    names = {name for record in records for name in record.cells}
    outdated = {name for name in names if name == "accepted" or name.startswith("is:")}
    if not edited or not outdated:
        return files
    matching.notes.append(
        f"{edited[0].place}: predicted was edited ({len(edited):,} in all), so every score follows "
        f"it, and {'accepted is' if 'accepted' in outdated else 'the is: columns are'} not read."
    )

    def without_outdated(record: PredictionRow) -> PredictionRow:
        return replace(record, cells={k: v for k, v in record.cells.items() if k not in outdated})

    return [replace(file, records=list(map(without_outdated, file.records))) for file in files]
