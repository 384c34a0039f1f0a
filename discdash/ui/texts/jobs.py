"""Texts that are being analysed in the background: progress, resuming, and the result."""

from pathlib import Path
from typing import Any

import streamlit as st

from discdash.jobs import queue
from discdash.texts.unfinished import JOB, discard_job
from discdash.texts.unfinished import text_jobs as text_jobs
from discdash.ui.widgets.jobs import show_failure, watch_jobs
from discdash.ui.widgets.text import literal


def submit(name: str, **arguments: Any) -> queue.Job:
    return queue.submit_call("texts", f"Analysing {name}", JOB, name=name, **arguments)


def show_jobs(jobs: list[queue.Job]) -> None:
    if active := [job.id for job in jobs if job.active]:
        watch_jobs(active, "texts.jobs", one_by_one=True)
        st.caption("You can leave this page, or close the browser: the work goes on.")
    for job in (job for job in jobs if not job.active):
        if job.state == "failed":
            show_failure(job)
        with st.container(horizontal=True, vertical_alignment="center"):
            paths = (job.arguments.get(key) for key in ("path", "groups"))
            if all(Path(path).exists() for path in paths if path):
                st.markdown(literal(f"{job.label} has stopped."), width="stretch")
                st.button("Resume", f"resume.{job.id}", on_click=_resume, args=(job,))
            else:
                st.markdown("Nothing of these files was kept. Add them again.", width="stretch")
            st.button("Discard", f"discard.{job.id}", on_click=_discard, args=(job,))


def _resume(job: queue.Job) -> None:
    st.session_state["texts.awaited"] = job.arguments["name"], submit(**job.arguments).id


def _discard(job: queue.Job) -> None:
    discard_job(job)
    st.session_state.pop("texts.awaited", None)
