"""The notice on every view of a corpus whose relations a model has found."""

import streamlit as st

from discdash.corpus.model import Corpus
from discdash.corpus.predicted import is_predicted_note
from discdash.ui.widgets.text import literal


def show_predicted(corpus: Corpus, more: str = "") -> bool:
    """Show the corpus's notes on predicted relations, and return whether it has any."""
    if notes := [note for note in corpus.notes if is_predicted_note(note)]:
        remark = literal(" ".join([*notes, more])).replace("predicted", "**predicted**", 1)
        st.caption(f":orange[:material/smart_toy:] {remark}")
    return bool(notes)
