"""Before training starts: how many cells can run, and about how long they will take.

Every time estimate comes from here. A task only says what one run costs, in `Task.seconds`.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from statistics import median

from joblib import cpu_count

from discdash.corpus.library import corpus_digest, load_corpus
from discdash.corpus.model import Corpus
from discdash.encoders.weights import local_folder
from discdash.errors import DiscdashError
from discdash.network.named import SECONDS_PER_WORD_READ
from discdash.progress import Progress, duration, silent
from discdash.runs.folds import FOLDS
from discdash.runs.store import find_run, list_runs
from discdash.sweeps.cells import Cell, survey
from discdash.tasks.config import Config
from discdash.tasks.registry import task_named

_RUNS_CONSULTED = 15
_SHORTEST_TIMED = 1.0  # seconds; a shorter run's time says more of imports than of the machine
_SECONDS_TO_START = 3
_HELD_OUT_WORK = 0.15  # the part of a run that does not shrink with the share
_SCORING = 0.2  # the cost of scoring an example, as a share of training on it


@dataclass(frozen=True)
class Forecast:
    cached: int
    waiting: int  # cells that are to be computed
    obstacles: Counter[str]  # the cells that cannot run, by reason
    costs: list[float]  # the seconds of one core that each run needs
    caveats: list[str]  # sentences on what the time leaves out

    @property
    def runnable(self) -> int:
        return self.cached + self.waiting

    def seconds(self, processes: int = 1) -> float:
        """Wall-clock time, given that each run uses one process."""
        if not self.costs:
            return 0
        return _SECONDS_TO_START + max(sum(self.costs) / processes, *self.costs)

    def sentence(self, processes: int = 0, on_cluster: bool = False) -> str:
        """The forecast in words. `processes` defaults to the number that a local sweep starts."""
        total = self.runnable + self.obstacles.total()
        words = f"{self.runnable:,} of {total:,} {'cell' if total == 1 else 'cells'} can run"
        if not self.waiting:
            return words + (", and none needs computing." if self.cached else ".")
        count = 1 if on_cluster else min(processes or cpu_count(), len(self.costs))
        where = "in one process" if count == 1 else f"in {count} processes"
        sentence = (
            f"{words}: {self.cached:,} stored and {self.waiting:,} to compute, which should take "
            f"{duration(self.seconds(count))} {where} on this machine."
        )
        if on_cluster:
            sentence += " The cluster's workers share that."
        return " ".join([sentence, *self.caveats])


def forecast(cells: Sequence[Cell], progress: Progress = silent) -> Forecast:
    """Estimate the cells' times: each task's own estimate, scaled by how long stored runs took."""
    found, speed_ratio = survey(cells, progress), cache(_speed_ratio)
    costs = []
    for cell in found.wanted.values():
        config, run = cell.config, find_run(cell.config)
        trainings = 0 if run else 1
        if cell.cv:
            trainings += FOLDS
        seconds = trainings * _training_seconds(config)
        seconds += sum(_scoring_seconds(config, name) for name in {*cell.on} - {*config.corpora})
        costs.append(
            seconds * (1 if config.uses_encoder else speed_ratio(config.task, config.corpus))
        )
    settled = [found.settled[cell] for cell in cells if cell in found.settled]
    return Forecast(
        cached=sum(outcome.run is not None for outcome in settled),
        waiting=len(cells) - len(settled),
        obstacles=Counter(outcome.reason for outcome in settled if not outcome.run),
        costs=costs,
        caveats=_caveats([cell.config for cell in found.wanted.values()]),
    )


def training_notice(config: Config, cv: bool = False) -> str:
    """How long a fine-tuned run will take. Empty if it is stored, or cannot be trained."""
    found = forecast([Cell(config, cv)])
    if not found.waiting:
        return ""
    work = "Training and cross-validation" if cv else "Training"
    sentences = [f"{work} should take {duration(found.seconds())} on this machine.", *found.caveats]
    return " ".join([*sentences, "If it is stopped, it resumes from its last checkpoint."])


def _caveats(configs: Sequence[Config]) -> list[str]:
    caveats = []
    if any(x.uses_parser or (x.uses_encoder and not x.is_finetuned) for x in configs):
        caveats.append("The first pass of a parser or a frozen encoder over a corpus comes on top.")
    encoders = {getattr(config, "encoder", "") for config in configs if config.uses_encoder}
    if not all(map(local_folder, encoders - {""})):
        caveats.append(
            "An encoder is downloaded first; the time is for one of roberta-base's size."
        )
    return caveats


def _training_seconds(config: Config) -> float:
    whole = sum(_run_seconds(config, load_corpus(name)) for name in config.corpora)
    return whole * (_HELD_OUT_WORK + (1 - _HELD_OUT_WORK) * config.share / 100)


def _scoring_seconds(config: Config, name: str) -> float:
    corpus = load_corpus(name)
    if config.network:
        return _run_seconds(config, corpus)
    documents = tuple(replace(document, split="train") for document in corpus.documents)
    return _SCORING * _run_seconds(config, replace(corpus, documents=documents))


def _run_seconds(config: Config, corpus: Corpus) -> float:
    """A network's run trains nothing, and reads only the splits that it has not seen."""
    if not config.network:
        return task_named(config.task).seconds(config, corpus)
    splits = (corpus.split(name) for name in corpus.splits)
    unseen = [document for split in splits if not config.seen_reason(split) for document in split]
    return SECONDS_PER_WORD_READ * sum(len(document.forms) for document in unseen)


def _speed_ratio(task: str, name: str) -> float:
    """The median ratio of real to estimated time, over the latest runs on this corpus."""
    digest = corpus_digest(name)
    timed = [
        run
        for run in list_runs(task)
        if run.corpus_digest == digest
        and run.seconds >= _SHORTEST_TIMED
        and not run.config.uses_encoder
    ]
    ratios = []
    for run in timed[:_RUNS_CONSULTED]:
        with suppress(DiscdashError, ZeroDivisionError):  # its vectors may be gone
            ratios.append(run.seconds / _training_seconds(replace(run.config, corpus=name)))
    return median(ratios) if ratios else 1.0
