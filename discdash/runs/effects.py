"""What each setting does: its mean effect over the pairs of runs that differ in it alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from discdash.errors import DiscdashError
from discdash.evaluation.jackknife import intervals
from discdash.runs.comparing import opened
from discdash.runs.effects_grid import ConfigGrid, Contrast
from discdash.runs.store import Run
from discdash.tasks.config import Config
from discdash.tasks.scoring import Scorer, worded
from discdash.tasks.task import Table
from discdash.tasks.wording import capitalised, listed, setting_of

TITLE = "What each choice does"

Effect = dict[str, Any]


@dataclass(frozen=True)
class Effects:
    """Plain data, which is also the JSON of `discdash runs effects`."""

    sentence: str
    effects: list[Effect]  # factor, level, against, difference, low, high, pairs and name
    reversals: list[Effect]  # the same within each `when` and `at`, another setting and its value
    notes: list[str]
    metric: str
    n: int
    runs: int

    @property
    def factors(self) -> list[str]:
        return list(dict.fromkeys(each["factor"] for each in self.effects))

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.effects)

    def method(self) -> str:
        text = (
            f"Each effect is in points of {self.metric} (n = {self.n:,}), averaged over the pairs "
            f"among {self.runs} runs that differ in that setting alone. Its 95% interval is paired "
            "over documents"
        )
        if len(self.effects) > 1:
            text += f", and widened for {len(self.effects)} effects"
        return f"{text}."


def is_clear(effect: Mapping[str, Any]) -> bool:
    return effect["low"] > 0 or effect["high"] < 0


def effects(
    runs: Sequence[Run | str], metric: str = "", split: str = "test", corpus: str = ""
) -> pd.DataFrame:
    """What each setting that varies among these runs, or run ids, does to a metric.

    A row has the score at one `level` of a `factor` minus that at the level it is set `against`:
    the mean `difference` over so many `pairs` of runs, and the `low` and `high` ends of its
    interval.
    """
    return effects_of_runs(runs, metric, split, corpus).table()


def effects_of_runs(
    runs: Sequence[Run | str], metric: str = "", split: str = "test", corpus: str = ""
) -> Effects:
    found, scorer, tables = opened(runs, split, corpus)
    cells: dict[Config, Table] = {}
    names: dict[str, str] = {}  # one corpus may have been stored under several names
    notes = []
    for run in found:
        if run.imported or run.config.network:
            notes.append(f"{run.label} is left out: it is no cell of a grid.")
            continue
        name = names.setdefault(run.corpus_digest, run.corpus_name)
        config = replace(run.config, corpus=name).canonical()
        if config in cells:
            raise DiscdashError(
                f"Run {run.id} has the same settings as another ({run.label}), but other vectors, "
                "data or code. Name only one of them."
            )
        cells[config] = tables[run.id]
    measured = effects_of(cells, scorer, metric)
    return replace(measured, notes=[*measured.notes, *notes])


def effects_of(cells: Mapping[Config, Table], scorer: Scorer, metric: str = "") -> Effects:
    """`cells` has each canonical config's predictions, all for the same examples."""
    metric, tables = scorer.checked(metric), list(cells.values())
    for table in tables[1:]:
        scorer.task.paired(tables[0], table)  # raises if the examples differ
    grid = ConfigGrid(list(cells))
    contrasts = grid.contrasts()
    if not contrasts:
        raise DiscdashError(
            "No two of these runs differ in exactly one setting, so no setting's effect can be "
            "told apart. Add the runs in between, or use: discdash runs compare"
        )
    scores = scorer.without_each_document(tables, metric)
    found = _measured(grid, contrasts, scores)
    reversals = _reversals(grid, contrasts, scores)
    return Effects(
        " ".join([_verdict(grid, found, reversals), *_reversal_sentences(grid, reversals)]),
        found,
        [each for pair in reversals for each in pair],
        _notes(grid, contrasts),
        scorer.task.metrics[metric].title,
        scorer.size(tables[0], metric),
        len(tables),
    )


