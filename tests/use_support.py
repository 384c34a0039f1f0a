"""Stands in for the encoder in the index of uses."""

import zlib

import numpy as np

from discdash.neighbourhoods import index, states


def _vector(word):
    return np.random.default_rng(zlib.crc32(word.lower().encode())).normal(0, 0.4, 16)


def stand_in_encoder(monkeypatch):
    """A word's state is a vector for the next word, and a gap's one for the word after it.

    Gives the list to which each encoded document is added.
    """
    encoded, vectors = [], {}

    def document_states(document):
        encoded.append(document)
        words = [*document.forms[1:], "", *(each.forms[0] for each in document.sentences)]
        vectors.update({word: _vector(word) for word in set(words) - vectors.keys()})
        return np.array([vectors[word] for word in words])

    monkeypatch.setattr(states, "document_states", document_states)
    monkeypatch.setattr(states, "model_digest", lambda: "stand-in")
    monkeypatch.setattr(index, "fetch_weights", lambda progress: None)
    return encoded
