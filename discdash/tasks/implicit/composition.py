"""From the words of two arguments to one vector.

Both compositions are sums over all word pairs, and both reduce to the arguments' own sums a and
b, with lengths n and m: concatenation to [m·a, n·b] and the product to vec(a bᵀ).
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy import sparse

from discdash.representations.base import Clusters, Embedding


def count_matrix(units: np.ndarray, lengths: Sequence[int], width: int) -> sparse.csr_array:
    """How often each unit occurs in each argument. Units below 0 are ignored."""
    rows = np.repeat(np.arange(len(lengths)), lengths)
    known = units >= 0
    entries = np.ones(known.sum()), (rows[known], units[known])
    return sparse.csr_array(entries, shape=(len(lengths), width))


def word_sums(
    word_lists: Sequence[Sequence[str]], representation: Embedding | Clusters
) -> np.ndarray | sparse.csr_array:
    """The sum of each list's word vectors: dense for an embedding, sparse for clusters."""
    words = list(chain.from_iterable(word_lists))
    lengths = [len(each) for each in word_lists]
    if isinstance(representation, Clusters):
        return count_matrix(representation.lookup(words), lengths, len(representation.paths))
    distinct = {word: at for at, word in enumerate(dict.fromkeys(words))}
    counts = count_matrix(np.array([distinct[w] for w in words], int), lengths, len(distinct))
    return counts @ representation.lookup(list(distinct))


def side_factors(
    sums: Sequence[np.ndarray | sparse.csr_array],
    lengths: Sequence[np.ndarray],
    composition: str,
    normalization: str,
) -> list[np.ndarray]:
    """What to multiply each argument's sum by, per example, before the sums are composed."""
    squares = [(side * side).sum(axis=1) for side in sums]
    factors = [np.ones(len(square)) for square in squares]
    if composition == "product":
        return [_inverse_root(square) for square in squares] if normalization == "l2" else factors
    if normalization in ("none", "l2"):
        factors = [length.astype(float) for length in reversed(lengths)]
    if normalization in ("l2", "segment-l2"):
        total = (np.square(factors) * squares).sum(axis=0)
        return [factor * _inverse_root(total) for factor in factors]
    return factors


def _inverse_root(squares: np.ndarray) -> np.ndarray:
    return 1 / np.sqrt(np.where(squares > 0, squares, 1))


def pair_count(first: sparse.csr_array, second: sparse.csr_array) -> int:
    return int(np.diff(first.indptr).astype(np.int64) @ np.diff(second.indptr))


def sparse_product(
    first: sparse.csr_array, second: sparse.csr_array
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The entries of each row's vec(a bᵀ): their rows, positions and values."""
    rows = np.repeat(np.arange(first.shape[0], dtype=np.int32), np.diff(first.indptr))
    partners = np.diff(second.indptr)[rows]
    ends = np.cumsum(partners)
    right = np.arange(partners.sum()) + np.repeat(second.indptr[rows] - ends + partners, partners)
    keys = np.repeat(first.indices.astype(np.int64) * second.shape[1], partners)
    keys += second.indices[right]
    return np.repeat(rows, partners), keys, np.repeat(first.data, partners) * second.data[right]
