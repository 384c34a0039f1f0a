"""L2-penalised logistic regression: ½‖w‖² + C Σ weight · loss, with a free intercept.

The optimum has the form w = Xᵀα, so L-BFGS runs on α, with inner products taken through the
kernel X Xᵀ. Its vectors then have one entry per example, however many features there are. Each
classifier walks its own path of strengths, and one kernel product per step serves them all.

A vector is kept as a stack of itself and its image under the kernel, in the kernel's precision.
The last entry of each row is the intercept, for which the kernel is the identity.
"""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass

import numpy as np

from discdash.learning.losses import Loss
from discdash.learning.matrices import Kernel

TOLERANCE = 1e-5  # bounds the relative distance of the objective from its optimum
_MAX_STEPS = 150
_HISTORY = 3
_AXES = 40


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

    def centred_gram(rows: np.ndarray) -> np.ndarray:
        # Centred features give the same classifier and a better conditioned problem.
        return _centred(np.ascontiguousarray(gram(np.ascontiguousarray(rows.T)).T))

    count = losses[0].targets.shape[1]
    kernel_means = gram(np.full((count, 1), 1 / count, np.float32))[:, 0]
    axes = _principal_axes(centred_gram, count)
    paths: list[list[Solution]] = [[] for _ in losses]
    solvers = [
        _solve_path(loss, strengths, kernel_means, axes, tolerance, path)
        for loss, path in zip(losses, paths, strict=True)
    ]
    requests = {solver: next(solver) for solver in solvers}
    while requests:
        images = centred_gram(np.vstack(list(requests.values())))
        for solver, request in list(requests.items()):
            answer, images = images[: len(request)], images[len(request) :]
            try:
                requests[solver] = solver.send(answer)
            except StopIteration:
                del requests[solver]
        report(sum(map(len, paths)) / (len(paths) * len(strengths)))
    return paths


def _centred(rows: np.ndarray) -> np.ndarray:
    return rows - rows.mean(axis=1, keepdims=True)


def _principal_axes(gram: Kernel, count: int) -> np.ndarray:
    """Orthonormal directions near those in which the features vary most, by power iteration."""
    start = np.random.default_rng(0).random((_AXES, count), np.float32)
    rows = _centred(gram(_centred(start)))
    rows = _centred(_whitening(rows, rows, 1e-10) @ rows)
    stack = np.stack([rows, gram(rows)])
    stack = _whitening(stack[0], stack[1], 1e-4) @ stack
    stack = np.linalg.eigh(stack[1] @ stack[1].T).eigenvectors.T @ stack
    return np.pad(stack, [(0, 0), (0, 0), (0, 1)])


def _whitening(rows: np.ndarray, images: np.ndarray, smallest: float) -> np.ndarray:
    """How to combine the rows into orthonormal ones, leaving out what is only rounding error."""
    eigenvalues, eigenvectors = np.linalg.eigh(rows.astype(float) @ images.T)
    kept = eigenvalues > max(smallest * eigenvalues.max(initial=0), 1e-9)
    return (eigenvectors[:, kept] / np.sqrt(eigenvalues[kept])).T.astype(images.dtype)


def _solve_path(
    loss: Loss,
    strengths: Sequence[float],
    kernel_means: np.ndarray,
    axes: np.ndarray,
    tolerance: float,
    path: list[Solution],
) -> Generator[np.ndarray, np.ndarray, None]:
    """Fill `path`, yielding each array that needs multiplying by the kernel."""
    count, variances = len(kernel_means), np.vecdot(axes[1], axes[1])
    fit = before = _Fit.at_zero(loss, kernel_means.dtype)
    for strength in strengths:
        # Warm start: extrapolate from the last two solutions.
        fit, before = fit.moved(strength, fit.point - before.point, fit.bias - before.bias)[0], fit
        # Puts the intercept's curvature among the features' curvatures.
        unit = (4 / (strength * count) + 0.005) ** 0.5
        precondition = _preconditioner(
            axes, 1 + strength * loss.mean_curvature(fit.probabilities) * variances
        )
        history: deque[tuple[np.ndarray, np.ndarray, float]] = deque(maxlen=_HISTORY)
        last: tuple[np.ndarray, np.ndarray] | None = None
        for _ in range(_MAX_STEPS):
            residuals = strength * fit.residuals
            totals = residuals.sum(axis=1)
            gradient = np.empty((2, loss.width, count + 1), fit.point.dtype)
            gradient[0, :, :-1] = fit.point[0] + residuals - totals[:, None] / count
            gradient[1, :, :-1] = yield gradient[0, :, :-1]
            gradient[:, :, -1] = unit * totals
            if _inner(gradient, gradient) <= 2 * tolerance * fit.objective(strength):
                break
            if last is not None:
                step, change = last[0], gradient - last[1]
                if (overlap := _inner(step, change)) > 0:
                    history.append((step, change, overlap))
            direction = _descent(gradient, history, precondition)
            fit, length = fit.moved(strength, direction[:, :, :-1], unit * direction[0, :, -1:])
            if not length:
                break  # rounding error is all that is left
            last = length * direction, gradient
        coefficients = fit.point[0].T.copy()
        bias = fit.bias[:, 0] - kernel_means.astype(float) @ coefficients
        path.append(Solution(coefficients, bias))


