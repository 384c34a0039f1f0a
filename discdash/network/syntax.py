"""Tags and a projective dependency tree for each sentence."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from discdash.corpus.model import Document
from discdash.network.runner import Encoded, Runner
from discdash.progress import Progress, silent
from discdash.syntax.constituents import with_brackets
from discdash.syntax.eisner import best_tree
from discdash.syntax.sentence import ROOT, Sentence


def with_syntax(runner: Runner, document: Document, progress: Progress = silent) -> Document:
    """The network gives no lemmas, so the document's own stay."""
    sentences: list[Sentence] = []
    for encoded in runner.windows(document, progress):
        sentences += _parsed(runner, document, encoded)
    return replace(document, sentences=tuple(sentences))


def _parsed(runner: Runner, document: Document, encoded: Encoded) -> Iterator[Sentence]:
    labels, window, states = runner.weights.labels, encoded.window, encoded.states
    upos, xpos, arcs = runner.head("syntax", states=states, arc_distances=window.distances())
    for index in encoded.own:
        rows = np.flatnonzero(window.sentence_of == index)
        heads = best_tree(arcs[np.ix_(rows, rows)], arcs[rows, 0])
        # The root's row comes first, so each head's row is its position plus one.
        governors = np.array([ROOT, *heads]) + 1
        [deprels] = runner.head("deprel", states=states[[0, *rows]], heads=governors)
        if "root" in labels.deprels:
            deprels[:, labels.deprels.index("root")] = np.where(governors, -np.inf, np.inf)
        sentence = replace(
            document.sentences[index],
            upos=_best(labels.upos, upos[rows]),
            xpos=_best(labels.xpos, xpos[rows]),
            heads=heads,
            deprels=_best(labels.deprels, deprels[1:]),
        )
        yield with_brackets(sentence)


def _best(tags: list[str], scores: np.ndarray) -> tuple[str, ...] | None:
    return tuple(tags[at] for at in scores.argmax(axis=1)) if tags else None
