"""Weighted logistic losses, as functions of a columns by examples array of scores."""

import numpy as np
from scipy.special import expit


def balanced_weights(classes: np.ndarray) -> np.ndarray:
    """Each example weighs the inverse of its class's frequency, and the weights average 1."""
    counts = np.bincount(classes)
    return len(classes) / (np.count_nonzero(counts) * counts[classes])


class BinaryLoss:
    width = 1

    def __init__(self, positive: np.ndarray) -> None:
        self.targets = positive.astype(float)[None]
        self.weights = balanced_weights(positive.astype(int))

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return expit(scores)

    def value(self, scores: np.ndarray) -> float:
        softplus = np.maximum(scores, 0) + np.log1p(np.exp(-np.abs(scores)))
        return float((softplus - self.targets * scores)[0] @ self.weights)

    def curvature(self, probabilities: np.ndarray, direction: np.ndarray) -> float:
        return float((probabilities * (1 - probabilities) * direction**2)[0] @ self.weights)


class SoftmaxLoss:
    def __init__(self, classes: np.ndarray, width: int) -> None:
        self.width = width
        self.targets = (np.arange(width)[:, None] == classes).astype(float)
        self.weights = balanced_weights(classes)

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


Loss = BinaryLoss | SoftmaxLoss
