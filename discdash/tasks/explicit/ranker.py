"""Chooses one of several options: a hidden layer over named features, with a softmax loss."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from discdash.learning.feature_index import FeatureIndex
from discdash.progress import Progress, silent

_HIDDEN = 64
_EPOCHS = 6
_FEWEST_STEPS = 150  # so that a small corpus is learnt too
_BATCH = 48
_LEARNING_RATE = 0.006
_DROPOUT = 0.2
_MIN_COUNT = 25  # options with a feature, for it to be kept; fewer in a small corpus


class Option(NamedTuple):
    names: list[str]
    numbers: list[float]


class Choice(NamedTuple):
    context: list[str]  # features that hold for every option
    options: list[Option]


class _Rows(NamedTuple):
    """The options of many choices."""

    names: sparse.csr_array
    numbers: np.ndarray
    sizes: np.ndarray


def _names(
    choices: Iterable[Choice], numbers: list[list[float]], sizes: list[int]
) -> Iterator[list[str]]:
    """Yield each option's feature names, and fill `numbers` and `sizes` in the same pass."""
    for context, options in choices:
        sizes.append(len(options))
        for option in options:
            numbers.append(option.numbers)
            yield context + option.names


@dataclass(frozen=True, eq=False)
class Ranker:
    vocabulary: FeatureIndex
    named: np.ndarray  # features by hidden units
    numeric: np.ndarray  # numbers by hidden units
    output: np.ndarray

    @classmethod
    def fit(
        cls, choices: Iterable[Choice], answers: Sequence[int], progress: Progress = silent
    ) -> Self:
        """`answers` gives the right option of each choice."""
        numbers: list[list[float]] = []
        sizes: list[int] = []
        at_least = min(_MIN_COUNT, 1 + len(answers) // 100)
        vocabulary, names = FeatureIndex.learn(_names(choices, numbers, sizes), at_least)
        rows = _Rows(names, np.array(numbers, np.float32), np.array(sizes))
        rng = np.random.default_rng(0)
        shapes = (names.shape[1], _HIDDEN), (rows.numbers.shape[1], _HIDDEN), (_HIDDEN,)
        weights = (
            rng.normal(0, deviation, shape)
            for deviation, shape in zip((0.02, 0.1, 0.1), shapes, strict=True)
        )
        ranker = cls(vocabulary, *(each.astype(np.float32) for each in weights))
        ranker._train(rows, np.array(answers), rng, progress)
        return ranker

    def probabilities(self, choices: Sequence[Choice]) -> list[np.ndarray]:
        if not choices:
            return []
        numbers: list[list[float]] = []
        sizes: list[int] = []
        names = self.vocabulary.matrix(_names(choices, numbers, sizes))
        _, probs = self._forward(_Rows(names, np.array(numbers, np.float32), np.array(sizes)))
        return np.split(probs, np.cumsum(sizes)[:-1])

    def contributions(self, choice: Choice, option: int) -> list[tuple[str | int, float]]:
        """What each named feature, and each number by its position, adds to an option's score.

        With no biases, the network is linear in its inputs once the active units are known.
        """
        names, numbers = choice.options[option]
        known = [name for name in choice.context + names if name in self.vocabulary.columns]
        named = self.named[[self.vocabulary.columns[name] for name in known]]
        inputs = np.vstack([named, np.array(numbers)[:, None] * self.numeric])
        added = inputs @ (self.output * (inputs.sum(axis=0) > 0))
        return list(zip([*known, *range(len(numbers))], added.tolist(), strict=True))

    def _forward(self, rows: _Rows) -> tuple[np.ndarray, np.ndarray]:
        hidden = np.maximum(rows.names @ self.named + rows.numbers @ self.numeric, 0)
        scores, starts = hidden @ self.output, np.cumsum(rows.sizes) - rows.sizes
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), rows.sizes))
        return hidden, odds / np.repeat(np.add.reduceat(odds, starts), rows.sizes)

    def gradients(self, rows: _Rows, answers: np.ndarray) -> list[np.ndarray]:
        """The gradients of the summed log loss for `named`, `numeric` and `output`."""
        hidden, errors = self._forward(rows)
        errors[np.cumsum(rows.sizes) - rows.sizes + answers] -= 1
        inner = np.outer(errors, self.output) * (hidden > 0)
        return [rows.names.T @ inner, rows.numbers.T @ inner, errors @ hidden]

    def _train(
        self, rows: _Rows, answers: np.ndarray, rng: np.random.Generator, progress: Progress
    ) -> None:
        """Train by RMSprop, with a decaying learning rate and dropout on the features."""
        weights = self.named, self.numeric, self.output
        squares = [np.zeros_like(each) for each in weights]
        starts, batches = np.cumsum(rows.sizes) - rows.sizes, ceil(len(answers) / _BATCH)
        epochs = max(_EPOCHS, _FEWEST_STEPS // batches)
        orders = (rng.permutation(len(answers)) for _ in range(epochs))
        schedule = [batch for order in orders for batch in np.array_split(order, batches)]
        for step, batch in enumerate(schedule):
            if step % 50 == 0:
                progress(step / len(schedule), "Learning to choose arguments")
            sizes = rows.sizes[batch]
            offsets = starts[batch] - np.cumsum(sizes) + sizes
            taken = np.repeat(offsets, sizes) + np.arange(sizes.sum())
            names = rows.names[taken]
            # A feature is dropped from all options of a choice, to keep them comparable.
            kept = rng.random((len(batch), names.shape[1]), np.float32) > _DROPOUT
            choice = np.repeat(np.repeat(np.arange(len(batch)), sizes), np.diff(names.indptr))
            names.data *= kept[choice, names.indices] / np.float32(1 - _DROPOUT)
            gradients = self.gradients(_Rows(names, rows.numbers[taken], sizes), answers[batch])
            rate = _LEARNING_RATE * (1 - step / len(schedule)) * (1 - 0.99 ** (step + 1)) ** 0.5
            for weight, square, gradient in zip(weights, squares, gradients, strict=True):
                square += 0.01 * (gradient * gradient - square)
                weight -= rate * gradient / (np.sqrt(square) + 0.03)
