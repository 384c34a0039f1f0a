"""Weighted logistic losses, as functions of a columns by examples array of scores."""

from abc import ABC, abstractmethod

import numpy as np


def balanced_weights(classes: np.ndarray) -> np.ndarray:
    """Each example weighs the inverse of its class's frequency, and the weights average 1."""
    counts = np.bincount(classes)
    return len(classes) / (np.count_nonzero(counts) * counts[classes])


class Loss(ABC):
    def __init__(self, targets: np.ndarray, weights: np.ndarray) -> None:
        self.width = len(targets)
        # Single precision leaves each result in the precision of the scores.
        self.targets, self.weights = targets.astype(np.float32), weights.astype(np.float32)

    @abstractmethod
    def probabilities(self, scores: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def value(self, scores: np.ndarray) -> float: ...

    @abstractmethod
    def curvature(self, probabilities: np.ndarray, direction: np.ndarray) -> float: ...

    def residuals(self, probabilities: np.ndarray) -> np.ndarray:
        """The gradient with respect to the scores."""
        return self.weights * (probabilities - self.targets)

    def mean_curvature(self, probabilities: np.ndarray) -> float:
        return float(np.mean(self.weights * probabilities * (1 - probabilities)))


class BinaryLoss(Loss):
    def __init__(self, positive: np.ndarray, balanced: bool = True) -> None:
        weights = balanced_weights(positive.astype(int)) if balanced else np.ones(len(positive))
        super().__init__(positive[None], weights)

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return 0.5 + 0.5 * np.tanh(scores / 2)  # several times as fast as SciPy's expit

    def value(self, scores: np.ndarray) -> float:
        softplus = np.maximum(scores, 0) + np.log(1 + np.exp(-np.abs(scores)))
        return float((softplus - self.targets * scores)[0] @ self.weights)

    def curvature(self, probabilities: np.ndarray, direction: np.ndarray) -> float:
        return float((probabilities * (1 - probabilities) * direction**2)[0] @ self.weights)


class SoftmaxLoss(Loss):
    def __init__(self, classes: np.ndarray, width: int) -> None:
        super().__init__(np.arange(width)[:, None] == classes, balanced_weights(classes))

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        powers = np.exp(scores - scores.max(axis=0))
        return powers / powers.sum(axis=0)

    def value(self, scores: np.ndarray) -> float:
        shifted = scores - scores.max(axis=0)
        losses = np.log(np.exp(shifted).sum(axis=0)) - (self.targets * shifted).sum(axis=0)
        return float(losses @ self.weights)

    def curvature(self, probabilities: np.ndarray, direction: np.ndarray) -> float:
        moved = probabilities * direction
        return float(((moved * direction).sum(axis=0) - moved.sum(axis=0) ** 2) @ self.weights)
