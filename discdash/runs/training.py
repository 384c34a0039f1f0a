"""From a config to a stored run, and further evaluations of it."""

import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd
from filelock import FileLock, Timeout
from threadpoolctl import threadpool_limits

from discdash.collector import collector_paused
from discdash.corpus.library import load_corpus
from discdash.corpus.model import Corpus, Document
from discdash.corpus.parses import with_predicted_syntax
from discdash.corpus.predicted import prediction_warning
from discdash.corpus.statistics import duplicate_warning
from discdash.errors import DiscdashError
from discdash.files.paths import cache_dir
from discdash.progress import Progress, silent, stage
from discdash.representations.library import representation_names
from discdash.runs.dependencies import current_config, own_corpus_name, reproducing_config
from discdash.runs.folds import FOLDS, hold_out_dev, partition, without
from discdash.runs.identity import run_id
from discdash.runs.mismatches import mixing_warnings
from discdash.runs.store import Run, find_run, save_run
from discdash.runs.training_data import (
    as_trained_on,
    joined_splits,
    training_obstacle,
    whole_splits,
)
from discdash.tasks.config import Config
from discdash.tasks.model import Model
from discdash.tasks.registry import task_named

CROSS_VALIDATION = "cv"
FOLDED_SPLITS = ("train", "dev", "test")


def corpus_for(config: Config, corpus: str | None = None, progress: Progress = silent) -> Corpus:
    """The config's corpus, or another, with the syntax that the run sees."""
    loaded = load_corpus(corpus or config.corpus, progress)
    return with_predicted_syntax(loaded, progress) if config.uses_parser else loaded


def own_corpus(run: Run) -> Corpus:
    """The corpus that a run was trained on, under whatever name it now has."""
    return corpus_for(run.config, own_corpus_name(run))


@contextmanager
def _exclusively(name: str, progress: Progress) -> Iterator[Path]:
    """Hold the lock `name`, and yield a checkpoint folder that is kept if the work fails."""
    lock = FileLock(cache_dir("locks") / f"{name}.lock")
    while True:
        try:
            lock.acquire(timeout=0.5)
            break
        except Timeout:
            progress(0, "Waiting for another process that is doing the same work")
    try:
        yield (checkpoints := cache_dir("checkpoints") / name)
        shutil.rmtree(checkpoints, ignore_errors=True)
    finally:
        lock.release()


def _fit(
    checkpoints: Path,
    config: Config,
    splits: tuple[list[Document], list[Document]],
    language: str,
    progress: Progress,
) -> Model:
    model_class = task_named(config.task).model_class(config)
    # One thread gives the same result on any machine, and leaves other cores to other runs.
    with threadpool_limits(1, "blas"):
        return model_class.fit(config, *splits, language, progress, checkpoints)


def train(config: Config, progress: Progress = silent) -> Run:
    """The stored run, trained first if it is not there."""
    corpus = load_corpus(config.corpus, stage(progress, 0, 0.05))
    if run := find_run(config):
        return run
    if reason := training_obstacle(config):
        raise DiscdashError(reason)
    also = tuple(load_corpus(name).name for name in config.also)
    config = replace(config.canonical().with_resources(_absolute), corpus=corpus.name, also=also)
    identifier = run_id(config)
    with _exclusively(identifier, progress) as checkpoints, collector_paused():
        return find_run(config) or _train(identifier, config, checkpoints, progress)


def _absolute(kind: str, name: str) -> str:
    """A path made absolute, so that the run works from any folder."""
    path = Path(name).expanduser()
    return str(path.resolve()) if name not in representation_names() and path.exists() else name


def _train(identifier: str, config: Config, checkpoints: Path, progress: Progress) -> Run:
    started = time.perf_counter()
    corpus = corpus_for(config, progress=stage(progress, 0.05, 0.1))
    warnings = [warning] if (warning := duplicate_warning(corpus)) else []
    others = [corpus_for(config, name, stage(progress, 0.05, 0.1)) for name in config.also]
    warnings += mixing_warnings(config, [corpus, *others])
    warnings += filter(None, map(prediction_warning, [corpus, *others]))
    warnings += _unscored_splits(config, corpus)
    training, dev = own = whole_splits(corpus)
    if config.network:  # it learns nothing, and takes only the corpus's labels
        own = training or list(corpus.documents), dev
    elif not corpus.split("dev"):
        tuned_on = "its one training document" if training is dev else "a sixth of train, held out"
        warnings.append(f"The corpus has no dev split, so settings were tuned on {tuned_on}.")
    splits = joined_splits(config, own, others)
    model = _fit(checkpoints, config, splits, corpus.language, stage(progress, 0.1, 0.85))
    predictions, *elsewhere = (
        _predict_splits(model, config, as_trained_on(each, config), stage(progress, 0.85, 1))
        for each in (corpus, *others)
    )
    if unlearned := sorted(_gold_labels(config, predictions) - set(model.labels)):
        warnings.append(
            f"No training example has the sense {', '.join(unlearned)}: it has no classifier, "
            "and its examples count as errors."
        )
    seconds = time.perf_counter() - started
    run = save_run(
        identifier,
        config,
        corpus,
        model.labels,
        predictions,
        model,
        seconds=seconds,
        warnings=warnings,
    )
    for other, tables in zip(others, elsewhere, strict=True):
        for split, table in tables.items():
            run.add_evaluation(other, split, table)
    return run


