"""A word's neighbours in several representations side by side, and how far they agree."""

from collections import Counter
from html import escape

import pandas as pd
import streamlit as st

from discdash.representations.catalogue import CATALOGUE, ENCODER_VECTORS
from discdash.representations.library import load_representation
from discdash.representations.neighbours import Neighbour, nearest_words, overlaps
from discdash.ui import url
from discdash.ui.data.vectors import show_fetch_button
from discdash.ui.neighbourhoods import inputs
from discdash.ui.neighbourhoods.map import show_map
from discdash.ui.widgets.colours import ACCENT
from discdash.ui.widgets.tables import show_table, show_table_downloads
from discdash.ui.widgets.text import Mark, literal, marked_html, show_commands

_COMPARED = (ENCODER_VECTORS, "brown-1000", "hlbl-100", "hpca-100", "cnw-50")
_PER_ROW = 4


def show_neighbours() -> None:
    left, middle, right = st.columns([2, 5, 1])
    with left:
        word = inputs.typed("Word or phrase", "word", inputs.DEFAULT_WORD)
    with middle:
        stored = inputs.stored_names()
        compared = [name for name in _COMPARED if name in stored][:_PER_ROW]
        names = url.multiselect("Representations", "representation", stored, compared)
    with right:
        count = int(url.select("Neighbours", "top", ("5", "10", "20", "50"), "10", pin=False))
    if not names:
        st.info("Choose one or more representations.", icon=":material/touch_app:")
        return
    knowing = inputs.knowing(word, [load_representation(name) for name in names])
    if not knowing:
        return
    lists = {each.name: nearest_words(each, word, count) for each in knowing}
    _show_lists(lists, word)
    if ENCODER_VECTORS not in stored:
        st.caption(
            "The shipped vectors come from little text, and the encoder's own have far better "
            f"neighbours. They are made from {CATALOGUE[ENCODER_VECTORS].download}."
        )
        show_fetch_button(ENCODER_VECTORS)
    if len(lists) > 1:
        _show_overlap(lists, word, count)
    show_map(word, list(lists))
    show_commands([inputs.neighbours_command(word, name, count) for name in lists])


def _show_lists(lists: dict[str, list[Neighbour]], centre: str) -> None:
    votes = Counter(word for found in lists.values() for word in {w.lower() for w, _ in found})
    names = list(lists)
    for start in range(0, len(names), _PER_ROW):
        for column, name in zip(st.columns(_PER_ROW), names[start:], strict=False):
            with column.container(border=True):
                st.markdown(f"**{literal(name)}**")
                rows = "".join(_row_html(each, votes[each.word.lower()]) for each in lists[name])
                st.html(f'<table class="dd-weights">{rows}</table>')
    table = pd.DataFrame(
        [(name, *each) for name, found in lists.items() for each in found],
        columns=["representation", "word", "similarity"],
    )
    note, downloads = st.columns([5, 1], vertical_alignment="center")
    note.caption("Highlighted words are in more than one list. Bars show similarity.")
    with downloads:
        show_table_downloads(table, "neighbours", about={"near": centre})


def _row_html(neighbour: Neighbour, votes: int) -> str:
    word, similarity = neighbour
    shown = escape(word)
    if votes > 1:
        shown = marked_html(word, [Mark(0, len(word), tooltip=f"in {votes} lists")])
    return (
        f'<tr><td dir="auto">{shown}</td><td><div style="width:{max(similarity, 0):.0%};'
        f'background:{ACCENT}"></div></td><td>{similarity:.2f}</td></tr>'
    )


def _show_overlap(lists: dict[str, list[Neighbour]], word: str, count: int) -> None:
    st.subheader("Overlap", anchor=False)
    st.caption(f"How many of their {count} nearest words each two representations share.")
    shared = pd.DataFrame(overlaps(list(lists.values())), columns=list(lists)).astype("Int64")
    for at in range(len(lists)):
        shared.iloc[at, at] = pd.NA
    shared.insert(0, "shared with", list(lists))
    show_table(shared, "overlap", about={"near": word, "neighbours": str(count)})
