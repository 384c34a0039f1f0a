"""The structure model's heads in numpy. `build/structure_network.py` trains the same in torch."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from discdash.pipeline.accurate.encoder import Arrays
from discdash.pipeline.accurate.windows import Window


def _relu(values: np.ndarray) -> np.ndarray:
    return np.maximum(values, 0)


@dataclass(frozen=True)
class Heads:
    arrays: Arrays

    def _linear(self, name: str, inputs: np.ndarray) -> np.ndarray:
        return inputs @ self.arrays[f"{name}.weight"].T + self.arrays[f"{name}.bias"]

    def _classifier(self, name: str, inputs: np.ndarray) -> np.ndarray:
        if f"{name}.weight" in self.arrays:
            return self._linear(name, inputs)
        return self._linear(f"{name}.2", _relu(self._linear(f"{name}.0", inputs)))

    def tags(self, name: str, states: np.ndarray) -> np.ndarray:
        return self._classifier(f"taggers.{name}", states)

    def arcs(self, window: Window, states: np.ndarray) -> np.ndarray:
        dependents = self._linear("attraction", _relu(self._linear("dependent", states)))
        scores = dependents @ _relu(self._linear("governor", states)).T
        return scores / 4 + self.arrays["arc_distance.weight"][window.distances(), 0]

    def deprels(self, states: np.ndarray, heads: np.ndarray) -> np.ndarray:
        return self._classifier("deprel", np.hstack([states, states[heads]]))

    def senses(self, states: np.ndarray, marks: np.ndarray) -> np.ndarray:
        return self._classifier("sense", _anchors(states, marks))

    def arguments(self, window: Window, states: np.ndarray, marks: np.ndarray) -> np.ndarray:
        rows = (marks > 0).argmax(axis=1)
        word, word_match = np.split(self._linear("word", states), 2, axis=-1)
        anchors = self._linear("anchor", _anchors(states, marks))[:, None]
        anchor, anchor_match = np.split(anchors, 2, axis=-1)
        places = (
            self.arrays["distance.weight"][window.distances()[rows]]
            + self.arrays["sentence_distance.weight"][window.sentence_distances(rows)]
            + self.arrays["mark.weight"][marks]
        )
        inputs = _relu(word + anchor + word_match * anchor_match + places)
        backward = self._remember(inputs[:, ::-1], "l0_reverse")[:, ::-1]
        return self._linear("roles", np.concatenate([self._remember(inputs, "l0"), backward], -1))

    def _remember(self, inputs: np.ndarray, direction: str) -> np.ndarray:
        """One direction of the LSTM."""
        entering, recurrent, *biases = (
            self.arrays[f"memory.{part}_{direction}"]
            for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        output = cell = np.zeros((len(inputs), recurrent.shape[1]), np.float32)
        outputs = []
        for step in (inputs @ entering.T + sum(biases)).swapaxes(0, 1):
            admit, keep, new, show = np.split(step + output @ recurrent.T, 4, axis=1)
            cell = expit(keep) * cell + expit(admit) * np.tanh(new)
            outputs.append(output := expit(show) * np.tanh(cell))
        return np.stack(outputs, axis=1)


def _anchors(states: np.ndarray, marks: np.ndarray) -> np.ndarray:
    marked = (marks > 0).astype(np.float32)
    return marked @ states / marked.sum(axis=1, keepdims=True)
