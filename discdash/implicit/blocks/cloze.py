"""What a masked language model expects in a gap between the two arguments."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from discdash.implicit.arguments import Pair
from discdash.implicit.blocks.base import Contributions
from discdash.learning.matrices import Plain
from discdash.progress import Progress, silent
from discdash.representations.encoders import Encoder

_PARTS = (
    "cloze: the gap, last layer",
    "cloze: the gap, inner layer",
    "cloze: Arg1 in view of Arg2",
    "cloze: Arg2 in view of Arg1",
)


def cloze_texts(pair: Pair) -> tuple[str, str]:
    first, second = (argument.text for argument in pair)
    word = pair[1].forms[0]
    is_name = pair[1].layer("upos")[0] == "PROPN" or word == "I" or word[1:] != word[1:].lower()
    return first, second if is_name else second[0].lower() + second[1:]


class ClozeBlock:
    def __init__(self, encoder: Encoder, state: dict[str, Any]) -> None:
        self.encoder, self.state = encoder, state

    def build(self, pairs: Sequence[Pair], progress: Progress) -> Plain:
        encoded = self.encoder.cloze_states([cloze_texts(pair) for pair in pairs], progress)
        states = np.array([rows.ravel() for rows in encoded], float)
        if "mean" not in self.state:
            self.state.update(mean=states.mean(axis=0), deviation=states.std(axis=0) + 1e-6)
        return Plain((states - self.state["mean"]) / self.state["deviation"])

    def explain(self, pair: Pair, weights: np.ndarray) -> Contributions:
        added = self.build([pair], silent).values[0] * weights
        return list(zip(_PARTS, added.reshape(len(_PARTS), -1).sum(axis=1).tolist(), strict=True))
