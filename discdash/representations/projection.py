"""A flat map of a few words' vectors, with room for their labels."""

from collections.abc import Sequence

import numpy as np

from discdash.representations.base import Embedding
from discdash.representations.neighbours import vector_of

PROJECTIONS = {"pca": "PCA", "tsne": "t-SNE"}
MARGIN = 0.1  # left and right of the unit square, for labels
_LETTER, _LINE, _GAP = 0.0085, 0.032, 0.009  # as shares of the map's width, height and width


def project(embedding: Embedding, words: Sequence[str], method: str) -> np.ndarray:
    """Each word's place in the unit square. Vectors get length 1 first, as in a cosine."""
    vectors = np.array([vector_of(embedding, word) for word in words], float)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)
    left, singular_values, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    points = np.pad(left * singular_values, ((0, 0), (0, 1)))[:, :2]
    if method == "tsne" and len(words) > 4 and points.std() > 1e-9:
        from sklearn.manifold import TSNE

        start = points / points[:, 0].std() * 1e-4
        perplexity = min(12, (len(words) - 1) / 3)
        tsne = TSNE(perplexity=perplexity, init=start, method="exact", random_state=0)
        points = tsne.fit_transform(vectors).astype(float)
    return (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-12)


def principal_plane(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean, and the two first principal axes as columns. They are zero if there are none."""
    from scipy.sparse.linalg import svds

    centre = vectors.mean(axis=0)
    centred = vectors - centre
    axes = np.zeros((vectors.shape[1], 2))
    if len(vectors) > 1 and centred.any():
        count = min(2, len(vectors) - 1)
        *_, found = svds(centred, count, rng=0)
        axes[:, :count] = found[::-1].T  # the strongest comes last
    return centre, axes


def place_labels(points: np.ndarray, labels: Sequence[str], letter: float = _LETTER) -> np.ndarray:
    """Each label's centre: beside its point, or as near as earlier labels and all points allow.

    A label that finds no free spot gets NaN. `letter` is a letter's share of the map's width.
    """
    gap = _GAP * letter / _LETTER
    boxes = np.column_stack([points, np.tile([gap / 2, _LINE / 3], (len(points), 1))])
    for (x, y), label in zip(points, labels, strict=True):
        half = np.array([len(label) * letter, _LINE]) / 2
        reach = half[0] + gap
        spots = np.array(
            [
                (x + side * reach, y + lines * _LINE)
                for lines in (0, 0.5, -0.5, 1, -1, 1.5, -1.5, 2, -2, 3, -3)
                for side in (1, -1, 0)
            ]
        )
        depths = boxes[:, 2:] + half - np.abs(spots[:, None] - boxes[:, :2])
        covered = np.nansum(np.maximum(depths, 0).prod(axis=2), axis=1)
        covered[np.abs(spots[:, 0] - 0.5) + half[0] > 0.5 + MARGIN] = np.inf
        # A label may touch a point, but never another label.
        covered[(depths[:, len(points) :] > 1e-9).all(axis=2).any(axis=1)] = np.inf
        spot = spots[covered.argmin()] if np.isfinite(covered.min()) else (np.nan, np.nan)
        boxes = np.vstack([boxes, [*spot, *half]])
    return boxes[len(points) :, :2]
