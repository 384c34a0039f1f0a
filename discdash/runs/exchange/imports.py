"""Another system's predictions, stored as a run with the same rows as a trained one."""

from collections.abc import Sequence

from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.library import load_corpus
from discdash.errors import DiscdashError
from discdash.files.storage import digest_of
from discdash.runs.config import Config, config_from_dict, config_to_dict
from discdash.runs.exchange.connectives import connective_tables
from discdash.runs.exchange.implicit import implicit_tables
from discdash.runs.exchange.prediction_files import Matching, read_prediction_file
from discdash.runs.store import Run, save_run
from discdash.tasks.implicit.config import ImplicitConfig


def import_predictions(
    files: Sequence[SourceFile],
    corpus: str = "",
    label: str = "",
    scope: str = "all",
    level: int = 1,
) -> Run:
    """Each split that the files touch is scored. The same predictions give the same run.

    `scope` and `level` say which relations, and which senses, the predictions are for.
    """
    target = load_corpus(corpus)
    read = [read_prediction_file(file) for file in files]
    tasks = {each.task for each in read}
    if len(tasks) != 1:
        raise DiscdashError(
            "A run has one task. Give the files of relations or those of connectives, not both."
            if tasks
            else "There is no file of predictions to import."
        )
    settings = {"scope": scope, "level": level} if tasks == {"implicit"} else {}
    config: Config = config_from_dict(tasks.pop(), {"corpus": target.name, **settings})
    matching = Matching(target)
    if isinstance(config, ImplicitConfig):
        labels, tables = implicit_tables(read, matching, config)
    else:
        labels, tables = ["connective"], connective_tables(read, matching)
    content = {split: table.to_csv(lineterminator="\n") for split, table in tables.items()}
    identity = config_to_dict(config) | {"corpus": target.digest}
    return save_run(
        digest_of(["imported", identity, content]),
        config,
        target,
        labels,
        tables,
        label=" ".join(label.split()) or files[0].path.stem,
        warnings=matching.warnings(),
    )
