"""Dependency and constituent trees, drawn as SVG in colours that suit both themes."""

import base64
import re
from collections.abc import Collection
from html import escape

import streamlit as st

from discdash.syntax.sentence import ROOT, Sentence
from discdash.syntax.tree import Tree
from discdash.ui.widgets.colours import ACCENT, GREY

DERIVED_TREES = (
    "The dependency tree is the parser's. The constituent tree is derived from it and the PTB "
    "tags by rules, so the two share their mistakes."
)
_CHARACTER = 7.6  # a generous mean width, since the browser's font is not known here
_ARC_STEP = 22
_TREE_STEP = 32
# An image takes its colour scheme from the page, so it follows a change of theme with no rerun.
_INK = "<style>svg{color:#31333f}@media(prefers-color-scheme:dark){svg{color:#e6e8ee}}</style>"
# Whenever a tree comes into view, as when its tab opens, the marked word moves to the middle.
_CENTRE = """<script>
for (const box of document.querySelectorAll("[data-tree-focus]:not([data-watched])")) {
  box.dataset.watched = "yes";
  // A dialog lies outside the app, and would not inherit the theme that the menu has set.
  if (!box.closest(".stApp")) {
    box.style.colorScheme = getComputedStyle(document.querySelector(".stApp")).colorScheme;
  }
  new ResizeObserver(() => {
    box.scrollLeft = box.dataset.treeFocus - box.clientWidth / 2;
  }).observe(box);
}
</script>"""


def dependency_svg(sentence: Sentence, highlight: Collection[int] = ()) -> str:
    """Words in a row with their UD tags, and an arrow from each head to its dependent."""
    heads, relations = sentence.heads or (), sentence.deprels or ()
    tags = sentence.upos or ("",) * len(sentence)
    centres, width = _columns(sentence, tags, relations)
    arcs = sorted(
        (abs(head - at), min(head, at), at) for at, head in enumerate(heads) if head != ROOT
    )
    reached = [0] * len(sentence)  # per gap between words, the highest arc over it so far
    levels = {}
    for length, left, at in arcs:
        levels[at] = max(reached[left : left + length]) + 1
        reached[left : left + length] = [levels[at]] * length
    base = (max(reached, default=0) + 1) * _ARC_STEP + 8
    lines, labels = [], []
    for at, head in enumerate(heads):
        colour = ACCENT if at in highlight else GREY
        x = centres[at]
        if head == ROOT:
            top, middle, path = 18, x, f"M{x:.0f} 18V{base}"
        else:
            top, start = base - levels[at] * _ARC_STEP, centres[head] + (7 if at > head else -7)
            turn = 6 if at > head else -6
            middle = (start + x) / 2
            path = (
                f"M{start:.0f} {base}V{top + 6}q0 -6 {turn} -6H{x - turn:.0f}q{turn} 0 {turn} 6"
                f"V{base}"
            )
        lines.append(_line(f"{path}m-3 -5l3 5l3 -5", colour, at in highlight))
        labels.append(_label(middle, top - 4, relations[at] if relations else "", colour, 11))
    for at, (x, tag) in enumerate(zip(centres, tags, strict=True)):
        labels.append(_word(x, base + 18, sentence.forms[at], at in highlight))
        labels.append(_label(x, base + 35, tag, GREY, 11))
    return _svg(width, base + 44, [*lines, *labels])


def constituent_svg(sentence: Sentence, highlight: Collection[int] = ()) -> str:
    """Phrases above their words. The way from a highlighted word to the root stands out."""
    if sentence.tree is None:
        return _svg(0, 0, [])
    centres, width = _columns(sentence, [leaf.label for leaf in sentence.tree.leaves()])
    places: dict[Tree, tuple[float, int]] = {}  # x, and height above the tags
    nodes = list(sentence.tree.nodes())
    for node in reversed(nodes):
        below = [places[child] for child in node.children]
        places[node] = (
            ((below[0][0] + below[-1][0]) / 2, max(height for _, height in below) + 1)
            if below
            else (centres[node.start], 0)
        )
    base = places[sentence.tree][1] * _TREE_STEP + 16
    parts = []
    for node in nodes:
        x, height = places[node]
        y = base - height * _TREE_STEP
        marked = any(node.start <= at < node.end for at in highlight)
        colour = ACCENT if marked else GREY
        if node.parent is not None:
            parent_x, parent_height = places[node.parent]
            top = base - parent_height * _TREE_STEP + 4
            path = f"M{parent_x:.0f} {top}v7H{x:.0f}V{y - 12}"
            parts.append((marked, _line(path, colour, marked)))
        parts.append((True, _label(x, y, node.label, colour, 12 if node.children else 11)))
        if not node.children:
            parts.append((True, _word(x, y + 20, sentence.forms[node.start], marked)))
    return _svg(width, base + 30, [part for _, part in sorted(parts, key=lambda each: each[0])])


def _columns(sentence: Sentence, *labels: Collection[str]) -> tuple[list[float], float]:
    """Each word's centre, leaving room for its labels, and the whole width."""
    centres, edge = [], 8.0
    for form, *small in zip(sentence.forms, *filter(None, labels), strict=True):
        width = max(len(form), 3, *(0.85 * len(text) for text in small)) * _CHARACTER + 14
        centres.append(edge + width / 2)
        edge += width
    return centres, edge + 8


def _line(path: str, colour: str, strong: bool) -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{1.8 if strong else 1}"/>'


def _label(x: float, y: float, text: str, colour: str, size: int, weight: int = 400) -> str:
    shown = escape("".join(each if each.isprintable() else "�" for each in text))
    return (
        f'<text x="{x:.0f}" y="{y:.0f}" fill="{colour}" font-size="{size}" '
        f'font-weight="{weight}">{shown}</text>'
    )


def _word(x: float, y: float, form: str, marked: bool) -> str:
    return _label(x, y, form, ACCENT if marked else "currentColor", 14, 700 if marked else 400)


def _svg(width: float, height: float, parts: list[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'font-family="Arial, sans-serif" text-anchor="middle">{_INK}{"".join(parts)}</svg>'
    )


def _show_svg(svg: str, description: str) -> None:
    # As an image, because `st.html` strips inline SVG; at full size, so that words stay legible.
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
    marked = re.search(r'<text x="(\d+)"[^>]*font-weight="700"', svg)
    st.html(
        f'<div style="overflow-x:auto" tabindex="0" data-tree-focus="{marked[1] if marked else 0}">'
        f'<img src="{source}" alt="{escape(description)}" style="max-width:none"></div>{_CENTRE}',
        unsafe_allow_javascript=True,
    )


def show_trees(sentence: Sentence, highlight: Collection[int] = ()) -> None:
    """Whichever trees the sentence has, each in a tab. Wide ones scroll sideways."""
    drawings = {}
    if sentence.heads is not None:
        drawings["Dependency tree (UD)"] = dependency_svg
    if sentence.tree is not None:
        drawings["Constituent tree (PTB)"] = constituent_svg
    if not drawings:
        st.caption("This sentence has no tree.")
        return
    for tab, (name, draw) in zip(st.tabs(list(drawings)), drawings.items(), strict=True):
        with tab:
            _show_svg(draw(sentence, highlight), f"{name} of: {sentence.text}")