def _measured(grid: ConfigGrid, contrasts: Sequence[Contrast], scores: np.ndarray) -> list[Effect]:
    """`scores` has a column for each cell. The contrasts share one 5% chance of error."""
    weights = np.zeros((scores.shape[1], len(contrasts)))
    for column, contrast in enumerate(contrasts):
        for pair in contrast.pairs:
            weights[pair.level, column] += 1 / len(contrast.pairs)
            weights[pair.against, column] -= 1 / len(contrast.pairs)
    found = intervals(scores @ weights, len(contrasts))
    records = []
    for column, contrast in enumerate(contrasts):
        setting = setting_of(grid.task, contrast.factor)
        record: Effect = {
            "factor": contrast.factor,
            "level": _as_option(contrast.level),
            "against": _as_option(contrast.against),
            **{name: float(values[column]) for name, values in found.items()},
            "pairs": len(contrast.pairs),
            "name": f"{setting.say(contrast.level)} against {setting.say(contrast.against)}",
        }
        if contrast.when:
            record |= {"when": contrast.when, "at": _as_option(contrast.at)}
            record["name"] += f", with {setting_of(grid.task, contrast.when).say(contrast.at)}"
        records.append(record)
    return records


def _as_option(value: Any) -> str:
    """A value as it is written on the command line."""
    text = ",".join(value) if isinstance(value, tuple) else str(value)
    return text or "none"


def _reversals(
    grid: ConfigGrid, contrasts: Sequence[Contrast], scores: np.ndarray
) -> list[tuple[Effect, Effect]]:
    """Effects that are clearly a gain at one value of another setting, and a loss at another."""
    parts = [part for contrast in contrasts for part in grid.parts(contrast)]
    groups: dict[tuple[str, ...], list[Effect]] = {}
    for each in _measured(grid, parts, scores) if parts else ():
        groups.setdefault((each["factor"], each["level"], each["when"]), []).append(each)
    extremes = (
        (max(group, key=lambda each: each["low"]), min(group, key=lambda each: each["high"]))
        for group in groups.values()
    )
    return [(gain, loss) for gain, loss in extremes if gain["low"] > 0 > loss["high"]]


def _verdict(
    grid: ConfigGrid, found: Sequence[Effect], reversals: Sequence[tuple[Effect, Effect]]
) -> str:
    titles = {each["factor"]: setting_of(grid.task, each["factor"]).title for each in found}
    matter = {each["factor"] for each in found if is_clear(each)}
    clear = [title for factor, title in titles.items() if factor in matter]
    unclear = [title for factor, title in titles.items() if factor not in matter]
    clauses = []
    if clear:
        clauses.append(f"{listed(clear)} {'matters' if len(clear) == 1 else 'matter'}")
    if unclear:
        verb = "makes" if len(unclear) == 1 else "make"
        clauses.append(f"{listed(unclear)} {verb} no clear difference")
        if any(gain["factor"] not in matter for gain, _ in reversals):
            clauses[-1] += " on average"
    return capitalised("; ".join(clauses)) + "."


def _reversal_sentences(grid: ConfigGrid, reversals: Sequence[tuple[Effect, Effect]]) -> list[str]:
    """One for each two settings, with their first reversal as the example."""
    sentences: dict[tuple[str, str], str] = {}
    for gain, loss in reversals:
        factor, when = (setting_of(grid.task, gain[key]).title for key in ("factor", "when"))
        up, down = (worded(x["difference"], x["low"], x["high"], "+") for x in (gain, loss))
        sentences.setdefault(
            (factor, when),
            f"The effect of {factor} reverses with {when}: {gain['name']}, is {up}, but "
            f"{loss['name']}, is {down}.",
        )
    return list(sentences.values())


def _notes(grid: ConfigGrid, contrasts: Sequence[Contrast]) -> list[str]:
    notes = []
    if holed := dict.fromkeys(each.factor for each in contrasts if grid.has_holes(each)):
        titles = listed(setting_of(grid.task, factor).title for factor in holed)
        notes.append(f"The grid has holes: for {titles}, only runs with a matched pair count.")
    measured = {each.factor for each in contrasts}
    if mixed := [factor for factor in grid.levels if factor not in measured]:
        titles = listed(setting_of(grid.task, factor).title for factor in mixed)
        notes.append(f"No effect is given for {titles}: no two runs differ in that alone.")
    return notes
