"""Sparse lexical features: one-hot vectors over words or over Brown clusters."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from discdash.learning.matrices import Plain
from discdash.learning.memory import require_memory
from discdash.progress import Progress, silent
from discdash.representations.base import Clusters
from discdash.tasks.implicit.arguments import Pair
from discdash.tasks.implicit.blocks.base import Contributions, active_columns, keyed_matrix
from discdash.tasks.implicit.composition import (
    count_matrix,
    pair_count,
    side_factors,
    sparse_product,
)
from discdash.tasks.implicit.settings import Lexical

_BYTES_PER_PAIR = 100  # measured at the peak of a run, weights included


class CountBlock:
    def __init__(
        self,
        lexical: Lexical,
        sides: Sequence[int],
        clusters: Clusters | None,
        state: dict[str, Any],
    ) -> None:
        self.lexical, self.sides, self.clusters, self.state = lexical, sides, clusters, state

    @cached_property
    def _index(self) -> dict[str, int]:
        return {word: at for at, word in enumerate(self.state["vocabulary"])}

    @property
    def _width(self) -> int:
        return len(self.clusters.paths if self.clusters else self._index)

    def _units(self, words: list[str]) -> np.ndarray:
        if self.clusters:
            return self.clusters.lookup(words)
        # An unseen word has no weight, but like any other it counts towards the vector's length.
        index, unseen = self._index, dict[str, int]()
        units = [
            index[w] if w in index else unseen.setdefault(w, len(index) + len(unseen))
            for w in words
        ]
        return np.array(units, np.int64)

    def build(self, pairs: Sequence[Pair], progress: Progress) -> Plain:
        lexical = self.lexical
        lists = [[pair[side].words(lexical.words) for pair in pairs] for side in self.sides]
        words = [list(chain.from_iterable(side)) for side in lists]
        if not self.clusters and "vocabulary" not in self.state:
            self.state["vocabulary"] = list(dict.fromkeys(chain.from_iterable(words)))
        lengths = [np.array([len(each) for each in side], int) for side in lists]
        sums = [
            count_matrix(self._units(side), sizes.tolist(), self._width + len(side))
            for side, sizes in zip(words, lengths, strict=True)
        ]
        factors = side_factors(sums, lengths, lexical.composition, lexical.normalization)
        scaled = [
            sparse.csr_array(side[:, : self._width] * factor[:, None])
            for side, factor in zip(sums, factors, strict=True)
        ]
        if lexical.composition == "product":
            count = pair_count(*scaled)
            require_memory(
                count * _BYTES_PER_PAIR,
                f"The product of {lexical.representation}, with {count:,} word pairs,",
                "Use concat, heads or fewer clusters.",
            )
            entries = sparse_product(*scaled)
        else:
            joined = sparse.hstack(scaled, format="coo")
            entries = joined.row, joined.col.astype(np.int64), joined.data
        return keyed_matrix(entries, len(pairs), self.state)

    def explain(self, pair: Pair, weights: np.ndarray) -> Contributions:
        names = [self._names(pair[side].words(self.lexical.words)) for side in self.sides]
        contributions = []
        for column, value in active_columns(self.build([pair], silent), weights):
            left, right = divmod(int(self.state["keys"][column]), self._width)
            if self.lexical.composition == "product":
                contributions.append((f"{names[0][left]} × {names[1][right]}", value))
            else:
                contributions.append((f"Arg{self.sides[left] + 1} {names[left][right]}", value))
        return contributions

    def _names(self, words: list[str]) -> dict[int, str]:
        """Name each feature by the argument's words in it, which say more than a cluster's bits."""
        members: dict[int, list[str]] = {}
        distinct = list(dict.fromkeys(words))
        for unit, word in zip(self._units(distinct).tolist(), distinct, strict=True):
            members.setdefault(unit, []).append(word)
        kind = "cluster of" if self.clusters else "word"
        return {unit: f"{kind} “{', '.join(found)}”" for unit, found in members.items()}
