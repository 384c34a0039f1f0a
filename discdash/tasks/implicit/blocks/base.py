"""What every group of features offers, and the sparse groups' shared indexing."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from scipy import sparse

from discdash.learning.matrices import Matrix, Plain
from discdash.progress import Progress
from discdash.tasks.implicit.arguments import Pair

Contributions = list[tuple[str, float]]


class FeatureBlock(Protocol):
    state: dict[str, Any]  # what it learned from the training pairs: arrays and JSON values

    def build(self, pairs: Sequence[Pair], progress: Progress) -> Matrix:
        """The pairs' features. A block with no state yet learns it from these pairs."""

    def explain(self, pair: Pair, weights: np.ndarray) -> Contributions:
        """Named parts of the pair's score, which add up to it."""


def _stable_sort(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted keys and where each was. Being stable keeps each column's rows in order."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        order = np.argsort(keys, kind="stable")
        return keys[order], order
    # Sorting the keys with their positions packed in is several times faster than argsort.
    packed = np.sort(keys << bits | np.arange(len(keys)))
    return packed >> bits, packed & ((1 << bits) - 1)


def keyed_matrix(
    entries: tuple[np.ndarray, np.ndarray, np.ndarray], height: int, state: dict[str, Any]
) -> Plain:
    """A sparse matrix from (rows, keys, values). The first call fixes the columns in `state`."""
    rows, keys, values = entries
    keys, order = _stable_sort(keys)
    if "keys" not in state:
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        state["keys"], bounds = keys[starts], np.append(starts, len(keys))
    else:
        columns = np.searchsorted(state["keys"], keys)
        known = columns < len(state["keys"])
        known[known] = state["keys"][columns[known]] == keys[known]
        order = order[known]
        sizes = np.bincount(columns[known], minlength=len(state["keys"]))
        bounds = np.concatenate([[0], np.cumsum(sizes)])
    index = np.int32 if len(order) < 2**31 else np.int64
    parts = values[order], rows[order].astype(index, copy=False), bounds.astype(index)
    return Plain(sparse.csc_array(parts, shape=(height, len(state["keys"]))))


def standardised(values: np.ndarray, state: dict[str, Any]) -> np.ndarray:
    """The first call, which has the training rows, fixes the mean and deviation in `state`."""
    if "mean" not in state:
        state.update(mean=values.mean(axis=0), deviation=values.std(axis=0) + 1e-6)
    return (values - state["mean"]) / state["deviation"]


def active_columns(matrix: Plain, weights: np.ndarray) -> list[tuple[int, float]]:
    """For a one-row sparse matrix, each column that adds to the score, with what it adds."""
    row = sparse.csr_array(matrix.values)
    added = row.data * weights[row.indices]
    return [(int(at), float(value)) for at, value in zip(row.indices, added, strict=True) if value]
