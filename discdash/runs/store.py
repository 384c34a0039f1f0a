"""Runs on disk, shared by the pages, the command line and the API.

A run is a folder: `run.json`, the model's own files, and a Parquet table of per-example
predictions for each evaluation. The folder, and each table added later, appears atomically.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, get_origin

import pandas as pd
from pyarrow import parquet

from discdash.corpus.model import Corpus
from discdash.errors import DiscdashError
from discdash.files.paths import home
from discdash.files.storage import atomic, digest_of, read_json, write_json
from discdash.runs.config import config_from_dict, config_to_dict
from discdash.runs.identity import run_id
from discdash.runs.models import damage_reported, load_model, save_model, with_vectors_found
from discdash.tasks.config import Config
from discdash.tasks.model import Model
from discdash.tasks.registry import task_named
from discdash.tasks.scoring import Scorer

FORMAT = 1
RUN_ID = re.compile(r"[0-9a-f]{16}")


class Evaluation(NamedTuple):
    key: str
    corpus: str
    corpus_digest: str
    split: str


@dataclass(frozen=True, eq=False)
class Run:
    id: str
    config: Config
    label: str
    labels: list[str]
    created: str
    seconds: float
    n_features: int
    chosen: dict[str, Any]
    corpus_name: str
    corpus_digest: str
    language: str
    imported: bool
    warnings: list[str]
    folder: Path

    @property
    def task(self) -> str:
        return self.config.task

    @property
    def examples(self) -> tuple[object, ...]:
        """The settings that choose the examples. Runs that agree on them can be compared."""
        return tuple(getattr(self.config, name) for name in task_named(self.task).example_settings)

    def _table(self, split: str, corpus_digest: str | None) -> Path:
        return _table_path(self.folder, corpus_digest or self.corpus_digest, split)

    def evaluations(self) -> list[Evaluation]:
        """The stored evaluations: first those on the run's own corpus, in the order of splits."""
        found = [_describe(*_stamped(path)) for path in self.folder.glob("evaluations/*.parquet")]
        usual = {"train": 0, "dev": 1, "test": 2}
        return sorted(
            found,
            key=lambda e: (
                e.corpus_digest != self.corpus_digest,
                e.corpus,
                usual.get(e.split, 3),
                e.split,
            ),
        )

    def has(self, split: str, corpus_digest: str | None = None) -> bool:
        return self._table(split, corpus_digest).is_file()

    def was_scored_on(self, corpus_digest: str) -> bool:
        return any(each.corpus_digest == corpus_digest for each in self.evaluations())

    def predictions(self, split: str = "test", corpus_digest: str | None = None) -> pd.DataFrame:
        if not self.has(split, corpus_digest):
            stored = ", ".join(f"{each.corpus} {each.split}" for each in self.evaluations())
            raise DiscdashError(f"Run {self.id} has no scores on {split!r}. It has: {stored}.")
        return _read_table(*_stamped(self._table(split, corpus_digest))).copy(deep=False)

    def summary(self, split: str = "test", corpus_digest: str | None = None) -> dict[str, Any]:
        scorer = Scorer(task_named(self.task), self.labels)
        return scorer.summary(self.predictions(split, corpus_digest))

    def model(self) -> Model:
        if self.imported:
            raise DiscdashError(f"{self.label} was imported as predictions, so it has no model.")
        files = frozenset(map(_stamped, self.folder.glob("[!.]*")))
        config = with_vectors_found(self.config, self.folder)
        return _read_model(self.folder, config, files, digest_of(config.resources()))

    def add_evaluation(self, corpus: Corpus, split: str, predictions: pd.DataFrame) -> None:
        if not self.folder.is_dir():
            raise DiscdashError(f"Run {self.id} was deleted while it was being evaluated.")
        _write_table(self.folder, corpus, split, predictions)


def _stamped(path: Path) -> tuple[Path, int]:
    return path, path.stat().st_mtime_ns


def _table_path(folder: Path, corpus_digest: str, split: str) -> Path:
    # A split's name is the user's text, so it does not go into a file name.
    return folder / "evaluations" / f"{digest_of([corpus_digest, split])}.parquet"


def _write_table(folder: Path, corpus: Corpus, split: str, predictions: pd.DataFrame) -> None:
    table = predictions.reset_index(drop=True)
    table.attrs = {"corpus": corpus.name, "corpus_digest": corpus.digest, "split": split}
    with atomic(_table_path(folder, corpus.digest, split)) as temporary:
        table.to_parquet(temporary, index=False)


