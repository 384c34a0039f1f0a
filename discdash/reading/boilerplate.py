"""What surrounds a text and is no part of it: licences, header tags and header fields."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from discdash.corpus.model import LeftOut
from discdash.reading.accounting import MARKUP, Omissions
from discdash.reading.lines import Line, is_prose
from discdash.reading.passage import Passage

_GUTENBERG = re.compile(
    r"(?P<start>\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,300}\*+"
    r"|\*END\* ?THE SMALL PRINT[^\r\n]*)"
    r"|\*\*\* ?END OF TH(?:E|IS) PROJECT GUTENBERG"
    r"|(?P<in_words>(?<=[\r\n])End of (?:[Tt]he |this )?Project Gutenberg)"
)
_LONGEST_LICENCE = 30_000  # characters
# A line that is one tag, unless that holds a whole sentence.
_TAG_LINE = re.compile(r"(?m)^[ \t\ufeff]*<(?:[^<>\n:]{1,40}:[^<>\n]*|[^<>\n]*[^<>\n.!?])>[ \t]*$")
_END_TAG = re.compile(r"</([A-Za-z][\w-]*)>")
_TAG = re.compile(r"</?([A-Za-z][\w-]*)(?: +[\w:-]+=(?:\"[^\"<>]*\"|[^\s<>]+))* */?>")
_LINE_BREAK_TAG = re.compile(r"<(?:br|/?p) ?/?>", re.IGNORECASE)
_FIELD = re.compile(
    r"(From|To|Cc|Bcc|Date|Sent|Subject|Received|Sender|Newsgroups|Organization|Lines|References"
    r"|Path|Importance|Attachments|Title|Author|Name|Language|Course|[A-Z]+(?:-[A-Z]+)+):(?:\s+|$)",
    re.IGNORECASE,
)


def gutenberg_licence(text: str) -> Iterator[LeftOut]:
    """All before a book's start mark and after its end mark. A file may hold several books."""
    if "GUTENBERG" not in text and "Gutenberg" not in text:  # far quicker than the pattern
        return
    outside_from: int | None = None
    done = 0
    for mark in _GUTENBERG.finditer(text):
        if mark["start"]:
            yield LeftOut(done if outside_from is None else outside_from, mark.end(), "licence")
            outside_from, done = None, mark.end()
        elif mark["in_words"] and mark.start() < len(text) - _LONGEST_LICENCE:
            continue  # a preface may quote it
        elif outside_from is None:
            outside_from = mark.start()
    if outside_from is not None:
        yield LeftOut(outside_from, len(text), "licence")


def without_tags(whole: Passage, omissions: Omissions) -> Passage:
    """Plain text without the tags and entities that corpora have. What tags enclose is read."""
    whole = omissions.cut(whole, _LINE_BREAK_TAG, MARKUP, "\n")
    whole = omissions.cut(whole, _TAG_LINE, "header")
    closed = set(_END_TAG.findall(whole.text))
    return whole.replace(_TAG, lambda tag: "" if tag[1] in closed else tag[0]).unescaped()


def split_at_headers(lines: Sequence[Line], omissions: Omissions) -> Iterator[list[Line] | Passage]:
    """The runs of lines around headers such as a mail's, and each header's subject or title."""
    in_header: list[bool] = []
    for line in lines:
        if field := _FIELD.match(line.text):
            in_header.append(_is_title(field) or not is_prose(line.text[field.end() :]))
        else:  # a long field is folded onto indented lines
            follows_field = bool(in_header) and in_header[-1]
            is_indented = line.indent > lines[0].indent
            in_header.append(follows_field and is_indented and not is_prose(line.text))
    body: list[Line] = []
    for is_header, run in groupby(zip(in_header, lines, strict=True), key=lambda pair: pair[0]):
        own = [line for _, line in run]
        if not is_header or sum(1 for line in own if _FIELD.match(line.text)) < 2:
            body += own
            continue
        yield body
        body = []
        for line in own:
            omissions.add(line.passage, "header")
            if (field := _FIELD.match(line.text)) and _is_title(field):
                yield line.passage[field.end() :]
    yield body


def _is_title(field: re.Match[str]) -> bool:
    return field[1].lower() in ("subject", "title")
