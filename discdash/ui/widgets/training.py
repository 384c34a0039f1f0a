"""From the settings on screen to their runs: what is stored, what is missing, what is under way."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import streamlit as st

from discdash.corpus.library import corpus_digest
from discdash.corpus.model import Corpus
from discdash.errors import DiscdashError
from discdash.jobs import queue
from discdash.runs.dependencies import reproducing_config
from discdash.runs.identity import run_id
from discdash.runs.store import Run, find_run
from discdash.runs.trash import was_deleted
from discdash.tasks.config import Config
from discdash.ui import context, url
from discdash.ui.widgets.controls import attempt
from discdash.ui.widgets.jobs import show_progress_or_failure
from discdash.ui.widgets.text import counted, first_few, literal, show_warning, text_row

AnyConfig = TypeVar("AnyConfig", bound=Config)

MOST_UNASKED = 6
"""A page, or a link to it, starts at most this many models without a click."""

_WORDING = {
    "train": ("Train", "not trained yet"),
    "cv": ("Cross-validate", "not cross-validated yet"),
    "evaluate": ("Score", "not scored on that corpus yet"),
}


def supported(configs: Sequence[AnyConfig], corpus: Corpus) -> list[AnyConfig]:
    """The distinct configs that the corpus can support; the reasons against the rest are shown."""
    usable = []
    refused: Counter[str] = Counter()
    for config in dict.fromkeys(config.canonical() for config in configs):
        if reason := config.obstacle(corpus):
            refused[reason] += 1
        else:
            usable.append(config)
    for reason, count in refused.items():
        show_warning(f"{counted(count, 'model')} left out. {reason}", "block")
    return usable


def first_visit(key: str) -> bool:
    """True once per session, for each page, corpus and key."""
    visit = f"training.visited.{url.current_page()}.{key}.{context.corpus_name()}"
    is_first = visit not in st.session_state
    st.session_state[visit] = True
    return is_first


def start_unasked(configs: Sequence[Config]) -> None:
    """Train those that the user has neither cancelled nor deleted before."""
    for config in configs:
        if not queue.job_for(config) and not was_deleted(run_id(config)):
            queue.submit(config)


def finished_runs(
    configs: Sequence[Config], *, auto: bool = True, key: str = "train"
) -> dict[Config, Run]:
    """The stored runs of these configs, with a button and progress for those that are missing.

    With `auto`, a few missing runs start by themselves on the first visit.
    """
    runs, missing = {}, []
    # One container whatever it holds, so that what follows keeps its place and its state.
    with st.container():
        for config in dict.fromkeys(configs):
            try:
                run = find_run(config)
            except DiscdashError as error:
                show_warning(f"{config.label()}: {error}", "block")
                continue
            if run:
                runs[config] = run
            else:
                missing.append(config)
        if first_visit(key) and auto and len(missing) <= MOST_UNASKED:
            start_unasked(missing)
        _offer(missing, "train", "", key, lambda run: True)
    return runs


def evaluated_runs(runs: Sequence[Run], split: str, corpus: str = "") -> list[Run]:
    """The runs that have scores on a split ("cv" too) of their own corpus, or of another.

    The rest get a button that computes them.
    """
    digest = corpus_digest(corpus) if corpus else None
    ready = [run for run in runs if run.has(split, digest)]
    with st.container():
        configs = []
        for run in runs:
            if run in ready:
                continue
            try:
                configs.append(_config_to_score(run, split, digest))
            except DiscdashError as error:
                st.info(literal(f"{run.label} has no scores on this data. {error}"))
        action = "cv" if split == "cv" else "evaluate"
        _offer(configs, action, corpus, "evaluate", lambda run: run.has(split, digest))
    return ready


def _config_to_score(run: Run, split: str, digest: str | None) -> Config:
    """The settings for a job that gives a run the scores that it lacks, if any job could."""
    if run.imported:
        raise DiscdashError("It was imported without them.")
    scored = {each.corpus_digest for each in run.evaluations()}
    if split != "cv" and (digest or run.corpus_digest) in scored:
        raise DiscdashError(f"The {split} split holds no examples for it.")
    return reproducing_config(run, context.corpus_name())


def _offer(
    configs: Sequence[Config], action: str, corpus: str, key: str, is_done: Callable[[Run], bool]
) -> None:
    """Show the jobs that do `action` for these configs, and a button for those with no job."""
    if not configs:
        return
    listed = {job.id: job for job in queue.list_jobs()}
    found = {config: listed.get(queue.job_id(config, action, corpus)) for config in configs}
    idle = [config for config, job in found.items() if not (job and job.active)]
    if any(run and is_done(run) for run in map(find_run, idle)):
        st.rerun()  # a job ended while the page was being drawn
    with st.container(border=True):
        show_progress_or_failure(found.values(), key)
        if not idle:
            return
        if st.context.url:  # a browser is there, so the button may be pressed
            queue.stand_by(idle[0])
        verb, lack = _WORDING[action]
        models = counted(len(idle), "model")
        names = first_few([config.label() for config in idle])
        with text_row(f"**{models} {lack}**  \n:gray[{literal(names)}]"):
            # In a callback, so that a redraw cannot lose the click.
            submit = partial(attempt, submit_all, idle, action, corpus)
            st.button(f"{verb} {models}", key=key, type="primary", on_click=submit)


def submit_all(configs: Sequence[Config], action: str, corpus: str = "") -> None:
    for config in configs:
        queue.submit(config, action, corpus)


def show_warnings(runs: Sequence[Run]) -> None:
    for warning in dict.fromkeys(warning for run in runs for warning in run.warnings):
        show_warning(warning)
