"""The chosen corpus, with the user's corrections, as files for other programs."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from discdash.texts.corrected import streamed
from discdash.texts.export import export_corpus

# The format, the file's ending, and the button.
_OFFERED = (
    ("standoff", ".zip", "PDTB Annotator standoff"),
    ("disrpt", "-disrpt.zip", "DISRPT"),
    ("table", ".xlsx", "Table, xlsx"),
    ("table", ".csv", "Table, CSV"),
)


def _exported(name: str, kind: str, ending: str) -> bytes:
    with TemporaryDirectory() as folder:
        export_corpus(*streamed(name), file := Path(folder, f"corpus{ending}"), kind)
        return file.read_bytes()


def show_export(name: str) -> None:
    st.subheader("Export", anchor=False)
    st.caption(
        "With your corrections. The standoff zip holds the raw texts, and reads back whole, with "
        "any changes that you make in the PDTB Annotator."
    )
    with st.container(horizontal=True):
        for kind, ending, label in _OFFERED:
            st.download_button(
                label,
                partial(_exported, name, kind, ending),
                f"{name}{ending}",
                key=f"export{ending}",
                on_click="ignore",
                icon=":material/download:",
            )
