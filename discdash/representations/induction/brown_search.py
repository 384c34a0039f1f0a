"""The two searches behind Brown clusters: moving a word, and merging two classes.

With f(x) = x log x, the mutual information of adjacent classes is, up to constants,
Σ f(pairs[c, d]) - 2 Σ f(sizes[c]). The last class, that of the rare words, is left as it is.
"""

import numpy as np
from numba import njit
from scipy import sparse

from discdash.progress import Progress

_WORDS_PER_REPORT = 1000
_TABLE = np.arange(1 << 16) * np.log(np.maximum(np.arange(1 << 16), 1))


class Exchange:
    """Moves each word in turn to the class where the objective is highest."""

    def __init__(self, bigrams: sparse.csr_array, classes: np.ndarray, n_classes: int) -> None:
        self.classes = classes.astype(np.int64)
        self._following, self._preceding = bigrams, bigrams.T.tocsr()
        words = bigrams.tocoo()
        self.pairs = np.zeros((n_classes + 1, n_classes + 1), np.int32)
        np.add.at(self.pairs, (classes[words.row], classes[words.col]), words.data.astype(np.int32))

    def run(self, passes: int, progress: Progress) -> None:
        n_words = len(self.classes) - 1
        sides = [
            (side.indptr.astype(np.int64), side.indices.astype(np.int32, copy=False), side.data)
            for side in (self._following, self._preceding)
        ]
        # With the transpose kept too, both of a word's sides are read along rows.
        state = (self.classes, self.pairs, self.pairs.T.copy(), self.pairs.sum(1, dtype=np.int64))
        for number in range(passes):
            moved = 0
            for start in range(0, n_words, _WORDS_PER_REPORT):
                progress((number + start / n_words) / passes, "exchanging words")
                end = min(start + _WORDS_PER_REPORT, n_words)
                moved += _exchange(start, end, *sides, *state, _TABLE)
            if not moved:
                return


def merge_classes(pairs: np.ndarray, until: int, progress: Progress) -> list[tuple[int, int]]:
    """Joins the two classes that lose least until `until` remain; gives each (kept, gone)."""
    pairs, transposed = pairs.copy(), pairs.T.copy()
    sizes = pairs.sum(axis=1, dtype=np.int64)
    alive = np.arange(len(pairs) - 1)
    gains = np.zeros((len(alive), len(alive)))
    for first in alive:
        _score_merges(first, alive[first + 1 :], pairs, transposed, sizes, gains, _TABLE)
    merges: list[tuple[int, int]] = []
    while len(alive) > until:
        if len(merges) % 100 == 0:
            progress(len(merges) / (len(gains) - until), "merging classes")
        kept, gone = _best_merge(alive, gains)
        alive = alive[alive != gone]
        others = alive[alive != kept]
        for side in (pairs, transposed):
            _rescore_others(others, side[kept], side[gone], gains, _TABLE)
        for side in (pairs, transposed, pairs.T, transposed.T, sizes):
            side[kept] += side[gone]
            side[gone] = 0
        _score_merges(kept, others, pairs, transposed, sizes, gains, _TABLE)
        merges.append((kept, gone))
    return merges


@njit(inline="always")
def _f(count: int, table: np.ndarray) -> float:
    return table[np.uint64(count)] if count < len(table) else count * np.log(count)


@njit(inline="always")
def _joined(first: int, second: int, table: np.ndarray) -> float:
    """What Σ f gains when two counts become one."""
    return _f(first + second, table) - _f(first, table) - _f(second, table)


@njit(cache=True)
def _neighbour_classes(
    word: int, side: tuple[np.ndarray, ...], classes: np.ndarray, n_classes: int
) -> tuple[np.ndarray, int]:
    """How often each class stands on one side of the word, and how often the word itself does."""
    starts, words, counts = side
    totals, repeats = np.zeros(n_classes, np.int64), 0
    for at in range(starts[word], starts[word + 1]):
        if words[at] == word:
            repeats = counts[at]
        else:
            totals[classes[words[at]]] += counts[at]
    return totals, repeats


@njit(cache=True)
def _shift(
    pairs: np.ndarray, current: int, row: np.ndarray, column: np.ndarray, repeats: int, sign: int
) -> None:
    for other in range(len(row)):
        if row[other]:
            pairs[current, other] += sign * row[other]
        if column[other]:
            pairs[other, current] += sign * column[other]
    pairs[current, current] += sign * repeats


