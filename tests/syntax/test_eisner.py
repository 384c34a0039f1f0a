from itertools import product

import numpy as np
import pytest

from discdash.syntax.conllu import without_cycles
from discdash.syntax.eisner import best_tree
from discdash.syntax.sentence import ROOT


def is_projective_tree(heads):
    arcs = [sorted(arc) for arc in enumerate(heads)]
    crossing = any(a < c < b < d for (a, b), (c, d) in product(arcs, arcs))
    return heads.count(ROOT) == 1 and without_cycles(list(heads)) == heads and not crossing


@pytest.mark.parametrize("words", [1, 2, 3, 5])
def test_it_finds_the_best_of_all_projective_trees(words):
    trees = list(filter(is_projective_tree, product(range(ROOT, words), repeat=words)))
    for scores in np.random.default_rng(0).normal(size=(10, words, words + 1)):
        best = trees[np.argmax([scores[range(words), heads].sum() for heads in trees])]
        assert best_tree(scores[:, :-1], scores[:, -1]) == best
