"""From a page's choices to a comparison of their runs, and of the demo's network."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from discdash import encoders
from discdash.corpus.library import load_corpus
from discdash.corpus.model import Corpus
from discdash.runs.config import config_from_dict
from discdash.runs.store import Run, list_runs
from discdash.tasks.config import Config
from discdash.tasks.registry import task_named
from discdash.ui import url
from discdash.ui.comparison.rows import SHIPPED, ModelComparison, compare
from discdash.ui.widgets import training
from discdash.ui.widgets.scored_on import ScoredOn
from discdash.ui.widgets.text import literal


def gather(
    task: str,
    corpus: Corpus,
    on: ScoredOn,
    grid: Sequence[Config],
    presets: Mapping[str, Config] | None = None,
    **examples: Any,
) -> tuple[ModelComparison | None, list[str]]:
    """Return a comparison of the runs that have scores, if any do, and the shell commands.

    The other runs get a button, or a progress bar. `examples` are the settings that decide
    what the grid is scored on.
    """
    presets = presets or {}
    with st.container():
        imported = _choose_imported(task, corpus, examples)
        shipped = _shipped_configs(task, corpus, on, examples)
        configs = training.supported([*grid, *presets.values()], corpus)
    # An encoder may mean a large download, which is the user's to start.
    own = training.finished_runs(configs, auto=not any(each.uses_encoder for each in configs))
    answered = training.finished_runs(shipped, key=SHIPPED)
    runs = on.ready([*own.values(), *answered.values(), *imported])
    with st.container():
        # The network always warns that it leaves its training split unscored.
        training.show_warnings([run for run in runs if run not in answered.values()])
    commands = on.commands([*configs, *shipped])
    if not runs:
        return None, commands
    cells = {config.canonical() for config in grid}
    further = {name: config for name, config in presets.items() if config in configs}
    if shipped:
        further[SHIPPED] = shipped[0]
    return compare(runs, on, [x for x in configs if x in cells], further, imported), commands


def imported_runs(task: str, corpus: Corpus) -> list[Run]:
    return [run for run in list_runs(task) if run.imported and run.corpus_digest == corpus.digest]


def _choose_imported(task: str, corpus: Corpus, examples: Mapping[str, Any]) -> list[Run]:
    """A menu of the imported runs that were scored on the same examples as the grid."""
    wanted = tuple(examples[name] for name in task_named(task).example_settings)
    runs = {run.id: run for run in imported_runs(task, corpus) if run.examples == wanted}
    if not runs and not url.read("imported"):
        return []
    labels = {run.id: run.label for run in runs.values()}
    chosen = url.multiselect("Add imported runs", "imported", labels, placeholder="None", width=480)
    return [runs[each] for each in chosen]


def _shipped_configs(
    task: str, corpus: Corpus, on: ScoredOn, examples: Mapping[str, Any]
) -> list[Config]:
    """The demo's network, if its weights are here, it is wanted, and it has not seen the text."""
    if SHIPPED not in task_named(task).presets or not encoders.is_at_hand(encoders.DEFAULT_ENCODER):
        return []
    meaning = "The live demo's accurate model, as it is. It is no part of the grid."
    if not url.toggle("Add the demo's network", SHIPPED, True, help=meaning):
        return []
    config = config_from_dict(task, {"preset": SHIPPED, "corpus": corpus.name, **examples})
    scored = load_corpus(on.corpus) if on.corpus else corpus
    splits = ("train", "dev", "test") if on.split == "cv" else (on.split,)
    documents = [document for split in splits for document in scored.split(split)]
    if reason := config.obstacle(corpus) or config.seen_reason(documents):
        st.caption(literal(f"It is left out here. {reason}"))
        return []
    return [config.canonical()]
