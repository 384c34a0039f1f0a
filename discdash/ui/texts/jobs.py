"""Texts that are being analysed in the background: progress, resuming, and the result."""

from typing import Any

import streamlit as st

from discdash.corpus import library
from discdash.errors import DiscdashError
from discdash.jobs import queue
from discdash.texts.adding import add_texts, discard_unfinished, stored_models
from discdash.ui.widgets.jobs import show_failure, watch_jobs
from discdash.ui.widgets.text import literal

_ADD = f"{add_texts.__module__}:{add_texts.__name__}"


def submit(name: str, **arguments: Any) -> queue.Job:
    return queue.submit_call("texts", f"Analysing {name}", _ADD, name=name, **arguments)


def text_jobs() -> list[queue.Job]:
    return [job for job in queue.list_jobs() if job.function == _ADD]


def name_obstacle(name: str) -> str | None:
    """A name must be free, or that of a corpus of raw texts."""
    try:
        if not stored_models(name):
            library.require_free_name(name)
    except DiscdashError as error:
        return str(error).partition(": discdash")[0].rstrip(".") + "."
    return None


def show_jobs(jobs: list[queue.Job]) -> None:
    if active := [job.id for job in jobs if job.active]:
        watch_jobs(active, "texts.jobs", one_by_one=True)
        st.caption("You can leave this page, or close the browser: the work goes on.")
    for job in (job for job in jobs if not job.active):
        if job.state == "failed":
            show_failure(job)
        with st.container(horizontal=True, vertical_alignment="center"):
            stopped = f"{job.label} has stopped. The texts that were done need no analysing again."
            st.markdown(literal(stopped), width="stretch")
            st.button("Resume", f"resume.{job.id}", on_click=_resume, args=(job,))
            st.button("Discard", f"discard.{job.id}", on_click=_discard, args=(job,))


def _resume(job: queue.Job) -> None:
    st.session_state["texts.awaited"] = job.arguments["name"], submit(**job.arguments).id


def _discard(job: queue.Job) -> None:
    name, others = job.arguments["name"], [each for each in text_jobs() if each.active]
    if all(each.arguments["name"] != name for each in others):
        discard_unfinished(name, job.arguments.get("path", ""), job.arguments.get("groups", ""))
    queue.dismiss(job.id)
    st.session_state.pop("texts.awaited", None)