def _predict_splits(
    model: Model, config: Config, corpus: Corpus, progress: Progress, is_trained_on: bool = True
) -> dict[str, pd.DataFrame]:
    splits = [split for split in corpus.splits if not config.seen_reason(corpus.split(split))]
    if is_trained_on and not config.scores_training_split and splits != ["train"]:
        splits = [split for split in splits if split != "train"]
    tables = {}
    for at, split in enumerate(splits):
        progress(at / len(splits), f"Predicting {split}")
        step = stage(progress, at / len(splits), (at + 1) / len(splits))
        table = model.predict(corpus.split(split), step)
        if len(table):
            tables[split] = table
    return tables


def _unscored_splits(config: Config, corpus: Corpus) -> Iterator[str]:
    for split in corpus.splits:
        if reason := config.seen_reason(corpus.split(split)):
            yield f"The split {split} of {corpus.name} is not scored. {reason}"


def evaluate(run: Run, corpus: str, progress: Progress = silent) -> Corpus:
    """Score a run on every split of another corpus, which is returned."""
    other = load_corpus(corpus, stage(progress, 0, 0.1))
    reasons = {split: run.config.seen_reason(other.split(split)) for split in other.splits}
    if all(reasons.values()):
        raise DiscdashError(reasons[other.splits[0]])
    if all(reason or run.has(split, other.digest) for split, reason in reasons.items()):
        return other
    if reason := run.config.scoring_obstacle(other):
        raise DiscdashError(reason)
    parsed = corpus_for(run.config, corpus, stage(progress, 0.1, 0.5))
    tables = _predict_splits(run.model(), run.config, parsed, stage(progress, 0.5, 1), False)
    if not tables:
        raise DiscdashError(f"{other.name} has no examples of the kind that this run classifies.")
    if (senses := _gold_labels(run.config, tables)) and senses.isdisjoint(run.labels):
        raise DiscdashError(
            f"{other.name} has the senses {', '.join(sorted(senses))}, and this run knows "
            f"none of them: it predicts {', '.join(run.labels)}."
        )
    for split, table in tables.items():
        run.add_evaluation(other, split, table)
    return other


def _gold_labels(config: Config, tables: Mapping[str, pd.DataFrame]) -> set[str]:
    if not task_named(config.task).predicts_labels:
        return set()
    return {label for table in tables.values() for label in table["gold"].unique()}


def cross_validate(run: Run, progress: Progress = silent) -> None:
    """Add pooled out-of-fold predictions. Each fold does all its own fitting and tuning."""
    if run.imported:
        raise DiscdashError(f"{run.label} was imported as predictions and cannot be retrained.")
    with _exclusively(f"{run.id}-cv", progress) as checkpoints:
        if run.has(CROSS_VALIDATION):
            if "fold" not in run.predictions(CROSS_VALIDATION):
                raise DiscdashError(
                    f"{run.corpus_name} has a split called cv, the name of cross-validation's "
                    "scores. Remove the corpus and add it again, which renames that split."
                )
            return
        corpus = own_corpus(run)
        config = reproducing_config(run) if run.config.also else current_config(run)
        documents = [each for each in corpus.documents if each.split in FOLDED_SPLITS]
        if len(documents) < FOLDS:
            raise DiscdashError(
                f"Cross-validation needs {FOLDS} documents, and {corpus.name} has {len(documents)}."
            )
        if reason := config.seen_reason(documents):
            raise DiscdashError(f"{run.label} cannot be cross-validated. {reason}")
        others = [corpus_for(config, name) for name in config.also]
        tables, columns = [], list(run.predictions(run.evaluations()[0].split).columns)
        for at, fold in enumerate(partition(documents, FOLDS)):
            step = stage(progress, at / FOLDS, (at + 1) / FOLDS, f"Fold {at + 1} of {FOLDS}: ")
            splits = joined_splits(config, hold_out_dev(without(documents, fold)), others)
            model = _fit(checkpoints / str(at), config, splits, corpus.language, step)
            # A fold whose training part lacks a rare sense never predicts it.
            table = task_named(run.task).completed(model.predict(fold), run.labels)
            tables.append(table[columns].assign(fold=at))
        run.add_evaluation(corpus, CROSS_VALIDATION, pd.concat(tables, ignore_index=True))
