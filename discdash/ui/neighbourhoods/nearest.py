"""A list of the uses nearest to one, for any page that shows a word or a relation."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from discdash.corpus.model import Document, Relation, Span
from discdash.encoders import weights
from discdash.errors import DiscdashError
from discdash.neighbourhoods.index import Index, build_index, open_index
from discdash.neighbourhoods.search import NearUse, nearest_uses
from discdash.neighbourhoods.uses import Use, use_of
from discdash.progress import duration
from discdash.ui import access
from discdash.ui.widgets.colours import GREY, sense_colour
from discdash.ui.widgets.jobs import background_button
from discdash.ui.widgets.passages import Highlight, passage_html, relation_highlights
from discdash.ui.widgets.text import chip_html, literal

CONNECTIVE, NOT_A_CONNECTIVE = "connective", "not a connective"


def show_nearest_uses(
    corpus_name: str, document: Document, example: Span | Relation, count: int = 4
) -> None:
    """For some words or a relation of any document. A visitor sees no stored corpus."""
    if not access.is_owner():
        return
    st.markdown(f"**Nearest uses in {literal(corpus_name)}**")
    try:
        if index := built_index(corpus_name):
            show_near_uses(nearest_uses(index, use_of(document, example), count))
    except DiscdashError as error:
        st.caption(literal(error))


def built_index(corpus_name: str) -> Index | None:
    """The corpus's index if it is built. Otherwise this draws a button that builds it."""
    index = open_index(corpus_name)
    if not index.missing():
        return index
    cost = f"takes {duration(index.seconds_to_build())} on one core"
    if not weights.local_weights():
        cost += f", after a download of {weights.MEGABYTES} MB"
    st.caption(literal(f"To compare uses, the encoder first reads {corpus_name}. That {cost}."))
    background_button(
        f"Index {literal(corpus_name)}",
        "index-uses",
        f"Indexing {corpus_name}",
        f"{build_index.__module__}:{build_index.__name__}",
        corpus_name=corpus_name,
    )
    return None


def show_near_uses(found: Sequence[NearUse]) -> None:
    if not found:
        st.caption("No other text of this corpus has such a use.")
    for use, similarity in found:
        show_use(use, f"similarity {similarity:.2f}")


def label_of(use: Use) -> str:
    if use.sense:
        return use.sense
    if use.kind != "word":
        return "no sense"
    return CONNECTIVE if use.is_signal else NOT_A_CONNECTIVE


def show_use(use: Use, note: str = "") -> None:
    colour = sense_colour(use.sense) if use.sense else GREY
    highlights = [Highlight(range(*use.span), colour)]
    if use.kind != "word" and use.relation:
        highlights = relation_highlights(use.relation, colour)
    place = " · ".join(filter(None, [use.document.id, use.document.split]))
    st.container(border=True).html(
        f'<div class="dd-facts">{chip_html(label_of(use), colour)}<span>{escape(note)}</span>'
        f'<span class="dd-muted">{escape(place)}</span></div>'
        + passage_html(use.document, highlights, context=0)
    )
