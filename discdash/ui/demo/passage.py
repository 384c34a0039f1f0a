"""An analysed text in which selecting a relation lights its connective and both arguments."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from discdash.corpus.model import Document, runs_of
from discdash.pipeline.result import trimmed
from discdash.reading.gaps import gaps_of
from discdash.reading.source import Source
from discdash.ui.demo.items import Item

_HERE = Path(__file__).parent


def _words(document: Document) -> Iterator[tuple[str, bool]]:
    """Each word, as written unless something broke it, and whether it is in a heading."""
    headings = set(document.headings)
    for index, sentence in enumerate(document.sentences):
        for position, form in enumerate(sentence.forms, document.sentence_starts[index]):
            start, end = document.offsets[position]
            yield document.text[start:end] if end - start == len(form) else form, index in headings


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
    source: Source,
    items: Sequence[Item],
    selected: str,
    analysis_key: str,
    on_pick: Callable[[str], None],
    side: int = 0,
) -> None:
    """A click names its analysis, so one that crosses an edit of the text selects nothing."""
    key = f"demo-passage-{side}"

    def pick() -> None:
        picked = st.session_state[key]["picked"]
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
        "gaps": gaps_of(document, source),
        "items": [_described(document, item) for item in items],
        "selected": selected,
    }
    passage(key=key, data=data, on_picked_change=pick)
