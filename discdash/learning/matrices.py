"""Feature matrices, one row per example, known to the solvers only through their products."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Protocol

import numpy as np
from scipy import sparse

Kernel = Callable[[np.ndarray], np.ndarray]
"""Multiplies by a matrix of inner products between examples."""

_LARGEST_STORED_KERNEL = 6_000**2  # entries; 144 MB in single precision
_FARTHEST_IN_SINGLE = 10  # the rows' length, in spreads


class Matrix(Protocol):
    @property
    def shape(self) -> tuple[int, int]: ...

    def astype(self, precision: type[np.floating]) -> "Matrix": ...

    def times(self, weights: np.ndarray) -> np.ndarray:
        """X W, for a features by k array."""

    def transposed_times(self, rows: np.ndarray) -> np.ndarray:
        """Xᵀ R, for an examples by k array."""

    def columns(self, chosen: np.ndarray) -> sparse.csc_array | np.ndarray:
        """A copy of these columns."""

    def squared_norms(self) -> np.ndarray: ...

    def allowed(self, cutoff: int) -> np.ndarray:
        """Which features occur in at least `cutoff` examples. Dense features always do."""

    def kernel(self, other: "Matrix", cutoff: int) -> Kernel:
        """V ↦ other Xᵀ V, over the allowed features. `other` is of this matrix's own kind."""


@dataclass(frozen=True, eq=False)
class Plain:
    """A built matrix: dense, or sparse by columns."""

    values: sparse.csc_array | np.ndarray

    @property
    def shape(self) -> tuple[int, int]:
        return self.values.shape[0], self.values.shape[1]

    def astype(self, precision: type[np.floating]) -> "Plain":
        values = self.values
        if isinstance(values, np.ndarray):
            return Plain(values.astype(precision))
        parts = values.data.astype(precision), values.indices, values.indptr
        return Plain(sparse.csc_array(parts, shape=values.shape))

    def times(self, weights: np.ndarray) -> np.ndarray:
        return self.values @ weights

    def transposed_times(self, rows: np.ndarray) -> np.ndarray:
        return self.values.T @ rows

    def columns(self, chosen: np.ndarray) -> sparse.csc_array | np.ndarray:
        return self.values[:, chosen]

    def squared_norms(self) -> np.ndarray:
        if isinstance(self.values, np.ndarray):
            return np.vecdot(self.values, self.values)
        return np.bincount(self.values.indices, self.values.data**2, self.shape[0])

    def allowed(self, cutoff: int) -> np.ndarray:
        if isinstance(self.values, np.ndarray):
            return np.ones(self.shape[1], bool)
        return np.diff(self.values.indptr) >= cutoff

    def kernel(self, other: Matrix, cutoff: int) -> Kernel:
        assert isinstance(other, Plain)
        mine, theirs = self.values, other.values
        if isinstance(mine, np.ndarray):
            return lambda rows: theirs @ (mine.T @ rows)
        used = self.allowed(cutoff)
        if other is not self:
            used &= other.allowed(1)
            left, right = theirs[:, used], mine[:, used].T
            return lambda rows: left @ (right @ rows)
        # Most word pairs occur in one example, and together they only add a diagonal.
        shared = self.allowed(2)
        diagonal = Plain(mine[:, used & ~shared]).squared_norms()[:, None].astype(mine.dtype)
        left = mine[:, used & shared]
        right = left.T
        return lambda rows: left @ (right @ rows) + diagonal * rows


