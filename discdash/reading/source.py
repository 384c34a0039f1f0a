"""A text to analyse, what is known about its format, and the blocks that it is made of."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from discdash.corpus.model import LeftOut
from discdash.errors import DiscdashError
from discdash.reading.passage import Passage

BlockKind = Literal["paragraph", "heading", "turn", "item", "line", "break"]
"""An item joins the paragraph of the item before it, and a line that of any prose before it.
A break separates two lists."""

MARKUP_NAMES = {
    "plain": "plain text",
    "markdown": "Markdown",
    "html": "HTML",
    "subtitles": "subtitles",
}
MARKUPS = tuple(MARKUP_NAMES)
JSON_START = '{"discdash-source": '

_PARAGRAPH = re.compile(r"(?m)^[ \t]*\S(?:[^\n]++|\n(?![ \t]*\n))*+")
_WORD_OR_SIGN = re.compile(r"\w+|\W")
_LINE = re.compile(r".+|\n")
_LONG_TEXT = 50_000  # characters, from which comparing word by word takes too long


class Block(NamedTuple):
    kind: BlockKind
    passage: Passage = Passage.of("")


class TextRun(NamedTuple):
    """Part of a block that was extracted from a Word file or a PDF."""

    text: str
    reason: str = ""  # why it is left out, if it is


@dataclass(frozen=True)
class Source:
    text: str  # as given, or as extracted from a .docx or a PDF
    markup: str = ""  # one of MARKUPS; without one, it is guessed
    extracted: bool = False
    notes: tuple[str, ...] = ()  # what the user should be told about how it was read
    layout: tuple[tuple[BlockKind, int, int], ...] = ()  # the blocks that an extracted text came in
    omitted: tuple[LeftOut, ...] = ()  # what its file marked as no part of the prose

    def to_json(self) -> str:
        return JSON_START + json.dumps(asdict(self)) + "}"

    @classmethod
    def from_json(cls, written: str) -> "Source":
        try:
            [fields] = json.loads(written).values()
            text = str(fields["text"])
            layout = tuple((kind, int(start), int(end)) for kind, start, end in fields["layout"])
            omitted = tuple(LeftOut(int(a), int(b), str(why)) for a, b, why in fields["omitted"])
            spans = [each[1:] for each in layout] + [each[:2] for each in omitted]
            if not all(0 <= start <= end <= len(text) for start, end in spans):
                raise ValueError("a span lies outside the text")
            markup, notes = str(fields["markup"]), tuple(map(str, fields["notes"]))
            return cls(text, markup, bool(fields["extracted"]), notes, layout, omitted)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise DiscdashError("The saved text is damaged. Paste or upload it again.") from None

    def edited(self, text: str) -> "Source":
        """An edited source keeps its markup and layout, unless the text is mostly new."""
        before, after = set(pairwise(self.text.split())), set(pairwise(text.split()))
        if 2 * len(before & after) < len(after) or not after:
            return Source(text)
        if not self.layout:
            return Source(text, self.markup)
        kept = _unchanged(self.text, text)
        paragraphs = [match.span() for match in _PARAGRAPH.finditer(text)]
        starts = [start for start, _ in paragraphs]
        kinds: dict[int, BlockKind] = {}
        for kind, start, end in self.layout:
            for first, last in _moved(start, end, kept):
                if any(map(str.isalnum, text[first:last])):
                    kinds.setdefault(bisect_right(starts, first) - 1, kind)
        layout = tuple((kinds.get(at, "paragraph"), *span) for at, span in enumerate(paragraphs))
        omitted = tuple(
            LeftOut(*span, reason)
            for start, end, reason in self.omitted
            for span in _moved(start, end, kept)
        )
        return Source(text, self.markup, self.extracted, self.notes, layout, omitted)


def _unchanged(old: str, new: str) -> list[tuple[int, int, int]]:
    """The start and end of each stretch of `old` that `new` has too, and how far it moved."""
    piece = _WORD_OR_SIGN if len(new) < _LONG_TEXT else _LINE
    old_pieces, new_pieces = piece.findall(old), piece.findall(new)
    old_at = list(accumulate(map(len, old_pieces), initial=0))
    new_at = list(accumulate(map(len, new_pieces), initial=0))
    matches = SequenceMatcher(None, old_pieces, new_pieces).get_matching_blocks()
    return [(old_at[a], old_at[a + size], new_at[b] - old_at[a]) for a, b, size in matches]


def _moved(start: int, end: int, kept: Sequence[tuple[int, int, int]]) -> Iterator[tuple[int, int]]:
    for first, last, shift in kept:
        if max(start, first) < min(end, last):
            yield max(start, first) + shift, min(end, last) + shift


def extracted_source(
    blocks: Iterable[tuple[BlockKind, Sequence[TextRun]]], notes: Iterable[str] = ()
) -> Source:
    """The blocks' texts with an empty line between each two."""
    texts, layout, omitted, at = [], [], [], 0
    for kind, runs in blocks:
        text = "".join(run.text for run in runs)
        if not text.strip():
            continue
        texts.append(text)
        layout.append((kind, at, at + len(text)))
        for run in runs:
            if run.reason:
                omitted.append(LeftOut(at, at + len(run.text), run.reason))
            at += len(run.text)
        at += 2
    return Source("\n\n".join(texts), "plain", True, tuple(notes), tuple(layout), tuple(omitted))
