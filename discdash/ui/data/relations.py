"""Lists of a corpus's relations, each marked in its context."""

import math
from collections.abc import Sequence

import pandas as pd
import streamlit as st

from discdash.corpus.model import Corpus, Document, Relation, ordered_labels
from discdash.corpus.statistics import words_at
from discdash.ui.widgets.colours import GREY, sense_colours
from discdash.ui.widgets.passages import Highlight, passage_html
from discdash.ui.widgets.tables import csv_bytes, show_downloads
from discdash.ui.widgets.text import chip_html, counted, marked_html

PAGE_SIZE = 10
TYPE_NAMES = {
    **{"implicit": "Implicit", "explicit": "Explicit", "altlex": "AltLex", "altlexc": "AltLexC"},
    **{"hypophora": "Hypophora", "entrel": "EntRel", "norel": "NoRel", "unknown": "Untyped"},
}

Found = Sequence[tuple[Document, Relation]]


@st.cache_data(max_entries=8, show_spinner=False)
def _colours(_corpus: Corpus, digest: str) -> dict[str, str]:
    senses = (each.sense() for document in _corpus.documents for each in document.relations)
    return sense_colours(ordered_labels(filter(None, senses)))


def corpus_colours(corpus: Corpus) -> dict[str, str]:
    """The colour of each top-level sense."""
    return _colours(corpus, corpus.digest)


def page_of(count: int, size: int, key: str) -> slice:
    """A page number's widget, where there are several pages."""
    pages = math.ceil(count / size)
    number = (
        st.number_input(f"Page, of {pages:,}", 1, pages, key=key, width=150) if pages > 1 else 1
    )
    return slice((number - 1) * size, number * size)


def show_relations(corpus: Corpus, found: Found, key: str) -> None:
    if not found:
        st.info("No relation matches.", icon=":material/search_off:")
        return
    colours = corpus_colours(corpus)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.markdown(f"**{counted(len(found), 'relation')}**", width="stretch")
        # Another list starts again from its first page.
        shown = page_of(len(found), PAGE_SIZE, f"{key}.{len(found)}.{found[0][0].id}")
    for document, relation in found[shown]:
        with st.container(border=True):
            st.html(relation_html(document, relation, colours.get(relation.sense() or "", GREY)))
    show_downloads(key, {"csv": lambda: csv_bytes(relations_table(found))})


def relation_html(document: Document, relation: Relation, colour: str) -> str:
    connective = set(relation.connective_tokens)
    first, second = ([at for at in arg if at not in connective] for arg in relation.roles)
    highlights = [
        Highlight(first, GREY, "Arg1"),
        Highlight(second, colour, "Arg2"),
        Highlight(
            relation.connective_tokens, colour, "connective" + "?" * relation.connective_inferred
        ),
    ]
    inserted = relation.type == "implicit" and relation.connective
    facts = [
        TYPE_NAMES[relation.type] + (f", as if with “{relation.connective}”" if inserted else ""),
        f"{document.id} ({document.split})",
        *["connective inferred"] * relation.connective_inferred,
        *["Arg1 and Arg2 guessed"] * (relation.arg2_first is None),
    ]
    chips = "".join(chip_html(sense, colour) for sense in relation.senses[:1])
    others = [f"also {sense}" for sense in relation.senses[1:]]
    spans = "".join(f'<span class="dd-muted">{marked_html(fact)}</span>' for fact in others + facts)
    return f'<div class="dd-facts">{chips}{spans}</div>{passage_html(document, highlights, 8)}'


def relations_table(found: Found) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "document": document.id,
            "split": document.split,
            "type": relation.type,
            "sense": "; ".join(relation.senses),
            "connective": relation.connective,
            "arg1": words_at(document, relation.roles[0]),
            "arg2": words_at(document, relation.roles[1]),
            "connective_inferred": relation.connective_inferred,
            "roles_guessed": relation.arg2_first is None,
        }
        for document, relation in found
    )
