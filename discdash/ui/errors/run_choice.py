"""The Errors page's choice of a task, and of one or two of its stored runs."""

from collections.abc import Sequence

import streamlit as st

from discdash.corpus.model import Corpus
from discdash.jobs import queue
from discdash.runs.comparing import name_of
from discdash.runs.identity import run_id
from discdash.runs.store import Run, list_runs
from discdash.runs.trash import deleted_runs
from discdash.tasks.registry import TASKS, task_named
from discdash.ui import address, context, url
from discdash.ui.task_views import starter_pair
from discdash.ui.widgets import training
from discdash.ui.widgets.text import literal, show_warning

NONE = "none"


def _menu(runs: Sequence[Run]) -> dict[str, str]:
    ordered = sorted(runs, key=lambda run: run.label)
    return {run.id: name_of(run) for run in ordered}


def _forget_link() -> None:
    for key in ("run", "versus", "pick"):
        url.write(key, None)


def _explain_missing_run(
    identifier: str, run: Run | None, corpus: Corpus, has_others: bool
) -> None:
    """A link names a run that this corpus lacks: no other is shown or trained in its place."""
    name = run and context.stored_name(run.corpus_digest)
    if run:
        fate = f"was trained on {name or run.corpus_name + ', which was removed'}"
    elif identifier in (each.id for each in deleted_runs()):
        fate = "was deleted. The Runs page can restore it"
    else:
        fate = "is not stored here. Train it, or open its packed run on the Runs page"
    message = f"The link asks for run “{identifier[:80]}”, which {fate}."
    show_warning(message, "link_off")
    with st.container(horizontal=True):
        if name:
            st.button(literal(f"Switch to {name}"), on_click=context.switch_corpus, args=(name,))
        label = f"{'Show other' if has_others else 'Train first'} runs on {corpus.name}"
        st.button(literal(label), key="other-runs", on_click=_forget_link)


def choose_runs(corpus: Corpus) -> list[Run]:
    """The one or two chosen runs. If there are none yet, offer to train a small pair."""
    everywhere = {run.id: run for run in list_runs()}
    stored = [run for run in everywhere.values() if run.corpus_digest == corpus.digest]
    linked = everywhere.get(url.read("run"))
    is_elsewhere = url.read("run") and linked not in stored and not address.was_chosen("run")
    with st.container(border=True):
        titles = {name: task_named(name).title for name in TASKS}
        task = url.select("Task", "task", titles, linked.task if linked else None, kind="segments")
        first_column, second_column = st.columns(2)
    runs = {run.id: run for run in stored if run.task == task}
    starters = starter_pair(task, corpus)
    starting = any(job and job.active for job in map(queue.job_for, starters))
    with st.container():
        if is_elsewhere:
            _explain_missing_run(url.read("run"), linked, corpus, bool(runs))
            return []
        if not runs or (starting and url.read("run") not in runs):
            configs = training.supported(starters, corpus)
            # An encoder may mean a large download, which is the user's to start.
            auto = not any(config.uses_encoder for config in configs)
            training.finished_runs(configs, auto=auto, key=f"train-{task}")
            return []
    # The pair that the task's page opens on comes first, then the newest.
    preferred = [each for each in map(run_id, starters) if each in runs] + list(runs)
    with first_column:
        first = runs[url.select("Run A", "run", _menu(list(runs.values())), preferred[0])]
    rivals = [run for run in runs.values() if run is not first and run.examples == first.examples]
    options = {NONE: "None"} | _menu(rivals)
    with second_column:
        # A link to one run means that run alone.
        alone = url.read("run") == first.id
        default = NONE if alone else next((each for each in preferred if each in options), NONE)
        second = url.select("Run B, beside it", "versus", options, default)
    return [first] if second == NONE else [first, runs[second]]
