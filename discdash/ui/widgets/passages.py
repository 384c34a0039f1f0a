"""Stretches of a corpus document, with connectives or arguments highlighted in context."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from html import escape
from itertools import accumulate

import streamlit as st

from discdash.corpus.model import Document, Relation, runs_of
from discdash.syntax.sentence import Sentence
from discdash.ui.widgets.colours import ACCENT, GREY
from discdash.ui.widgets.text import Mark, marked_html

CONTEXT_TOKENS = 15


@dataclass(frozen=True)
class Highlight:
    positions: Sequence[int]
    colour: str = ACCENT
    tag: str = ""


def relation_highlights(relation: Relation, colour: str = ACCENT) -> list[Highlight]:
    arg1, arg2 = relation.roles
    return [Highlight(arg1, GREY, "Arg1"), Highlight(arg2, colour, "Arg2")]


def spaced_words(document: Document, start: int, end: int) -> list[str]:
    """Each word with the space that follows it, if one does."""
    words = []
    for position in range(start, end):
        index, local = document.locate(position)
        glued = local in document.sentences[index].glued
        words.append(document.forms[position] + ("" if glued else " "))
    return words


def passage_html(
    document: Document, highlights: Sequence[Highlight], context: int = CONTEXT_TOKENS
) -> str:
    """The sentences that hold the highlights, between a few muted words of their neighbours."""
    positions = [position for highlight in highlights for position in highlight.positions]
    start = document.sentence_starts[document.locate(min(positions))[0]]
    end = document.sentence_starts[document.locate(max(positions))[0] + 1]
    words = spaced_words(document, start, end)
    offsets = [0, *accumulate(map(len, words))]
    marks = []
    for highlight in highlights:
        for first, last in runs_of(highlight.positions):
            stop = offsets[last - start - 1] + len(words[last - start - 1].removesuffix(" "))
            marks.append(Mark(offsets[first - start], stop, highlight.colour, highlight.tag))
    left, right = max(start - context, 0), min(end + context, len(document.forms))
    before, after = (
        "".join(spaced_words(document, left, start)),
        "".join(spaced_words(document, end, right)),
    )
    if 0 < left < start:
        before = f"… {before}"
    if end < right < len(document.forms):
        after += "…"
    return (
        f'<div class="dd-passage" dir="auto"><span class="dd-muted">{escape(before)}</span>'
        f'{marked_html("".join(words), marks)}<span class="dd-muted">{escape(after)}</span></div>'
    )


def show_tags(sentence: Sentence, highlight: Collection[int]) -> None:
    """Each word over its UD and PTB tags, as far as the sentence has them."""
    cells = []
    for position, form in enumerate(sentence.forms):
        word = marked_html(form, [Mark(0, len(form))] if position in highlight else [])
        layers = (layer for layer in (sentence.upos, sentence.xpos) if layer)
        tags = "".join(f"<small>{escape(layer[position])}</small>" for layer in layers)
        cells.append(f"<span>{word}{tags}</span>")
    st.html(f'<div class="dd-tokens">{"".join(cells)}</div>')
