"""What of a text was not analysed, and what its user is told about how it was read."""

import re
from collections import Counter

from discdash.corpus.model import Document
from discdash.reading.source import Source

LEFT_OUT_NOTE = "Left out"

_WORD = re.compile(r"\S*[^\W_]\S*")


def words_left_out(document: Document) -> Counter[str]:
    """The number of words for each reason. Tags and other marks are no loss, and do not count."""
    counts: Counter[str] = Counter()
    for start, end, reason in document.left_out:
        counts[reason] += len(_WORD.findall(document.text, start, end))
    return counts


def notes_on(source: Source, document: Document) -> list[str]:
    return list(source.notes)
