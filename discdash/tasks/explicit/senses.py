"""A connective's second-level sense, by logistic regression on it and on its two arguments."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import log_softmax, softmax

from discdash.corpus.model import ordered_labels
from discdash.learning import BIAS
from discdash.learning.feature_index import FeatureIndex
from discdash.tasks.explicit.arguments import Arguments, Passages
from discdash.tasks.explicit.cuts import Passage
from discdash.tasks.explicit.english import usual_sense
from discdash.tasks.explicit.examples import name_of, wording_of

_INVERSE_PENALTY = 0.1
# The value of the connective's own feature, and of the others: a larger one is penalised less.
# The second entry suits a small corpus, or one whose arguments are hard to find.
_EMPHASES = {"context": (3.0, 1.0), "connective": (10.0, 0.4)}
_USUAL_EMPHASIS = 8.0
_SCALES = [step / 20 for step in range(5, 61)]
_FUNCTION_TAGS = ("AUX", "PART", "ADV", "MD", "RB", "TO")

Examples = Sequence[tuple[list[str], str]]
"""Features, and the sense."""


def sense_features(
    passages: Passages, connective: tuple[int, ...], arguments: Arguments, language: str
) -> list[str]:
    document, passage = passages.document, passages.holding(connective)
    name, s = name_of(document, connective, language), passage.structure
    own = [word for word, at in enumerate(passage.positions) if at in connective]
    context = []
    if own:
        first, after = own[0], own[-1] + 1
        context += [
            f"relation={s.relations[min(own, key=s.depths.__getitem__)]}",
            f"previous word={s.marks[first] or (s.words[first - 1] if first else '(start)')}",
            f"next word={s.marks[after] or (s.words[after] if after < len(s) else '(end)')}",
            f"next tag={s.tags[after] if after < len(s) else '(end)'}",
        ]
    if arguments.arg1 and arguments.arg2:
        apart = passages.holding((arguments.arg1[-1],)) is not passage
        order = "Arg1 first" if arguments.arg1[0] < arguments.arg2[0] else "Arg2 first"
        context.append(f"order={'Arg1 in another sentence' if apart else order}")
    for role, tokens in zip(("Arg1", "Arg2"), arguments, strict=True):
        if tokens:
            clause = _clause_features(passages.holding((tokens[0],)), set(tokens))
            context += [f"{role}: {feature}" for feature in clause]
    names = [f"connective={name}", f"wording={wording_of(document, connective)}"]
    if language == "en" and (usual := usual_sense(name, context)):
        names.append(f"usual sense={usual}")
    names += [f"connective has {document.forms[at].lower()}" for at in connective]
    return list(dict.fromkeys([*names, *context, *(f"{name} & {each}" for each in context)]))


def _clause_features(passage: Passage, tokens: set[int]) -> list[str]:
    s = passage.structure
    words = [word for word, at in enumerate(passage.positions) if at in tokens]
    if not words:
        return []
    head = min(words, key=s.depths.__getitem__)
    function_words = (
        w for w in words if s.heads[w] == head and s.tags[w].startswith(_FUNCTION_TAGS)
    )
    return [
        f"head={s.lemmas[head]}",
        f"head's tag={s.tags[head]}",
        f"first tag={s.tags[words[0]]}",
        *(f"has {s.words[word]}" for word in function_words),
    ]


@dataclass(frozen=True, eq=False)
class SenseModel:
    labels: list[str]
    vocabulary: FeatureIndex
    weights: np.ndarray  # features by senses, then a row for the bias

    @classmethod
    def fit(cls, train: Examples, dev: Examples) -> tuple[Self, dict[str, Any]]:
        """Return the model, and the entry of `_EMPHASES` and the scale with the best dev log loss.

        Calibration fits no bias for each sense, since that would rule out the senses not in dev.
        """
        labels = ordered_labels(sense for _, sense in train)
        vocabulary, matrix = FeatureIndex.learn((features for features, _ in train), at_least=3)
        gold = [labels.index(sense) for _, sense in train]
        models = {
            name: cls(labels, vocabulary, _weights(matrix, gold, vocabulary.names, *emphasis))
            for name, emphasis in _EMPHASES.items()
        }
        known = [(features, labels.index(sense)) for features, sense in dev if sense in labels]
        scores = {name: each._scores([x for x, _ in known]) for name, each in models.items()}

        def likelihood(choice: tuple[str, float]) -> float:
            name, scale = choice
            log_probs = log_softmax(scale * scores[name], axis=1)
            right = log_probs[np.arange(len(known)), [sense for _, sense in known]]
            return right.sum() - 10 * (scale - 1) ** 2  # a handful of examples changes little

        name, scale = max(product(models, _SCALES), key=likelihood)
        model = replace(models[name], weights=models[name].weights * np.float32(scale))
        return model, {"sense_from": name, "scale": scale}

    def _scores(self, examples: Sequence[list[str]]) -> np.ndarray:
        matrix = self.vocabulary.matrix(examples)
        return (matrix @ self.weights[:-1] + self.weights[-1]).astype(float)

    def probabilities(self, examples: Sequence[list[str]]) -> list[dict[str, float]]:
        rows = softmax(self._scores(examples), axis=1).tolist() if examples else []
        return [dict(zip(self.labels, row, strict=True)) for row in rows]

    def explain(self, example: list[str], sense: str) -> list[tuple[str, float]]:
        """What each feature adds to a sense's score, largest first."""
        column, columns = self.weights[:, self.labels.index(sense)], self.vocabulary.columns
        parts = [(name, float(column[columns[name]])) for name in example if name in columns]
        return sorted([*parts, (BIAS, float(column[-1]))], key=lambda part: -abs(part[1]))


def _weights(
    matrix: sparse.csr_array, gold: list[int], names: list[str], own: float, other: float
) -> np.ndarray:
    from sklearn.linear_model import LogisticRegression

    weights = np.zeros((len(names) + 1, max(gold) + 1), np.float32)
    if max(gold):
        by_kind = {"connective": own, "usual sense": _USUAL_EMPHASIS}
        emphasis = np.array([by_kind.get(name.partition("=")[0], other) for name in names])
        fitted = LogisticRegression(C=_INVERSE_PENALTY, max_iter=300, tol=1e-3)
        fitted.fit(matrix @ sparse.diags_array(emphasis), gold)
        # Of two classes, only the second has weights.
        learnt = np.vstack([(fitted.coef_ * emphasis).T, fitted.intercept_])
        weights[:, -learnt.shape[1] :] = learnt
    return weights
