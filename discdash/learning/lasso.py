"""L1-penalised logistic regression: λ‖w‖₁ + Σ weight · loss, with a free intercept.

Few weights are ever non-zero, so only a working set of columns is built. Proximal Newton solves
the problem on that set; the full gradient, one product with the matrix, then shows which columns
must join it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numba
import numpy as np
from scipy import sparse

from discdash.learning.losses import BinaryLoss
from discdash.learning.matrices import Matrix, Plain

TOLERANCE = 0.02  # how far a gradient may stray from its optimality condition, as a share of λ
_MAX_ROUNDS = 12
_MAX_NEWTON_STEPS = 12


@dataclass(frozen=True)
class SparseSolution:
    features: np.ndarray
    weights: np.ndarray
    bias: float
    penalty: float


def lasso_path(
    matrix: Matrix,
    loss: BinaryLoss,
    allowed: np.ndarray,
    ratios: Sequence[float],
    tolerance: float = TOLERANCE,
) -> Iterator[SparseSolution]:
    """A solution per ratio of λ to the smallest λ that keeps every weight at zero."""

    def gradient_sizes(scores: np.ndarray) -> np.ndarray:
        residuals = loss.residuals(loss.probabilities(scores))
        return np.abs(matrix.transposed_times(residuals.T)[:, 0]) * allowed

    features, weights, bias = np.zeros(0, int), np.zeros(0, np.float32), 0.0
    gradients = gradient_sizes(np.zeros(matrix.shape[0], np.float32))
    largest = max(float(gradients.max(initial=0)), 1e-12)
    for ratio in ratios:
        penalty = largest * ratio
        for round_number in range(_MAX_ROUNDS):
            gradients[features] = 0
            if round_number and gradients.max(initial=0) <= penalty * (1 + tolerance):
                break
            # Near misses come along, which often spares a round.
            joining = np.flatnonzero(gradients > 0.9 * penalty)
            joining = joining[np.argsort(-gradients[joining], kind="stable")[: 200 + len(features)]]
            working = np.union1d(features, joining)
            start = np.zeros(len(working), np.float32)
            start[np.searchsorted(working, features)] = weights
            solved, bias, scores = _proximal_newton(
                matrix.columns(working), loss, start, bias, penalty, tolerance
            )
            gradients = gradient_sizes(scores)
            features, weights = working[solved != 0], solved[solved != 0]
        yield SparseSolution(features, weights, bias, penalty)


def load_compiled_code() -> None:
    """Load Numba's compiled code ahead of a first fit, which otherwise waits for it."""
    matrix = Plain(np.eye(2, dtype=np.float32))
    next(lasso_path(matrix, BinaryLoss(np.array([True, False])), matrix.allowed(1), [0.5]))


def _proximal_newton(
    built: sparse.csc_array | np.ndarray,
    loss: BinaryLoss,
    weights: np.ndarray,
    bias: float,
    penalty: float,
    tolerance: float,
) -> tuple[np.ndarray, float, np.ndarray]:
    """The weights, the intercept and the examples' scores."""
    count, width = built.shape
    if isinstance(built, np.ndarray):
        values, rows = built.astype(np.float32, copy=False).ravel("F"), np.zeros(0, np.int64)
        starts = np.arange(width + 1) * count
    else:
        built.sort_indices()
        values, rows = built.data.astype(np.float32), built.indices.astype(np.int64)
        starts = built.indptr.astype(np.int64)
    scores = (built @ weights + bias)[None]
    objective = loss.value(scores) + penalty * np.abs(weights).sum()
    for _ in range(_MAX_NEWTON_STEPS):
        fitted = loss.probabilities(scores)[0].astype(np.float32)
        residuals = loss.residuals(fitted)[0]
        curvatures = loss.weights * np.maximum(fitted * (1 - fitted), 1e-4)
        target, shift, error = _coordinate_descent(
            values, rows, starts, residuals, curvatures, weights, penalty, tolerance * penalty / 2
        )
        moved = built @ (target - weights) + shift
        for length in (0.5**halvings for halvings in range(20)):
            trial = weights + length * (target - weights)
            value = loss.value(scores + length * moved) + penalty * np.abs(trial).sum()
            if value <= objective:
                break
        else:
            break
        weights, bias, objective = trial, bias + length * shift, value
        scores = scores + length * moved
        if error <= tolerance * penalty:
            break
    return weights, float(bias), scores


@numba.njit(cache=True, fastmath=True, nogil=True)
def _dot(values: np.ndarray, rows: np.ndarray, vector: np.ndarray) -> float:
    total = np.float32(0)
    if len(values) == len(vector):  # a full column needs no indices, and vectorises
        for at in range(len(values)):
            total += values[at] * vector[at]
    else:
        for at in range(len(values)):
            total += values[at] * vector[rows[at]]
    return float(total)


@numba.njit(cache=True, fastmath=True, nogil=True)
def _add(
    values: np.ndarray, rows: np.ndarray, factor: float, scales: np.ndarray, vector: np.ndarray
) -> None:
    single = np.float32(factor)
    if len(values) == len(vector):
        for at in range(len(values)):
            vector[at] += single * values[at] * scales[at]
    else:
        for at in range(len(values)):
            vector[rows[at]] += single * values[at] * scales[rows[at]]


@numba.njit(cache=True, nogil=True)
def _coordinate_descent(
    values: np.ndarray,
    rows: np.ndarray,
    starts: np.ndarray,
    residuals: np.ndarray,
    curvatures: np.ndarray,
    start: np.ndarray,
    penalty: float,
    tolerance: float,
) -> tuple[np.ndarray, float, float]:
    """Minimise the quadratic model, with the intercept kept optimal after every move.

    Gives the weights, the intercept's change, and the largest error met in the first sweep.
    """
    weights = start.copy()
    total_curvature = curvatures.sum()
    sums, hessian = np.empty(len(weights)), np.empty(len(weights))
    for j in range(len(weights)):
        column, places = values[starts[j] : starts[j + 1]], rows[starts[j] : starts[j + 1]]
        sums[j] = _dot(column, places, curvatures)
        hessian[j] = _dot(column * column, places, curvatures) - sums[j] ** 2 / total_curvature
    working = residuals.copy()
    shift = -working.sum() / total_curvature
    first_error = 0.0
    for sweep in range(60):
        error = 0.0
        for j in range(len(weights)):
            if hessian[j] <= 1e-5 * sums[j] ** 2 / total_curvature:
                continue  # a constant column is the intercept again
            column, places = values[starts[j] : starts[j + 1]], rows[starts[j] : starts[j + 1]]
            unshrunk = weights[j] * hessian[j] - _dot(column, places, working) - shift * sums[j]
            updated = np.sign(unshrunk) * max(abs(unshrunk) - penalty, 0.0) / hessian[j]
            change = updated - weights[j]
            if change != 0:
                _add(column, places, change, curvatures, working)
                shift -= change * sums[j] / total_curvature
                weights[j] = updated
                error = max(error, abs(change) * hessian[j])
        if sweep == 0:
            first_error = error
        if error <= max(tolerance, 0.1 * first_error):
            break
    return weights, shift, first_error
