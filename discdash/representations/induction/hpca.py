"""Hellinger PCA (Lebret and Collobert 2014): PCA of the square roots of context probabilities."""

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA

from discdash.progress import Progress
from discdash.representations.induction.result import HeldOut, Induced
from discdash.representations.induction.text import NumberedText, pair_counts

MAX_CONTEXTS = 10_000
_WINDOW = 2  # words on each side
_PREFIXES = (50, 100)


def induce(text: NumberedText, size: int, seed: int, progress: Progress) -> Induced:
    progress(0, "counting contexts")
    roots, _ = hellinger_rows(text.train, len(text.words))
    progress(0.2, "finding the principal components")
    pca = PCA(size, svd_solver="arpack", random_state=seed)
    vectors = pca.fit_transform(roots)
    progress(0.9, "scoring held-out text")
    unseen, weights = hellinger_rows(text.held_out, len(text.words))
    random_axes = np.linalg.qr(np.random.default_rng(seed).normal(size=pca.components_.T.shape))[0]
    trained, untrained = (
        _residuals(unseen, weights, pca.mean_, axes) for axes in (pca.components_.T, random_axes)
    )
    sizes = [prefix for prefix in _PREFIXES if prefix < size] + [size]
    return Induced({n: HeldOut(trained[n - 1], untrained[n - 1]) for n in sizes}, vectors)


def hellinger_rows(tokens: np.ndarray, n_words: int) -> tuple[sparse.csr_array, np.ndarray]:
    """The square root of P(context | word), and each word's number of contexts."""
    n_contexts = min(n_words, MAX_CONTEXTS)
    counts = sparse.csr_array((n_words, n_contexts))
    for distance in range(1, _WINDOW + 1):
        pairs = pair_counts(tokens, n_words + 1, distance)
        counts += pairs[:n_words, :n_contexts] + pairs[:n_contexts, :n_words].T
    totals = counts.sum(axis=1)
    return (sparse.diags_array(1 / np.maximum(totals, 1)) @ counts).sqrt().tocsr(), totals


def _residuals(
    rows: sparse.csr_array, weights: np.ndarray, mean: np.ndarray, axes: np.ndarray
) -> list[float]:
    """The mean squared error of the rows when rebuilt from the first 1, 2, ... axes."""
    spread = rows.power(2).sum(axis=1) - 2 * (rows @ mean) + mean @ mean
    explained = np.cumsum((rows @ axes - mean @ axes) ** 2, axis=1)
    return (weights @ (spread[:, None] - explained) / max(weights.sum(), 1)).tolist()
