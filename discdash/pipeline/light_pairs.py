"""The light tier's scores for a pair: a linear model over its words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from discdash.pipeline.pairs import Texts
from discdash.representations.base import Embedding
from discdash.representations.library import load_representation

_TOKEN = re.compile(r"n't|'\w+|\w+(?=n't)|\w+|[^\w\s]")
_CLUSTERS, _VECTORS = "brown-320", "cnw-50"
_NEGATIONS = frozenset(["not", "n't", "no", "never", "nobody", "nothing", "none", "nor", "hardly"])
_AUXILIARIES = frozenset(
    "is are am was were has have had will would can could must should may might do does did".split()  # noqa: SIM905
)
_VECTOR_WEIGHT = 1.5


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower().replace("’", "'")) or ["."]


def _tense(words: Sequence[str]) -> str:
    marks = (word if word in _AUXILIARIES else "-ed" * word.endswith("ed") for word in words)
    return next(filter(None, marks), "none")


def pair_features(pair: Texts) -> Iterator[str]:
    sides, clusters = [_tokens(pair[0]), _tokens(pair[1])], load_representation(_CLUSTERS)
    paths = [clusters.lookup(words).tolist() for words in sides]
    for side, words, own in zip("12", sides, paths, strict=True):
        yield from (f"{side}:{word}" for word in words)
        yield from (f"{side}:class {path}" for path in own)
        yield from (f"{side}:opens {' '.join(words[:count])}" for count in (1, 2))
        yield from (f"{side}:class at {at} {path}" for at, path in enumerate(own[:3]))
        yield from (f"{side}:ends {words[-1]}", f"{side}:length {len(words).bit_length()}")
    for name, trait in {
        "tense": _tense,
        "negated": lambda words: not _NEGATIONS.isdisjoint(words),
        "numbers": lambda words: any(word[0].isdigit() for word in words),
        "first": lambda words: words[0],
    }.items():
        yield f"{name} {trait(sides[0])} {trait(sides[1])}"
    shared = {word for word in set(sides[0]) & set(sides[1]) if len(word) > 3}
    yield from (f"shared {min(len(shared), 3)}", f"same start {sides[0][0] == sides[1][0]}")
    yield f"within {pair[2]} {paths[1][0]}"


def pair_matrix(pairs: Sequence[Texts], columns: dict[str, int]) -> sparse.csr_array:
    """Each pair's known features, then its arguments' mean vectors and their product."""
    vectors = load_representation(_VECTORS)
    assert isinstance(vectors, Embedding)
    named = sparse.lil_array((len(pairs), len(columns)), dtype=np.float32)
    dense = []
    for row, pair in enumerate(pairs):
        known = sorted({columns[name] for name in pair_features(pair) if name in columns})
        named.rows[row], named.data[row] = known, [1.0] * len(known)
        means = [vectors.lookup(_tokens(text)).mean(axis=0) - vectors.mean for text in pair[:2]]
        first, second = (mean / max(np.linalg.norm(mean), 1e-9) for mean in means)
        dense.append(_VECTOR_WEIGHT * np.r_[first, second, 4 * first * second, 2 * first @ second])
    return sparse.hstack([named, sparse.csr_array(np.array(dense, np.float32))], format="csr")


@dataclass(frozen=True, eq=False)
class LinearScorer:
    features: Sequence[str]
    weights: np.ndarray
    bias: np.ndarray

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.features)}

    def __call__(self, pairs: Sequence[Texts]) -> np.ndarray:
        return (pair_matrix(pairs, self._columns) @ self.weights + self.bias).astype(float)
