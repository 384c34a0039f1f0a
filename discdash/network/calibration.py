"""The few numbers, chosen on dev, that turn the heads' scores into probabilities and answers."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit, logsumexp, softmax

from discdash.network.confidence import Curves


@dataclass(frozen=True)
class Calibration:
    prior: list[float]  # each reading's log prior between sentences
    scale: float = 1.0  # of the readings' scores
    unrelated_shift: float = -1.5  # added to the log odds of no relation, which needs good evidence
    inner_cutoff: float = 0.5  # the probability above which an Arg2 starts inside a sentence
    confidence: Curves = field(default_factory=dict)

    def readings(self, scores: np.ndarray) -> np.ndarray:
        return softmax(self.scale * scores.astype(float) + np.array(self.prior), axis=1)

    def unrelated(self, link_scores: np.ndarray) -> np.ndarray:
        related, others = link_scores[:, 0], link_scores[:, 1:]
        return expit(logsumexp(others.astype(float), axis=1) - related + self.unrelated_shift)
