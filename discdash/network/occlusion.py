"""Explaining an answer by how far its log odds fall when each word is masked."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np

from discdash.corpus.model import Document
from discdash.network.runner import Encoded, Runner
from discdash.network.windows import (
    CONTEXT_PIECES,
    SentencePieces,
    Window,
    count_fitting,
    window_of,
)

_MOST_PASSES = 16  # of the encoder; in a longer text, several words are masked together

Contributions = list[tuple[str, float]]


def local_window(runner: Runner, document: Document, position: int, back: int) -> Window:
    """The sentence at a position, and up to `back` short sentences before it."""
    index = document.locate(position)[0]
    earliest = max(index - back, 0)
    pieces = runner.pieces_of(document.sentences[earliest : index + 1])
    room = CONTEXT_PIECES if sum(map(len, pieces[-1])) < CONTEXT_PIECES else 0
    first = index - count_fitting(pieces, range(len(pieces) - 2, -1, -1), room)
    unread: list[SentencePieces] = [[]] * earliest
    text = unread + pieces
    return window_of(
        text, range(first, index + 1), document.sentence_starts[first], runner.tokenizer
    )


def occlusions(
    runner: Runner,
    document: Document,
    window: Window,
    positions: Sequence[int],
    kept: Collection[int],
    log_odds: Callable[[Encoded], float],
) -> Contributions:
    """Largest first. `positions` has each row's word in the document, and `kept` are not masked."""
    rows = [
        row
        for row, position in enumerate(positions, 1)
        if position not in kept and any(map(str.isalnum, document.forms[position]))
    ]
    size = max(-(-len(rows) // _MOST_PASSES), 1)
    whole, contributions = log_odds(runner.encode(window)), []
    for index in window.sentences:
        own = [row for row in rows if window.sentence_of[row] == index]
        for start in range(0, len(own), size):
            group = own[start : start + size]
            masked = _masked(window, group, runner.tokenizer.mask)
            words = document.words(positions[row - 1] for row in group)
            contributions.append((words, whole - log_odds(runner.encode(masked))))
    return sorted(contributions, key=lambda contribution: -abs(contribution[1]))


def _masked(window: Window, rows: Sequence[int], mask: int) -> Window:
    pieces = list(window.pieces)
    bounds = np.array(sorted([*window.first_pieces, *window.gaps, len(pieces) - 1]))
    for row in rows:
        start = window.first_pieces[row]
        end = bounds[bounds > start][0]
        pieces[start:end] = [mask] * (end - start)
    return replace(window, pieces=pieces)
