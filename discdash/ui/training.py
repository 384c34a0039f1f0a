"""From the settings on screen to their runs: what is stored, what is missing, what is under way."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import streamlit as st

from discdash.errors import DiscdashError
from discdash.ui import context, url
from discdash.ui.jobs import show_failure, watch_jobs
from discdash.ui.text import counted, literal

if TYPE_CHECKING:
    from discdash.corpus.model import Corpus
    from discdash.runs.config import Config
    from discdash.runs.store import Run

MOST_UNASKED = 6
"""A page, or a link to it, starts at most this many models without a click."""


def supported(configs: Sequence["Config"], corpus: "Corpus") -> list["Config"]:
    """The distinct configs that the corpus can support; the reasons against the rest are shown."""
    usable, refused = [], dict[str, int]()
    for config in dict.fromkeys(config.canonical() for config in configs):
        if reason := config.obstacle(corpus):
            refused[reason] = refused.get(reason, 0) + 1
        else:
            usable.append(config)
    for reason, count in refused.items():
        st.warning(
            literal(f"{counted(count, 'model')} left out. {reason}"), icon=":material/block:"
        )
    return usable


def first_visit(key: str) -> bool:
    """True once per session, for each page, corpus and key."""
    visit = f"training.visited.{url.current_page()}.{key}.{context.corpus_name()}"
    is_first = visit not in st.session_state
    st.session_state[visit] = True
    return is_first


def finished_runs(
    configs: Sequence["Config"], *, auto: bool = True, key: str = "train"
) -> dict["Config", "Run"]:
    """The stored runs of these configs, with a button and progress for those that are missing.

    With `auto`, a few missing runs start by themselves on the first visit, unless cancelled before.
    """
    from discdash.runs.store import find_run

    runs, missing = {}, []
    for config in dict.fromkeys(configs):
        try:
            run = find_run(config)
        except DiscdashError as error:
            st.warning(literal(f"{config.label()}: {error}"), icon=":material/block:")
            continue
        if run:
            runs[config] = run
        else:
            missing.append(config)
    unasked = first_visit(key) and auto and len(missing) <= MOST_UNASKED
    _offer(missing, "train", "", "Train", "not trained yet", key, unasked)
    return runs


def evaluated_runs(
    runs: Sequence["Run"], split: str, corpus: str = "", key: str = "evaluate"
) -> list["Run"]:
    """The runs that have scores on a split ("cv" too) of their own corpus, or of another.

    The rest get a button that computes them.
    """
    from discdash.corpus.library import corpus_digest

    digest = corpus_digest(corpus) if corpus else None
    ready = [run for run in runs if run.has(split, digest)]
    lacking = [run for run in runs if not run.has(split, digest)]
    for run in lacking:
        if run.imported:
            st.caption(literal(f"{run.label} was imported without predictions for this data."))
    configs = [run.config for run in lacking if not run.imported]
    if split == "cv":
        _offer(configs, "cv", "", "Cross-validate", "not cross-validated yet", key)
    elif corpus:
        _offer(configs, "evaluate", corpus, "Evaluate", f"not scored on {corpus} yet", key)
    elif configs:
        st.info(literal(f"{counted(len(configs), 'model')}: no examples in the {split} split."))
    return ready


def _offer(
    configs: Sequence["Config"],
    action: str,
    corpus: str,
    verb: str,
    lack: str,
    key: str,
    unasked: bool = False,
) -> None:
    """Show the jobs that do `action` for these configs, and a button for those with no job."""
    from discdash.runs import jobs

    # Always drawn, so that what follows keeps its place, and its state, when the jobs end.
    place = st.container(border=bool(configs))
    found = {config: jobs.job_for(config, action, corpus) for config in configs}
    if unasked:
        found = {
            config: job or jobs.submit(config, action, corpus) for config, job in found.items()
        }
    idle = [config for config, job in found.items() if not (job and job.active)]
    with place:
        if active := [job.id for job in found.values() if job and job.active]:
            watch_jobs(active, key)
        for job in found.values():
            if job and job.state == "failed":
                show_failure(job)
        if not idle:
            return
        with st.container(horizontal=True, vertical_alignment="center"):
            names = "; ".join(config.label() for config in idle[:3]) + "; …" * (len(idle) > 3)
            heading = literal(f"{counted(len(idle), 'model')} {lack}")
            st.markdown(f"**{heading}**  \n:gray[{literal(names)}]", width="stretch")
            if st.button(f"{verb} {counted(len(idle), 'model')}", key=key, type="primary"):
                for config in idle:
                    jobs.submit(config, action, corpus)
                st.rerun()


def show_warnings(runs: Sequence["Run"]) -> None:
    for warning in dict.fromkeys(warning for run in runs for warning in run.warnings):
        st.warning(literal(warning), icon=":material/warning:")