def _inner(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.vdot(first[0], second[1]))


def _preconditioner(axes: np.ndarray, curvatures: np.ndarray) -> Kernel:
    """A preconditioner that shortens a vector along the axes of high curvature."""
    steepness = curvatures / curvatures.min(initial=np.inf)
    steep = np.searchsorted(steepness, 2)  # the axes are in ascending order of curvature
    axes, cuts = axes[:, steep:], 1 - 1 / steepness[steep:]
    return lambda vector: vector - (vector[0] @ axes[1].T * cuts) @ axes


def _descent(
    gradient: np.ndarray,
    history: Sequence[tuple[np.ndarray, np.ndarray, float]],
    precondition: Kernel,
) -> np.ndarray:
    """The search direction, by the two-loop recursion of L-BFGS."""
    direction = -gradient
    projections = []
    for step, change, overlap in reversed(history):
        projections.append(_inner(step, direction) / overlap)
        direction -= projections[-1] * change
    direction = precondition(direction)
    if history:
        _, change, overlap = history[-1]
        direction *= overlap / max(_inner(change, precondition(change)), 1e-30)
    for step, change, overlap in history:
        direction += (projections.pop() - _inner(change, direction) / overlap) * step
    return direction


@dataclass(frozen=True)
class _Fit:
    loss: Loss
    point: np.ndarray  # without the intercept
    bias: np.ndarray
    probabilities: np.ndarray
    residuals: np.ndarray

    @classmethod
    def at_zero(cls, loss: Loss, precision: np.dtype) -> "_Fit":
        point = np.zeros((2, *loss.targets.shape), precision)
        probabilities = loss.probabilities(point[1])
        return cls(loss, point, point[1, :, :1], probabilities, loss.residuals(probabilities))

    def objective(self, strength: float) -> float:
        scores = self.point[1] + self.bias
        return _inner(self.point, self.point) / 2 + strength * self.loss.value(scores)

    def moved(
        self, strength: float, direction: np.ndarray, shift: np.ndarray
    ) -> tuple["_Fit", float]:
        """Line search by bracketed Newton steps. Returns the new fit and the step's length."""
        loss, scores, change = self.loss, self.point[1] + self.bias, direction[1] + shift
        along, squared = _inner(self.point, direction), _inner(direction, direction)
        first_slope = along + strength * float(np.vdot(self.residuals, change))
        if first_slope >= 0:
            return self, 0.0
        low, high, length = 0.0, np.inf, min(1.0, 4 / max(float(np.abs(change).mean()), 1e-30))
        for attempts_left in reversed(range(40)):
            probabilities = loss.probabilities(scores + length * change)
            residuals = loss.residuals(probabilities)
            slope = along + length * squared + strength * float(np.vdot(residuals, change))
            if abs(slope) <= -0.05 * first_slope or not attempts_left:
                break
            low, high = (length, high) if slope < 0 else (low, length)
            curvature = squared + strength * loss.curvature(probabilities, change)
            guess = length - slope / max(curvature, 1e-30)
            length = guess if low < guess < high else min((low + high) / 2, 2 * length)
        point, bias = self.point + length * direction, self.bias + length * shift
        return _Fit(loss, point, bias, probabilities, residuals), length
