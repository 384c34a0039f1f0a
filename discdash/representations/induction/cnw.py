"""Collobert and Weston (2008): score a real n-gram above one whose last word is replaced."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from discdash.progress import Progress
from discdash.representations.induction.result import HeldOut, Induced, rescaled
from discdash.representations.induction.text import NumberedText, default_epochs, shuffled_windows

_WIDTH = 5
_HIDDEN = 96
_BATCH = 256
_NEGATIVES = 16  # the last words of other n-grams in the batch, which cost no further product
_FREQUENT = 2e-3  # n-grams that end in a word with a larger share of the text are thinned out
_VECTOR_RATE = 0.3
_WEIGHT_DECAY = 0.1
_FIRST_SQUARE = 30  # keeps a rare word's first steps, under an untrained network, small
_WEIGHT_RATE = 0.002
_TOKENS_TO_SEE = 21_000_000


@dataclass
class WindowScorer:
    """score = output · hardtanh(the n-gram's vectors, joined, × hidden + bias)"""

    vectors: np.ndarray
    hidden: np.ndarray
    bias: np.ndarray
    output: np.ndarray

    @classmethod
    def untrained(cls, n_types: int, size: int, rng: np.random.Generator) -> "WindowScorer":
        def normal(scale: float, *shape: int) -> np.ndarray:
            return rng.normal(0, scale, shape).astype(np.float32)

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
        loss, context_grad, ending_grad, output_grad = _rank(
            contexts @ before + self.bias, endings @ last, self.output
        )
        hidden_grad = np.concatenate([contexts.T @ context_grad, endings.T @ ending_grad])
        np.matmul(context_grad, before.T, out=contexts)
        np.matmul(ending_grad, last.T, out=endings)
        return loss, words, inputs, [hidden_grad, context_grad.sum(axis=0), output_grad]


def induce(text: NumberedText, size: int, seed: int, progress: Progress) -> Induced:
    rng = np.random.default_rng(seed)
    network = WindowScorer.untrained(text.n_types, size, rng)
    threshold = max(_FREQUENT * len(text.train), 200)
    keep = np.minimum(1, np.sqrt(threshold / np.maximum(text.counts, 1)))
    untrained = _held_out_loss(network, text, keep, seed)

    weights = [network.hidden, network.bias, network.output]
    weight_squares = [np.zeros(each.size, np.float32) for each in weights]
    vector_squares = np.full(text.n_types, _FIRST_SQUARE, np.float32)
    epochs = default_epochs(text, _TOKENS_TO_SEE)
    seen = step = 0
    for epoch in range(epochs):
        for chunk in shuffled_windows(text.train, _WIDTH, rng):
            done = seen / (epochs * len(text.train))
            progress(done, f"pass {epoch + 1} of {epochs}")
            seen += len(chunk)
            for ngrams in _batches(chunk, keep, rng):
                step += 1
                _, words, word_grads, weight_grads = network.gradients(ngrams)
                _adagrad(
                    network.vectors, vector_squares, words, word_grads, _VECTOR_RATE * (1 - done)
                )
                rate, decay = _WEIGHT_RATE * (1 - done), min(0.99, 1 - 1 / step)
                for each, squares, grad in zip(weights, weight_squares, weight_grads, strict=True):
                    _rmsprop(each.ravel(), squares, grad.ravel(), rate, decay)
    trained = _held_out_loss(network, text, keep, seed)
    return Induced({size: HeldOut(trained, untrained)}, rescaled(network.vectors[:-1]))


def _batches(ngrams: np.ndarray, keep: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
    kept = ngrams[rng.random(len(ngrams)) < keep[ngrams[:, -1]]]
    return [kept[at : at + _BATCH] for at in range(0, len(kept), _BATCH)]


def _held_out_loss(network: WindowScorer, text: NumberedText, keep: np.ndarray, seed: int) -> float:
    rng = np.random.default_rng(seed)
    total, count = 0.0, 0
    for chunk in shuffled_windows(text.held_out, _WIDTH, rng):
        for ngrams in _batches(chunk, keep, rng):
            total += network.gradients(ngrams)[0]
            count += len(ngrams) * _NEGATIVES
    return total / max(count, 1)


@njit(cache=True, fastmath=True)
def _rank(
    contexts: np.ndarray, endings: np.ndarray, output: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray, np.ndarray]:
    """Sums max(0, 1 - positive + negative). A negative takes its ending from a later row."""
    context_grad, ending_grad = np.zeros_like(contexts), np.zeros_like(endings)
    output_grad = np.zeros_like(output)
    loss = 0.0
    for row in range(len(contexts)):
        positive = _score(contexts, row, endings, row, output)
        errors = 0
        for offset in range(1, _NEGATIVES + 1):
            negative = (row + offset) % len(endings)
            margin = 1 - positive + _score(contexts, row, endings, negative, output)
            if margin > 0:
                loss += margin
                errors += 1
                _add_gradient(
                    contexts,
                    row,
                    endings,
                    negative,
                    output,
                    1,
                    context_grad,
                    ending_grad,
                    output_grad,
                )
        _add_gradient(
            contexts, row, endings, row, output, -errors, context_grad, ending_grad, output_grad
        )
    return loss, context_grad, ending_grad, output_grad


@njit(inline="always")
def _score(
    contexts: np.ndarray, row: int, endings: np.ndarray, ending: int, output: np.ndarray
) -> np.float32:
    one, total = np.float32(1), np.float32(0)
    for unit in range(len(output)):
        total += output[unit] * min(one, max(-one, contexts[row, unit] + endings[ending, unit]))
    return total


@njit(inline="always")
def _add_gradient(
    contexts: np.ndarray,
    row: int,
    endings: np.ndarray,
    ending: int,
    output: np.ndarray,
    times: int,
    context_grad: np.ndarray,
    ending_grad: np.ndarray,
    output_grad: np.ndarray,
) -> None:
    """Adds `times` the gradient of one score."""
    one, weight = np.float32(1), np.float32(times)
    for unit in range(len(output)):
        activation = contexts[row, unit] + endings[ending, unit]
        grad = weight * output[unit] * np.float32(abs(activation) < one)
        context_grad[row, unit] += grad
        ending_grad[ending, unit] += grad
        output_grad[unit] += weight * min(one, max(-one, activation))


@njit(cache=True, fastmath=True)
def _adagrad(
    vectors: np.ndarray, squares: np.ndarray, words: np.ndarray, grads: np.ndarray, rate: float
) -> None:
    """One step size per word, so that rare words move far on their few occurrences."""
    size = vectors.shape[1]
    for row in range(len(words)):
        word, square = words[row], np.float32(0)
        for axis in range(size):
            square += grads[row, axis] * grads[row, axis]
        squares[word] += square / size
        step = np.float32(rate / np.sqrt(squares[word]))
        for axis in range(size):
            vectors[word, axis] -= step * (
                grads[row, axis] + np.float32(_WEIGHT_DECAY) * vectors[word, axis]
            )


@njit(cache=True, fastmath=True, error_model="numpy")
def _rmsprop(
    weights: np.ndarray, squares: np.ndarray, grads: np.ndarray, rate: float, decay: float
) -> None:
    step, old, new = np.float32(rate), np.float32(decay), np.float32(1 - decay)
    for at in range(len(weights)):
        squares[at] = old * squares[at] + new * (grads[at] * grads[at] + np.float32(1e-8))
        weights[at] -= step * grads[at] / np.sqrt(squares[at])
