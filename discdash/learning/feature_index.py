"""Named features as the columns of a sparse matrix."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress, count, repeat
from typing import Self

import numpy as np
from scipy import sparse


class FeatureIndex:
    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self.columns = {name: at for at, name in enumerate(names)}

    @classmethod
    def learn(cls, rows: Iterable[Sequence[str]], at_least: int) -> tuple[Self, sparse.csr_array]:
        """The features that occur often enough, and the matrix of these rows."""
        columns: dict[str, int] = defaultdict(count().__next__)
        indices, ends = array("i"), [0]
        for row in rows:
            indices.extend(map(columns.__getitem__, row))
            ends.append(len(indices))
        counts = np.bincount(indices, minlength=len(columns))
        kept = counts >= min(at_least, counts.max(initial=0))
        renumbered = np.where(kept, np.cumsum(kept) - 1, -1)[indices]
        return cls(list(compress(columns, kept))), _matrix(renumbered, ends, int(kept.sum()))

    def matrix(self, rows: Iterable[Sequence[str]]) -> sparse.csr_array:
        """Unknown features are ignored."""
        indices, ends = array("i"), [0]
        for row in rows:
            indices.extend(map(self.columns.get, row, repeat(-1)))  # type: ignore[arg-type]
            ends.append(len(indices))
        return _matrix(np.array(indices), ends, len(self.names))


def _matrix(indices: np.ndarray, ends: list[int], width: int) -> sparse.csr_array:
    """Build a sparse matrix from column indices, where -1 is an unknown feature."""
    known = indices >= 0
    starts = np.r_[0, np.cumsum(known)][ends].astype(np.int32)
    ones = np.ones(starts[-1], np.float32)
    return sparse.csr_array((ones, indices[known].astype(np.int32), starts), (len(ends) - 1, width))
