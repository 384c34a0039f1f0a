"""The spans of a text that were not analysed, and the notes that tell the user about them."""

import re
from collections import Counter
from collections.abc import Iterable

from discdash.corpus.model import Document, LeftOut, is_word
from discdash.reading.formats import markup_of
from discdash.reading.passage import Passage
from discdash.reading.source import MARKUP_NAMES, Source

LEFT_OUT_NOTE = "Left out"
MARKUP = "markup"
LIST_MARK = "list mark"

_ANALYSED = 255
_SAME_BYTES = re.compile(rb"([^\xff])\1*+")
_STOP = re.compile("[.!?…。！？]")
_FEWEST_WORDS = 12  # a shorter text gets no note on its punctuation
_MOST_WORDS_PER_STOP = 80


class Omissions:
    """The spans that the readers pass over, each with its reason."""

    def __init__(self) -> None:
        self.spans: list[LeftOut] = []

    def add(self, passage: Passage, reason: str) -> None:
        if passage.text:
            self.spans.append(LeftOut(*passage.original_span(0, len(passage.text)), reason))

    def cut(
        self, passage: Passage, pattern: re.Pattern[str], reason: str, new: str = ""
    ) -> Passage:
        """The passage with `new` in place of each match."""
        for match in pattern.finditer(passage.text):
            self.add(passage[match.start() : match.end()], reason)
        return passage.replace(pattern, new)

    def left_out(self, text: str, analysed: Iterable[tuple[int, int]]) -> tuple[LeftOut, ...]:
        """Every span outside the analysed words, in order, so that no reader can lose a word.

        A character keeps the first reason that was given for it. One with no reason is markup.
        """
        reasons = list(dict.fromkeys([MARKUP, *(span.reason for span in self.spans)]))
        codes = bytearray(len(text))  # for each character, its reason's index
        for start, end, reason in reversed(self.spans):
            codes[start:end] = bytes([reasons.index(reason)]) * (end - start)
        for start, end in analysed:
            codes[start:end] = bytes([_ANALYSED]) * (end - start)
        spans: list[LeftOut] = []
        for run in _SAME_BYTES.finditer(codes):
            written, reason = text[run.start() : run.end()], reasons[codes[run.start()]]
            if written.isspace() or (reason == MARKUP and not is_word(written)):
                continue
            start, end = run.end() - len(written.lstrip()), run.start() + len(written.rstrip())
            if spans and spans[-1].reason == reason and not text[spans[-1].end : start].strip():
                start = spans.pop().start
            spans.append(LeftOut(start, end, reason))
        return tuple(spans)


def words_left_out(document: Document) -> Counter[str]:
    """The number of words for each reason. Tags and list marks are no loss, and do not count."""
    counts: Counter[str] = Counter()
    for start, end, reason in document.left_out:
        if reason not in (MARKUP, LIST_MARK):
            counts[reason] += sum(map(is_word, document.text[start:end].split()))
    return +counts  # without the reasons whose count is 0


def notes_on(source: Source, document: Document) -> list[str]:
    """What was guessed and what was left out."""
    notes = list(source.notes)
    if not source.markup and (guess := markup_of(source)) != "plain":
        notes.append(f"Taken for {MARKUP_NAMES[guess]}, which is a guess.")
    words = document.word_count
    stops = sum(1 for form in document.forms if _STOP.search(form))
    if words >= _FEWEST_WORDS and words > stops * _MOST_WORDS_PER_STOP:
        notes.append("The text has little or no punctuation, so its sentences are guesses.")
    if lost := words_left_out(document):
        reasons = ", ".join(f"{reason} {count:,}" for reason, count in lost.most_common())
        notes.append(
            f"{LEFT_OUT_NOTE}: {lost.total():,} of {words + lost.total():,} words ({reasons})."
        )
    return notes
