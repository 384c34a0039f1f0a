"""Text that shows as typed, whatever Markdown, LaTeX or HTML it resembles."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from discdash.learning import BIAS
from discdash.ui.widgets.colours import ACCENT, GREY

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit rewrites emoji codes, arrows and dashes after it has undone the escapes.
_REWRITTEN = re.compile(r":(?=[\w+/-]+:)|(?<!\S)(?=(?:<->|->|<-|--|>=|<=|~=)(?!\S)).")
_WORD_JOINER = "\u2060"


def literal(text: object) -> str:
    """Escape text for anything that takes Markdown: labels, captions, alerts, pills, help."""
    guarded = _REWRITTEN.sub(rf"\g<0>{_WORD_JOINER}", str(text))
    escaped = _PUNCTUATION.sub(r"\\\g<0>", guarded)
    return "  \n".join(line.strip() for line in escaped.splitlines())


@dataclass(frozen=True)
class Mark:
    """Characters `start` to `end` (excluded) of a text, highlighted."""

    start: int
    end: int
    colour: str = ACCENT
    tag: str = ""  # a small label after the span
    tooltip: str = ""
    faint: bool = False


def marked_html(text: str, marks: Sequence[Mark] = ()) -> str:
    """Escaped text with its marks. Where two overlap, the earlier keeps the shared part."""
    pieces, done = [], 0
    for mark in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
        start = max(mark.start, done)
        if start >= mark.end:
            continue
        tag = f'<span class="dd-tag">{escape(mark.tag)}</span>' if mark.tag else ""
        classes = "dd-mark dd-faint" if mark.faint else "dd-mark"
        pieces.append(
            f'{escape(text[done:start])}<mark class="{classes}" '
            f'style="--colour:{mark.colour}" title="{escape(mark.tooltip)}">'
            f"{escape(text[start : mark.end])}</mark>{tag}"
        )
        done = mark.end
    return "".join(pieces) + escape(text[done:])


def chip_html(label: str, colour: str = GREY) -> str:
    return f'<span class="dd-chip" style="--colour:{colour}">{escape(label)}</span>'


def show_contributions(contributions: Sequence[tuple[str, float]], limit: int = 10) -> None:
    """The largest contributions to a decision, as bars: coloured for it, grey against."""
    features = [pair for pair in contributions if pair[0] != BIAS]
    largest = sorted(features, key=lambda pair: -abs(pair[1]))[:limit]
    if not largest or not largest[0][1]:
        st.caption("No feature of this example has any weight in the model.")
        return
    rows = "".join(
        f'<tr><td>{escape(name)}</td><td><div style="width:{abs(value / largest[0][1]):.0%};'
        f'background:{ACCENT if value > 0 else GREY}"></div></td><td>{value:+.3f}</td></tr>'
        for name, value in largest
    )
    bias = dict(contributions).get(BIAS)
    if bias is not None:  # last, as it is the same for all examples
        rows += f'<tr class="dd-muted"><td>{BIAS}</td><td></td><td>{bias:+.3f}</td></tr>'
    st.html(f'<table class="dd-weights">{rows}</table>')


def show_error(message: object) -> None:
    st.error(literal(message), icon=":material/error:")


def show_warning(message: object, icon: str = "warning") -> None:
    st.warning(literal(message), icon=f":material/{icon}:")


def text_row(markdown: str, border: bool = False) -> DeltaGenerator:
    """A row that starts with this text. What is drawn in it stands at the right."""
    row = st.container(border=border, horizontal=True, vertical_alignment="center")
    row.markdown(markdown, width="stretch")
    return row


def page_header(title: str, lead: str) -> None:
    """A page's title, and a sentence or two on what it is for."""
    st.title(title, anchor=False)
    st.html(f'<p class="dd-lead">{escape(lead)}</p>')


def show_terms(terms: Mapping[str, str]) -> None:
    """A folded glossary."""
    with st.expander("What the terms mean", icon=":material/menu_book:"):
        st.markdown("\n".join(f"- **{literal(k)}**: {literal(v)}" for k, v in terms.items()))


def show_commands(commands: Sequence[str]) -> None:
    """The shell commands that reproduce the view, folded."""
    if commands:
        with st.expander("Reproduce this view", icon=":material/terminal:"):
            st.code("\n".join(dict.fromkeys(commands)), language="bash", wrap_lines=True)


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def first_few(names: Sequence[str]) -> str:
    return "; ".join(names if len(names) <= 3 else [*names[:3], "…"])
