"""Before a sweep starts: how many of its cells can run, and about how long they will take."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from statistics import median

from joblib import cpu_count

from discdash.corpus.library import corpus_digest, load_corpus
from discdash.errors import DiscdashError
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
_SCORING = 0.2  # of an example, against training on it


@dataclass(frozen=True)
class Forecast:
    cached: int
    waiting: int  # cells that are to be computed
    obstacles: Counter[str]  # the cells that cannot run, by reason
    costs: list[float]  # the seconds of one core that each run needs
    needs_first_pass: bool

    @property
    def runnable(self) -> int:
        return self.cached + self.waiting

    def seconds(self, processes: int = 1) -> float:
        """On the clock. One run is never shared between processes."""
        if not self.costs:
            return 0
        return _SECONDS_TO_START + max(sum(self.costs) / processes, *self.costs)

    def sentence(self, processes: int = 0, on_cluster: bool = False) -> str:
        """Unless given, there are as many `processes` as a local sweep starts."""
        total = self.runnable + self.obstacles.total()
        words = f"{self.runnable:,} of {total:,} cell{'s' * (total != 1)} can run"
        if not self.waiting:
            return words + (", and none needs computing." if self.cached else ".")
        count = 1 if on_cluster else min(processes or cpu_count(), len(self.costs))
        where = "in one process" if count == 1 else f"in {count} processes"
        return (
            f"{words}: {self.cached:,} stored and {self.waiting:,} to compute, which should take "
            f"{duration(self.seconds(count))} {where} on this machine."
            + " The cluster's workers share that." * on_cluster
            + self.uncounted
        )

    @property
    def uncounted(self) -> str:
        """What the time leaves out, as a sentence to append."""
        more = " The first pass of a parser or a frozen encoder over a corpus comes on top."
        return more * self.needs_first_pass


def forecast(cells: Sequence[Cell], progress: Progress = silent) -> Forecast:
    """Trains nothing. Each task's own estimate is scaled by how long its stored runs took."""
    found, pace = survey(cells, progress), cache(_pace)
    costs = []
    for cell in found.wanted.values():
        config, run = cell.config, find_run(cell.config)
        seconds = _training_seconds(config) * ((not run) + FOLDS * cell.cv)
        seconds += sum(_scoring_seconds(config, name) for name in {*cell.on} - {*config.corpora})
        costs.append(seconds * (1 if config.uses_encoder else pace(config.task, config.corpus)))
    settled = [found.settled[cell] for cell in cells if cell in found.settled]
    return Forecast(
        cached=sum(outcome.run is not None for outcome in settled),
        waiting=len(cells) - len(settled),
        obstacles=Counter(outcome.reason for outcome in settled if not outcome.run),
        costs=costs,
        needs_first_pass=any(
            config.uses_parser or (config.uses_encoder and not config.is_finetuned)
            for config in (cell.config for cell in found.wanted.values())
        ),
    )


def _training_seconds(config: Config) -> float:
    task = task_named(config.task)
    whole = sum(task.seconds(config, load_corpus(name)) for name in config.corpora)
    return whole * (_HELD_OUT_WORK + (1 - _HELD_OUT_WORK) * config.share / 100)


def _scoring_seconds(config: Config, name: str) -> float:
    corpus = load_corpus(name)
    documents = tuple(replace(document, split="train") for document in corpus.documents)
    return _SCORING * task_named(config.task).seconds(config, replace(corpus, documents=documents))


def _pace(task: str, name: str) -> float:
    """How many times its estimate a run on this corpus has lately taken."""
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
