"""Runs of whole sentences as the network reads them, in training and in use."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from discdash.encoders.pieces import Pieces

WINDOW_PIECES = 256
CONTEXT_PIECES = 90  # of earlier sentences, in which the first Arg1s of a window may lie
_GAP_PIECES = 2  # a mask and a comma

_DISTANCE_STEPS = np.array([1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96])
DISTANCE_BUCKETS = 2 * len(_DISTANCE_STEPS) + 1
_SENTENCES_BACK, _SENTENCES_AHEAD = 6, 2
SENTENCE_DISTANCE_BUCKETS = _SENTENCES_BACK + 1 + _SENTENCES_AHEAD

NEITHER, ARG1, ARG2 = range(3)  # a word's role in one relation
SIGNAL_ANCHOR, IMPLICIT_ANCHOR = 1, 2
"""A relation is asked about at its anchor: the signal's words, or the first word of Arg2."""

SentencePieces = Sequence[Sequence[int]]
"""The pieces of each word."""


@dataclass(frozen=True)
class Window:
    """Its rows are its words, from 1. Row 0 stands for each tree's root, and all earlier text.

    Before every sentence but the first is a gap: a mask, where a connective might stand.
    """

    sentences: range  # in the document
    start: int  # the first word's position in the document
    pieces: list[int]
    first_pieces: list[int]  # per row
    gaps: list[int]  # the masks' places among the pieces
    sentence_of: np.ndarray  # per row

    def __len__(self) -> int:
        return len(self.first_pieces)

    @property
    def positions(self) -> range:
        """Of its words in the document."""
        return range(self.start, self.start + len(self) - 1)

    def row(self, position: int) -> int:
        return max(position - self.start + 1, 0)

    def distances(self) -> np.ndarray:
        """From each row to each row, in buckets that grow with the distance."""
        offsets = np.arange(len(self)) - np.arange(len(self))[:, None]
        buckets = np.searchsorted(_DISTANCE_STEPS, np.abs(offsets), side="right")
        return len(_DISTANCE_STEPS) + np.sign(offsets) * buckets

    def anchor_distances(self, anchors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From each anchor's first word to each row, in words and in sentences."""
        rows = (anchors > 0).argmax(axis=1)
        offsets = self.sentence_of - self.sentence_of[rows, None]
        in_sentences = _SENTENCES_BACK + offsets.clip(-_SENTENCES_BACK, _SENTENCES_AHEAD)
        return self.distances()[rows], in_sentences

    def possible_arcs(self) -> np.ndarray:
        """Whether each column may be the head of each row."""
        possible = (self.sentence_of == self.sentence_of[:, None]) & ~np.eye(len(self), dtype=bool)
        possible[:, 0] = True
        return possible


def window_of(
    text: Sequence[SentencePieces], sentences: range, start: int, tokenizer: Pieces
) -> Window:
    pieces, first_pieces, gaps = [tokenizer.opening], [0], []
    sentence_of = [sentences.start - 1]
    for index in sentences:
        if index > sentences.start:
            gaps.append(len(pieces))
            pieces += [tokenizer.mask, tokenizer.of_text(",")[-1]]
        for word in text[index]:
            first_pieces.append(len(pieces))
            sentence_of.append(index)
            pieces += word
    pieces.append(tokenizer.closing)
    return Window(sentences, start, pieces, first_pieces, gaps, np.array(sentence_of))


def count_fitting(text: Sequence[SentencePieces], order: range, limit: int) -> int:
    """How many of the sentences, taken in this order, have at most `limit` pieces together."""
    total = -_GAP_PIECES
    for count, index in enumerate(order):
        total += _GAP_PIECES + sum(map(len, text[index]))
        if total > limit:
            return count
    return len(order)


def sliding_windows(text: Sequence[SentencePieces]) -> Iterator[tuple[range, range]]:
    """Each window's sentences, and those that it answers for. The others are context."""
    first = 0
    while first < len(text):
        start = first - count_fitting(text, range(first - 1, -1, -1), CONTEXT_PIECES)
        end = start + count_fitting(text, range(start, len(text)), WINDOW_PIECES)
        if end <= first:  # a sentence so long that it leaves no room for context
            start, end = first, first + 1
        yield range(start, end), range(first, end)
        first = end