@dataclass(frozen=True, eq=False)
class Product:
    """Rows vec(a bᵀ), held as their two dense factors and never built."""

    first: np.ndarray
    second: np.ndarray

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.first), self.first.shape[1] * self.second.shape[1]

    def astype(self, precision: type[np.floating]) -> "Product":
        # Stored by columns, which is how `columns` reads them.
        return Product(*(each.astype(precision, "F") for each in (self.first, self.second)))

    def times(self, weights: np.ndarray) -> np.ndarray:
        squares = (column.reshape(self.first.shape[1], -1) for column in weights.T)
        first, second = self.first.T, self.second.T
        return np.column_stack([np.einsum("ij,ij->j", w.T @ first, second) for w in squares])

    def transposed_times(self, rows: np.ndarray) -> np.ndarray:
        weighted = (self.first.T * row for row in np.ascontiguousarray(rows.T))
        return np.column_stack([(each @ self.second).ravel() for each in weighted])

    def columns(self, chosen: np.ndarray) -> np.ndarray:
        left, right = np.divmod(chosen, self.second.shape[1])
        built = self.first.T[left]
        built *= self.second.T[right]
        return built.T

    def squared_norms(self) -> np.ndarray:
        return np.vecdot(self.first, self.first) * np.vecdot(self.second, self.second)

    def allowed(self, cutoff: int) -> np.ndarray:
        return np.ones(self.shape[1], bool)

    def kernel(self, other: Matrix, cutoff: int) -> Kernel:
        assert isinstance(other, Product)
        examples, features = self.shape
        if examples * other.shape[0] > _LARGEST_STORED_KERNEL or features < examples:
            return lambda rows: other.times(self.transposed_times(rows))
        # ⟨a⊗b, c⊗d⟩ = ⟨a,c⟩⟨b,d⟩, a band at a time so that only one such matrix is held.
        stored = other.first @ self.first.T
        for start in range(0, len(stored), 256):
            stored[start : start + 256] *= other.second[start : start + 256] @ self.second.T
        # BLAS copies a large matrix before it multiplies, which a few columns do not repay.
        bands = np.split(stored, range(32, len(stored), 32))
        return lambda rows: (
            stored @ rows if rows.shape[1] > 8 else np.vstack([band @ rows for band in bands])
        )


@dataclass(frozen=True, eq=False)
class Joined:
    """Matrices side by side, each multiplied by its own scale."""

    parts: Sequence[Matrix]
    scales: Sequence[float]

    @cached_property
    def bounds(self) -> np.ndarray:
        return np.cumsum([0, *(part.shape[1] for part in self.parts)])

    @property
    def shape(self) -> tuple[int, int]:
        return self.parts[0].shape[0], int(self.bounds[-1])

    def _scaled(self) -> list[tuple[Matrix, float]]:
        return list(zip(self.parts, self.scales, strict=True))

    def astype(self, precision: type[np.floating]) -> "Joined":
        return Joined([part.astype(precision) for part in self.parts], self.scales)

    def times(self, weights: np.ndarray) -> np.ndarray:
        pieces = zip(self._scaled(), np.split(weights, self.bounds[1:-1]), strict=True)
        return reduce(np.add, (scale * part.times(piece) for (part, scale), piece in pieces))

    def transposed_times(self, rows: np.ndarray) -> np.ndarray:
        pieces = [part.transposed_times(scale * rows) for part, scale in self._scaled()]
        return np.vstack(pieces) if pieces[1:] else pieces[0]

    def columns(self, chosen: np.ndarray) -> sparse.csc_array | np.ndarray:
        """The columns at `chosen`, which is sorted."""
        groups = np.split(chosen, np.searchsorted(chosen, self.bounds[1:-1]))
        pieces = []
        for (part, scale), group, start in zip(self._scaled(), groups, self.bounds, strict=False):
            pieces.append(part.columns(group - start))
            pieces[-1] *= scale
        if len(pieces) == 1:
            return pieces[0]
        if all(isinstance(piece, np.ndarray) for piece in pieces):
            return np.hstack(pieces)
        return sparse.hstack([sparse.csc_array(piece) for piece in pieces], format="csc")

    def squared_norms(self) -> np.ndarray:
        return np.sum([scale**2 * part.squared_norms() for part, scale in self._scaled()], axis=0)

    def allowed(self, cutoff: int) -> np.ndarray:
        return np.concatenate([part.allowed(cutoff) for part in self.parts])

    def kernel(self, other: Matrix, cutoff: int) -> Kernel:
        assert isinstance(other, Joined)
        kernels = [
            (part.kernel(theirs, cutoff), scale**2)
            for (part, scale), theirs in zip(self._scaled(), other.parts, strict=True)
        ]
        return lambda rows: reduce(np.add, (factor * kernel(rows) for kernel, factor in kernels))


def spread(matrix: Matrix) -> float:
    """The root mean squared distance of the rows from their mean; 1 if they are all alike."""
    count = matrix.shape[0]
    mean = matrix.transposed_times(np.full((count, 1), 1 / count)).ravel()
    size = float(matrix.squared_norms().mean())
    variance = size - float(mean @ mean)
    return variance**0.5 if variance > 1e-9 * size else 1.0


def precision_for(parts: Sequence[Matrix]) -> type[np.floating]:
    """Single precision halves a fit's time and memory, but loses rows alike and far from zero."""
    farthest = max(part.squared_norms().mean() ** 0.5 / spread(part) for part in parts)
    return np.float32 if farthest <= _FARTHEST_IN_SINGLE else np.float64
