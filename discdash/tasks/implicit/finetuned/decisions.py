"""From the network's scores to answers, by a few numbers that are chosen on dev."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax, logit, logsumexp

from discdash.evaluation.bootstrap import f1

_TEMPERATURES = np.geomspace(0.5, 4, 31)
_PRIOR_WEIGHTS = np.linspace(0, 1, 21)
_SMOOTHING = 0.15  # in prior weight


def label_log_probs(scores: np.ndarray, priors: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Each label's log probability: that of its classes together."""
    log_probs = log_softmax(scores + priors, axis=1)
    return np.column_stack([logsumexp(log_probs[:, own], axis=1) for own in members])


def best_temperature(
    scores: np.ndarray, priors: np.ndarray, members: np.ndarray, gold: np.ndarray
) -> float:
    """Temperature scaling, since a fine-tuned network is overconfident on new text."""
    if not gold.any():
        return 1.0
    fits = [label_log_probs(scores / each, priors, members)[gold].sum() for each in _TEMPERATURES]
    return float(_TEMPERATURES[np.argmax(fits)])


def log_odds(log_probs: np.ndarray) -> np.ndarray:
    """Each column against the others together."""
    others = ~np.eye(log_probs.shape[1], dtype=bool)
    return log_probs - np.column_stack([logsumexp(log_probs[:, rest], axis=1) for rest in others])


@dataclass(frozen=True)
class Decisions:
    shares: list[float]  # of the labels in training
    prior_weight: float  # 1 favours accuracy, 0 treats all labels as equally common
    thresholds: list[float]  # the probability above which a label's answer is yes

    @classmethod
    def tuned(cls, log_probs: np.ndarray, gold: np.ndarray, shares: np.ndarray) -> "Decisions":
        """Both choices are smoothed, since dev has few examples of a rare sense."""
        answers = [(log_probs - (1 - each) * np.log(shares)).argmax(1) for each in _PRIOR_WEIGHTS]
        macro = [_f1(each[:, None] == np.arange(len(shares)), gold).mean() for each in answers]
        near = np.exp(-0.5 * ((_PRIOR_WEIGHTS[:, None] - _PRIOR_WEIGHTS) / _SMOOTHING) ** 2)
        weight = _PRIOR_WEIGHTS[np.argmax(near @ macro / near.sum(axis=1))]
        # For calibrated probabilities, F1 peaks where the threshold is half of that F1.
        thresholds = shares
        for _ in range(3):
            thresholds = np.maximum(_f1(np.exp(log_probs) > thresholds, gold), shares) / 2
        return cls(shares.tolist(), round(float(weight), 2), thresholds.tolist())

    def scores(self, log_probs: np.ndarray) -> np.ndarray:
        """Each label's yes-or-no score, then the multi-class scores."""
        joint = log_probs - (1 - self.prior_weight) * np.log(self.shares)
        return np.hstack([log_odds(log_probs) - logit(self.thresholds), joint])


def _f1(decided: np.ndarray, gold: np.ndarray) -> np.ndarray:
    return f1((decided & gold).sum(axis=0), gold.sum(axis=0), decided.sum(axis=0)) / 100
