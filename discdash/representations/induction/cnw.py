"""Collobert and Weston (2008): score a real n-gram above one whose last word is replaced."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from discdash.progress import Progress
from discdash.representations.induction.result import HeldOut, Induced, rescaled
from discdash.representations.induction.text import Text, default_epochs, shuffled_windows

_WIDTH = 5
_HIDDEN = 96
_BATCH = 256
_IMPOSTORS = 16  # the last words of other n-grams in the batch, which cost no further product
_FREQUENT = 2e-3  # n-grams that end in a word with a larger share of the text are thinned out
_VECTOR_RATE = 0.3
_DECAY = 0.1
_FIRST_SQUARE = 30  # keeps a rare word's first steps, under an untrained network, small
_WEIGHT_RATE = 0.002
_TOKENS_TO_SEE = 21_000_000


@dataclass
class Network:
    """score = output · hardtanh(the n-gram's vectors, joined, × hidden + bias)"""

    vectors: np.ndarray
    hidden: np.ndarray
    bias: np.ndarray
    output: np.ndarray

    @classmethod
    def untrained(cls, n_types: int, size: int, random: np.random.Generator) -> "Network":
        def normal(scale: float, *shape: int) -> np.ndarray:
            return random.normal(0, scale, shape).astype(np.float32)

        hidden = normal((_WIDTH * size) ** -0.5, _WIDTH * size, _HIDDEN)
        return cls(normal(0.02, n_types, size), hidden, normal(1, _HIDDEN), normal(0.2, _HIDDEN))

    def gradients(
        self, ngrams: np.ndarray
    ) -> tuple[float, np.ndarray, np.ndarray, list[np.ndarray]]:
        """The summed ranking loss, the words involved, its gradient for each, and for the rest."""
        size = self.vectors.shape[1]
        before, last = self.hidden[:-size], self.hidden[-size:]
        words = np.concatenate([ngrams[:, :-1].ravel(), ngrams[:, -1]])
        inputs = self.vectors[words]
        split = len(ngrams) * (_WIDTH - 1)
        contexts, endings = inputs[:split].reshape(len(ngrams), -1), inputs[split:]
        loss, by_context, by_ending, by_output = _rank(
            contexts @ before + self.bias, endings @ last, self.output
        )
        by_hidden = np.concatenate([contexts.T @ by_context, endings.T @ by_ending])
        np.matmul(by_context, before.T, out=contexts)
        np.matmul(by_ending, last.T, out=endings)
        return loss, words, inputs, [by_hidden, by_context.sum(axis=0), by_output]


def induce(text: Text, size: int, seed: int, progress: Progress) -> Induced:
    random = np.random.default_rng(seed)
    network = Network.untrained(text.n_types, size, random)
    threshold = max(_FREQUENT * len(text.train), 200)
    keep = np.minimum(1, np.sqrt(threshold / np.maximum(text.counts, 1)))
    untrained = _held_out_loss(network, text, keep, seed)

    weights = [network.hidden, network.bias, network.output]
    weight_squares = [np.zeros(each.size, np.float32) for each in weights]
    vector_squares = np.full(text.n_types, _FIRST_SQUARE, np.float32)
    epochs = default_epochs(text, _TOKENS_TO_SEE)
    seen = step = 0
    for epoch in range(epochs):
        for chunk in shuffled_windows(text.train, _WIDTH, random):
            done = seen / (epochs * len(text.train))
            progress(done, f"pass {epoch + 1} of {epochs}")
            seen += len(chunk)
            for ngrams in _batches(chunk, keep, random):
                step += 1
                _, words, by_word, by_weights = network.gradients(ngrams)
                _adagrad(network.vectors, vector_squares, words, by_word, _VECTOR_RATE * (1 - done))
                rate, memory = _WEIGHT_RATE * (1 - done), min(0.99, 1 - 1 / step)
                for each, squares, slope in zip(weights, weight_squares, by_weights, strict=True):
                    _rmsprop(each.ravel(), squares, slope.ravel(), rate, memory)
    trained = _held_out_loss(network, text, keep, seed)
    return Induced({size: HeldOut(trained, untrained)}, rescaled(network.vectors[:-1]))


def _batches(ngrams: np.ndarray, keep: np.ndarray, random: np.random.Generator) -> list[np.ndarray]:
    kept = ngrams[random.random(len(ngrams)) < keep[ngrams[:, -1]]]
    return [kept[at : at + _BATCH] for at in range(0, len(kept), _BATCH)]


def _held_out_loss(network: Network, text: Text, keep: np.ndarray, seed: int) -> float:
    random = np.random.default_rng(seed)
    total, count = 0.0, 0
    for chunk in shuffled_windows(text.held_out, _WIDTH, random):
        for ngrams in _batches(chunk, keep, random):
            total += network.gradients(ngrams)[0]
            count += len(ngrams) * _IMPOSTORS
    return total / max(count, 1)


@njit(cache=True, fastmath=True)
def _rank(
    contexts: np.ndarray, endings: np.ndarray, output: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray, np.ndarray]:
    """Sums max(0, 1 - real + fake). A fake joins a context to the ending of a later row."""
    by_context, by_ending = np.zeros_like(contexts), np.zeros_like(endings)
    by_output = np.zeros_like(output)
    loss = 0.0
    for row in range(len(contexts)):
        real = _score(contexts, row, endings, row, output)
        errors = 0
        for offset in range(1, _IMPOSTORS + 1):
            fake = (row + offset) % len(endings)
            margin = 1 - real + _score(contexts, row, endings, fake, output)
            if margin > 0:
                loss += margin
                errors += 1
                _push(contexts, row, endings, fake, output, 1, by_context, by_ending, by_output)
        _push(contexts, row, endings, row, output, -errors, by_context, by_ending, by_output)
    return loss, by_context, by_ending, by_output


@njit(inline="always")
def _score(
    contexts: np.ndarray, row: int, endings: np.ndarray, ending: int, output: np.ndarray
) -> np.float32:
    one, total = np.float32(1), np.float32(0)
    for unit in range(len(output)):
        total += output[unit] * min(one, max(-one, contexts[row, unit] + endings[ending, unit]))
    return total


@njit(inline="always")
def _push(
    contexts: np.ndarray,
    row: int,
    endings: np.ndarray,
    ending: int,
    output: np.ndarray,
    times: int,
    by_context: np.ndarray,
    by_ending: np.ndarray,
    by_output: np.ndarray,
) -> None:
    """Adds `times` the gradient of one score."""
    one, weight = np.float32(1), np.float32(times)
    for unit in range(len(output)):
        level = contexts[row, unit] + endings[ending, unit]
        slope = weight * output[unit] * np.float32(abs(level) < one)
        by_context[row, unit] += slope
        by_ending[ending, unit] += slope
        by_output[unit] += weight * min(one, max(-one, level))


@njit(cache=True, fastmath=True)
def _adagrad(
    vectors: np.ndarray, squares: np.ndarray, words: np.ndarray, slopes: np.ndarray, rate: float
) -> None:
    """One step size per word, so that rare words move far on their few occurrences."""
    size = vectors.shape[1]
    for row in range(len(words)):
        word, square = words[row], np.float32(0)
        for axis in range(size):
            square += slopes[row, axis] * slopes[row, axis]
        squares[word] += square / size
        step = np.float32(rate / np.sqrt(squares[word]))
        for axis in range(size):
            vectors[word, axis] -= step * (
                slopes[row, axis] + np.float32(_DECAY) * vectors[word, axis]
            )


@njit(cache=True, fastmath=True, error_model="numpy")
def _rmsprop(
    weights: np.ndarray, squares: np.ndarray, slopes: np.ndarray, rate: float, memory: float
) -> None:
    step, old, new = np.float32(rate), np.float32(memory), np.float32(1 - memory)
    for at in range(len(weights)):
        squares[at] = old * squares[at] + new * (slopes[at] * slopes[at] + np.float32(1e-8))
        weights[at] -= step * slopes[at] / np.sqrt(squares[at])
