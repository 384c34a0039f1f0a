"""Where in a sentence an argument may start or end, learnt from the corpus's arguments."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Self

import numpy as np
from scipy import sparse

from discdash.corpus.model import Document
from discdash.learning.feature_index import FeatureIndex
from discdash.syntax.sentence import ROOT
from discdash.tasks.explicit.structure import Structure, structure_of

_FOLDS = 4
_INVERSE_PENALTY = 0.1


@dataclass(frozen=True, eq=False)
class Passage:
    """A sentence in its document. Gap `n` lies before word `n`."""

    document: Document
    index: int
    structure: Structure
    positions: list[int]  # each word's position in the document
    connective_words: frozenset[int]  # of any connective

    @classmethod
    def of(cls, document: Document, index: int, syntax: str) -> Self:
        structure = structure_of(document.sentences[index], syntax)
        start, end = document.sentence_starts[index : index + 2]
        positions = [start + token for token in structure.tokens]
        first, after = (bisect_left(document.connectives, (edge,)) for edge in (start, end))
        marked = {at for piece in document.connectives[first:after] for at in range(*piece)}
        words = frozenset(word for word, at in enumerate(positions) if at in marked)
        return cls(document, index, structure, positions, words)


def annotated_cuts(passage: Passage) -> list[bool]:
    """For each inner gap, whether an argument of any relation ends or starts there."""
    positions, cuts = passage.positions, set[int]()
    for relation in passage.document.relations:
        if not positions or relation.arg1[0] > positions[-1]:
            continue
        if max(relation.arg1[-1], relation.arg2[-1]) < positions[0]:
            continue
        one, two = map(set, relation.roles)
        two.update(relation.connective_tokens)
        sides = [(at in one, at in two) for at in positions]
        cuts.update(gap for gap, (left, right) in enumerate(pairwise(sides), 1) if left != right)
    return [gap in cuts for gap in range(1, len(positions))]


def gap_features(passage: Passage) -> Iterator[list[str]]:
    """A list for each inner gap. The letters name the templates, and are in stored models."""
    s, marked = passage.structure, passage.connective_words
    words, tags = [*s.words, "", ""], [*s.tags, "", ""]
    pauses = [0, *(gap for gap in range(1, len(s)) if s.marks[gap] not in ("", "-")), len(s)]
    verbs = list(accumulate(s.verbs, initial=0))
    pause, opener, since = 0, "", 0
    for right in range(1, len(s)):
        left = right - 1
        if left in marked:
            opener, since = words[left], right
        if pauses[pause + 1] < right:
            pause += 1
        behind, ahead = pauses[pause], pauses[pause + 1]
        if ahead == right:
            ahead = pauses[pause + 2]
        verb_behind, verb_ahead = verbs[right] > verbs[behind], verbs[ahead] > verbs[right]
        clauses = f"{verb_behind} {verb_ahead}"
        mark, opened, closed = s.marks[right], s.opens[right], s.closes[left]
        governor = s.heads[opened.head]
        before, after = tags[left], tags[right]
        # A clause that opens the sentence has to end somewhere, with a comma or without.
        unpaused = since == 1 and len(pauses) == 2 and verb_behind and verb_ahead
        yield [
            f"a {words[left]}",
            f"b {words[right]}",
            f"c {words[right + 1]}",
            f"d {words[left - 1]}",
            f"e {mark}",
            f"f {mark} {before}",
            f"g {mark} {after}",
            f"h {mark} {words[right]}",
            f"i {mark} {before} {after}",
            f"j {mark} {after} {tags[right + 1]}",
            f"k {after} {tags[right + 1]} {tags[right + 2]}",
            f"l {tags[left - 1]} {before} {after}",
            f"m {words[right]} {tags[right + 1]}",
            f"n {s.lemmas[left]} {after}",
            f"o {before} {words[right]}",
            f"p {mark} {opened.label}",
            f"q {mark} {closed.label}",
            f"r {closed.label} {opened.label}",
            f"s {opened.label} {opened.size.bit_length()} {s.verbs[opened.head]}",
            f"t {closed.label} {closed.size.bit_length()} {s.verbs[closed.head]}",
            f"u {opened.label} {words[right]}",
            f"v {opened.label} {s.lemmas[governor] if governor != ROOT else ''}",
            f"w {s.relations[left]} {s.relations[right]}",
            f"x {s.relations[right]} {s.relations[right + 1] if right + 1 < len(s) else ''}",
            f"y {mark} {clauses}",
            f"z {mark} {words[behind]} {verb_behind}",
            f"A {after} {clauses} {right == len(s) - 1}",
            f"B {left in marked} {right in marked} {right + 1 in marked}",
            f"C {words[right] if right in marked else ''} {verbs[right] > 0}",
            f"D {words[left] if left in marked else ''} {after}",
            f"E {opener} {mark} {min(verbs[right] - verbs[since], 2)} {since > behind}",
            f"F {opener} {s.relations[right]} {verbs[right] > verbs[since]}",
            f"G {mark} {verbs[right] > 0} {verbs[-1] > verbs[right]} {min(right, 4)}",
            f"H {unpaused and s.relations[0]} {after} {s.verbs[right + 1 : right + 2]}",
            f"I {after} {s.verbs[left]} {s.verbs[right + 1 : right + 2]} {opener}",
        ]


@dataclass(frozen=True, eq=False)
class CutModel:
    vocabulary: FeatureIndex
    weights: np.ndarray  # one for each feature, then the bias

    @classmethod
    def fit(cls, passages: Sequence[Passage]) -> tuple[Self, list[np.ndarray]]:
        """Return the model, and each passage's out-of-fold log odds for the next stage."""
        rows = (row for passage in passages for row in gap_features(passage))
        vocabulary, matrix = FeatureIndex.learn(rows, at_least=3)
        gold = np.array([cut for passage in passages for cut in annotated_cuts(passage)], bool)
        sizes = [max(len(passage.positions) - 1, 0) for passage in passages]
        folds = np.repeat(np.arange(len(passages)) % _FOLDS, sizes)
        fitted = [_logistic(matrix[folds != at], gold[folds != at]) for at in range(_FOLDS)]
        held_out = np.choose(folds, [matrix @ each[:-1] + each[-1] for each in fitted])
        model = cls(vocabulary, np.array(fitted, np.float32).mean(axis=0))
        return model, np.split(held_out, np.cumsum(sizes)[:-1])

    def log_odds(self, passage: Passage) -> np.ndarray:
        """The log odds of a cut at each gap between two words."""
        return self.vocabulary.matrix(gap_features(passage)) @ self.weights[:-1] + self.weights[-1]


def _logistic(matrix: sparse.csr_array, gold: np.ndarray) -> np.ndarray:
    from sklearn.linear_model import LogisticRegression

    if gold.all() or not gold.any():
        return np.zeros(matrix.shape[1] + 1)
    model = LogisticRegression(
        C=_INVERSE_PENALTY, solver="liblinear", dual=True, tol=0.1, random_state=0
    ).fit(matrix, gold)
    return np.r_[model.coef_[0], model.intercept_]
