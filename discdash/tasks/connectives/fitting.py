"""The two ways of choosing a logistic regression: on dev, or as the paper does."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from discdash.learning.losses import BinaryLoss
from discdash.learning.matrices import Plain
from discdash.learning.ridge import ridge_paths
from discdash.progress import Progress, silent

STRENGTHS = (0.03, 0.1, 0.3, 1.0, 3.0)
UNTUNED_STRENGTH = 1.0
LOOSEST_PENALTY = 100
"""The limit on C times a row's mean squared length. Above it, fits are slow and no better."""
PAPER_FOLDS = 10
FEWEST_TO_CALIBRATE = 20  # dev candidates of each class


@dataclass(frozen=True)
class Fit:
    weights: np.ndarray
    bias: float
    chosen: dict[str, Any]


def fit_on_dev(
    train: sparse.csr_array,
    gold: np.ndarray,
    dev: sparse.csr_array,
    dev_gold: np.ndarray,
    span_f1: Callable[[np.ndarray], float],
    progress: Progress,
) -> Fit:
    """Keep the strength whose calibrated scores on dev have the best `span_f1`."""
    if not dev_gold.any():
        return _fits(train, gold, [UNTUNED_STRENGTH])[0]
    row_size = train.data @ train.data / train.shape[0]
    strengths = [each for each in STRENGTHS if each * row_size <= LOOSEST_PENALTY] or STRENGTHS[:1]
    fits = [_calibrated(fit, dev, dev_gold) for fit in _fits(train, gold, strengths, progress)]
    return max(fits, key=lambda fit: span_f1(dev @ fit.weights + fit.bias))


def _fits(
    train: sparse.csr_array,
    gold: np.ndarray,
    strengths: Sequence[float],
    progress: Progress = silent,
) -> list[Fit]:
    matrix, loss = Plain(train.astype(np.float32).tocsc()), BinaryLoss(gold, balanced=False)
    [path] = ridge_paths(
        matrix.kernel(matrix, 1), [loss], strengths, lambda share: progress(share, "Fitting")
    )
    return [
        Fit(train.T @ solution.coefficients[:, 0], float(solution.bias[0]), {"C": strength})
        for strength, solution in zip(strengths, path, strict=True)
    ]


def _calibrated(fit: Fit, dev: sparse.csr_array, gold: np.ndarray) -> Fit:
    """Platt scaling, folded into the weights so that contributions still add up to the score."""
    if min(gold.sum(), (~gold).sum()) < FEWEST_TO_CALIBRATE:
        return fit
    scores, loss = Plain((dev @ fit.weights + fit.bias)[:, None]), BinaryLoss(gold, balanced=False)
    [[scaling]] = ridge_paths(scores.kernel(scores, 1), [loss], [10.0], tolerance=1e-9)
    slope, shift = scores.transposed_times(scaling.coefficients).item(), scaling.bias.item()
    if slope <= 0:
        return fit
    chosen = {**fit.chosen, "calibration": {"slope": round(slope, 3), "shift": round(shift, 3)}}
    return Fit(slope * fit.weights, slope * fit.bias + shift, chosen)


def fit_as_in_paper(train: sparse.csr_array, gold: np.ndarray, progress: Progress) -> Fit:
    """Balanced class weights, and the strength by cross-validated accuracy. Dev plays no part."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegressionCV

    folds = int(min(PAPER_FOLDS, gold.sum(), (~gold).sum()))
    if folds < 2:
        return _fits(train, gold, [UNTUNED_STRENGTH])[0]
    strengths, fitted = 10, 0

    def accuracy(regression: Any, held_out: sparse.csr_array, answers: np.ndarray) -> float:
        nonlocal fitted
        fitted += 1
        progress(fitted / (strengths * folds + 1), "Cross-validating")
        return float(np.mean(regression.predict(held_out) == answers))

    search = LogisticRegressionCV(
        Cs=strengths,
        l1_ratios=(0,),
        cv=folds,
        class_weight="balanced",
        scoring=accuracy,
        use_legacy_attributes=False,
    )
    # The weakest penalties may stop short of their optimum; they are judged as they stand.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        search.fit(train, gold)
    chosen = {"C": float(f"{search.C_:.3g}"), "folds": folds}
    return Fit(search.coef_[0], float(search.intercept_[0]), chosen)
