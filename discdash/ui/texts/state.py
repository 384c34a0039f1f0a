"""The chosen corpus with the user's corrections, and what is worked out from it once."""

from functools import cached_property
from operator import is_not
from pathlib import Path

import streamlit as st

from discdash.corpus import library
from discdash.corpus.model import Corpus
from discdash.texts.corrected import with_corrections
from discdash.texts.corrections import Corrections
from discdash.texts.rates import Tally, tally
from discdash.ui import context
from discdash.ui.widgets.predicted import show_predicted
from discdash.ui.widgets.text import counted


class Corrected:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus

    @cached_property
    def tallies(self) -> list[Tally]:
        return [*map(tally, self.corpus.documents)]


def stamp_of(name: str) -> tuple[Path, int]:
    """Changes with all that is stored, which a corpus's digest does not."""
    file = library.stored_path(name)
    return file, file.stat().st_mtime_ns


@st.cache_resource(max_entries=2, show_spinner=False)
def _corrected(_corpus: Corpus, _corrections: Corrections, state: object) -> Corrected:
    return Corrected(with_corrections(_corpus, _corrections))


def corrected_corpus() -> Corrected:
    """Load it, and say in place whose relations it has."""
    name = context.corpus_name()
    with st.spinner("Opening the corpus"):
        corpus, corrections = library.load_corpus(name), Corrections(name)
        state = _corrected(corpus, corrections, (str(stamp_of(name)), corrections.digest))
    changed = sum(map(is_not, corpus.documents, state.corpus.documents))
    show_origin(corpus, f"Your corrections to {counted(changed, 'text')} apply." * bool(changed))
    return state


def show_origin(corpus: Corpus, more: str = "") -> None:
    if corpus.name == "sample":
        context.show_sample_notice()
    if not show_predicted(corpus, more) and more:
        st.caption(more)
