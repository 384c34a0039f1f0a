"""The corpus that the pages work on, and what this visitor may do."""

import streamlit as st

from discdash.corpus import library
from discdash.corpus.model import Corpus
from discdash.corpus.predicted import is_predicted_note, prediction_warning
from discdash.errors import DiscdashError
from discdash.ui import access, url
from discdash.ui.widgets.predicted import show_predicted
from discdash.ui.widgets.text import literal, show_warning


def paths_allowed() -> bool:
    """Whether the visitor may name files and encoders on the server."""
    return access.is_local()


def choose_corpus() -> None:
    """The sidebar's menu. It offers stored corpora by name, never paths."""
    names = library.corpus_names()
    if "gum" in names and st.session_state.pop("context.wants_gum", False):
        switch_corpus("gum")
    previous, default = st.session_state.get("context.corpus"), library.default_corpus()
    with st.sidebar:
        try:
            library.corpus_digest(default)
            damage = ""
        except DiscdashError as error:  # it must not stop the pages that merely open on it
            default, damage = "sample", str(error)
        st.session_state["context.corpus"] = url.select(
            "Corpus",
            "corpus",
            names,
            previous if previous in names else default,
            help="The annotated texts that models are trained and scored on. "
            "Add your own on the Data page.",
        )
        if damage:
            show_warning(damage)


def switch_corpus(name: str) -> None:
    """Choose another corpus from the next rerun on."""
    url.write("corpus", name)


def corpus_name() -> str:
    """The chosen corpus's name, without loading it."""
    return st.session_state["context.corpus"]


def stored_name(digest: str) -> str | None:
    """The name under which a corpus with this content is stored, if any; the chosen one first."""
    from discdash.runs.dependencies import names_of_corpus

    return next(names_of_corpus(digest, corpus_name()), None)


def current_corpus() -> Corpus:
    """Load the chosen corpus and show, in place, what a reader of its scores should know."""
    corpus = library.load_corpus(corpus_name())
    show_notes(corpus)
    return corpus


def show_notes(corpus: Corpus) -> None:
    if corpus.name == "sample":
        show_sample_notice()
    else:
        show_predicted(corpus, prediction_warning(corpus) or "")
        show_other_notes(corpus)


def show_other_notes(corpus: Corpus) -> None:
    notes = [note for note in corpus.notes if not is_predicted_note(note)]
    if notes and corpus.name != "sample":
        label = literal(f"What to know about scores on {corpus.name}")
        with st.expander(label, icon=":material/info:", type="compact"):
            st.markdown("\n".join(f"- {literal(note)}" for note in notes))


def _want_gum() -> None:
    st.session_state["context.wants_gum"] = True


def show_sample_notice() -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(
            ":orange[:material/science:] **Sample corpus.** Its texts are model-written and "
            "model-labelled, so its scores only illustrate. GUM is a real corpus.",
            width="stretch",
        )
        if "gum" not in library.corpus_names():
            show_gum_button()
        elif corpus_name() != "gum":
            st.button("Switch to GUM", key="get-gum", on_click=_want_gum)


def show_gum_button() -> None:
    """Download GUM in the background, and switch to it when it is there."""
    from discdash.ui.widgets.jobs import background_button

    background_button(
        "Get GUM (35 MB)",
        "get-gum",
        "Downloading GUM",
        "discdash.corpus.library:fetch_corpus",
        on_start=_want_gum,
        name="gum",
    )
