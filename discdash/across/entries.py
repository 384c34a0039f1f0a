"""A sweep's cells as the entries of a table: each is a run scored on one split of one corpus."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from discdash.across.models import model_name, model_of
from discdash.corpus.library import corpus_digest, default_corpus, load_corpus
from discdash.corpus.model import ordered_labels
from discdash.errors import DiscdashError
from discdash.runs.mismatches import Mismatch, transfer_mismatches
from discdash.runs.store import Run
from discdash.sweeps.cells import Cell, Outcome, survey
from discdash.tasks.config import Config
from discdash.tasks.registry import task_named
from discdash.tasks.scoring import Scorer
from discdash.tasks.task import Table

WAITING = "Not computed yet."


def cell_for(config: Config, tested: str) -> Cell:
    return Cell(config, on=() if tested == config.corpus else (tested,))


@dataclass(frozen=True)
class Entry:
    cell: Cell
    split: str
    run: Run | None = None
    reason: str = ""  # why there is no run with these scores
    lacks_split: bool = False

    @property
    def model(self) -> str:
        return model_name(model_of(self.cell.config))

    @property
    def trained_on(self) -> str:
        return " + ".join(name or default_corpus() for name in self.cell.config.corpora)

    @property
    def tested_on(self) -> str:
        return self.cell.on[0] if self.cell.on else self.cell.config.corpus or default_corpus()

    @property
    def is_waiting(self) -> bool:
        return self.reason == WAITING

    def mismatches(self) -> list[Mismatch]:
        if not self.run:
            return []
        return transfer_mismatches(self.run, load_corpus(self.tested_on), self.split)


def require_one_task(cells: Sequence[Cell]) -> None:
    if len(tasks := {cell.config.task for cell in cells}) > 1:
        raise DiscdashError(f"One table shows one task, and not {' and '.join(sorted(tasks))}.")


def read_entries(cells: Sequence[Cell], split: str, swept: Iterable[Outcome] = ()) -> list[Entry]:
    """Each cell's entry, from a sweep's outcomes or else from the store. Nothing is computed."""
    known = {outcome.cell: outcome for outcome in swept}
    known |= survey([cell for cell in cells if cell not in known]).settled
    return [_entry(known.get(cell, Outcome(cell, "", reason=WAITING)), split) for cell in cells]


def _entry(outcome: Outcome, split: str) -> Entry:
    cell, run = outcome.cell, outcome.run
    if outcome.state in ("skipped", "failed"):
        return Entry(cell, split, reason=outcome.reason)
    corpus = load_corpus(Entry(cell, split).tested_on)
    if split not in corpus.splits:
        reason = f"{corpus.name} has no {split} split, only {', '.join(corpus.splits)}."
        return Entry(cell, split, reason=reason, lacks_split=True)
    if run and not run.has(split, corpus.digest):
        return Entry(cell, split, reason=f"The {split} split of {corpus.name} has no examples.")
    return Entry(cell, split, run, outcome.reason)


def predictions_of(entries: Sequence[Entry]) -> tuple[dict[Cell, Table], Scorer]:
    """The predictions and their scorer.

    All share one set of labels, so that no model gains from lacking a hard label.
    """
    task, tables, labels = task_named(entries[0].cell.config.task), {}, set()
    for entry in entries:
        if entry.run:
            table = entry.run.predictions(entry.split, corpus_digest(entry.tested_on))
            tables[entry.cell] = table
            labels.update(entry.run.labels)
            if task.predicts_labels:
                labels.update(table["gold"].unique())
    names = ordered_labels(labels)
    return {cell: task.completed(x, names) for cell, x in tables.items()}, Scorer(task, names)


def cautions_of(entries: Sequence[Entry]) -> list[str]:
    """The runs' warnings and the corpora's mismatches, without repeats."""
    own = (
        f"Trained on {entry.trained_on}: {warning}"
        for entry in entries
        for warning in (entry.run.warnings if entry.run else ())
    )
    between = (each.text for entry in entries for each in entry.mismatches())
    return list(dict.fromkeys([*between, *own]))
