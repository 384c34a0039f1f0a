"""An analysed text in which selecting a relation lights its connective and both arguments."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from discdash.corpus.model import Document, runs_of
from discdash.pipeline.result import trimmed
from discdash.ui.demo.items import Item

_HERE = Path(__file__).parent
_MARKUP = re.compile(r"[!-~]")


def _words(document: Document) -> Iterator[tuple[str, str, bool]]:
    """Each word with what stands before it, and whether it is in a heading. Mark-up is left out."""
    opening, headings = {each.start for each in document.paragraphs}, set(document.headings)
    for index, sentence in enumerate(document.sentences):
        for at, form in enumerate(sentence.forms):
            position = document.sentence_starts[index] + at
            start, end = document.offsets[position]
            between = document.text[document.offsets[position - 1][1] : start] if position else ""
            if not at and index in opening:
                gap = "\n\n" * bool(index)
            elif not at and "\n" in between and _MARKUP.search(between):
                gap = "\n"  # the next item of a list
            else:
                gap = "" if at - 1 in sentence.glued else " "
            written = document.text[start:end]
            yield gap, written if len(written) == len(form) else form, index in headings


def _described(document: Document, item: Item) -> dict[str, Any]:
    roles = item.relation.roles if item.relation else ((), ())
    fitting = item.found.connective_text if item.found and not item.found.alternative else ""
    return {
        "id": item.id,
        "position": item.position,
        "runs": runs_of(item.tokens),
        "arguments": [runs_of(trimmed(document, each)) for each in roles],
        "fitting": fitting,
        "verdict": item.verdict,
        "colour": item.colour,
        "faint": item.rejected or (item.found is None and item.relation is not None),
    }


def show_passage(
    document: Document,
    items: Sequence[Item],
    selected: str,
    analysis_key: str,
    on_pick: Callable[[str], None],
) -> None:
    """A click names its analysis, so one that crosses an edit of the text selects nothing."""

    def pick() -> None:
        picked = st.session_state["demo-passage"]["picked"]
        if picked and picked["analysis"] == analysis_key:
            on_pick(picked["id"])

    # Registered on each run, because a registration lasts only as long as its Streamlit runtime.
    passage = st.components.v2.component(
        "discdash_passage",
        html='<div class="demo-text dd-passage" dir="auto"></div>',
        js=(_HERE / "passage.js").read_text(encoding="utf-8"),
        isolate_styles=False,
    )
    data = {
        "analysis": analysis_key,
        "words": list(_words(document)),
        "items": [_described(document, item) for item in items],
        "selected": selected,
    }
    passage(key="demo-passage", data=data, on_picked_change=pick)
