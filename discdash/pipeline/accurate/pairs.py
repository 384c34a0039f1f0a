"""The accurate tier's scores for a pair: which connective the encoder would put between them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from discdash.encoders.pieces import Pieces
from discdash.pipeline.accurate.encoder import AdaptedEncoder, Arrays, under
from discdash.pipeline.pairs import Texts


class ClozeScorer:
    def __init__(
        self, encoder: AdaptedEncoder, pieces: Pieces, header: Mapping[str, Any], arrays: Arrays
    ) -> None:
        self._encoder, self._pieces = encoder, pieces
        self._adapters = under("model.roberta.", arrays)
        self._words = under("model.lm_head.decoder.", arrays)
        self._first_words = np.cumsum([0, *header["words_per_class"][:-1]])

    def __call__(self, pairs: Sequence[Texts]) -> np.ndarray:
        sequences = [self._pieces.of_cloze(*pair) for pair in pairs]
        encoded = zip(sequences, self._encoder.states(sequences, self._adapters), strict=True)
        gaps = np.array([states[pieces.index(self._pieces.mask)] for pieces, states in encoded])
        words = self._encoder.as_predictions(gaps) @ self._words["weight"].T + self._words["bias"]
        return np.logaddexp.reduceat(words.astype(float), self._first_words, axis=1)
