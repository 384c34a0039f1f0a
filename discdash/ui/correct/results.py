"""What the checking has come to: agreement with the model, and a snapshot to train on."""

import pandas as pd
import streamlit as st

from discdash.corpus.library import corpus_names
from discdash.corpus.predicted import predicted_by
from discdash.errors import DiscdashError
from discdash.texts.agreement import CAVEAT, MEASURES, NO_ANSWERS, agreement
from discdash.texts.corrected import next_snapshot_name, take_snapshot
from discdash.texts.corrections import Corrections
from discdash.ui import address, url
from discdash.ui.correct.lists import Checkable
from discdash.ui.texts.stored import show_set_aside
from discdash.ui.widgets.tables import show_table
from discdash.ui.widgets.text import literal, show_error

_COLUMNS = {"agreed": "Agreed", "n": "Of", "percent": "%", "low": "Low", "high": "High"}


def show_agreement(state: Checkable, corrections: Corrections) -> None:
    credit = predicted_by(state.corpus)
    st.subheader(f"How often the {'model' if credit else 'corpus'} agreed with you", anchor=False)
    checked, figures = agreement(state.documents.values(), corrections)
    show_set_aside(state.corpus.name)
    if not figures:
        st.caption(
            f"Checked: {checked:,}. {NO_ANSWERS}" if checked else "Nothing has been checked yet."
        )
        return
    table = pd.DataFrame([{"On": MEASURES[key], **each} for key, each in figures.items()])
    about = {"corpus": state.corpus.name, "predicted by": credit}
    show_table(table.rename(columns=_COLUMNS), "agreement", scores=True, about=about)
    st.caption(f"Low and high bound a 95% interval. {CAVEAT}")


def show_snapshot(name: str, corrections: Corrections) -> None:
    st.subheader("Snapshot", anchor=False)
    st.caption(
        "Experiments do not see corrections. A snapshot stores the corrected state as a corpus to "
        "train and test on, which later corrections leave alone."
    )
    # The name stays until there is more to store, so a double click asks for the same snapshot.
    visit, key = address.visit(), f"snapshot.{name}.{corrections.digest}"
    suggestion = visit.setdefault(f"{key}.suggestion", next_snapshot_name(name))
    with st.form(key, border=False):
        st.checkbox("Only the relations that I have checked", key=f"{key}.only")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.text_input("Name", suggestion, key=f"{key}.name")
            st.form_submit_button(
                "Take a snapshot", key="snapshot.take", on_click=_take, args=(name, key)
            )
    asked, target, problem = visit.get("snapshot", [("",), "", ""])
    if asked[0] == key and problem:
        show_error(problem)
    elif asked[0] == key:
        url.link(
            "implicit", literal(f"Stored {target}. Train on it"), ":material/check:", corpus=target
        )


def _take(name: str, key: str) -> None:
    target, only = st.session_state[f"{key}.name"].strip(), st.session_state[f"{key}.only"]
    asked, visit = (key, target, only), address.visit()
    earlier, stored_as, _ = visit.get("snapshot", [None, "", ""])
    if earlier == asked and stored_as in corpus_names():
        return  # the second click of two
    try:
        visit["snapshot"] = asked, take_snapshot(name, target, only), ""
    except (DiscdashError, OSError) as error:
        visit["snapshot"] = asked, "", str(error)
