"""Telling whether a network was trained on a text, without keeping that text."""

import zlib
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from discdash.corpus.model import Document

_FEWEST_LETTERS = 50  # any two texts may share "Thank you. Goodbye."
_MOST_SHARED = 0.02  # published splits have a few duplicates


def fingerprints(documents: Iterable[Document]) -> np.ndarray:
    """A hash of the letters of each two adjacent sentences, so tokenization plays no part."""
    hashes = set()
    for document in documents:
        letters = ["".join(filter(str.isalpha, each.text)).lower() for each in document.sentences]
        for first, second in pairwise(letters):
            if len(first) + len(second) >= _FEWEST_LETTERS:
                hashes.add(zlib.crc32(f"{first} {second}".encode()))
    return np.array(sorted(hashes), np.uint32)


def seen_share(known: np.ndarray, documents: Iterable[Document]) -> float:
    """The share of these documents' text that is known, or 0 if that is negligible."""
    own = fingerprints(documents)
    share = float(np.isin(own, known).mean()) if len(own) else 0.0
    return share if share > _MOST_SHARED else 0.0
