"""A stored corpus of raw texts: its texts, its last change, and the ways to undo one."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from discdash.corpus import library, trash
from discdash.corpus.report import listed
from discdash.texts.adding import remove_texts
from discdash.texts.corrected import text_rows
from discdash.texts.corrections import Corrections
from discdash.texts.storing import restore
from discdash.texts.unfinished import purge
from discdash.ui.texts.state import stamp_of
from discdash.ui.widgets.confirm import confirmed_button
from discdash.ui.widgets.controls import attempt
from discdash.ui.widgets.tables import show_table
from discdash.ui.widgets.text import counted, literal, text_row

_MOST_LISTED = 20


def restore_button(state: trash.Trashed, label: str) -> None:
    key = f"restore.{state.folder.name}"
    st.button(label, key, icon=":material/undo:", on_click=attempt, args=(restore, state))


def show_last_change(name: str) -> None:
    states = trash.contents(name)
    if not states or states[0].why == trash.REMOVED:  # that was another corpus of this name
        return
    with text_row(f"**Last change.** {literal(states[0].why)}"):
        restore_button(states[0], "Undo")


def show_set_aside(name: str) -> None:
    """List the decisions that were dropped by changes that can still be undone."""
    rows = list(dict.fromkeys(x for state in trash.contents(name) for x in state.set_aside))
    if rows:
        label = f"{counted(len(rows), 'decision')} set aside, because the words changed or went"
        with st.expander(label, icon=":material/history:"):
            show_table(pd.DataFrame(rows, columns=["Text", "Decision", "Words"]), "set-aside")


@st.cache_data(max_entries=2, show_spinner="Listing the texts")
def _rows(name: str, *state: object) -> list[dict[str, Any]]:
    return text_rows(name)


def show_texts(name: str) -> None:
    listing = st.expander("Its texts", key="texts.listing", on_change="rerun")
    if not listing.open:
        return
    with listing:
        stamp = str(stamp_of(name))
        rows = _rows(name, stamp, Corrections(name).digest)
        show_table(pd.DataFrame(rows), "texts")
        st.caption("To replace a text, add its new file below, under the same name.")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            names = [row["text"] for row in rows]
            chosen = st.multiselect("Texts to remove", names, key=f"texts.chosen.{stamp}")
            if chosen:
                _remove_button(name, [row for row in rows if row["text"] in chosen])


def _remove_button(name: str, rows: list[dict[str, Any]]) -> None:
    names, decisions = [row["text"] for row in rows], sum(row["decisions"] for row in rows)
    question = literal(
        f"Remove {listed(names)} from {name}, with {counted(decisions, 'decision')}? "
        f"You can undo it for {trash.DAYS_KEPT} days."
    )
    remove = partial(attempt, remove_texts, name, names)
    answer = f"Remove {counted(len(names), 'text')}"
    confirmed_button("Remove", lambda: question, answer, f"texts.{name}.{names}", remove)


def show_trash() -> None:
    if not (states := trash.contents()):
        return
    label = f"Removed corpora and earlier states ({len(states):,})"
    with st.expander(label, icon=":material/delete:", key="corpora.trash"):
        st.caption(f"They are kept, with their corrections, for at least {trash.DAYS_KEPT} days.")
        stored = library.corpus_names()
        for state in states[:_MOST_LISTED]:
            with text_row(f"**{literal(state.name)}**. {literal(state.why)}"):
                restore_button(
                    state, "Go back to before this" if state.name in stored else "Restore"
                )
        question = "Delete them all for good, with every cached copy of their texts?"
        act = partial(attempt, purge)
        confirmed_button("Empty the trash", lambda: question, "Delete for good", "corpora", act)
