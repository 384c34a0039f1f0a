"""The chosen corpus with the user's corrections: whole, or as an index of its relations."""

from pathlib import Path

import streamlit as st

from discdash.corpus import library
from discdash.corpus.model import Corpus
from discdash.texts.corrected import with_corrections
from discdash.texts.corrections import Corrections
from discdash.texts.index import RelationIndex, open_index
from discdash.ui import context
from discdash.ui.widgets.predicted import show_predicted
from discdash.ui.widgets.text import counted


def stamp_of(name: str) -> tuple[Path, int]:
    """A cache key. Unlike the digest, it changes with anything in the corpus's file."""
    file = library.stored_path(name)
    return file, file.stat().st_mtime_ns


@st.cache_resource(max_entries=2, show_spinner=False)
def _corrected(_corpus: Corpus, _corrections: Corrections, state: object) -> Corpus:
    return with_corrections(_corpus, _corrections)


def corrected_corpus() -> Corpus:
    """Load the chosen corpus, and show a notice of where its relations come from."""
    name = context.corpus_name()
    with st.spinner("Opening the corpus"):
        corpus, corrections = library.load_corpus(name), Corrections(name)
        corrected = _corrected(corpus, corrections, (str(stamp_of(name)), corrections.digest))
    pairs = zip(corpus.documents, corrected.documents, strict=True)
    _show_corrected(corpus, sum(before is not after for before, after in pairs))
    return corrected


def indexed(name: str) -> RelationIndex:
    with st.spinner("Indexing the corpus's relations. This is done once."):
        return open_index(name)


def corrected_index() -> RelationIndex:
    """Open the chosen corpus's index, and show the same notice."""
    index = indexed(context.corpus_name())
    _show_corrected(index.about, index.corrected_texts)
    return index


def _show_corrected(corpus: Corpus, texts: int) -> None:
    show_origin(corpus, f"Your corrections to {counted(texts, 'text')} apply." if texts else "")


def show_origin(corpus: Corpus, more: str = "") -> None:
    if corpus.name == "sample":
        context.show_sample_notice()
    if not show_predicted(corpus, more) and more:
        st.caption(more)
