"""Markdown's blocks, from the events of pulldown-cmark, which says where each one stands."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import pyromark

from discdash.reading.html import html_blocks
from discdash.reading.layout import EMPTY_LINES
from discdash.reading.passage import Passage
from discdash.reading.source import Block, Kind

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_HEADING_ATTRIBUTES
    | pyromark.Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    | pyromark.Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_GFM
)
_TAKEN_WHOLE = {"CodeBlock", "Table", "HtmlBlock", "MetadataBlock", "Image", "Strikethrough"}
_INLINE = {"Emphasis", "Strong", "Link", "Image", "Strikethrough"}
_CODE_TAG = re.compile(r"<(/?)(?:code|script|style|kbd|samp)\b", re.IGNORECASE)
_LINE_TAG = re.compile(r"<(?:br|/?p|/?li|/?div)\b", re.IGNORECASE)
_UNREADABLE = re.compile("[\ud800-\udfff\ufeff]")
_OLD_LINE_END = re.compile("\r\r\n|\r(?!\n)")


def markdown_blocks(whole: Passage, indented_code: bool = True) -> list[Block]:
    """Text that only looks like Markdown may indent its prose: `indented_code` is for the rest."""
    blocks: list[Block] = []
    parts: list[Passage] = []
    lists, in_code = 0, False
    whole = whole.replace(_UNREADABLE, "").replace(_OLD_LINE_END, "\n")
    for event, name, value, written in _events(whole):
        if event == "Text" and not in_code:
            parts.append(written.read_as(value))
        elif event == "InlineMath" and value[:1].isdigit():  # "$5-$10"
            parts.append(written)
        elif event in ("SoftBreak", "HardBreak"):
            parts.append(written.read_as("\n"))
        elif event == "InlineHtml":
            if tag := _CODE_TAG.match(value):
                in_code = not tag[1]
            elif _LINE_TAG.match(value):
                parts.append(written.read_as("\n"))
        elif event in ("Start", "End", "Rule") and name not in _INLINE:
            kind: Kind = "heading" if (event, name) == ("End", "Heading") else "paragraph"
            if parts:
                kind = "item" if lists and kind == "paragraph" else kind
                blocks.append(Block(kind, Passage.joined(parts)))
            parts, in_code = [], False
            if name == "List":
                lists += 1 if event == "Start" else -1
                blocks += [Block("break")] * (not lists)
            elif name == "HtmlBlock":
                blocks += html_blocks(written)
            elif name == "CodeBlock" and value == "Indented" and not indented_code:
                blocks += [Block("paragraph", part) for part in written.split(EMPTY_LINES)]
            elif name in ("CodeBlock", "Table"):
                blocks.append(Block("table" if name == "Table" else "code"))
    return blocks


def _events(whole: Passage) -> Iterator[tuple[str, str, Any, Passage]]:
    """Each event, the element that it starts or ends, its value, and what was written for it."""
    character: Any = range(len(whole.text) + 1)
    if not whole.text.isascii():  # the library counts bytes
        character = list(accumulate((byte >> 6 != 2 for byte in whole.text.encode()), initial=0))
    depth = 0
    for item, span in pyromark.events_with_range(whole.text, options=_OPTIONS):
        event, value = _named(item)
        name, value = _named(value) if event in ("Start", "End") else ("", value)
        if not depth:
            yield event, name, value, whole[character[span["start"]] : character[span["end"]]]
        if name in _TAKEN_WHOLE:
            depth += 1 if event == "Start" else -1


def _named(item: Any) -> tuple[str, Any]:
    return (item, None) if isinstance(item, str) else next(iter(item.items()))
