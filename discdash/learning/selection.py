"""One binary classifier per label and one classifier over all labels, each chosen on dev."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import logit

from discdash.learning.losses import BinaryLoss, Loss, SoftmaxLoss
from discdash.learning.matrices import Matrix
from discdash.learning.ridge import ridge_paths
from discdash.progress import Progress

STRENGTHS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)  # C, for rows whose spread is 1
_EXAMPLES_FOR_GRID = 4_000
L1_RATIOS = (0.6, 0.35, 0.2, 0.12, 0.07)
SMOOTHING = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0)
CUTOFFS = (1, 2, 5)


@dataclass(frozen=True)
class Labelled:
    matrix: Matrix
    classes: np.ndarray  # each example's label, as an index; -1 for one that training lacks

    def losses(self, labels: int) -> list[Loss]:
        binary = [BinaryLoss(self.classes == label) for label in range(labels)]
        return [*binary, SoftmaxLoss(self.classes, labels)]


@dataclass(frozen=True)
class CandidateFit:
    slot: int  # a label's index; the number of labels stands for the classifier over all of them
    setting: dict[str, Any]
    dev_scores: np.ndarray  # examples by columns
    bias: np.ndarray
    weights: Callable[[], np.ndarray]  # built for the winners only


@dataclass(frozen=True)
class Classifiers:
    weights: np.ndarray  # features by columns: the binary classifiers, then the multi-class one
    bias: np.ndarray
    settings: list[dict[str, Any]]


def distinct_cutoffs(matrix: Matrix) -> list[int]:
    """The cut-offs worth trying: each leaves some features, and fewer than the one before."""
    by_size = {int(matrix.allowed(cutoff).sum()): cutoff for cutoff in reversed(CUTOFFS)}
    return sorted(cutoff for size, cutoff in by_size.items() if size or cutoff == CUTOFFS[0])


def l2_candidates(
    train: Labelled,
    dev: Matrix,
    labels: int,
    cutoffs: Sequence[int],
    slots: range,
    progress: Progress,
) -> Iterator[CandidateFit]:
    matrix, losses = train.matrix, train.losses(labels)
    # C multiplies a sum over examples. On a large corpus the grid keeps its penalty per example,
    # and so the solver its number of steps.
    shrink = min(1, _EXAMPLES_FOR_GRID / matrix.shape[0])
    strengths = [float(f"{strength * shrink:.3g}") for strength in STRENGTHS]

    allowed = {cutoff: matrix.allowed(cutoff) for cutoff in cutoffs}

    def weights_of(coefficients: np.ndarray, cutoff: int) -> np.ndarray:
        return matrix.transposed_times(coefficients) * allowed[cutoff][:, None]

    def announce(done: int, fraction: float) -> None:
        progress((done + fraction) / len(cutoffs), "Fitting with the L2 penalty")

    for done, cutoff in enumerate(cutoffs):
        chosen = [losses[slot] for slot in slots]
        paths = ridge_paths(
            matrix.kernel(matrix, cutoff), chosen, strengths, partial(announce, done)
        )
        to_dev = matrix.kernel(dev, cutoff)
        for slot, path in zip(slots, paths, strict=True):
            scores = np.hsplit(to_dev(np.hstack([each.coefficients for each in path])), len(path))
            for strength, solution, score in zip(strengths, path, scores, strict=True):
                setting = {"penalty": "l2", "C": strength, "cutoff": cutoff}
                build = partial(weights_of, solution.coefficients, cutoff)
                yield CandidateFit(slot, setting, score + solution.bias, solution.bias, build)


def l1_candidates(
    train: Labelled, dev: Matrix, labels: int, cutoffs: Sequence[int], progress: Progress
) -> Iterator[CandidateFit]:
    from discdash.learning.lasso import SparseSolution, lasso_path  # numba is slow to import

    def weights_of(solution: SparseSolution) -> np.ndarray:
        weights = np.zeros((train.matrix.shape[1], 1))
        weights[solution.features, 0] = solution.weights
        return weights

    for label in range(labels):
        progress(label / labels, "Fitting with the L1 penalty")
        loss = BinaryLoss(train.classes == label)
        path: list[SparseSolution] = []
        for cutoff in cutoffs:
            allowed = train.matrix.allowed(cutoff)
            if path and all(allowed[solution.features].all() for solution in path):
                continue  # this cut-off removes no feature in use
            path = list(lasso_path(train.matrix, loss, allowed, L1_RATIOS))
            for solution in path:
                scores = dev.columns(solution.features) @ solution.weights + solution.bias
                setting = {
                    "penalty": "l1",
                    "C": float(f"{1 / solution.penalty:.3g}"),
                    "cutoff": cutoff,
                }
                bias = np.array([solution.bias])
                yield CandidateFit(
                    label, setting, scores[:, None], bias, partial(weights_of, solution)
                )


def bayes_candidates(
    train: Labelled, dev: Matrix, labels: int, cutoffs: Sequence[int], progress: Progress
) -> Iterator[CandidateFit]:
    """Multinomial naive Bayes. Balanced example weights make the prior uniform."""

    def weights_of(counts: np.ndarray, smoothing: float, cutoff: int, binary: bool) -> np.ndarray:
        allowed = train.matrix.allowed(cutoff)
        smoothed = counts[allowed] + smoothing
        logs = np.log(smoothed / smoothed.sum(axis=0))
        weights = np.zeros((len(counts), 1 if binary else labels))
        weights[allowed] = logs[:, 1:] - logs[:, :1] if binary else logs - logs.mean(1)[:, None]
        return weights

    for slot, loss in enumerate(train.losses(labels)):
        progress(slot / (labels + 1), "Fitting naive Bayes")
        binary = slot < labels
        targets = np.vstack([1 - loss.targets, loss.targets]) if binary else loss.targets
        counts = train.matrix.transposed_times((targets * loss.weights).T)
        for cutoff in cutoffs:
            for smoothing in SMOOTHING:
                build = partial(weights_of, counts, smoothing, cutoff, binary)
                setting = {"smoothing": smoothing, "cutoff": cutoff}
                yield CandidateFit(slot, setting, dev.times(build()), np.zeros(loss.width), build)


def _f1(decided: np.ndarray, gold: np.ndarray) -> float:
    """Macro F1 over the columns of two boolean matrices."""
    return float(np.mean(2 * (decided & gold).sum(0) / np.maximum(decided.sum(0) + gold.sum(0), 1)))


def with_f1_thresholds(
    candidates: Iterator[CandidateFit],
    train_classes: np.ndarray,
    dev_classes: np.ndarray,
    labels: int,
) -> Iterator[CandidateFit]:
    """Move each binary classifier's threshold to half of its F1, as a true probability.

    That is where F1 peaks for calibrated scores, and it is far steadier than a search on dev.
    """
    for candidate in candidates:
        if candidate.slot < labels:
            reached = _f1(candidate.dev_scores > 0, (dev_classes == candidate.slot)[:, None])
            prior = float(np.mean(train_classes == candidate.slot))
            # Balanced training took the prior out of the scores.
            shift = logit(prior) - logit(max(reached, prior) / 2)
            scores, bias = candidate.dev_scores + shift, candidate.bias + shift
            candidate = replace(candidate, dev_scores=scores, bias=bias)
        yield candidate


def choose(candidates: Iterator[CandidateFit], dev_classes: np.ndarray, labels: int) -> Classifiers:
    """Pick each classifier's best candidate by dev F1, or macro F1 for the multi-class one."""
    best: dict[int, tuple[tuple[float, float], CandidateFit]] = {}
    for candidate in candidates:
        slot, scores = candidate.slot, candidate.dev_scores
        if slot < labels:
            decided, gold = scores > 0, (dev_classes == slot)[:, None]
        else:
            decided = scores.argmax(axis=1)[:, None] == np.arange(labels)
            gold = dev_classes[:, None] == np.arange(labels)
        # A label that dev lacks scores 0 everywhere; the fewest errors then decide.
        quality = (_f1(decided, gold), -float((decided != gold).sum()))
        if slot not in best or quality > best[slot][0]:
            best[slot] = quality, candidate
    winners = [best[slot][1] for slot in range(labels + 1)]
    return Classifiers(
        np.hstack([winner.weights().astype(np.float32, copy=False) for winner in winners]),
        np.concatenate([winner.bias for winner in winners]),
        [winner.setting for winner in winners],
    )
