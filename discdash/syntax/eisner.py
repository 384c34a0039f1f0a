"""The best projective dependency tree for a table of arc scores, by Eisner's algorithm."""

import numpy as np

from discdash.syntax.sentence import ROOT


def best_tree(arcs: np.ndarray, roots: np.ndarray) -> tuple[int, ...]:
    """Eisner's algorithm: each word's head, from scores `arcs[word, head]` and `roots[word]`."""
    count = len(roots)
    # Both are indexed [head, far end]: a finished half of a phrase, and one that ends in an arc.
    whole, opened = np.zeros((2, count, count))
    whole_split, opened_split = np.zeros((2, count, count), int)
    for width in range(1, count):
        left = np.arange(count - width)
        right, between = left + width, left[:, None] + np.arange(width)
        joined = whole[left[:, None], between] + whole[right[:, None], between + 1]
        for head, end, middles in (left, right, between + 1), (right, left, between):
            opened[head, end] = joined.max(axis=1) + arcs[end, head]
            opened_split[head, end] = left + joined.argmax(axis=1)
            closed = opened[head[:, None], middles] + whole[middles, end[:, None]]
            whole[head, end] = closed.max(axis=1)
            whole_split[head, end] = middles[:, 0] + closed.argmax(axis=1)
    root = int((whole[:, 0] + whole[:, -1] + roots).argmax())
    heads, halves = [ROOT] * count, [(root, 0), (root, count - 1)]
    while halves:
        governor, edge = halves.pop()
        if governor != edge:
            word = int(whole_split[governor, edge])
            heads[word], split = governor, int(opened_split[governor, word])
            halves += [(word, edge), (min(governor, word), split), (max(governor, word), split + 1)]
    return tuple(heads)
