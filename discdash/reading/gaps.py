"""What a page shows between a text's words: line ends, marks, and the spans left out."""

import re
from collections import deque
from html import unescape

from discdash.corpus.model import Document, LeftOut
from discdash.reading.accounting import LIST_MARK, MARKUP
from discdash.reading.formats import markup_of
from discdash.reading.source import Source

Piece = tuple[str, str]
"""Text, and the reason why it was left out, if it was."""

_LONGEST = 240  # characters that are shown of a span
_TAG = re.compile(r"<[^<>]*>")
_BLOCK_TAG = re.compile(r"(?i)</?(?:p|div|h\d|[uod]l|table|blockquote|pre|section|article)\b")
_LINE_TAG = re.compile(r"(?i)<(?:br|li|tr|d[dt])\b")
_ITEM_TAG = re.compile(r"(?i)<li\b")
_NOT_SPACE = re.compile(r"[!-~]+")
_SPACE = re.compile(r"\s+")
_LINE_END = re.compile(r"\r\n|[\r\n]")


def gaps_of(document: Document, source: Source) -> list[list[Piece]]:
    """The pieces before each word, and those after the last. Two line ends part paragraphs."""
    text, markup = document.text, markup_of(source)
    hides_markup = markup in ("html", "markdown")
    waiting = deque(x for x in document.left_out if not (hides_markup and x.reason == MARKUP))
    paragraphs = {document.sentence_starts[each.start] for each in document.paragraphs}
    items = {start for kind, start, _ in source.layout if kind == "item"}
    gaps, done = [], 0
    for position, (start, end) in enumerate([*document.offsets, (len(text), len(text))]):
        spans = []
        while waiting and waiting[0].start < start:
            spans.append(waiting.popleft())
        is_apart = bool(spans) or position in paragraphs
        pieces = []
        for (first, last, reason), shown in _grouped(spans, text, markup):
            pieces += [(_spacing(text[done:first], markup, is_apart), ""), (shown, reason)]
            done = last
        pieces.append((_spacing(text[done:start], markup, is_apart), ""))
        if start in items:
            pieces.append(("• ", ""))
        if not position:
            pieces[0] = pieces[0][0].lstrip(), ""
        gaps.append([piece for piece in pieces if piece[0]])
        done = end
    return gaps


def _grouped(spans: list[LeftOut], text: str, markup: str) -> list[tuple[LeftOut, str]]:
    """Neighbours with one reason, such as a menu's entries, are shown as one, and cut short."""
    groups: list[tuple[LeftOut, str]] = []
    for span in spans:
        shown = text[span.start : min(span.end, span.start + _LONGEST + 1)]
        shown = unescape(shown) if markup == "html" else _LINE_END.sub("\n", shown)
        if groups and groups[-1][0].reason == span.reason != LIST_MARK:
            before, shown_before = groups.pop()
            span, shown = before._replace(end=span.end), f"{shown_before} {shown}"
        groups.append((span, shown[:_LONGEST] + "…" if len(shown) > _LONGEST else shown))
    return groups


def _spacing(written: str, markup: str, is_apart: bool) -> str:
    """What stands between words or spans, without its markup and with its spaces tidied."""
    if markup == "html":
        bullet = "• " if _ITEM_TAG.search(written) else ""
        if _BLOCK_TAG.search(written) and is_apart:
            return "\n\n" + bullet
        if _BLOCK_TAG.search(written) or _LINE_TAG.search(written):
            return "\n" + bullet
        return " " if _SPACE.search(unescape(_TAG.sub("", written))) else ""
    if markup == "markdown":
        written = _NOT_SPACE.sub("", written)

    def tidied(space: re.Match[str]) -> str:
        line_ends = min(len(_LINE_END.findall(space[0])), 2 if is_apart else 1)
        return "\n" * line_ends or " "

    return _SPACE.sub(tidied, written)
