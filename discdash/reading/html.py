"""A web page's prose, read with `html.parser`, which gives the offset of each piece."""

import re
from collections import Counter
from dataclasses import dataclass, field
from html.parser import HTMLParser

from discdash.reading.accounting import MARKUP, Omissions
from discdash.reading.cleaning import as_one_word
from discdash.reading.layout import EMPTY_LINES
from discdash.reading.lines import is_prose
from discdash.reading.passage import Passage
from discdash.reading.source import Block, BlockKind

_BLOCK = re.compile(
    "p|div|h[1-6]|[uod]l|li|d[td]|blockquote|section|article|aside|header|footer|main|nav|body"
    "|figure|figcaption|details|summary|address|form|fieldset|center|hr|pre|table|t[rdh]|caption"
    "|dialog"
)
_EMPTY = re.compile("area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_FURNITURE = "page furniture"
_UNREAD = {
    **dict.fromkeys(("script", "style", "template", "svg", "iframe", "object"), MARKUP),
    **dict.fromkeys(("title", "noscript", "select", "textarea", "button", "rt"), _FURNITURE),
    **dict.fromkeys(("del", "s", "strike"), "struck out"),
    "math": "formula",
}
_FURNITURE_TAGS = ("nav", "header", "footer", "aside", "dialog")
_FURNITURE_ROLE = re.compile(r"navigation|banner|contentinfo|complementary|search|menu|dialog")
_FURNITURE_NAME = re.compile(
    r"(?i)cookie(?:s?(?: |$)|[-_]?(?:ban|bar|consent|law|message|notice|popup))|onetrust|gdpr"
    r"|(?<![a-z])(?:nav(?:bar|igation)?|menu|sidebar|footer|breadcrumbs?|advert)(?![a-z])"
)
_HIDING_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden")
_SPACE = re.compile(r"(?<=-)(\r?\n)\s*|\s+")
_LOOSE_SPACE = re.compile(r"(?<![^ \n]) +")  # would read as an indent, or as a gap between columns
_NOTE_MARK = re.compile(r"[\d\s\[\],*†–-]+|\[.{1,30}\]")


@dataclass(eq=False)
class _Element:
    tag: str
    first_part: int = 0  # of the block in which it opened
    unread: str = ""  # the reason, which may be an ancestor's
    # Each of these is the nearest such element around this one, or this one itself.
    furniture: "_Element | None" = None
    cell: "_Element | None" = None
    main: "_Element | None" = None
    # What it holds, with its descendants.
    size: int = 0
    has_landmark: bool = False
    has_prose: bool = False


@dataclass
class _HtmlBlock:
    kind: BlockKind
    element: _Element
    parts: list[Passage] = field(default_factory=list)
    unlinked: int = 0  # letters and digits outside links
    is_preformatted: bool = False


def html_blocks(whole: Passage, omissions: Omissions) -> list[Block]:
    page = _Page(whole, omissions)
    page.read()
    has_main = any(found.element.main and found.element.main.has_prose for found in page.found)
    blocks = []
    for found in page.found:
        passage = Passage.joined(found.parts)
        if found.kind == "break":
            blocks.append(Block("break"))
        elif reason := _reason_to_leave_out(found, passage.text, has_main, page.root.size):
            for part in found.parts:
                omissions.add(part, reason)
        else:
            parts = passage.split(EMPTY_LINES)
            blocks += [Block(found.kind, part.replace(_LOOSE_SPACE, "")) for part in parts]
    return blocks


def _reason_to_leave_out(found: _HtmlBlock, text: str, has_main: bool, page_size: int) -> str:
    element = found.element
    # A wrapper around the whole article may have a name such as "with-sidebar".
    furniture = element.furniture
    if furniture and not furniture.has_landmark and furniture.size <= max(0.8 * page_size, 200):
        return _FURNITURE
    is_title = found.kind == "heading" and element.has_landmark
    if has_main and not element.main and not is_title:
        return _FURNITURE
    if element.cell and not element.cell.has_prose:
        return "table"
    if found.is_preformatted and not is_prose(text):
        return "code"
    if not found.unlinked and found.kind != "heading" and not is_prose(text):
        return "links"
    return ""


class _Page(HTMLParser):
    def __init__(self, whole: Passage, omissions: Omissions) -> None:
        super().__init__()
        self.root = _Element("")
        self.found: list[_HtmlBlock] = []
        self._whole, self._omissions = whole, omissions
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", whole.text))]
        self._stack = [self.root]
        self._open: Counter[str] = Counter()
        self._block = _HtmlBlock("paragraph", self.root)

    def read(self) -> None:
        # Entities are masked, so that each piece of text keeps its length and its offsets.
        marked, end, rest = self._whole.text.replace("&", "_").replace("<![", "<!_").rpartition(">")
        self.feed(marked + end + rest.replace("<", "_"))  # each unclosed < would cost a search
        self.close()
        self._end_block()
        while len(self._stack) > 1:
            self._close_element()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("p", "li") and self._stack[-1].tag == tag:
            self.handle_endtag(tag)  # these end tags may be left out
        parent = self._stack[-1]
        if tag == "br" and not parent.unread:
            self._block.parts.append(self._here(1).read_as("\n"))
        elif _BLOCK.fullmatch(tag) and not parent.unread:
            self._end_block()
        if _EMPTY.fullmatch(tag):
            return
        given = {name: value or "" for name, value in attrs}
        unread = parent.unread or _UNREAD.get(tag, "")
        if not unread and ("hidden" in given or _HIDING_STYLE.search(given.get("style", ""))):
            unread = "hidden"
        element = _Element(tag, len(self._block.parts), unread)
        is_main = tag == "main" or given.get("role") == "main"
        element.main = element if is_main else parent.main
        element.cell = element if tag in ("td", "th") else parent.cell
        element.furniture = element if self._is_furniture(tag, given) else parent.furniture
        element.has_landmark = is_main or tag == "h1"
        self._stack.append(element)
        self._open[tag] += 1

    def _is_furniture(self, tag: str, given: dict[str, str]) -> bool:
        if tag == "header" and (self._open["article"] or self._open["main"]):
            return False
        if tag in _FURNITURE_TAGS or _FURNITURE_ROLE.search(given.get("role", "")):
            return True
        names = f"{given.get('class', '')} {given.get('id', '')}"
        return tag in ("div", "ul", "p", "table", "td") and bool(_FURNITURE_NAME.search(names))

    def handle_endtag(self, tag: str) -> None:
        if not self._open[tag]:
            return
        if _BLOCK.fullmatch(tag) and not self._stack[-2].unread:
            self._end_block()
        while self._close_element().tag != tag:
            pass
        if tag in ("ul", "ol") and not self._open["li"]:
            self.found.append(_HtmlBlock("break", self.root))

    def _close_element(self) -> _Element:
        element = self._stack.pop()
        self._open[element.tag] -= 1
        parent = self._stack[-1]
        parent.size += element.size
        parent.has_landmark |= element.has_landmark
        parent.has_prose |= element.has_prose
        if element.tag in ("code", "kbd", "samp") and not self._open["pre"]:
            parts = self._block.parts
            parts[element.first_part :] = [as_one_word(Passage.joined(parts[element.first_part :]))]
        return element

    def handle_data(self, data: str) -> None:
        text, element = self._here(len(data)), self._stack[-1]
        if element.unread:
            self._omissions.add(text, element.unread)
            return
        text = text.unescaped()
        if self._open["sup"] and _NOTE_MARK.fullmatch(text.text):
            self._omissions.add(text, "citation mark")
            return
        if not self._open["pre"]:  # a line end is a space, unless it may have broken a word
            text = text.replace(_SPACE, lambda match: match[1] or " ")
        self._block.parts.append(text)
        element.size += len(text.text.strip())
        if not self._open["a"]:
            self._block.unlinked += sum(map(str.isalnum, text.text))

    def _end_block(self) -> None:
        block, self._block = self._block, _HtmlBlock("paragraph", self.root)
        text = "".join(part.text for part in block.parts)
        if not text.strip():
            return
        block.element = self._stack[-1]
        block.element.has_prose |= is_prose(text)
        block.is_preformatted = bool(self._open["pre"])
        if any(self._open[tag] for tag in _HEADINGS):
            block.kind = "heading"
        elif self._open["li"]:
            block.kind = "item"
        self.found.append(block)

    def _here(self, length: int) -> Passage:
        line, column = self.getpos()
        start = self._line_starts[line - 1] + column
        return self._whole[start : start + length]
