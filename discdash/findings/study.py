"""One paper's sweep under way: the runs that it has, and the cells that it had to leave out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import pandas as pd

from discdash.corpus.model import Corpus
from discdash.errors import DiscdashError
from discdash.progress import Progress, stage
from discdash.runs.config import changed_settings
from discdash.runs.effects import effects_of_runs
from discdash.runs.store import Run
from discdash.sweeps.cells import Cell, Outcome, Runner, sweep
from discdash.tasks.config import Config

Estimate = list[float]
"""A value, then the two ends of its interval."""

NO_CONSTITUENTS = "The corpus has no constituent trees."
_ENDS = ("difference", "low", "high")


@dataclass(frozen=True)
class PresetPlan:
    """A paper's sweep before it starts."""

    cells: Sequence[Cell]
    left_out: Mapping[Config, str]  # further cells, which the preset refuses for this reason
    obstacles: Sequence[Sequence[str]]  # for each claim, why it cannot be tested


@dataclass
class Study:
    corpus: Corpus
    runner: Runner
    progress: Progress
    outcomes: list[Outcome] = field(default_factory=list)

    def compute(
        self, configs: Iterable[Config], share: tuple[float, float], cv: bool = False
    ) -> dict[Config, Run]:
        """The runs that succeeded. `share` is this step's part of the whole progress."""
        cells = [Cell(config, cv) for config in dict.fromkeys(configs)]
        found = {}
        for outcome in sweep(cells, self.runner, stage(self.progress, *share)):
            if outcome.run and outcome.run.has("dev") and outcome.run.has("test"):
                found[outcome.cell.config] = outcome.run
            elif outcome.run:
                reason = "The dev or test split has none of its examples."
                outcome = Outcome(outcome.cell, "skipped", reason=reason)
            self.outcomes.append(outcome)
        return found

    def leave_out(self, reasons: Mapping[Config, str]) -> None:
        self.outcomes += [
            Outcome(Cell(each), "skipped", reason=why) for each, why in reasons.items()
        ]


def rounded(values: Iterable[float]) -> Estimate:
    """To four decimals, so that later rounding to one is not affected."""
    return [round(float(value), 4) for value in values]


def measured_effects(runs: Iterable[Run]) -> dict[str, Any]:
    """The entries on what each setting does on test; none if the runs hold no matched pair."""
    try:
        found = asdict(effects_of_runs(list(runs)))
    except DiscdashError:
        return {}
    for each in [*found["effects"], *found["reversals"]]:
        each.update(zip(_ENDS, rounded(each[end] for end in _ENDS), strict=True))
    return {"effects": found.pop("effects"), "about_effects": found}


def scores_by(scores: pd.DataFrame, column: str) -> dict[str, Estimate]:
    values = scores[["value", "low", "high"]].to_numpy()
    return dict(zip(scores[column], map(rounded, values), strict=True))


def cell_record(
    run: Run,
    splits: Sequence[str],
    scores: Callable[[pd.DataFrame, list[str]], dict[str, Estimate]],
) -> dict[str, Any]:
    """What it takes to train a cell again, and the scores that it should then have."""
    settings = changed_settings(run.config)
    settings.pop("corpus", None)
    record = {"run": run.id, "label": run.label, "settings": settings, "features": run.n_features}
    return record | {split: scores(run.predictions(split), run.labels) for split in splits}