@lru_cache(maxsize=256)
def _read_table(path: Path, modified: int) -> pd.DataFrame:
    # pandas' own reader first imports Arrow's data sets, which takes longer than the reading.
    with damage_reported(path.parents[1]), parquet.ParquetFile(path) as file:
        table = file.read(use_threads=False).to_pandas(use_threads=False)
    table.attrs = {}  # pandas would copy them at every operation
    return table


@lru_cache(maxsize=4096)
def _describe(path: Path, modified: int) -> Evaluation:
    with damage_reported(path.parents[1]):
        about = json.loads(parquet.read_schema(path).metadata[b"PANDAS_ATTRS"])
        return Evaluation(path.stem, **about)


@lru_cache(maxsize=4)
def _read_model(folder: Path, config: Config, *versions: object) -> Model:
    return load_model(folder, config)


def run_folder(identifier: str) -> Path:
    if not RUN_ID.fullmatch(identifier):
        raise DiscdashError(f"{identifier!r} is not a run's id. `discdash runs list` shows them.")
    return home() / "runs" / identifier


def stored_folder(identifier: str) -> Path:
    if not (folder := run_folder(identifier)).is_dir():
        raise DiscdashError(f"There is no run {identifier}. `discdash runs list` shows the runs.")
    return folder


def save_run(
    identifier: str,
    config: Config,
    corpus: Corpus,
    labels: Sequence[str],
    predictions: Mapping[str, pd.DataFrame],
    model: Model | None = None,
    *,
    label: str = "",
    seconds: float = 0.0,
    warnings: Sequence[str] = (),
) -> Run:
    """Store a run with its predictions by split.

    A run without a model is an imported one: its `config` only says which task, corpus and
    examples the predictions are for, and its `identifier` is a `digest_of` their content.
    """
    record = {
        "format": FORMAT,
        "task": config.task,
        "method_version": config.method_version,
        "config": config_to_dict(config),
        "label": label or config.label(),
        "labels": list(labels),
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "seconds": round(seconds, 2),
        "n_features": model.n_features if model else 0,
        "chosen": model.chosen if model else {},
        "corpus_name": corpus.name,
        "corpus_digest": corpus.digest,
        "language": corpus.language,
        "imported": model is None,
        "warnings": list(warnings),
    }
    if not (folder := run_folder(identifier)).is_dir():
        with atomic(folder) as temporary:
            if model:
                save_model(model, config, temporary)
            write_json(temporary / "run.json", record)
            for split, table in predictions.items():
                _write_table(temporary, corpus, split, table)
    return open_run(identifier)


def open_run(identifier: str) -> Run:
    return read_run(stored_folder(identifier))


def read_run(folder: Path) -> Run:
    with damage_reported(folder):
        return _read_run(*_stamped(folder / "run.json"))


@lru_cache(maxsize=4096)
def _read_run(path: Path, modified: int) -> Run:
    record = read_json(path)
    if not isinstance(record, dict):
        raise ValueError("run.json holds no record")
    if record.pop("format") > FORMAT:
        raise DiscdashError(f"Run {path.parent.name} needs a newer discdash. Upgrade to open it.")
    del record["method_version"]
    try:
        record["config"] = config_from_dict(record.pop("task"), record["config"])
    except (DiscdashError, AttributeError) as error:
        raise ValueError(error) from error
    run = Run(id=path.parent.name, folder=path.parent, **record)
    for field in fields(run):
        kind: Any = int | float if field.type is float else get_origin(field.type) or field.type
        if not isinstance(value := getattr(run, field.name), kind):
            raise ValueError(f"{field.name} is {json.dumps(value)[:40]} in run.json")
    datetime.fromisoformat(run.created)
    return run


def find_run(config: Config) -> Run | None:
    """The stored run, under the names that `config` uses for the same corpus and vectors."""
    identifier = run_id(config)
    if not run_folder(identifier).is_dir():
        return None
    run = open_run(identifier)
    config = replace(config.canonical(), corpus=config.corpus or run.config.corpus)
    return replace(run, config=config, label=config.label())


def scan_runs() -> tuple[list[Run], list[str]]:
    """The runs, newest first, and a message for each one that cannot be opened."""
    runs, problems = [], []
    for folder in home().glob("runs/[0-9a-f]*"):
        try:
            runs.append(open_run(folder.name))
        except DiscdashError as error:
            problems.append(str(error))
    return sorted(runs, key=lambda run: (run.created, run.id), reverse=True), problems


def list_runs(task: str | None = None) -> list[Run]:
    return [run for run in scan_runs()[0] if task in (None, run.task)]
