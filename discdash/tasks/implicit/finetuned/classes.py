"""The network's classes: a label's readings, or the label itself where it has none."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from discdash.network.readings import READINGS, readings_of
from discdash.tasks.implicit.examples import Example

_POOLING = 32  # examples' worth of the overall shares in each position's prior


@dataclass(frozen=True)
class Classes:
    by_label: dict[str, list[str]]

    @classmethod
    def of(cls, labels: Sequence[str]) -> "Classes":
        return cls({label: readings_of(label) or [label] for label in labels})

    @cached_property
    def names(self) -> list[str]:
        return [name for names in self.by_label.values() for name in names]

    @cached_property
    def members(self) -> np.ndarray:
        """Labels by classes: whether the class is one of the label's."""
        return np.array([np.isin(self.names, own) for own in self.by_label.values()])

    def cue_words(self, language: str) -> list[list[str]]:
        known = READINGS if language == "en" else {}
        return [known[name].cues.split() if name in known else [] for name in self.names]

    def allowed(self, example: Example) -> np.ndarray:
        """Two rows: the classes that agree with the label, and with all that was annotated."""
        coarse = np.isin(self.names, self.by_label[example.label])
        fine = coarse & np.isin(self.names, readings_of(example.sense))
        return np.array([coarse, fine if fine.any() else coarse])

    def log_priors(self, examples: Sequence[Example]) -> np.ndarray:
        """Two rows: how common each class is across sentences, and within one."""
        counts = np.zeros((2, len(self.names)))
        for example in examples:
            fine = self.allowed(example)[1]
            counts[int(example.document.within_sentence(example.relation))] += fine / fine.sum()
        overall = counts.sum(axis=0) + 1
        counts += _POOLING * overall / overall.sum()
        return np.log(counts / counts.sum(axis=1, keepdims=True))
