"""Hits aligned on their connective, with both arguments marked. A line opens to its context."""

import io
from collections.abc import Mapping
from functools import partial
from html import escape
from itertools import groupby
from pathlib import Path

import streamlit as st

from discdash.corpus.concordance import left_of, node_of, right_of
from discdash.corpus.model import Document, ordered_labels
from discdash.corpus.search import Hit, connective_of
from discdash.files.storage import digest_of
from discdash.pipeline.result import short_name
from discdash.texts.hits import Hits
from discdash.ui import url
from discdash.ui.data.relations import TYPE_NAMES, relation_html
from discdash.ui.widgets.colours import ACCENT, GREY, sense_colours
from discdash.ui.widgets.controls import page_of
from discdash.ui.widgets.passages import Highlight, passage_html
from discdash.ui.widgets.tables import file_stem, show_downloads
from discdash.ui.widgets.text import chip_html, counted, show_warning

PAGE_SIZE = 25
STYLE = Path(__file__).with_name("concordance.css")
_ORDERS = {"text": "Text order", "left": "Left", "connective": "Connective", "right": "Right"}
_LEGEND = (
    '<div class="dd-facts"><b>{count}</b><span class="dd-role-1">Arg1</span>'
    '<span class="dd-role-2">Arg2</span><span class="dd-muted">A connective in brackets would '
    "fit, but is not there. Click a line to read all of it.</span></div>"
)


def show_concordance(hits: Hits, about: Mapping[str, str]) -> None:
    """`about` says which hits these are, and names their downloads."""
    for message in hits.notes:
        show_warning(message)
    if not hits:
        st.info("No relation matches.", icon=":material/search_off:")
        return
    st.html(STYLE)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.html(_LEGEND.format(count=counted(len(hits), "hit")), width="stretch")
        order = url.select("Sort by", "sort", _ORDERS, kind="segments", pin=False)
    hits, about = hits.sorted(order), {"corpus": hits.index.about.name, **about}
    lines = st.empty()
    with st.container(horizontal=True, vertical_alignment="center"):
        key = f"hits.{digest_of([about, order, len(hits)])}"  # another list starts at its top
        page = page_of(len(hits), PAGE_SIZE, key)
        makers = {each: partial(_table, hits, f".{each}") for each in ("csv", "xlsx")}
        show_downloads("hits", makers, file_stem("hits", about, order))
    tops = (kind.sense.partition(".")[0] for kind in hits.index.totals if kind.senses)
    colours = sense_colours(ordered_labels(tops))
    shown = (_line(hit, colours) for hit in hits[page])
    lines.html(f'<div class="dd-concordance">{"".join(shown)}</div>')


def _table(hits: Hits, suffix: str) -> bytes:
    hits.write(stream := io.BytesIO(), suffix)
    return stream.getvalue()


def _line(hit: Hit, colours: Mapping[str, str]) -> str:
    document, relation = hit.document, hit.relation
    arg1, arg2 = relation.roles if relation else ((), ())
    roles = dict.fromkeys(arg1, "dd-role-1") | dict.fromkeys(arg2, "dd-role-2")
    roles |= dict.fromkeys(hit.tokens, "dd-node")
    colour = colours.get(relation.sense() or "", GREY) if relation else ACCENT
    node = f'<b class="dd-node">{escape(document.words(node_of(hit)))}</b>'
    if not hit.tokens:
        node = f'<i class="dd-muted">({escape(connective_of(hit)) or "…"})</i>'
    if relation:
        label = short_name(relation.senses[0]) if relation.senses else TYPE_NAMES[relation.type]
        chip = chip_html(f"{label} ✓" if relation.origin == "corrected" else label, colour)
        whole = relation_html(document, relation, colour)
    else:
        chip, whole = "", passage_html(document, [Highlight(hit.tokens, colour)])
    cells = {
        "left": _marked(document, left_of(hit), roles),
        "middle": node,
        "right": _marked(document, right_of(hit), roles),
        "label": chip,
        "source": escape(document.id.rpartition("/")[2]),
    }
    summary = "".join(f'<span class="dd-{k}"><span>{v}</span></span>' for k, v in cells.items())
    return f'<details style="--colour:{colour}"><summary>{summary}</summary>{whole}</details>'


def _marked(document: Document, positions: range, roles: Mapping[int, str]) -> str:
    pieces = []
    for role, group in groupby(positions, lambda at: roles.get(at, "")):
        tokens = list(group)
        index, last = document.locate(tokens[-1])
        space = "" if last in document.sentences[index].glued else " "
        pieces.append(f'<span class="{role}">{escape(document.words(tokens))}</span>{space}')
    return "".join(pieces)
