"""A word's nearest neighbours, by cosine or by nearness in the tree of Brown clusters."""

import difflib
from collections.abc import Sequence
from os.path import commonprefix
from typing import NamedTuple

import numpy as np

from discdash.errors import DiscdashError
from discdash.representations.base import Clusters, Embedding, Representation
from discdash.representations.induction.tokens import tokenize

_SUGGESTIONS = 5
_SUGGESTED_FROM = 50_000  # vocabularies list their frequent words first
_HALF_WEIGHT_RANK = 100


class Neighbour(NamedTuple):
    word: str
    similarity: float


class Branch(NamedTuple):
    """The words under one node of the tree, the most frequent first."""

    path: str
    n_clusters: int
    words: list[str]
    counts: list[int]


def knows(representation: Representation, word: str) -> bool:
    return bool(representation.rows([word])[0] >= 0)


def suggestions(representation: Representation, word: str) -> list[str]:
    """Known words that differ from this one in case or in a few letters."""
    frequent = representation.words[:_SUGGESTED_FROM]
    spelling = {each.lower(): each for each in reversed(frequent)}
    close = difflib.get_close_matches(word[:60].lower(), spelling, _SUGGESTIONS, 0.7)
    found = _recased(representation, word) + [spelling[each] for each in close]
    return list(dict.fromkeys(found))[:_SUGGESTIONS]


def _recased(representation: Representation, word: str) -> list[str]:
    cases = (word.lower(), word.capitalize(), word.upper())
    return [each for each in cases if each in representation.index]


def known_spelling(representation: Representation, word: str) -> str:
    """The word as it is if that is known, else in the letter case in which it is known, if any."""
    return word if knows(representation, word) else next(iter(_recased(representation, word)), word)


def words_of(representation: Representation, phrase: str) -> list[str]:
    """The entries that stand for a word or phrase: its own if it has one, or else its words'."""
    for whole in (phrase, "_".join(phrase.split())):
        if knows(representation, whole):
            return [whole]
    if isinstance(representation, Clusters):  # clusters cannot be averaged
        return [phrase]
    return tokenize(phrase) or [phrase]


def vector_of(embedding: Embedding, phrase: str) -> np.ndarray:
    """A phrase's vector is the mean of its words', in which the most frequent weigh least."""
    rows = np.array([_row(embedding, word) for word in words_of(embedding, phrase)])
    weights = (rows + 1) / (rows + 1 + _HALF_WEIGHT_RANK)
    return np.average(embedding.vectors[rows], axis=0, weights=weights).astype(np.float32)


def nearest_words(representation: Representation, phrase: str, count: int = 10) -> list[Neighbour]:
    """In Brown clusters, similarity is the share of two paths that they have in common."""
    rows = [_row(representation, word) for word in words_of(representation, phrase)]
    if isinstance(representation, Clusters):
        own = representation.paths[representation.cluster_of[rows[0]]]
        shared = np.array([path_similarity(own, path) for path in representation.paths])
        similarities = shared[representation.cluster_of]
        order = np.lexsort((-representation.counts, -similarities))
    else:
        vector = vector_of(representation, phrase)
        lengths = np.maximum(representation.lengths * np.linalg.norm(vector), 1e-30)
        similarities = np.clip(representation.vectors @ vector / lengths, -1, 1)
        order = np.argsort(-similarities[: representation.listed], kind="stable")
    return [
        Neighbour(representation.words[at], round(float(similarities[at]), 4))
        for at in order[~np.isin(order, rows)][:count]
    ]


def path_similarity(first: str, second: str) -> float:
    """Wu and Palmer's measure: twice the depth of the common ancestor over the two depths."""
    return 2 * len(commonprefix([first, second])) / (len(first) + len(second))


def overlaps(lists: Sequence[Sequence[Neighbour]]) -> np.ndarray:
    """How many words each two lists share. Case is ignored, as some vocabularies have none."""
    sets = [{each.word.lower() for each in neighbours} for neighbours in lists]
    return np.array([[len(first & second) for second in sets] for first in sets])


def place_in_tree(clusters: Clusters, word: str) -> list[Branch]:
    """The word's cluster, then the branch that it is joined to at each step up to the root."""
    own = clusters.paths[clusters.cluster_of[_row(clusters, word)]]
    siblings = [own[:at] + "10"[int(own[at])] for at in reversed(range(len(own)))]
    branches = []
    for prefix in (own, *siblings):
        under = np.array(
            [path == own if prefix == own else path.startswith(prefix) for path in clusters.paths]
        )
        rows = np.flatnonzero(under[clusters.cluster_of])
        rows = rows[np.argsort(-clusters.counts[rows], kind="stable")]
        words = [clusters.words[row] for row in rows.tolist()]
        branches.append(Branch(prefix, int(under.sum()), words, clusters.counts[rows].tolist()))
    return [branch for branch in branches if branch.words]


def _row(representation: Representation, word: str) -> int:
    row = int(representation.rows([word])[0])
    if row < 0 and isinstance(representation, Clusters) and " " in word:
        raise DiscdashError(f"{representation.name} has no phrases. Try one word, or vectors.")
    if row < 0:
        close = suggestions(representation, word)
        hint = f"Did you mean: {', '.join(close)}?" if close else "Try a more frequent word."
        raise DiscdashError(f"{word!r} is not in {representation.name}. {hint}")
    return row
