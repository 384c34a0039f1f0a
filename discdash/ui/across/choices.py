"""The Across corpora page's controls, and the cells and the command that they stand for."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import streamlit as st

from discdash.across.curves import SEEDS, SHARES, curve_cells
from discdash.across.models import model_name, model_of, preset_models, usual_model, written
from discdash.across.transfer import transfer_cells
from discdash.corpus import library
from discdash.corpus.model import Corpus
from discdash.corpus.splits import UNUSED
from discdash.errors import DiscdashError
from discdash.files.shell import shell_line
from discdash.runs.store import list_runs
from discdash.sweeps.cells import Cell
from discdash.tasks.config import Config
from discdash.tasks.registry import TASKS, task_named
from discdash.ui import url
from discdash.ui.task_views import starter_pair, view_of
from discdash.ui.widgets.charts import export_obstacle

VIEWS = {"transfer": "Transfer table", "curves": "Learning curves"}
_SHARES = (1, 2, 5, 10, 25, 50, 75, 100)
_SEEDS = ("1", "2", "3", "5", "10")
_MOST_BY_DEFAULT = 2  # other corpora that a transfer table opens with


class Experiment(NamedTuple):
    view: str
    cells: list[Cell]
    split: str
    metric: str
    command: list[str]


def choose(corpus: Corpus) -> Experiment:
    with st.container(border=True):
        with st.container(horizontal=True):
            view = url.select("View", "view", VIEWS, kind="segments")
            titles = {name: task_named(name).title for name in TASKS}
            task = url.select("Task", "task", titles, kind="segments")
        left, right = st.columns(2)
        with left:
            models = _choose_models(view, task, corpus)
        with right:
            others = _choose_others(view, models, corpus)
        with st.container(horizontal=True):
            design = _transfer if view == "transfer" else _curves
            cells, words = design(models, corpus.name, others)
            splits = [
                x for name in (corpus.name, *others) for x in library.load_corpus(name).splits
            ]
            held_out = [x for x in dict.fromkeys(splits) if x not in ("train", UNUSED)] or ["test"]
            split = url.select("Split", "split", held_out, "test", width=100)
            metrics = {name: each.title for name, each in task_named(task).metrics.items()}
            metric = url.select("Metric", "metric", metrics, pin=False, width=210)
    words += [word for model in models for word in ("--model", written(model))]
    command = ["discdash", view, task, *words, "--split", split, "--metric", metric]
    return Experiment(view, cells, split, metric, command)


def _choose_models(view: str, task: str, corpus: Corpus) -> list[Config]:
    starters = list(map(model_of, starter_pair(task, corpus)))
    usual = usual_model(task)
    first = [usual] if not usual.obstacle(corpus) else starters[:1]
    stored = [run.config for run in list_runs(task) if not run.imported]
    offered = [*preset_models(task).values(), usual, *starters, *view_of(task).rivals(), *stored]
    models = {written(model): model for model in dict.fromkeys(map(model_of, offered))}
    chosen = url.multiselect(
        "Models",
        "model" if view == "transfer" else "curve",
        {key: model_name(model) for key, model in models.items()},
        [written(model) for model in (first if view == "transfer" else starters)],
        help="The settings of every run that you have trained are offered here too.",
    )
    return [models[key] for key in chosen]


def _choose_others(view: str, models: Sequence[Config], corpus: Corpus) -> list[str]:
    names = [name for name in library.corpus_names() if name != corpus.name]
    if view != "transfer":
        return url.multiselect("Other corpora", "tested", names, placeholder="None")
    usual = _alike(models[0], corpus, names) if models else []
    return url.multiselect("Other corpora", "with", names, usual, placeholder="None")


def _alike(model: Config, corpus: Corpus, names: Sequence[str]) -> list[str]:
    """The first few real corpora in the same language that have examples of the task."""
    found: list[str] = []
    for name in (name for name in names if name != "sample"):
        with suppress(DiscdashError):  # a damaged corpus is reported once it is chosen
            if len(found) < _MOST_BY_DEFAULT and library.corpus_language(name) == corpus.language:
                documents = library.load_corpus(name).documents
                if task_named(model.task).example_labels(model, documents) != []:
                    found.append(name)
    return found


def _transfer(models: list[Config], own: str, others: list[str]) -> tuple[list[Cell], list[str]]:
    options = {"each": "Each", "together": "Each, and all together", "own": f"Only {own}"}
    rows = url.select("Train on", "train", options, kind="segments", disabled=not others)
    trained = [x for x in others if rows != "own" and "train" in library.load_corpus(x).splits]
    tested = [name for name in others if name not in trained]
    cells = transfer_cells(models, [own, *trained], tested, rows == "together")
    words = [own, *trained, *_tests(tested)]
    if rows == "together":
        words.append("--together")
    return cells, words


def _curves(models: list[Config], own: str, others: list[str]) -> tuple[list[Cell], list[str]]:
    options = {str(share): f"{share}%" for share in _SHARES}
    chosen = url.multiselect("Shares", "share", options, list(map(str, SHARES)), kind="pills")
    shares = sorted(map(int, chosen))
    seeds = url.select("Seeds", "seeds", _SEEDS, str(SEEDS), width=90)
    trained: list[str] = []
    if others:
        options = {"own": f"Only {own}", "together": "All together"}
        if url.select("Train on", "mix", options, kind="segments") == "together":
            trained = [name for name in others if "train" in library.load_corpus(name).splits]
    tested = [name for name in others if name not in trained]
    cells = curve_cells(models, [own, *trained], tested, shares, int(seeds))
    listed = ",".join(map(str, shares))
    return cells, [own, *trained, *_tests(tested), "--shares", listed, "--seeds", seeds]


def _tests(names: Sequence[str]) -> list[str]:
    return [word for name in names for word in ("--test", name)]


def command_line(choice: Experiment) -> str:
    extensions = ("csv", "tex") if export_obstacle() else ("svg", "csv", "tex")
    files = (f"{choice.view}.{extension}" for extension in extensions)
    return shell_line([*choice.command, *(word for file in files for word in ("--output", file))])
