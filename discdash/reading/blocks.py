"""A text's headings, paragraphs and list items, whatever its markup."""

import re
from collections import Counter
from dataclasses import replace

from discdash.reading.html import html_blocks
from discdash.reading.layout import EMPTY_LINES, laid_out
from discdash.reading.passage import Passage
from discdash.reading.source import Block, Source

_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_NO_BREAK_SPACE = re.compile("\xa0")
_HTML_START = re.compile(r"[\s\ufeff]*<(?:!doctype html|\?xml|html|head|body)\b", re.IGNORECASE)
_HTML_END_TAG = re.compile(
    r"</(?:p|div|li|h[1-6]|td|span|a|b|i|em|strong|script)>|<br ?/?>|<p>", re.IGNORECASE
)
_MARKDOWN_BLOCK = re.compile(
    r"(?:^|(?<=[\r\ufeff]))(?:#{1,6} +\S|```|~~~\w*\r?$|\|? ?:?-{3,}:? ?\||\[[^\]\n]{1,80}\]: )"
    r"|\A---\r?\n\w+:",
    re.MULTILINE,
)
_MARKDOWN_INLINE = re.compile(
    r"\*\*\w[^*]{0,300}\*\*|\]\([^\s)]{1,300}[ )]|(?<!`)`[^`'\n]{1,80}`(?!`)|~~\w[^~]{0,300}~~"
)


def markup_of(text: str) -> str:
    if _HTML_START.match(text):
        return "html"
    if _MARKDOWN_BLOCK.search(text):
        return "markdown"
    if _HTML_END_TAG.search(text) and text.lstrip().startswith("<"):
        return "html"
    # Markdown may hold HTML, so it also serves for prose with a few tags in it.
    return "markdown" if _MARKDOWN_INLINE.search(text) or _HTML_END_TAG.search(text) else "plain"


def find_blocks(source: Source) -> list[Block]:
    """What the markup says first; then what the lines within each block show."""
    whole = Passage.at(source.text)
    if source.layout:
        return laid_out([Block(kind, whole[start:end]) for kind, start, end in source.layout])
    whole = whole.replace(_TERMINAL_COLOUR, "").replace(_NO_BREAK_SPACE, " ")
    markup = source.markup or markup_of(whole.text)
    if markup == "html":
        marked = html_blocks(whole)
    elif markup == "markdown":
        from discdash.reading.markdown import markdown_blocks

        marked = markdown_blocks(whole, indented_code=bool(source.markup))
    else:
        marked = [Block("paragraph", part) for part in whole.split(EMPTY_LINES)]
    return laid_out(marked)


def with_notes(source: Source) -> Source:
    """The source with a note of the code and tables that are passed over, if it has any."""
    counts = Counter(block.kind for block in find_blocks(source))
    passed = [
        f"{count:,} {name}{'s' * (count > 1)}"
        for count, name in ((counts["code"], "code block"), (counts["table"], "table"))
        if count
    ]
    note = f"Passed over: {' and '.join(passed)}."
    return replace(source, notes=(*source.notes, note)) if passed else source
