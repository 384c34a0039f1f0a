"""How an analysed text is marked: what the demo shares with a notebook, and a notebook's HTML."""

import re
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING

from discdash.corpus.model import Document, runs_of

if TYPE_CHECKING:
    from discdash.pipeline.result import Analysis, FoundRelation

GREY = "#8a909c"  # readable on both themes and in exported charts
SENSE_COLOURS = {
    "Temporal": "#e69f00",
    "Contingency": "#56b4e9",
    "Comparison": "#cc79a7",
    "Expansion": "#009e73",
    "NoRel": GREY,
}
_MARKUP = re.compile(r"[!-~]")

# Inline, since notebook viewers drop style sheets.
_MARK = "background:{0}38;border-bottom:2px solid {0};border-radius:.2em;padding:.1em .2em"
_CHIP = "background:{0}38;border-radius:1em;padding:0 .6em;margin-right:.4em;font-size:.8em"
_TAG = "font-size:.72em;font-weight:700;opacity:.75;margin-left:.3em"


def shown_words(document: Document) -> Iterator[tuple[str, str, bool]]:
    """Each word with what stands before it, and whether it is in a heading. Mark-up is left out."""
    opening, headings = {each.start for each in document.paragraphs}, set(document.headings)
    for index, sentence in enumerate(document.sentences):
        for at, form in enumerate(sentence.forms):
            position = document.sentence_starts[index] + at
            start, end = document.offsets[position]
            between = document.text[document.offsets[position - 1][1] : start] if position else ""
            if not at and index in opening:
                gap = "\n\n" if index else ""
            elif not at and "\n" in between and _MARKUP.search(between):
                gap = "\n"  # the next item of a list
            else:
                gap = "" if at - 1 in sentence.glued else " "
            written = document.text[start:end]
            yield gap, written if len(written) == len(form) else form, index in headings


def notebook_html(analysis: "Analysis") -> str:
    """Connectives are marked, and an implicit relation is a chip before its Arg2."""
    before: dict[int, str] = defaultdict(str)
    after: dict[int, str] = {}
    marked: set[int] = set()
    for found in analysis.relations:
        verdict = escape(f"{found.sense.rpartition('.')[2]} {found.probability:.0%}")
        if not found.words.connective_tokens:
            chip = (
                f"{_opening(found, _CHIP)}<i>{escape(found.connective_text)}</i> {verdict}</span>"
            )
            before[found.words.roles[1][0]] = chip + before[found.words.roles[1][0]]
        for part, (start, end) in enumerate(runs_of(found.words.connective_tokens)):
            if marked.isdisjoint(range(start, end)):
                marked.update(range(start, end))
                before[start] += _opening(found, _MARK)
                tag = "" if part else f'<span style="{_TAG}">{verdict}</span>'
                after[end - 1] = f"{tag}</span>"
    pieces = []
    for position, (gap, word, is_heading) in enumerate(shown_words(analysis.document)):
        shown = f"<b>{escape(word)}</b>" if is_heading else escape(word)
        pieces += [gap, before[position], shown, after.get(position, "")]
    credit = escape(f"Found by {analysis.models}. Point at a mark for its arguments.")
    # The classes keep MathJax from reading "$5 or $6" as a formula.
    return (
        '<div class="tex2jax_ignore mathjax_ignore" dir="auto" '
        f'style="line-height:2.05;white-space:pre-wrap">{"".join(pieces)}</div>'
        f'<div style="font-size:.8em;opacity:.62">{credit}</div>'
    )


def _opening(found: "FoundRelation", style: str) -> str:
    colour = SENSE_COLOURS.get(found.sense.partition(".")[0], GREY)
    sense = found.words.senses[0]
    title = escape(f"{sense}\nArg1: {found.arg1_text}\nArg2: {found.arg2_text}")
    return f'<span style="{style.format(colour)}" title="{title}">'
