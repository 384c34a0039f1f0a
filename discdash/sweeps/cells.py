"""Many runs at once: which are cached, which cannot run, and how the rest went."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from discdash.corpus.library import corpus_digest, load_corpus
from discdash.errors import DiscdashError
from discdash.progress import Progress, silent, stage
from discdash.runs.folds import FOLDS
from discdash.runs.identity import run_id
from discdash.runs.mismatches import scoring_obstacle
from discdash.runs.store import Run, find_run
from discdash.runs.training import CROSS_VALIDATION
from discdash.runs.training_data import training_obstacle
from discdash.tasks.config import Config

STATES = ("computed", "cached", "skipped", "failed")


@dataclass(frozen=True)
class Cell:
    config: Config
    cv: bool = False
    on: tuple[str, ...] = ()  # other corpora to score the run on

    def label(self) -> str:
        label = self.config.label()
        if self.cv:
            label += ", cross-validated"
        if self.on:
            label += f", scored on {' and '.join(self.on)}"
        return label

    def finished(self) -> Run | None:
        run = find_run(self.config)
        if not run or (self.cv and not run.has(CROSS_VALIDATION)):
            return None
        return run if all(run.was_scored_on(corpus_digest(name)) for name in self.on) else None


@dataclass(frozen=True)
class Outcome:
    cell: Cell
    state: str
    run: Run | None = None
    reason: str = ""  # why it was skipped, or how it failed


Runner = Callable[[Sequence[Cell], Progress], Mapping[Cell, str]]
"""Puts the cells' runs in the store, and gives the reason for each that it could not."""


class Tally:
    """Reports a sweep's progress. A cross-validated cell weighs one more for each fold."""

    def __init__(self, cells: Sequence[Cell], progress: Progress) -> None:
        self._progress = progress
        self._shares = dict.fromkeys(cells, 0.0)
        self._total = sum(map(self._weight, cells))
        self._work = 0.0
        self._finished = 0

    @staticmethod
    def _weight(cell: Cell) -> int:
        return 1 + FOLDS if cell.cv else 1

    def advance(self, cell: Cell, share: float) -> None:
        self._work += self._weight(cell) * max(share - self._shares[cell], 0)
        self._shares[cell] = max(share, self._shares[cell])
        self.say(cell.label())

    def finish(self, cell: Cell) -> None:
        self._finished += 1
        self.advance(cell, 1)

    def say(self, message: str) -> None:
        done = f"{self._finished} of {len(self._shares)} done"
        self._progress(min(self._work / self._total, 1), f"{done}; {message}")


class Survey(NamedTuple):
    settled: dict[Cell, Outcome]  # the cells that are cached or cannot run
    identifiers: dict[Cell, str]  # the run of each of the others
    wanted: dict[str, Cell]  # by run id, those cells merged into one


def survey(cells: Sequence[Cell], progress: Progress = silent) -> Survey:
    """Sort cells into the settled and those to compute, merging cells that share a run."""
    settled, identifiers = {}, {}
    wanted: dict[str, Cell] = {}
    for at, cell in enumerate(cells):
        try:
            if outcome := _settled(cell, stage(progress, 0, at / len(cells))):
                settled[cell] = outcome
                continue
            identifier = identifiers[cell] = run_id(cell.config)
        except (DiscdashError, OSError) as error:
            settled[cell] = Outcome(cell, "failed", reason=str(error))
            continue
        first = wanted.get(identifier, cell)
        on = tuple(dict.fromkeys(first.on + cell.on))
        wanted[identifier] = replace(first, cv=first.cv or cell.cv, on=on)
    return Survey(settled, identifiers, wanted)


def sweep(cells: Sequence[Cell], runner: Runner, progress: Progress = silent) -> list[Outcome]:
    """Compute the cells that are not stored, and return an outcome for every cell."""
    settled, identifiers, wanted = survey(cells, stage(progress, 0, 0.02))
    # The long ones go first, so that no core is left with one at the end.
    queue = sorted(wanted.values(), key=lambda cell: not cell.cv)
    failures = runner(queue, stage(progress, 0.02, 1)) if queue else {}
    for cell, identifier in identifiers.items():
        if run := cell.finished():
            settled[cell] = Outcome(cell, "computed", run)
        else:
            reason = failures.get(wanted[identifier], "Its run was deleted, or its input changed.")
            settled[cell] = Outcome(cell, "failed", reason=reason)
    return [settled[cell] for cell in cells]


def _settled(cell: Cell, progress: Progress) -> Outcome | None:
    for name in (*cell.config.corpora, *cell.on):
        load_corpus(name, progress)
    if cell.config.is_finetuned and (run := cell.finished()):  # only training it needs torch
        return Outcome(cell, "cached", run)
    if reason := training_obstacle(cell.config):
        return Outcome(cell, "skipped", reason=reason)
    if run := cell.finished():
        return Outcome(cell, "cached", run)
    for name in cell.on:
        if reason := scoring_obstacle(cell.config, load_corpus(name)):
            return Outcome(cell, "skipped", reason=reason)
    return None
