"""Whether a classifier's probabilities match how often it is right."""

import numpy as np

_BINS = 10


def calibration_error(confidence: np.ndarray, correct: np.ndarray) -> float:
    """Expected calibration error: the mean gap between confidence and accuracy, in points."""
    bins = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    return float(100 * np.abs(np.bincount(bins, confidence - correct)).sum() / len(confidence))
