"""Make a classifier's probabilities match how often it is right, and measure whether they do."""

import numpy as np
from scipy.special import log_softmax

_BINS = 10


def fit_calibration(logits: np.ndarray, gold: np.ndarray) -> tuple[float, np.ndarray]:
    """The scale, and the shift for each class, that give held-out examples the best log loss.

    The shifts put back the class frequencies that balanced training takes out.
    """
    from scipy.optimize import minimize

    def loss(parameters: np.ndarray) -> float:
        scale, shifts = parameters[0], parameters[1:]
        logs = log_softmax(scale * logits + shifts, axis=1)
        # The small penalty keeps the shift of a class with no example finite.
        return -logs[np.arange(len(gold)), gold].sum() + 0.05 * shifts @ shifts

    start = np.r_[1.0, np.zeros(logits.shape[1])]
    best = minimize(loss, start, bounds=[(0.01, None)] + [(None, None)] * logits.shape[1]).x
    return float(best[0]), best[1:]


def calibration_error(confidence: np.ndarray, correct: np.ndarray) -> float:
    """Expected calibration error: the mean gap between confidence and accuracy, in points."""
    bins = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    return float(100 * np.abs(np.bincount(bins, confidence - correct)).sum() / len(confidence))
