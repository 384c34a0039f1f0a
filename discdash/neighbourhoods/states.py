"""The states by which uses are compared: those of the shipped network's encoder."""

import numpy as np

from discdash.corpus.model import Document
from discdash.network.named import SHIPPED, network_digest, network_named


def model_digest() -> str:
    return network_digest(SHIPPED)[:16]


def document_states(document: Document) -> np.ndarray:
    """A row for each word, and then one for the gap before each sentence."""
    by_window, gaps = [], {}
    for encoded in network_named(SHIPPED).runner.windows(document):
        window = encoded.window
        by_window.append(encoded.states[np.isin(window.sentence_of, encoded.own)])
        for index, state in zip(window.sentences[1:], encoded.gap_states, strict=True):
            if index in encoded.own:
                gaps[index] = state
    words = np.vstack(by_window)
    # A window's first sentence has no gap, so its first word stands in.
    starts = document.sentence_starts[:-1]
    return np.vstack([words, *(gaps.get(at, words[start]) for at, start in enumerate(starts))])
