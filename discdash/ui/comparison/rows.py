"""The models that a page compares, each under the name of its row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import streamlit as st

from discdash.runs.identity import run_id
from discdash.runs.store import Run
from discdash.tasks.config import Config
from discdash.tasks.registry import task_named
from discdash.tasks.scoring import Scorer
from discdash.tasks.task import Task
from discdash.ui import url
from discdash.ui.task_views import view_of
from discdash.ui.widgets.colours import ACCENT, FRAMEWORK_COLOURS, OTHER_COLOURS, sense_colours
from discdash.ui.widgets.scored_on import ScoredOn

_IMPORTED = "imported"


@dataclass(frozen=True)
class ModelRow:
    """A model in the comparison, trained or not yet."""

    id: str
    name: str
    group: str = ""  # decides its colour
    cell: Config | None = None  # its settings, if it is a cell of the page's grid


@dataclass(frozen=True)
class Comparison:
    rows: Sequence[ModelRow]
    runs: Mapping[str, Run]  # those that have scores, by id; there is at least one
    on: ScoredOn
    shared: str = ""  # the settings that the rows' names leave out

    @property
    def ready(self) -> list[ModelRow]:
        return [row for row in self.rows if row.id in self.runs]

    @property
    def task_name(self) -> str:
        return self.runs[self.ready[0].id].task

    @property
    def task(self) -> Task:
        return task_named(self.task_name)

    @property
    def scorer(self) -> Scorer:
        return Scorer(self.task, self.runs[self.ready[0].id].labels)

    def of(self, rows: Sequence[ModelRow]) -> "Comparison":
        return replace(self, rows=rows)

    def predictions(self, row: ModelRow) -> pd.DataFrame:
        return self.on.predictions(self.runs[row.id])

    def cache_key(self) -> Any:
        runs = [self.runs[row.id] for row in self.ready]
        return [(row.name, row.group) for row in self.ready], self.on.cache_key(runs)

    def about(self, metric: str) -> dict[str, str]:
        """For a download to say what it shows."""
        title = self.task.metrics[metric].title
        return {"metric": title, **self.on.about, "shared settings": self.shared}

    def colours(self) -> dict[str, str]:
        """For the column `group` that `drawn` adds."""
        scorer = self.scorer
        if scorer.all_senses:
            return sense_colours(scorer.labels) | {scorer.all_senses: ACCENT}
        known = FRAMEWORK_COLOURS | {_IMPORTED: OTHER_COLOURS[2]}
        return {row.group: known.get(row.group, ACCENT) for row in self.ready}

    def drawn(self, tables: Mapping[ModelRow, pd.DataFrame], metric: str) -> pd.DataFrame:
        """Each model's rows of one metric, with the columns that `interval_chart` reads."""
        whole, title = self.scorer.all_senses, self.task.metrics[metric].title
        table = pd.concat(
            (
                own.assign(
                    model=row.name,
                    group=own["sense"] if whole else row.group,
                    mark=row.id + ":" + own["sense"],
                )
                for row, own in tables.items()
            ),
            ignore_index=True,
        )
        table = table[(table["n"] > 0) | (table["sense"] == whole)]  # no example, no score
        # Second-level senses are told apart by their last part, and by their top level's colour.
        names = table["sense"].str.split(".").str[-1]
        if names.nunique() < table["sense"].nunique():
            names = table["sense"]
        names = names.mask(table["sense"] == whole, capitalised(title))
        return table.assign(panel=names + " (n = " + table["n"].astype(str) + ")")

    def choose(self, label: str, key: str, default: ModelRow, **widget: Any) -> ModelRow:
        """Unfinished models are offered too, so that a link keeps its choice while they train."""
        names = {row.id: row.name for row in self.rows}
        chosen = url.select(label, key, names, default.id, pin=False, **widget)
        return next(row for row in self.rows if row.id == chosen)

    def choose_metric(self) -> str:
        """In the URL, a mean over the senses goes by the name of what it averages."""
        names = {each.per_sense or name: name for name, each in self.task.metrics.items()}
        titles = {key: self.task.metrics[name].title for key, name in names.items()}
        return names[url.select("Metric", "metric", titles, pin=False, width=280)]


cached = st.cache_resource(
    max_entries=256, show_spinner=False, hash_funcs={Comparison: Comparison.cache_key}
)


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the rest as it is."""
    return text[:1].upper() + text[1:]


def compare(
    runs: Sequence[Run],
    on: ScoredOn,
    grid: Sequence[Config],
    presets: Mapping[str, Config],
    imported: Sequence[Run],
) -> Comparison:
    """`runs` are those of the grid, the presets and the imported ones that have scores."""
    view = view_of(runs[0].task)
    names, shared = _short_names([config.label() for config in grid])
    rows = {
        run_id(config): ModelRow(run_id(config), name, view.framework(config), config)
        for config, name in zip(grid, names, strict=True)
    }
    for name, config in presets.items():
        row = ModelRow(run_id(config), f"preset {name}", view.framework(config))
        rows.setdefault(row.id, row)
    rows |= {run.id: ModelRow(run.id, _imported_name(run), _IMPORTED) for run in imported}
    if shared and len(rows) > len(grid):
        shared += " (not of presets or imported runs)"
    return Comparison(list(rows.values()), {run.id: run for run in runs}, on, shared)


def _imported_name(run: Run) -> str:
    task, facts = task_named(run.task), ["imported", run.id[:4]]
    tables = (run.predictions(each.split, each.corpus_digest) for each in run.evaluations())
    titles = {task.headline_of(table, run.labels) for table in tables}
    if task.headline_title not in titles:
        facts += sorted(titles)
    return f"{run.label} ({', '.join(facts)})"


def _short_names(labels: Sequence[str]) -> tuple[list[str], str]:
    """Runs' labels without the settings that all share, and those settings."""
    parts = [label.split(" · ") for label in labels]
    if not parts:
        return [], ""
    shared = [part for part in parts[0][1:] if all(part in each[1:] for each in parts)]
    names = [" · ".join([first, *(x for x in rest if x not in shared)]) for first, *rest in parts]
    return names, " · ".join(shared)
