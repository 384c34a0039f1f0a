"""Brown clusters (Brown et al. 1992): classes that maximise the mutual information of neighbours.

The exchange algorithm (Martin, Liermann and Ney 1998) fits more classes than are wanted, Brown's
greedy merging brings them down to the size, exchange refines those, and merging builds the tree.
Rare words share one further class, which takes no part in either.
"""

import numpy as np
from scipy import sparse

from discdash.progress import Progress, stage
from discdash.representations.induction.brown_search import Exchange, merge_classes
from discdash.representations.induction.result import HeldOut, Induced
from discdash.representations.induction.text import NumberedText, pair_counts

_PASSES = 5
_DISCOUNT = 0.75


def induce(text: NumberedText, size: int, seed: int, progress: Progress) -> Induced:
    progress(0, "counting word pairs")
    bigrams = pair_counts(text.train, text.n_types)
    # Exchange never empties a class, so only merging can join two frequent words that began apart.
    surplus = min(len(text.words), size + max(size // 2, 500))
    classes = np.minimum(np.arange(text.n_types), surplus)
    search = Exchange(bigrams, classes, surplus)
    search.run(_PASSES // 2, stage(progress, 0, 0.3))
    merges = merge_classes(search.pairs, size, stage(progress, 0.3, 0.5))
    search = Exchange(bigrams, _after(merges, surplus)[search.classes], size)
    search.run(_PASSES, stage(progress, 0.5, 0.9))
    paths = _bit_strings(merge_classes(search.pairs, 1, stage(progress, 0.9, 1)), size)

    shuffled = np.append(np.random.default_rng(seed).permutation(search.classes[:-1]), size)
    losses = (_held_out_bits(text, bigrams, each) for each in (search.classes, shuffled))
    return Induced({size: HeldOut(*losses)}, paths=[paths[each] for each in search.classes[:-1]])


def _after(merges: list[tuple[int, int]], n_classes: int) -> np.ndarray:
    """Each class's new number once the merges are made; the rare words' stays the last."""
    into = np.arange(n_classes + 1)
    for kept, gone in reversed(merges):
        into[gone] = into[kept]
    return np.unique(into, return_inverse=True)[1]


def _bit_strings(merges: list[tuple[int, int]], n_classes: int) -> list[str]:
    paths = [""] * n_classes
    for kept, gone in reversed(merges):
        paths[kept], paths[gone] = paths[kept] + "0", paths[kept] + "1"
    return paths


def _held_out_bits(text: NumberedText, bigrams: sparse.csr_array, classes: np.ndarray) -> float:
    """Bits per word under P(class | previous class) P(word | class), with absolute discounting."""
    words = bigrams.tocoo()
    shape = (classes.max() + 1,) * 2
    pairs = sparse.csr_array((words.data, (classes[words.row], classes[words.col])), shape)
    counts = np.maximum(text.counts, 1)
    sizes = np.bincount(classes, counts)
    word = text.held_out[1:]
    before, after = classes[text.held_out[:-1]], classes[word]
    spared = _DISCOUNT * np.maximum(np.diff(pairs.indptr), 1)[before] * sizes[after] / sizes.sum()
    transition = (np.maximum(pairs[before, after] - _DISCOUNT, 0) + spared) / sizes[before]
    return float(-np.log2(transition * counts[word] / sizes[after]).mean())
