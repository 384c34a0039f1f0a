"""An HTML page's blocks, by the standard library's parser, which says where each one stands."""

import re
from collections import Counter
from html import unescape
from html.parser import HTMLParser

from discdash.reading.layout import EMPTY_LINES
from discdash.reading.passage import Passage
from discdash.reading.source import Block, Kind

_BLOCK = re.compile(
    "p|div|h[1-6]|[uod]l|li|d[td]|blockquote|section|article|aside|header|footer|main|nav|body"
    "|figure|figcaption|details|summary|address|form|fieldset|center|hr|pre|table|t[rdh]|caption"
)
_EMPTY = re.compile("area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
_UNREAD = re.compile(
    "script|style|title|template|noscript|nav|svg|math|iframe|object|select|textarea|button"
    "|pre|code|kbd|samp|del|s|rt"
)
_HIDING_STYLE = re.compile(r"display:\s*none")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_ENTITY = re.compile(r"&#?\w{1,32};?")
_SPACE = re.compile(r"(?<=-)(\r?\n)\s*|\s+")
_LOOSE_SPACE = re.compile(r"(?<![^ \n]) +")  # would read as an indent, or as a gap between columns
_NOTE_MARK = re.compile(r"[\d\s\[\],*†–-]+|\[.{1,30}\]")
_LAYOUT_SHARE = 0.8  # of a page's text, above which its tables are there to lay it out
_LAYOUT_CELL = 100  # characters, which one of their cells must also reach


def html_blocks(whole: Passage) -> list[Block]:
    page = _Page(whole)
    # With no & to see, the parser hands over text exactly as it stands.
    marked, end, rest = whole.text.replace("&", "_").replace("<![", "<!_").rpartition(">")
    page.feed(marked + end + rest.replace("<", "_"))  # it would seek an end for each of these
    page.close()
    page.end_block()
    cells = [len(block.passage.text) for block, in_table in page.blocks if in_table]
    total = sum(len(block.passage.text) for block, _ in page.blocks)
    if sum(cells) > _LAYOUT_SHARE * total and max(cells) >= _LAYOUT_CELL:
        return [block for block, _ in page.blocks if block.kind != "table"]
    return [block for block, in_table in page.blocks if not in_table]


class _Page(HTMLParser):
    def __init__(self, whole: Passage) -> None:
        super().__init__()
        self.blocks: list[tuple[Block, bool]] = []  # each with whether it lies in a table
        self._whole = whole
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", whole.text))]
        self._parts: list[Passage] = []
        self._stack: list[tuple[str, bool]] = []  # open elements, and whether each is unread
        self._open: Counter[str] = Counter()

    @property
    def _unread(self) -> bool:
        return bool(self._stack) and self._stack[-1][1]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("p", "li") and self._stack and self._stack[-1][0] == tag:
            self.handle_endtag(tag)  # these end tags may be left out
        if not self._unread:
            if tag == "br":
                self._parts.append(self._here(1).read_as("\n"))
            elif _BLOCK.fullmatch(tag):
                self.end_block()
            if tag in ("pre", "table"):
                self._add(Block("code" if tag == "pre" else "table"))
        if not _EMPTY.fullmatch(tag):
            given = dict(attrs)
            hidden = "hidden" in given or _HIDING_STYLE.search(given.get("style") or "")
            self._stack.append((tag, self._unread or bool(hidden or _UNREAD.fullmatch(tag))))
            self._open[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        if not self._open[tag]:
            return
        if _BLOCK.fullmatch(tag):
            self.end_block()
        closed = ""
        while closed != tag:
            closed, _ = self._stack.pop()
            self._open[closed] -= 1
        if tag in ("ul", "ol") and not self._open["li"]:
            self._add(Block("break"))

    def handle_data(self, data: str) -> None:
        if self._unread:
            return
        text = self._here(len(data)).replace(_ENTITY, lambda match: unescape(match[0]))
        if not (self._open["sup"] and _NOTE_MARK.fullmatch(text.text)):
            # A line end is a space, unless it may have broken a word.
            self._parts.append(text.replace(_SPACE, lambda match: match[1] or " "))

    def end_block(self) -> None:
        kind: Kind = "item" if self._open["li"] else "paragraph"
        if any(self._open[tag] for tag in _HEADINGS):
            kind = "heading"
        for part in Passage.joined(self._parts).split(EMPTY_LINES):
            self._add(Block(kind, part.replace(_LOOSE_SPACE, "")))
        self._parts = []

    def _add(self, block: Block) -> None:
        self.blocks.append((block, bool(self._open["table"])))

    def _here(self, length: int) -> Passage:
        line, column = self.getpos()
        start = self._line_starts[line - 1] + column
        return self._whole[start : start + length]
