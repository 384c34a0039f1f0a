"""The models that a page compares, each under the name of its row."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

import pandas as pd
import streamlit as st

from discdash.runs.identity import run_id
from discdash.runs.store import Run
from discdash.tasks.config import Config
from discdash.tasks.registry import task_named
from discdash.tasks.scoring import Scorer
from discdash.tasks.task import Task
from discdash.tasks.wording import capitalised, describe, notable_settings, varying_settings
from discdash.ui import url
from discdash.ui.task_views import view_of
from discdash.ui.widgets.colours import ACCENT, FRAMEWORK_COLOURS, OTHER_COLOURS, sense_colours
from discdash.ui.widgets.scored_on import ScoredOn

SHIPPED = "shipped"  # the preset of the demo's network
_IMPORTED = "imported"


@dataclass(frozen=True)
class ModelRow:
    """A model in the comparison, trained or not yet."""

    id: str
    name: str  # in words, less the settings that the grid shares
    label: str  # for tables
    group: str = ""  # decides its colour
    cell: Config | None = None  # its settings, if it is a cell of the page's grid


@dataclass(frozen=True)
class ModelComparison:
    rows: Sequence[ModelRow]
    runs: Mapping[str, Run]  # those that have scores, by id; there is at least one
    on: ScoredOn
    shared: str = ""  # the settings that the rows' names leave out

    @cached_property
    def ready(self) -> list[ModelRow]:
        return [row for row in self.rows if row.id in self.runs]

    @cached_property
    def task_name(self) -> str:
        return self.runs[self.ready[0].id].task

    @cached_property
    def task(self) -> Task:
        return task_named(self.task_name)

    @cached_property
    def scorer(self) -> Scorer:
        labels = (label for row in self.ready for label in self.runs[row.id].labels)
        return Scorer(self.task, list(dict.fromkeys(labels)))

    def of(self, rows: Sequence[ModelRow]) -> "ModelComparison":
        return replace(self, rows=rows)

    def predictions(self, row: ModelRow) -> pd.DataFrame:
        return self.task.completed(self.on.predictions(self.runs[row.id]), self.scorer.labels)

    def cache_key(self) -> Any:
        runs = [self.runs[row.id] for row in self.ready]
        return [(row.name, row.label, row.group) for row in self.ready], self.on.cache_key(runs)

    def about(self, metric: str) -> dict[str, str]:
        """The description that goes into a download."""
        title = self.task.metrics[metric].title
        return {"metric": title, **self.on.about, "shared settings": self.shared}

    def colours(self) -> dict[str, str]:
        """A colour for each value of the column `group`, which `drawn` adds."""
        scorer = self.scorer
        if scorer.all_senses:
            return sense_colours(scorer.labels) | {scorer.all_senses: ACCENT}
        known = FRAMEWORK_COLOURS | {_IMPORTED: OTHER_COLOURS[2], "network": OTHER_COLOURS[1]}
        return {row.group: known.get(row.group, ACCENT) for row in self.ready}

    def drawn(self, tables: Mapping[ModelRow, pd.DataFrame], metric: str) -> pd.DataFrame:
        """Each model's rows of one metric, with the columns that `interval_chart` reads."""
        whole, title = self.scorer.all_senses, self.task.metrics[metric].title
        table = pd.concat(
            (
                own.assign(
                    model=row.name,
                    label=row.label,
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

    def framework_pair(self) -> tuple[ModelRow, ModelRow]:
        """One model under PTB and under UD, or as near to that as the rows allow."""

        def likeness(pair: tuple[ModelRow, ModelRow]) -> tuple[bool, bool, bool]:
            cells = [row.cell for row in pair if row.cell]
            crosses = [row.group for row in pair] == ["PTB", "UD"]
            return crosses, varying_settings(cells) == ["syntax"], pair[0] != pair[1]

        return max(product(self.rows, self.rows), key=likeness)

    def choose_pair(self) -> list[ModelRow]:
        """Runs A and B, less any that has no scores yet. The same one twice means it alone."""
        first, second = self.framework_pair()
        if len(self.rows) > 1:
            with st.container(horizontal=True):
                first = self.choose("Run A", "run", first)
                second = self.choose("Run B", "versus", second)
        return [row for row in dict.fromkeys([first, second]) if row.id in self.runs]

    def link_to_errors(self, label: str, run_ids: Iterable[str]) -> None:
        """A link to the Errors page, on the first two of these runs."""
        pair = dict(zip(("run", "versus"), run_ids, strict=False))
        keys = {"task": self.task_name, **pair, **self.on.url_keys}
        url.link("errors", label, ":material/troubleshoot:", **keys)

    def choose_metric(self) -> str:
        """In the URL, a mean over the senses goes by the name of what it averages."""
        names = {each.per_sense or name: name for name, each in self.task.metrics.items()}
        titles = {key: self.task.metrics[name].title for key, name in names.items()}
        return names[url.select("Metric", "metric", titles, pin=False, width=280)]


cached = st.cache_resource(
    max_entries=256, show_spinner=False, hash_funcs={ModelComparison: ModelComparison.cache_key}
)


def compare(
    runs: Sequence[Run],
    on: ScoredOn,
    grid: Sequence[Config],
    presets: Mapping[str, Config],
    imported: Sequence[Run],
) -> ModelComparison:
    """`runs` are those of the grid, the presets and the imported ones that have scores."""
    view = view_of(runs[0].task)
    varying = varying_settings(grid)
    rows = {}
    for config in grid:
        name = describe(config, varying) or describe(config) or config.label()
        row = ModelRow(run_id(config), name, config.label(), view.framework(config), config)
        rows[row.id] = row
    for name, config in presets.items():
        if name == SHIPPED:
            row = ModelRow(run_id(config), describe(config), config.label(), "network")
        else:
            row = ModelRow(run_id(config), f"preset {name}", config.label(), view.framework(config))
        rows.setdefault(row.id, row)
    for run in imported:
        rows[run.id] = ModelRow(run.id, _imported_name(run), _imported_name(run), _IMPORTED)
    shared = ""
    if varying:
        notable = {name for config in grid for name in notable_settings(config)}
        shared = max((describe(config, notable - set(varying)) for config in grid), key=len)
    if shared and len(rows) > len(grid):
        shared += " (of the grid only)"
    return ModelComparison(list(rows.values()), {run.id: run for run in runs}, on, shared)


def _imported_name(run: Run) -> str:
    task, facts = task_named(run.task), ["imported", run.id[:4]]
    tables = (run.predictions(each.split, each.corpus_digest) for each in run.evaluations())
    titles = {task.headline_of(table, run.labels) for table in tables}
    if task.headline_title not in titles:
        facts += sorted(titles)
    return f"{run.label} ({', '.join(facts)})"
