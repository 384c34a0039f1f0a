"""Markdown's blocks, from the events of pulldown-cmark, which gives the offset of each one."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import pyromark

from discdash.reading.accounting import LIST_MARK, Omissions
from discdash.reading.cleaning import as_one_word
from discdash.reading.html import html_blocks
from discdash.reading.layout import EMPTY_LINES
from discdash.reading.lines import is_prose
from discdash.reading.passage import Passage
from discdash.reading.source import Block, BlockKind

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
_WHOLE_BLOCKS = {"CodeBlock", "HtmlBlock", "MetadataBlock"}
_TAKEN_WHOLE = {*_WHOLE_BLOCKS, "Image", "Strikethrough"}
_INLINE = {"Emphasis", "Strong", "Link", "Image", "Strikethrough"}
_LEFT_OUT = {"Image": "image", "Strikethrough": "struck out", "DisplayMath": "formula"}
_APOSTROPHE = re.compile(r"`(?:[stdm]|re|ve|ll)[ ,.]")  # from "don`t" to the next such word
_LINE_TAG = re.compile(r"<(?:br|/?p|/?li|/?div)\b", re.IGNORECASE)
_TAG = re.compile(r"<!--|</?[\w-]+\s*/?>|[^=]*=")  # "x <y and z> w" has none
_FORMULA = re.compile(r"\$+(?![\d\s,.;])[^\s$]+\$|.*[\\^_={]", re.DOTALL)  # not "5$, and 10$"
_FRONT_MATTER = re.compile(r"\W{3}\s+[\w-]+ ?[:=]")
_ITEM_MARK = re.compile(r"\s*\S+")
_UNREADABLE = re.compile("[\ud800-\udfff\ufeff]")


def markdown_blocks(whole: Passage, omissions: Omissions) -> list[Block]:
    blocks: list[Block] = []
    parts: list[Passage] = []
    lists = code_from = 0
    for event, name, value, written in _events(whole.replace(_UNREADABLE, "")):
        if (event, value) == ("InlineHtml", "<code>"):
            code_from = len(parts)
        elif (event, value) == ("InlineHtml", "</code>"):
            parts[code_from:] = [as_one_word(Passage.joined(parts[code_from:]))]
        elif event not in ("Start", "End", "Rule") or name in _INLINE:
            parts.append(_inline(name or event, value, written, omissions))
        else:
            passage, parts = Passage.joined(parts), []
            kind: BlockKind = "item" if lists else "paragraph"
            if name == "TableCell" and not is_prose(passage.text):
                omissions.add(passage, "table")
            elif passage.text:
                blocks.append(
                    Block("heading" if (event, name) == ("End", "Heading") else kind, passage)
                )
            if name in _WHOLE_BLOCKS:
                blocks += _whole_block(name, value, written, omissions)
            elif (event, name) == ("Start", "Item") and (mark := _ITEM_MARK.match(written.text)):
                omissions.add(written[: mark.end()], LIST_MARK)
            elif name == "List":
                lists += 1 if event == "Start" else -1
                if not lists:
                    blocks.append(Block("break"))
    return blocks


def _inline(name: str, value: Any, written: Passage, omissions: Omissions) -> Passage:
    """The text of an inline element. Marks that were probably not meant as markup are kept."""
    nothing = written[:0]
    if name == "Text":
        return written.read_as(value)
    if name in ("SoftBreak", "HardBreak") or (name == "InlineHtml" and _LINE_TAG.match(value)):
        return written.read_as("\n")
    if name == "InlineHtml":
        return nothing if _TAG.match(value) else written
    if name == "Code":
        return written if _APOSTROPHE.match(written.text) else as_one_word(written)
    if name.endswith("Math") and not _FORMULA.match(written.text):
        return written
    if name == "InlineMath":
        return as_one_word(written)
    if name == "Strikethrough" and not written.text.startswith("~~"):
        return written
    if name in _LEFT_OUT:
        omissions.add(written, _LEFT_OUT[name])
    return nothing


def _whole_block(name: str, value: Any, written: Passage, omissions: Omissions) -> list[Block]:
    if name == "HtmlBlock":
        return html_blocks(written, omissions)
    if name == "MetadataBlock" and _FRONT_MATTER.match(written.text):
        omissions.add(written, "header")
    elif name == "CodeBlock" and not (value == "Indented" and is_prose(written.text)):
        omissions.add(written, "code")
    else:  # prose that was indented, or stood between two rules
        return [Block("paragraph", part) for part in written.split(EMPTY_LINES)]
    return []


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
