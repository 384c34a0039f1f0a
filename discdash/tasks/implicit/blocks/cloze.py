"""What a masked language model expects in a gap between the two arguments."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from discdash.encoders.frozen import FrozenEncoder
from discdash.learning.matrices import Plain
from discdash.progress import Progress, silent
from discdash.tasks.implicit.arguments import Pair
from discdash.tasks.implicit.blocks.base import Contributions, standardised

CLOZE_PARTS = {
    "cloze: the gap, last layer": slice(0, 1),
    "cloze: the gap, inner layer": slice(1, 2),
    "cloze: each argument in view of the other": slice(2, 4),
}
"""Rows of the encoder's cloze states. Each is a block of its own, so they weigh the same."""


def cloze_texts(pair: Pair) -> tuple[str, str]:
    first, second = (argument.text for argument in pair)
    word = pair[1].forms[0]
    is_name = pair[1].layer("upos")[0] == "PROPN" or word == "I" or word[1:] != word[1:].lower()
    return first, second if is_name else second[0].lower() + second[1:]


class ClozeBlock:
    def __init__(self, encoder: FrozenEncoder, part: str, state: dict[str, Any]) -> None:
        self.encoder, self.part, self.state = encoder, part, state

    def build(self, pairs: Sequence[Pair], progress: Progress) -> Plain:
        encoded = self.encoder.cloze_states([cloze_texts(pair) for pair in pairs], progress)
        states = np.array([rows[CLOZE_PARTS[self.part]].ravel() for rows in encoded], float)
        return Plain(standardised(states, self.state))

    def explain(self, pair: Pair, weights: np.ndarray) -> Contributions:
        return [(self.part, float(self.build([pair], silent).values[0] @ weights))]
