"""Background jobs on a page: progress, cancel, and a redraw when one ends."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import streamlit as st

from discdash.ui.text import counted, literal

if TYPE_CHECKING:
    from discdash.runs.jobs import Job

POLL_SECONDS = 0.7
MOST_BARS = 4


def _cancel(job_ids: Sequence[str]) -> None:
    from discdash.runs import jobs

    # The queued go first, or each would start as the one before it stops.
    for job_id in reversed(job_ids):
        jobs.cancel(job_id)


@st.fragment(run_every=POLL_SECONDS)
def watch_jobs(job_ids: Sequence[str], key: str) -> None:
    """Progress and a cancel button. The whole page is drawn again as each job ends."""
    from discdash.runs import jobs

    active = [job for job in map(jobs.get_job, job_ids) if job and job.active]
    if len(active) < len(job_ids):
        st.rerun()
    active.sort(key=lambda job: job.state != "running")
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        with st.container(gap="xsmall"):
            for job in active[:MOST_BARS]:
                doing = job.message if job.state == "running" else "waiting its turn"
                text = literal(f"{job.label}: {doing or 'starting'}")
                st.progress(min(max(float(job.fraction), 0.0), 1.0), text)
            if len(active) > MOST_BARS:
                st.caption(f"and {counted(len(active) - MOST_BARS, 'more job')}")
        ids = [job.id for job in active]
        st.button(
            "Cancel", key=f"{key}.cancel", icon=":material/close:", on_click=_cancel, args=(ids,)
        )


def show_failure(job: "Job") -> None:
    st.error(literal(f"{job.label} failed. {job.message}"), icon=":material/error:")


def background_button(
    label: str,
    key: str,
    job_label: str,
    function: str,
    on_start: Callable[[], None] | None = None,
    **arguments: Any,
) -> None:
    """A button that runs "module:function" in the background and gives way to its progress."""
    from discdash.runs import jobs

    def start() -> None:
        jobs.submit_call(key, job_label, function, **arguments)
        if on_start:
            on_start()

    # Found by label, so that a reload or another tab shows the same job.
    job = next((job for job in jobs.list_jobs() if job.label == job_label), None)
    if job and job.active:
        watch_jobs([job.id], key)
        return
    if job and job.state == "failed":
        show_failure(job)
    st.button(label, key=key, on_click=start)
