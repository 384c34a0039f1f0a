"""Background jobs on a page: progress, cancel, and a redraw when one ends."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import streamlit as st

from discdash.jobs import queue
from discdash.ui.widgets.text import counted, first_few, literal, show_error

POLL_SECONDS = 0.7
MOST_BARS = 4


def _cancel(group: Sequence[queue.Job]) -> None:
    # The queued go first, or each would start as the one before it stops.
    for job in reversed(group):
        queue.cancel(job.id)


@st.fragment(run_every=POLL_SECONDS)
def watch_jobs(job_ids: Sequence[str], key: str, one_by_one: bool = False) -> None:
    """Progress, and a cancel button for all or for each. The page is redrawn as each job ends."""
    listed = [job for job in queue.list_jobs() if job.active]
    active = [job for job in listed if job.id in job_ids]
    if len(active) < len(set(job_ids)):
        st.rerun()
    active.sort(key=lambda job: job.state != "running")
    if not one_by_one:
        _show_progress(active, key)
        _show_ahead(active, listed)
        return
    for job in active[:MOST_BARS]:
        _show_progress([job], f"{key}.{job.id}")
    if active[MOST_BARS:]:
        _show_progress(active[MOST_BARS:], key)


def _show_ahead(own: Sequence[queue.Job], listed: Sequence[queue.Job]) -> None:
    """The jobs that these wait for, which another page or tab has started."""
    last = max((job.submitted for job in own if job.state == "queued"), default=0)
    if ahead := [job for job in listed if job not in own and job.submitted < last]:
        names = [
            f"{x.label} ({x.fraction:.0%})" if x.state == "running" else x.label for x in ahead
        ]
        waiting = f"Waiting behind {counted(len(ahead), 'other job')}: {first_few(names)}."
        st.caption(literal(f"{waiting} The Runs page can cancel any job."))


def _show_progress(group: Sequence[queue.Job], key: str) -> None:
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="medium"):
        with st.container(gap="xsmall"):
            for job in group[:MOST_BARS]:
                doing = job.message if job.state == "running" else "waiting its turn"
                text = literal(f"{job.label}: {doing or 'starting'}")
                st.progress(min(max(float(job.fraction), 0.0), 1.0), text)
            if len(group) > MOST_BARS:
                st.caption(f"and {counted(len(group) - MOST_BARS, 'more job')}")
        st.button(
            "Cancel", key=f"{key}.cancel", icon=":material/close:", on_click=_cancel, args=(group,)
        )


def show_failure(job: queue.Job) -> None:
    show_error(f"{job.label} failed. {job.message}")


def show_progress_or_failure(jobs: Iterable[queue.Job | None], key: str) -> None:
    """Draw the progress of the active jobs, and the error of each that failed."""
    existing = [job for job in jobs if job]
    if active := [job.id for job in existing if job.active]:
        watch_jobs(active, key)
    for job in existing:
        if job.state == "failed":
            show_failure(job)


def background_button(
    label: str,
    key: str,
    job_label: str,
    function: str,
    on_start: Callable[[], None] | None = None,
    **arguments: Any,
) -> None:
    """A button that runs "module:function" in the background and gives way to its progress."""

    def start() -> None:
        queue.submit_call(key, job_label, function, **arguments)
        if on_start:
            on_start()

    # Found by label, so that a reload or another tab shows the same job.
    job = next((job for job in queue.list_jobs() if job.label == job_label), None)
    show_progress_or_failure([job], key)
    if not (job and job.active):
        st.button(label, key=key, on_click=start)
