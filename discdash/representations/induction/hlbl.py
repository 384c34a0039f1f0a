"""The hierarchical log-bilinear language model (Mnih and Hinton 2009).

The next word's vector is predicted as a weighted sum of the previous words' vectors, and that
prediction decides each turn down a binary tree whose leaves are the words. As in the paper, a
model trained on a random tree supplies the features from which the final tree is built.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from discdash.progress import Progress, stage
from discdash.representations.induction.result import HeldOut, Induced, rescaled
from discdash.representations.induction.text import NumberedText, default_epochs, shuffled_windows

_CONTEXT = 5
_RATE = 0.15
_TOKENS_TO_SEE = 21_000_000


class WordTree(NamedTuple):
    """Word w is reached by taking `turns[i]` at `nodes[i]`, for i in starts[w]:starts[w + 1]."""

    starts: np.ndarray
    nodes: np.ndarray
    turns: np.ndarray


class LogBilinear(NamedTuple):
    vectors: np.ndarray
    positions: np.ndarray  # the diagonal of each context position's matrix
    node_vectors: np.ndarray
    node_biases: np.ndarray
    tree: WordTree

    @classmethod
    def on_tree(
        cls, vectors: np.ndarray, positions: np.ndarray, tree: WordTree, counts: np.ndarray
    ) -> "LogBilinear":
        """Starts as the unigram model: each node's bias is the log odds of its two branches."""
        mass = np.zeros((len(counts), 2))
        np.add.at(mass, (tree.nodes, tree.turns), np.repeat(counts + 1, np.diff(tree.starts)))
        biases = np.log(mass[:-1, 1] / mass[:-1, 0]).astype(np.float32)
        return cls(vectors, positions, np.zeros_like(vectors[:-1]), biases, tree)

    def bits(self, ngrams: np.ndarray, rate: float = 0) -> float:
        """The mean of -log2 P(last word | the others); given a rate, also learns from each."""
        return _run(ngrams, *self[:4], *self.tree, rate) / len(ngrams) / np.log(2)


