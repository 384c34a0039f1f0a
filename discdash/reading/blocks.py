"""A text's headings, paragraphs, turns and list items, whatever its markup."""

import re
from collections.abc import Iterable

from discdash.corpus.model import LeftOut
from discdash.reading.accounting import Omissions
from discdash.reading.boilerplate import gutenberg_licence, without_tags
from discdash.reading.formats import markup_of
from discdash.reading.html import html_blocks
from discdash.reading.layout import EMPTY_LINES, laid_out
from discdash.reading.passage import Passage
from discdash.reading.source import Block, Source
from discdash.reading.transcripts import subtitle_blocks, without_time_stamps

EMBEDDED_FILE = re.compile(r"(?<=;base64,)[A-Za-z0-9+/=]{100,}")

_BLANKED = re.compile("\0+")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_NO_BREAK_SPACE = re.compile("\xa0")
_OTHER_LINE_END = re.compile("\r{1,2}\n|\r")


def find_blocks(source: Source, omissions: Omissions) -> list[Block]:
    """Split the text by its markup, and then each part by the layout of its lines."""
    skipped = [*source.omitted, *gutenberg_licence(source.text)]
    omissions.spans += skipped
    whole = Passage.of(_blanked(source.text, skipped))
    if source.layout:
        marked = [
            Block(kind, without_time_stamps(whole[start:end].replace(_BLANKED, ""), omissions))
            for kind, start, end in source.layout
        ]
        return laid_out(marked, source.text, omissions)
    whole, markup = whole.replace(_BLANKED, ""), markup_of(source)
    if markup == "html":
        return laid_out(html_blocks(whole, omissions), source.text, omissions)
    whole = whole.replace(EMBEDDED_FILE, "").replace(_TERMINAL_COLOUR, "")
    whole = whole.replace(_NO_BREAK_SPACE, " ").replace(_OTHER_LINE_END, "\n")
    if markup == "subtitles":
        return subtitle_blocks(whole, omissions)
    if markup == "markdown":
        from discdash.reading.markdown import markdown_blocks

        marked = markdown_blocks(whole, omissions)
    else:
        whole = without_time_stamps(without_tags(whole, omissions), omissions)
        marked = [Block("paragraph", part) for part in whole.split(EMPTY_LINES)]
    return laid_out(marked, source.text, omissions)


def _blanked(text: str, spans: Iterable[LeftOut]) -> str:
    """With NUL in place of each character of the spans, so that offsets stay as they are."""
    parts, done = [], 0
    for start, end, _ in sorted(spans):
        if end > done:
            parts += [text[done:start], "\0" * (end - max(start, done))]
            done = end
    return "".join([*parts, text[done:]])
