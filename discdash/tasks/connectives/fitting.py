"""The two ways of choosing a logistic regression: on dev, or as the paper does."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from discdash.progress import Progress

STRENGTHS = (0.03, 0.1, 0.3, 1.0, 3.0)
UNTUNED_STRENGTH = 1.0
LOOSEST_PENALTY = 100
"""The most for C times the mean squared length of a row. Past it, fits are slow and no better."""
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
        return _fit(train, gold, UNTUNED_STRENGTH)
    row_size = train.data @ train.data / train.shape[0]
    strengths = [each for each in STRENGTHS if each * row_size <= LOOSEST_PENALTY] or STRENGTHS[:1]
    fits = []
    for at, strength in enumerate(strengths):
        progress(at / len(strengths), "Fitting")
        fits.append(_calibrated(_fit(train, gold, strength), dev, dev_gold))
    return max(fits, key=lambda fit: span_f1(dev @ fit.weights + fit.bias))


def _fit(train: sparse.csr_array, gold: np.ndarray, strength: float) -> Fit:
    from sklearn.linear_model import LogisticRegression

    # With more features than examples, the dual reaches the same scores several times faster.
    regression = LogisticRegression(
        C=strength, solver="liblinear", dual=True, tol=0.05, max_iter=500, random_state=0
    )
    with _quiet():
        regression.fit(train, gold)
    return Fit(regression.coef_[0], float(regression.intercept_[0]), {"C": strength})


def _calibrated(fit: Fit, dev: sparse.csr_array, gold: np.ndarray) -> Fit:
    """Platt scaling, folded into the weights so that contributions still add up to the score."""
    from sklearn.linear_model import LogisticRegression

    if min(gold.sum(), (~gold).sum()) < FEWEST_TO_CALIBRATE:
        return fit
    scores = dev @ fit.weights + fit.bias
    scaling = LogisticRegression(C=10).fit(scores[:, None], gold)
    slope, shift = float(scaling.coef_[0, 0]), float(scaling.intercept_[0])
    if slope <= 0:
        return fit
    chosen = {**fit.chosen, "calibration": {"slope": round(slope, 3), "shift": round(shift, 3)}}
    return Fit(slope * fit.weights, slope * fit.bias + shift, chosen)


def fit_as_in_paper(train: sparse.csr_array, gold: np.ndarray, progress: Progress) -> Fit:
    """Balanced class weights, and the strength by cross-validated accuracy. Dev plays no part."""
    from sklearn.linear_model import LogisticRegressionCV

    folds = int(min(PAPER_FOLDS, gold.sum(), (~gold).sum()))
    if folds < 2:
        return _fit(train, gold, UNTUNED_STRENGTH)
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
    with _quiet():
        search.fit(train, gold)
    chosen = {"C": float(f"{search.C_:.3g}"), "folds": folds}
    return Fit(search.coef_[0], float(search.intercept_[0]), chosen)


@contextmanager
def _quiet() -> Iterator[None]:
    """The weakest penalties may stop short of their optimum; they are judged as they stand."""
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        yield
