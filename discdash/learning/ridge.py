"""L2-penalised logistic regression: ½‖w‖² + C Σ weight · loss, with a free intercept.

The optimum has the form w = Xᵀα, so L-BFGS runs on α, with inner products taken through the
kernel X Xᵀ. Its vectors then have one entry per example, however many features there are. Each
classifier walks its own path of strengths, and one kernel product per step serves them all.
"""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass

import numpy as np

from discdash.learning.losses import Loss
from discdash.learning.matrices import Kernel

TOLERANCE = 1e-5  # bounds the relative distance of the objective from its optimum
_MAX_STEPS = 150
_HISTORY = 8


@dataclass(frozen=True)
class Solution:
    coefficients: np.ndarray  # α, examples by columns
    bias: np.ndarray


def ridge_paths(
    gram: Kernel,
    losses: Sequence[Loss],
    strengths: Sequence[float],
    report: Callable[[float], None] = lambda fraction: None,
    tolerance: float = TOLERANCE,
) -> list[list[Solution]]:
    """Per loss, its solution for each C in `strengths`, which ascend."""
    count = losses[0].targets.shape[1]
    kernel_means = gram(np.full((count, 1), 1 / count))[:, 0]
    paths: list[list[Solution]] = [[] for _ in losses]
    walkers = [
        _walk(loss, strengths, kernel_means, tolerance, path)
        for loss, path in zip(losses, paths, strict=True)
    ]
    requests = {walker: next(walker) for walker in walkers}
    while requests:
        images = gram(np.ascontiguousarray(np.vstack(list(requests.values())).T)).T
        # Centred features give the same classifier and a better conditioned problem.
        images = images - images.mean(axis=1, keepdims=True)
        answers = np.split(images, np.cumsum([len(request) for request in requests.values()])[:-1])
        for walker, answer in zip(list(requests), answers, strict=True):
            try:
                requests[walker] = walker.send(answer)
            except StopIteration:
                del requests[walker]
        report(sum(map(len, paths)) / (len(paths) * len(strengths)))
    return paths


def _walk(
    loss: Loss,
    strengths: Sequence[float],
    kernel_means: np.ndarray,
    tolerance: float,
    path: list[Solution],
) -> Generator[np.ndarray, np.ndarray, None]:
    """Fill `path`, yielding each array that needs multiplying by the kernel.

    A vector is kept as a stack of itself and its image under the kernel. The last entry of each
    row is the intercept, for which the kernel is the identity.
    """
    count = loss.targets.shape[1]
    point = np.zeros((2, loss.width, count + 1))
    bias = np.zeros((loss.width, 1))
    for strength in strengths:
        # Puts the intercept's curvature among the features' curvatures.
        unit = (4 / (strength * count) + 0.005) ** 0.5
        scores = point[1, :, :-1] + bias
        probabilities = loss.probabilities(scores)
        history: deque[tuple[np.ndarray, np.ndarray, float]] = deque(maxlen=_HISTORY)
        last: tuple[np.ndarray, np.ndarray] | None = None
        for _ in range(_MAX_STEPS):
            residuals = strength * loss.weights * (probabilities - loss.targets)
            totals = residuals.sum(axis=1)
            gradient = np.empty_like(point)
            gradient[0, :, :-1] = point[0, :, :-1] + residuals - totals[:, None] / count
            gradient[1, :, :-1] = yield gradient[0, :, :-1]
            gradient[:, :, -1] = unit * totals
            objective = _inner(point, point) / 2 + strength * loss.value(scores)
            if _inner(gradient, gradient) <= 2 * tolerance * objective:
                break
            if last is not None:
                step, change = last[0], gradient - last[1]
                if (overlap := _inner(step, change)) > 0:
                    history.append((step, change, overlap))
            direction = _descent(gradient, history)
            if (slope := _inner(direction, gradient)) >= 0:
                break  # rounding error is all that is left
            shift = unit * direction[0, :, -1:]
            weights_only = direction.copy()
            weights_only[:, :, -1] = 0
            moved = weights_only[1, :, :-1] + shift
            penalty = _inner(point, weights_only), _inner(weights_only, weights_only)
            length, probabilities = _line_search(loss, strength, scores, moved, penalty, slope)
            point += length * weights_only
            bias = bias + length * shift
            scores = scores + length * moved
            last = length * direction, gradient
        coefficients = point[0, :, :-1].T.copy()
        path.append(Solution(coefficients, bias[:, 0] - kernel_means @ coefficients))


def _inner(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.vdot(first[0], second[1]))


def _descent(
    gradient: np.ndarray, history: Sequence[tuple[np.ndarray, np.ndarray, float]]
) -> np.ndarray:
    """The two-loop recursion of L-BFGS."""
    direction = -gradient
    shares = []
    for step, change, overlap in reversed(history):
        shares.append(_inner(step, direction) / overlap)
        direction -= shares[-1] * change
    if history:
        _, change, overlap = history[-1]
        direction *= overlap / max(_inner(change, change), 1e-300)
    for step, change, overlap in history:
        direction += (shares.pop() - _inner(change, direction) / overlap) * step
    return direction


def _line_search(
    loss: Loss,
    strength: float,
    scores: np.ndarray,
    moved: np.ndarray,
    penalty: tuple[float, float],
    first_slope: float,
) -> tuple[float, np.ndarray]:
    """Newton's method on the step length, kept inside a bracket. It needs no kernel product."""
    low, high, length = 0.0, np.inf, min(1.0, 4 / max(float(np.abs(moved).mean()), 1e-300))
    for attempts_left in reversed(range(40)):
        probabilities = loss.probabilities(scores + length * moved)
        fit = float(np.vdot(loss.weights * (probabilities - loss.targets), moved))
        slope = penalty[0] + length * penalty[1] + strength * fit
        if abs(slope) <= 0.05 * abs(first_slope) or not attempts_left:
            break
        low, high = (length, high) if slope < 0 else (low, length)
        curvature = penalty[1] + strength * loss.curvature(probabilities, moved)
        guess = length - slope / max(curvature, 1e-300)
        length = guess if low < guess < high else min((low + high) / 2, 2 * length)
    return length, probabilities
