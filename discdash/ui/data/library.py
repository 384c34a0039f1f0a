"""The stored corpora, and those that can be fetched."""

from functools import partial

import streamlit as st

from discdash.corpus import library, trash
from discdash.errors import DiscdashError
from discdash.runs.dependencies import loss_of_corpus
from discdash.texts.storing import undisturbed
from discdash.ui import context
from discdash.ui.data.addition import show_addition
from discdash.ui.data.catalogue import show_catalogue
from discdash.ui.texts.stored import show_trash
from discdash.ui.widgets.confirm import remove_button
from discdash.ui.widgets.controls import attempt
from discdash.ui.widgets.text import counted, literal

_UNDO = f"You can restore it, with its corrections, for {trash.DAYS_KEPT} days. "


def show_library() -> None:
    show_addition()
    st.subheader("Stored corpora", anchor=False)
    _show_stored()
    show_trash()
    show_catalogue()


def _remove(name: str) -> None:
    if name in library.corpus_names():  # another tab may have been first
        with undisturbed(name):
            library.remove_corpus(name)
    if name == context.corpus_name():
        context.switch_corpus(library.default_corpus())


def _show_stored() -> None:
    names = library.corpus_names()
    for name in names:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            about = "ships with discdash" if name == "sample" else _description(name)
            st.markdown(f"**{literal(name)}**: {literal(about)}", width="stretch")
            if name != "sample":
                remove_button(name, loss_of_corpus, "data", partial(attempt, _remove), _UNDO)


def _description(name: str) -> str:
    try:
        report = library.import_report(name)
    except DiscdashError as error:  # it must stay removable
        return str(error)
    if report is None:
        return "a stored corpus"
    documents, relations = (counted(report.kept[unit], unit) for unit in ("document", "relation"))
    return f"{documents} and {relations}, read as {report.format}"