@njit(cache=True, fastmath=True)
def _add_gains(gains: np.ndarray, counts: np.ndarray, pairs: np.ndarray, table: np.ndarray) -> None:
    for other in np.flatnonzero(counts):
        count, row = counts[other], pairs[other]
        for target in range(len(gains)):
            gains[target] += _f(row[target] + count, table) - _f(row[target], table)


@njit(cache=True)
def _exchange(
    start: int,
    end: int,
    following: tuple[np.ndarray, ...],
    preceding: tuple[np.ndarray, ...],
    classes: np.ndarray,
    pairs: np.ndarray,
    transposed: np.ndarray,
    sizes: np.ndarray,
    table: np.ndarray,
) -> int:
    moved, rare = 0, len(sizes) - 1
    for word in range(start, end):
        after, repeats = _neighbour_classes(word, following, classes, len(sizes))
        current, count = classes[word], after.sum() + repeats
        if sizes[current] == count and current != rare:
            continue
        before, _ = _neighbour_classes(word, preceding, classes, len(sizes))
        _shift(pairs, current, after, before, repeats, -1)
        _shift(transposed, current, before, after, repeats, -1)
        sizes[current] -= count
        gains = np.zeros(rare)
        _add_gains(gains, after, transposed, table)
        _add_gains(gains, before, pairs, table)
        for target in range(rare):
            gains[target] -= 2 * _joined(sizes[target], count, table)
            if after[target] or before[target] or repeats:
                # Both sides land in one cell of the diagonal, which was counted as two.
                inside = pairs[target, target]
                gains[target] += (
                    _f(inside + after[target] + before[target] + repeats, table)
                    - _f(inside + after[target], table)
                    - _f(inside + before[target], table)
                    + _f(inside, table)
                )
        best = gains.argmax()
        _shift(pairs, best, after, before, repeats, 1)
        _shift(transposed, best, before, after, repeats, 1)
        sizes[best] += count
        classes[word] = best
        if best != current:
            moved += 1
    return moved


@njit(cache=True, fastmath=True)
def _score_merges(
    first: int,
    others: np.ndarray,
    pairs: np.ndarray,
    transposed: np.ndarray,
    sizes: np.ndarray,
    gains: np.ndarray,
    table: np.ndarray,
) -> None:
    """Sets gains[lower, higher] to the objective's change if `first` joins each of `others`."""
    totals = np.zeros(len(others))
    for side, across in ((pairs, transposed), (transposed, pairs)):
        for third in np.flatnonzero(side[first]):
            if third == first:
                continue
            count, row = side[first, third], across[third]
            for at in range(len(others)):
                totals[at] += _joined(count, row[others[at]], table)
    for at, second in enumerate(others):
        own, theirs = pairs[first, first], pairs[second, second]
        forth, back = pairs[first, second], transposed[first, second]
        # The four cells among the two classes become one, whatever the loop above made of them.
        inside = _joined(own + forth, back + theirs, table) + _joined(own, forth, table)
        inside -= _joined(forth, theirs, table)
        outside = totals[at] - 2 * _joined(sizes[first], sizes[second], table)
        gains[min(first, second), max(first, second)] = outside + inside


@njit(cache=True, fastmath=True)
def _rescore_others(
    others: np.ndarray, kept: np.ndarray, gone: np.ndarray, gains: np.ndarray, table: np.ndarray
) -> None:
    """Corrects the other merges' gains for the two rows `kept` and `gone` becoming one."""
    touched = others[(kept[others] + gone[others]) > 0]
    left, right = kept[touched], gone[touched]
    alone = np.array([_joined(left[at], right[at], table) for at in range(len(touched))])
    for i in range(len(touched)):
        for j in range(i + 1, len(touched)):
            together = _joined(left[i] + left[j], right[i] + right[j], table)
            gains[touched[i], touched[j]] += together - alone[i] - alone[j]


@njit(cache=True)
def _best_merge(alive: np.ndarray, gains: np.ndarray) -> tuple[int, int]:
    best, pair = -np.inf, (0, 0)
    for i in range(len(alive)):
        row = gains[alive[i]]
        for j in range(i + 1, len(alive)):
            if row[alive[j]] > best:
                best, pair = row[alive[j]], (alive[i], alive[j])
    return pair