def induce(text: NumberedText, size: int, seed: int, progress: Progress) -> Induced:
    rng = np.random.default_rng(seed)
    vectors = rng.normal(0, 0.01, (text.n_types, size)).astype(np.float32)
    nearness = np.arange(_CONTEXT, 0, -1, dtype=np.float32)[:, None] ** -1
    positions = nearness * rng.choice(np.array([-1, 1], np.float32), (_CONTEXT, size))
    random_tree = build_tree(rng.normal(size=(text.n_types, 2)), text.counts)
    model = LogBilinear.on_tree(vectors, positions, random_tree, text.counts)
    unseen = np.concatenate(list(shuffled_windows(text.held_out, _CONTEXT + 1, rng)))
    untrained = model.bits(unseen)

    epochs = default_epochs(text, _TOKENS_TO_SEE)
    _train(model, text, max(1, epochs // 3), rng, stage(progress, 0, 0.3, "random tree, "))
    progress(0.3, "building the tree")
    tree = build_tree(_mean_predictions(model, text, rng), text.counts)
    model = LogBilinear.on_tree(vectors, positions, tree, text.counts)
    _train(model, text, min(epochs, 3), rng, stage(progress, 0.35, 1))
    return Induced({size: HeldOut(model.bits(unseen), untrained)}, rescaled(vectors[:-1]))


def _train(
    model: LogBilinear,
    text: NumberedText,
    epochs: int,
    rng: np.random.Generator,
    progress: Progress,
) -> None:
    seen = 0
    for epoch in range(epochs):
        for chunk in shuffled_windows(text.train, _CONTEXT + 1, rng):
            for ngrams in np.array_split(chunk, 8):
                done = seen / (epochs * len(text.train))
                model.bits(ngrams, _RATE * (1 - done))
                seen += len(ngrams)
            progress(done, f"pass {epoch + 1} of {epochs}")


def _mean_predictions(
    model: LogBilinear, text: NumberedText, rng: np.random.Generator
) -> np.ndarray:
    """For each word, the mean of the vectors predicted just before it."""
    sums = np.zeros(model.vectors.shape)
    for ngrams in shuffled_windows(text.train, _CONTEXT + 1, rng):
        _add_predictions(ngrams, model.vectors, model.positions, sums)
    return sums / np.maximum(text.counts, 1)[:, None]


def build_tree(features: np.ndarray, counts: np.ndarray) -> WordTree:
    """Splits the words in two again and again by 2-means, a fifth at least on each side."""
    routes: list[list[int]] = [[] for _ in counts]
    weights = np.sqrt(counts + 1)
    groups, node = [np.arange(len(counts))], 0
    while groups:
        group = groups.pop()
        for turn, half in enumerate(_bisect(group, features[group], weights[group])):
            for word in half.tolist():
                routes[word].append(2 * node + turn)
            if len(half) > 1:
                groups.append(half)
        node += 1
    steps = np.concatenate(routes)
    return WordTree(np.cumsum([0, *map(len, routes)]), steps // 2, steps % 2)


def _bisect(group: np.ndarray, points: np.ndarray, weights: np.ndarray) -> list[np.ndarray]:
    if len(group) == 2:
        return [group[:1], group[1:]]
    points = points - weights @ points / weights.sum()
    along = points @ points[0]
    for _ in range(min(len(group), 8)):
        along = points @ ((weights * np.sign(along)) @ points)
    least = max(1, len(group) // 5)
    cut = min(max(int((along < 0).sum()), least), len(group) - least)
    ordered = group[np.argsort(along, kind="stable")]
    return [ordered[:cut], ordered[cut:]]


@njit(inline="always")
def _predict(
    ngrams: np.ndarray, row: int, vectors: np.ndarray, positions: np.ndarray, out: np.ndarray
) -> None:
    out[:] = 0
    for place in range(len(positions)):
        word = ngrams[row, place]
        for axis in range(len(out)):
            out[axis] += positions[place, axis] * vectors[word, axis]


@njit(cache=True, fastmath=True)
def _add_predictions(
    ngrams: np.ndarray, vectors: np.ndarray, positions: np.ndarray, sums: np.ndarray
) -> None:
    predicted = np.empty(vectors.shape[1], np.float32)
    for row in range(len(ngrams)):
        _predict(ngrams, row, vectors, positions, predicted)
        word = ngrams[row, -1]
        for axis in range(len(predicted)):
            sums[word, axis] += predicted[axis]


@njit(cache=True, fastmath=True)
def _run(
    ngrams: np.ndarray,
    vectors: np.ndarray,
    positions: np.ndarray,
    node_vectors: np.ndarray,
    node_biases: np.ndarray,
    starts: np.ndarray,
    nodes: np.ndarray,
    turns: np.ndarray,
    rate: float,
) -> float:
    """The n-grams' summed negative log likelihood, with a gradient step after each."""
    size = vectors.shape[1]
    predicted, gradient = np.empty(size, np.float32), np.empty(size, np.float32)
    # Positions and the top of the tree are updated at every token, so they take smaller steps.
    word_rate, node_rate = np.float32(rate), np.float32(rate / 5)
    position_rate = np.float32(rate / 100)
    loss = 0.0
    for row in range(len(ngrams)):
        _predict(ngrams, row, vectors, positions, predicted)
        gradient[:] = 0
        likelihood, target = 1.0, ngrams[row, -1]
        for step in range(starts[target], starts[target + 1]):
            node = nodes[step]
            logit = node_biases[node]
            for axis in range(size):
                logit += predicted[axis] * node_vectors[node, axis]
            error = turns[step] - 1 / (1 + np.exp(-min(max(logit, -20), 20)))
            likelihood *= 1 - abs(error)
            residual = np.float32(error)
            node_biases[node] += node_rate * residual
            for axis in range(size):
                gradient[axis] += residual * node_vectors[node, axis]
                node_vectors[node, axis] += node_rate * residual * predicted[axis]
        loss -= np.log(likelihood)
        for place in range(len(positions)):
            word = ngrams[row, place]
            for axis in range(size):
                value = vectors[word, axis]
                vectors[word, axis] += word_rate * gradient[axis] * positions[place, axis]
                positions[place, axis] += position_rate * gradient[axis] * value
    return loss
