"""Between a document's tokens and the characters of its text, also where it has no text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import itemgetter

from discdash.corpus.model import Document


def with_text(document: Document) -> Document:
    """A document that came as tokens gets the text that they spell."""
    if document.text:
        return document
    offsets: list[tuple[int, int]] = []
    pieces, length = [], 0
    opening = set(document.paragraph_starts)
    for index, sentence in enumerate(document.sentences):
        for at, form in enumerate(sentence.forms):
            if not offsets or at - 1 in sentence.glued:
                gap = ""
            else:
                gap = "\n\n" if at == 0 and index in opening else " "
            pieces.append(gap + form)
            length += len(pieces[-1])
            offsets.append((length - len(form), length))
    return replace(document, text="".join(pieces), offsets=tuple(offsets))


def with_plain_line_ends(document: Document) -> Document:
    """Turn CRLF into LF and shift the offsets, since programs count CRLF differently."""
    if not (dropped := [match.start() for match in re.finditer("\r\n", document.text)]):
        return document
    offsets = tuple(
        (start - bisect_left(dropped, start), end - bisect_left(dropped, end))
        for start, end in document.offsets
    )
    return replace(document, text=document.text.replace("\r\n", "\n"), offsets=offsets)


def tokens_in(offsets: Sequence[tuple[int, int]], spans: Iterable[Sequence[int]]) -> list[int]:
    """The tokens that these spans of characters touch."""
    return [
        position
        for start, end in spans
        for position in range(
            bisect_right(offsets, start, key=itemgetter(1)),
            bisect_left(offsets, end, key=itemgetter(0)),
        )
    ]
