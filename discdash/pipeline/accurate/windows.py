"""Runs of whole sentences as the structure model sees them, in training and in use."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from discdash.encoders.pieces import Pieces

WINDOW_PIECES = 256
_STEPS = np.array([1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96])
DISTANCES = 2 * len(_STEPS) + 1
_BACK, _AHEAD = 6, 2
SENTENCE_DISTANCES = _BACK + 1 + _AHEAD
OUTSIDE, BEGINS, INSIDE = range(3)  # a word's part in a connective
NEITHER, ARG1, ARG2 = range(3)
EXPLICIT_ANCHOR, IMPLICIT_ANCHOR = 1, 2

CutSentence = Sequence[Sequence[int]]
"""The pieces of each word."""


@dataclass(frozen=True)
class Window:
    """Its rows are its words, from 1. Row 0 is the root of each tree, and all earlier text."""

    sentences: range  # in the document
    start: int  # the first word's position in the document
    pieces: list[int]
    first_pieces: list[int]  # per row
    sentence_of: np.ndarray  # per row

    def __len__(self) -> int:
        return len(self.first_pieces)

    def row(self, position: int) -> int:
        return max(position - self.start + 1, 0)

    def distances(self) -> np.ndarray:
        """From each row to each row, in buckets that widen."""
        gaps = np.arange(len(self)) - np.arange(len(self))[:, None]
        return len(_STEPS) + np.sign(gaps) * np.searchsorted(_STEPS, np.abs(gaps), side="right")

    def sentence_distances(self, rows: Sequence[int]) -> np.ndarray:
        gaps = self.sentence_of - self.sentence_of[list(rows), None]
        return _BACK + gaps.clip(-_BACK, _AHEAD)

    def possible_arcs(self) -> np.ndarray:
        """Whether each column may be the head of each row."""
        possible = (self.sentence_of == self.sentence_of[:, None]) & ~np.eye(len(self), dtype=bool)
        possible[:, 0] = True
        return possible


def fitting(cut: Sequence[CutSentence], order: range, limit: int) -> int:
    """How many of the sentences, taken in this order, have at most `limit` pieces together."""
    sizes = accumulate(sum(map(len, cut[index])) for index in order[:limit])
    return sum(size <= limit for size in sizes)


def window_of(cut: Sequence[CutSentence], sentences: range, start: int, pieces: Pieces) -> Window:
    words = [word for index in sentences for word in cut[index]]
    return Window(
        sentences,
        start,
        [pieces.opening, *(piece for word in words for piece in word), pieces.closing],
        [0, *accumulate(map(len, words[:-1]), initial=1)],
        np.array([sentences.start - 1, *(index for index in sentences for _ in cut[index])]),
    )
