"""What every word representation offers."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

PLAIN_TYPOGRAPHY = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "--", "…": "...", "\xad": ""}
)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


@dataclass(frozen=True, eq=False)
class Vocabulary:
    name: str
    digest: str  # a hash of the content, whatever the name
    words: Sequence[str]
    lowercased: bool  # whether a word is lower-cased before it is looked up

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def rows(self, words: Sequence[str]) -> np.ndarray:
        """Each word's row, or -1 for an unknown word."""
        index, rows = self.index, {}
        for word in set(words):
            key = word.lower() if self.lowercased else word
            rows[word] = index[key] if key in index else self._respelt_row(key)
        return np.fromiter(map(rows.__getitem__, words), np.int64, len(words))

    def _respelt_row(self, word: str) -> int:
        """Vocabularies seldom hold curly quotes, and the H-PCA toolkit writes every number as 0."""
        if not word.isascii():
            word = unicodedata.normalize("NFC", word).translate(PLAIN_TYPOGRAPHY)
        if self._numbers_are_zero:
            word = _NUMBER.sub("0", word)
        return self.index.get(word, -1)

    @cached_property
    def _numbers_are_zero(self) -> bool:
        return "0" in self.index and not any(digit in self.index for digit in "123456789")


@dataclass(frozen=True, eq=False)
class Embedding(Vocabulary):
    """One dense vector per word. An unknown word stands for the mean of them all."""

    vectors: np.ndarray
    listed: int | None = None  # only the first so many words are shown as neighbours

    @cached_property
    def mean(self) -> np.ndarray:
        return np.asarray(self.vectors.mean(axis=0, dtype=np.float64))

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.sqrt(np.einsum("ij,ij->i", self.vectors, self.vectors))

    def lookup(self, words: Sequence[str]) -> np.ndarray:
        rows = self.rows(words)
        vectors = self.vectors[rows].astype(float)
        vectors[rows < 0] = self.mean
        return vectors


@dataclass(frozen=True, eq=False)
class Clusters(Vocabulary):
    """One Brown cluster per word, named by its path in a binary tree."""

    paths: Sequence[str]  # one bit string per cluster
    cluster_of: np.ndarray  # one index into `paths` per word
    counts: np.ndarray  # one frequency per word

    def lookup(self, words: Sequence[str]) -> np.ndarray:
        """Each word's cluster, or -1 for an unknown word."""
        rows = self.rows(words)
        return np.where(rows >= 0, self.cluster_of[rows], -1)


Representation = Embedding | Clusters
