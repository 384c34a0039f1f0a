"""An analysed text as a notebook shows it, marked as in the demo."""

from collections import defaultdict
from html import escape
from typing import TYPE_CHECKING

from discdash.corpus.model import runs_of
from discdash.corpus.senses import SENSE_COLOURS
from discdash.reading.gaps import Piece, gaps_of

if TYPE_CHECKING:
    from discdash.pipeline.result import Analysis, FoundRelation


# Inline, since notebook viewers drop style sheets.
_MARK = "background:{0}38;border-bottom:2px solid {0};border-radius:.2em;padding:.1em .2em"
_CHIP = "background:{0}38;border-radius:1em;padding:0 .6em;margin-right:.4em;font-size:.8em"
_TAG = "font-size:.72em;font-weight:700;opacity:.75;margin-left:.3em"


def notebook_html(analysis: "Analysis") -> str:
    """Connectives are marked, and an implicit relation is a chip before its Arg2."""
    before: dict[int, str] = defaultdict(str)
    after: dict[int, str] = {}
    marked: set[int] = set()
    for found in analysis.relations:
        verdict = escape(found.label)
        if not found.words.connective_tokens:
            fitting = "" if found.alternative else f"<i>{escape(found.connective_text)}</i> "
            chip = f"{_opening(found, _CHIP)}{fitting}{verdict}</span>"
            before[found.words.roles[1][0]] = chip + before[found.words.roles[1][0]]
        for part, (start, end) in enumerate(runs_of(found.words.connective_tokens)):
            if marked.isdisjoint(range(start, end)):
                marked.update(range(start, end))
                before[start] += _opening(found, _MARK)
                tag = "" if part else f'<span style="{_TAG}">{verdict}</span>'
                after[end - 1] = f"{tag}</span>"
    document, pieces = analysis.document, []
    *gaps, ending = (_gap(each) for each in gaps_of(document, analysis.source))
    for position, (gap, form) in enumerate(zip(gaps, document.forms, strict=True)):
        is_heading = document.locate(position)[0] in document.headings
        word = f"<b>{escape(form)}</b>" if is_heading else escape(form)
        pieces += [gap, before[position], word, after.get(position, "")]
    pieces.append(ending)
    credit = escape(f"Found by {analysis.models}. Point at a mark for its arguments.")
    # The classes keep MathJax from reading "$5 or $6" as a formula.
    return (
        '<div class="tex2jax_ignore mathjax_ignore" dir="auto" '
        f'style="line-height:2.05;white-space:pre-wrap">{"".join(pieces)}</div>'
        f'<div style="font-size:.8em;opacity:.62">{credit}</div>'
    )


def _gap(pieces: list[Piece]) -> str:
    """What was left out is greyed."""
    left_out = '<span style="opacity:.5" title="Left out: {}">{}</span>'
    return "".join(
        left_out.format(escape(reason), escape(text)) if reason else escape(text)
        for text, reason in pieces
    )


def _opening(found: "FoundRelation", style: str) -> str:
    colour = SENSE_COLOURS.get(found.sense.partition(".")[0], SENSE_COLOURS["NoRel"])
    sense = found.words.senses[0]
    title = escape(f"{sense}\nArg1: {found.arg1_text}\nArg2: {found.arg2_text}")
    return f'<span style="{style.format(colour)}" title="{title}">'
