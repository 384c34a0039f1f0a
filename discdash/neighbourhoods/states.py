"""The states by which uses are compared."""

from functools import cache

import numpy as np

from discdash.corpus.model import Document
from discdash.encoders import weights
from discdash.encoders.networks import read_pieces
from discdash.encoders.pieces import MOST_PIECES, Pieces
from discdash.encoders.runtime import Encoder

_CONTEXT_PIECES = 30


def model_digest() -> str:
    return weights.NAME


def document_states(document: Document) -> np.ndarray:
    """A row for each word, and then one for the gap before each sentence."""
    pieces, encoder = _model()
    words, gaps = [], []
    before: list[int] = []
    for sentence in document.sentences:
        by_word = pieces.of_words(sentence)
        own = [piece for word in by_word for piece in word]
        context = before[-_CONTEXT_PIECES:] if len(own) + _CONTEXT_PIECES < MOST_PIECES else []
        start = [pieces.opening, *context, pieces.mask, *pieces.of_text(",")]
        states = encoder.states([*start, *own, pieces.closing])
        gaps.append(states[1 + len(context)])
        words.append(states[np.cumsum([len(start), *map(len, by_word[:-1])])])
        before = own
    return np.vstack([*words, *gaps])


@cache
def _model() -> tuple[Pieces, Encoder]:
    folder = weights.fetch_weights()
    return read_pieces(folder), Encoder(folder)
