"""The entries that are not computed yet: how long they will take, a button, and their progress."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from discdash.across.entries import Entry
from discdash.across.models import model_name, model_of
from discdash.jobs import queue
from discdash.runs.identity import run_id
from discdash.runs.store import find_run
from discdash.runs.trash import was_deleted
from discdash.sweeps.cells import Cell
from discdash.sweeps.forecast import forecast
from discdash.tasks.config import Config
from discdash.ui.widgets.controls import attempt
from discdash.ui.widgets.jobs import show_progress_or_failure
from discdash.ui.widgets.text import counted, literal, text_row
from discdash.ui.widgets.training import MOST_UNASKED, first_visit


class _Request(NamedTuple):
    config: Config
    action: str
    corpus: str


def _request(cell: Cell) -> _Request:
    """The job that gives a cell its scores. Training also scores on its own corpora."""
    if set(cell.on) <= set(cell.config.corpora) and not find_run(cell.config):
        return _Request(cell.config, "train", "")
    return _Request(cell.config, "evaluate", next(iter(cell.on), cell.config.corpus))


def _submit(cells: Sequence[Cell]) -> None:
    for cell in cells:
        model, parts = model_name(model_of(cell.config)), cell.config.data_labels()
        name = " · ".join([f"{model} on {cell.config.corpus}", *parts])
        queue.submit(*_request(cell), name)


def _jobs(cells: Sequence[Cell]) -> dict[Cell, queue.Job | None]:
    listed = {job.id: job for job in queue.list_jobs()}
    return {cell: listed.get(queue.job_id(*_request(cell))) for cell in cells}


def _may_start_unasked(entries: Sequence[Entry]) -> bool:
    """Whether to start with no click. Never with an encoder, which may need a large download."""
    configs = {entry.cell.config for entry in entries if entry.run or entry.is_waiting}
    return len(configs) <= MOST_UNASKED and not any(
        config.uses_encoder or was_deleted(run_id(config)) for config in configs
    )


def offer_missing(entries: Sequence[Entry], key: str) -> None:
    """Show a button and progress for the missing runs. A few start by themselves, once."""
    cells = [entry.cell for entry in entries if entry.is_waiting]
    if first_visit(key) and _may_start_unasked(entries):
        attempt(_submit, [cell for cell, job in _jobs(cells).items() if not job])
    if not cells:
        return
    jobs = _jobs(cells)
    idle = [cell for cell, job in jobs.items() if not (job and job.active)]
    if any(cell.finished() for cell in idle):
        st.rerun()  # a job ended while the page was being drawn
    with st.container(border=True):
        show_progress_or_failure(jobs.values(), "across")
        if idle:
            with st.spinner("Estimating the time"):
                found = forecast([entry.cell for entry in entries if not entry.lacks_split])
            with text_row(literal(found.sentence(queue.most_workers()))):
                label = f"Compute {counted(len(idle), 'cell')}"
                st.button(
                    label, key="compute", type="primary", on_click=attempt, args=(_submit, idle)
                )
