"""Deleting a run, and undoing it."""

from contextlib import suppress
from functools import partial

import streamlit as st

from discdash.errors import DiscdashError
from discdash.runs.store import Run
from discdash.runs.trash import DAYS_KEPT, delete_run, deleted_runs, restore_run
from discdash.ui import address, url
from discdash.ui.runs.exchange import reveal
from discdash.ui.widgets.confirm import confirmed_button
from discdash.ui.widgets.controls import attempt
from discdash.ui.widgets.text import literal, text_row

MOST_LISTED = 20


def _delete(run: Run) -> None:
    with suppress(DiscdashError):  # a second click, or another tab, came first
        delete_run(run.id)
    address.visit()["deleted"] = run.id
    url.write("run", None)


def _restore(run: Run) -> None:
    restore_run(run.id)
    reveal(run)


def delete_button(run: Run) -> None:
    question = literal(
        f"Delete {run.label}, with its weights and predictions? "
        f"You can undo it for {DAYS_KEPT} days."
    )
    confirmed_button("Delete", lambda: question, "Yes, delete it", run.id, partial(_delete, run))


def _show_row(run: Run, text: str, label: str) -> None:
    with text_row(literal(text)):
        key = f"{label.lower()}.{run.id}"
        st.button(label, key=key, icon=":material/undo:", on_click=attempt, args=(_restore, run))


def show_undo() -> None:
    """Offer to restore the run that the user has just deleted."""
    with st.container():
        for run in deleted_runs():
            if run.id == address.visit().get("deleted"):
                with st.container(border=True):
                    _show_row(run, f"Deleted {run.label}.", "Undo")


def show_trash() -> None:
    if not (runs := deleted_runs()):
        return
    with st.expander(f"Deleted runs ({len(runs):,})", icon=":material/delete:", key="trash"):
        st.caption(
            f"They are kept for at least {DAYS_KEPT} days. `discdash runs list --deleted` lists "
            "them all, and `discdash runs purge` frees their space now."
        )
        for run in runs[:MOST_LISTED]:
            _show_row(run, f"{run.label}, on {run.corpus_name}", "Restore")
