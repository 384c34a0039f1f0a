"""From the argument head's scores for each word to one relation's two arguments."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax

from discdash.corpus.model import Document
from discdash.network.runner import Encoded, Runner
from discdash.network.windows import ARG1, ARG2, NEITHER, Window

_ROLE_WEIGHT = 0.1  # of the words' own roles, beside the scores of an argument's two ends

Anchor = tuple[int, ...]


class Arguments(NamedTuple):
    arg1: list[int]
    arg2: list[int]
    probability: float  # that all four ends are right


def anchor_marks(window: Window, anchors: Sequence[Anchor], anchor_type: int) -> np.ndarray:
    marks = np.zeros((len(anchors), len(window)), np.int64)
    for row, anchor in zip(marks, anchors, strict=True):
        row[[window.row(word) for word in anchor if word in window.positions]] = anchor_type
    return marks


def argument_scores(
    runner: Runner, encoded: Encoded, marks: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each anchor, each row's log probabilities of its roles and of being each end."""
    distances, sentence_distances = encoded.window.anchor_distances(marks)
    roles, ends = runner.head(
        "argument",
        states=encoded.states,
        anchors=marks,
        distances=distances,
        sentence_distances=sentence_distances,
    )
    return zip(log_softmax(roles, axis=2), log_softmax(ends, axis=1), strict=True)


def choose_arguments(
    window: Window, roles: np.ndarray, ends: np.ndarray, usable: np.ndarray
) -> Arguments:
    """Positions in the document, from `usable` rows. No Arg1 means that it lies further back."""
    free = usable.copy()
    free[0] = False
    if not free.any():
        return Arguments([], [], 0.0)
    gains = roles - roles[:, [NEITHER]]
    arg2, _ = _best_span(gains[:, ARG2], ends[:, 2], ends[:, 3], free)
    free[arg2] = False
    arg1, score = _best_span(gains[:, ARG1], ends[:, 0], ends[:, 1], free)
    if score <= ends[0, 0] + ends[0, 1]:
        arg1 = []
    first, last = (arg1[0], arg1[-1]) if arg1 else (0, 0)
    log_probability = ends[first, 0] + ends[last, 1] + ends[arg2[0], 2] + ends[arg2[-1], 3]
    arg1, arg2 = ([window.positions[row - 1] for row in rows] for rows in (arg1, arg2))
    return Arguments(arg1, arg2, float(np.exp(log_probability)))


def _best_span(
    gains: np.ndarray, firsts: np.ndarray, lasts: np.ndarray, free: np.ndarray
) -> tuple[list[int], float]:
    totals = _ROLE_WEIGHT * np.cumsum(np.where(free, gains, 0))
    scores = (firsts - np.r_[0, totals[:-1]])[:, None] + lasts + totals
    scores[~np.triu(free & free[:, None])] = -np.inf
    first, last = np.unravel_index(scores.argmax(), scores.shape)
    return [row for row in range(first, last + 1) if free[row]], scores[first, last]


def have_words(document: Document, *arguments: Sequence[int]) -> bool:
    return all(any(map(str.isalnum, document.words(argument))) for argument in arguments)
