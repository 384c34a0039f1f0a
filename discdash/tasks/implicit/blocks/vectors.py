"""Dense lexical features: sums of word vectors, static or from an encoder."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from discdash.encoders.frozen import FrozenEncoder
from discdash.learning.matrices import Matrix, Plain, Product
from discdash.learning.memory import require_memory
from discdash.progress import Progress, silent
from discdash.representations.base import Embedding
from discdash.tasks.implicit.arguments import Argument, Pair
from discdash.tasks.implicit.blocks.base import Contributions, standardised
from discdash.tasks.implicit.composition import side_factors, word_sums
from discdash.tasks.implicit.settings import Lexical

_BYTES_PER_PRODUCT_FEATURE = 600  # the dev scores of a whole path of classifiers are the peak


class DenseBlock(ABC):
    def __init__(self, lexical: Lexical, sides: Sequence[int], state: dict[str, Any]) -> None:
        self.lexical, self.sides, self.state = lexical, sides, state

    @abstractmethod
    def _sums(self, arguments: Sequence[Argument], progress: Progress) -> np.ndarray: ...

    @abstractmethod
    def _vectors(self, argument: Argument) -> np.ndarray:
        """The vectors whose sum is the argument's."""

    def _scaled(
        self, pairs: Sequence[Pair], progress: Progress
    ) -> tuple[list[np.ndarray], list[np.ndarray]]:
        lexical = self.lexical
        arguments = [pair[side] for side in self.sides for pair in pairs]
        sums = np.split(self._sums(arguments, progress), len(self.sides))
        sizes = np.array([len(argument.words(lexical.words)) for argument in arguments])
        lengths = np.split(sizes, len(self.sides))
        factors = side_factors(sums, lengths, lexical.composition, lexical.normalization)
        return [side * factor[:, None] for side, factor in zip(sums, factors, strict=True)], factors

    def build(self, pairs: Sequence[Pair], progress: Progress) -> Matrix:
        scaled, _ = self._scaled(pairs, progress)
        if self.lexical.composition == "concat":
            return Plain(np.hstack(scaled))
        product = Product(*scaled)
        require_memory(
            product.shape[1] * _BYTES_PER_PRODUCT_FEATURE,
            f"The product of {self.lexical.representation}, with {product.shape[1]:,} features,",
            "Use concat or shorter vectors.",
        )
        return product

    def explain(self, pair: Pair, weights: np.ndarray) -> Contributions:
        """The score is linear in each word's vector, so it splits by word or by word pair."""
        _, factors = self._scaled([pair], silent)
        arguments = [pair[side] for side in self.sides]
        words = [argument.words(self.lexical.words) for argument in arguments]
        vectors = [self._vectors(a) * factor for a, factor in zip(arguments, factors, strict=True)]
        name, totals = self.lexical.representation, Counter[str]()
        if self.lexical.composition == "product":
            scores = vectors[0] @ weights.reshape(vectors[0].shape[1], -1) @ vectors[1].T
            for (left, right), score in np.ndenumerate(scores):
                totals[f"{name} of “{words[0][left]}” × “{words[1][right]}”"] += score
        else:
            for at, part in enumerate(np.split(weights, len(self.sides))):
                for word, score in zip(words[at], vectors[at] @ part, strict=True):
                    totals[f"Arg{self.sides[at] + 1} {name} of “{word}”"] += score
        return [(feature, float(score)) for feature, score in totals.items()]


class EmbeddingBlock(DenseBlock):
    def __init__(
        self, lexical: Lexical, sides: Sequence[int], embedding: Embedding, state: dict[str, Any]
    ) -> None:
        super().__init__(lexical, sides, state)
        self.embedding = embedding

    def _sums(self, arguments: Sequence[Argument], progress: Progress) -> np.ndarray:
        words = [argument.words(self.lexical.words) for argument in arguments]
        return np.asarray(word_sums(words, self.embedding))

    def _vectors(self, argument: Argument) -> np.ndarray:
        return self.embedding.lookup(argument.words(self.lexical.words))


class ContextBlock(DenseBlock):
    """An encoder's word vectors, standardised, because a few of their dimensions dwarf the rest."""

    def __init__(
        self, lexical: Lexical, sides: Sequence[int], encoder: FrozenEncoder, state: dict[str, Any]
    ) -> None:
        super().__init__(lexical, sides, state)
        self.encoder = encoder

    def _sums(self, arguments: Sequence[Argument], progress: Progress) -> np.ndarray:
        uses: dict[tuple[str, ...], list[tuple[int, list[int]]]] = {}
        for row, argument in enumerate(arguments):
            for sentence, positions in argument.selected(self.lexical.words):
                uses.setdefault(sentence.forms, []).append((row, positions))
        totals: list[Any] = [0.0] * len(arguments)
        encoded = self.encoder.word_vectors(list(uses), progress)
        for vectors, places in zip(encoded, uses.values(), strict=True):
            for row, positions in places:
                totals[row] += vectors[positions].sum(axis=0, dtype=float)
        sizes = np.array([[len(argument.words(self.lexical.words))] for argument in arguments])
        return standardised(np.array(totals) / sizes, self.state) * sizes

    def _vectors(self, argument: Argument) -> np.ndarray:
        pieces = argument.selected(self.lexical.words)
        encoded = self.encoder.word_vectors([sentence.forms for sentence, _ in pieces])
        rows = [vectors[positions] for vectors, (_, positions) in zip(encoded, pieces, strict=True)]
        return standardised(np.vstack(rows), self.state)
