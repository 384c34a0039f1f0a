"""A connective's second-level sense, by logistic regression on it and on its two arguments."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import log_softmax, softmax

from discdash.corpus.model import ordered_labels
from discdash.tasks.explicit.arguments import Arguments, Passages
from discdash.tasks.explicit.cuts import Passage
from discdash.tasks.explicit.english import usual_sense
from discdash.tasks.explicit.examples import name_of, wording_of
from discdash.tasks.explicit.matching import top_level
from discdash.tasks.explicit.vocabulary import Vocabulary

BIAS = "any connective (bias)"
_INVERSE_PENALTY = 0.1
# Features of the connective itself count for more, so the penalty falls mainly on the others.
_EMPHASIS = {"connective=": 3.0, "usual sense=": 8.0}
_FUNCTION_TAGS = ("AUX", "PART", "ADV", "MD", "RB", "TO")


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
    helpers = (w for w in words if s.heads[w] == head and s.tags[w].startswith(_FUNCTION_TAGS))
    return [
        f"head={s.lemmas[head]}",
        f"head's tag={s.tags[head]}",
        f"first tag={s.tags[words[0]]}",
        *(f"has {s.words[word]}" for word in helpers),
    ]


def likeliest(probabilities: Mapping[str, float]) -> str:
    """The likeliest sense within the likeliest top-level one."""
    tops: dict[str, float] = defaultdict(float)
    for sense, probability in probabilities.items():
        tops[top_level(sense)] += probability
    return max(probabilities, key=lambda sense: (tops[top_level(sense)], probabilities[sense]))


@dataclass(frozen=True, eq=False)
class SenseModel:
    labels: list[str]
    vocabulary: Vocabulary
    weights: np.ndarray  # features by senses, then a row for the bias

    @classmethod
    def fit(cls, examples: Sequence[list[str]], senses: Sequence[str]) -> Self:
        from sklearn.linear_model import LogisticRegression

        labels = ordered_labels(senses)
        vocabulary, matrix = Vocabulary.learn(examples, at_least=3)
        weights = np.zeros((matrix.shape[1] + 1, len(labels)), np.float32)
        if len(labels) > 1:
            emphasis = np.array([_EMPHASIS.get(n[: n.find("=") + 1], 1) for n in vocabulary.names])
            fitted = LogisticRegression(C=_INVERSE_PENALTY, max_iter=300, tol=1e-3).fit(
                matrix @ sparse.diags_array(emphasis.astype(float)), list(map(labels.index, senses))
            )
            # Of two classes, only the second has weights.
            learnt = np.vstack([(fitted.coef_ * emphasis).T, fitted.intercept_])
            weights[:, -learnt.shape[1] :] = learnt
        return cls(labels, vocabulary, weights)

    def calibrated(
        self, examples: Sequence[list[str]], senses: Sequence[str]
    ) -> tuple[Self, float]:
        """Scaled for the best log loss on held-out examples, and the scale.

        There is no shift for each sense, which would bury those that dev happens to lack.
        """
        known = [at for at, sense in enumerate(senses) if sense in self.labels]
        gold = [self.labels.index(senses[at]) for at in known]
        scores = self._scores([examples[at] for at in known])

        def likelihood(scale: float) -> float:
            logs = log_softmax(scale * scores, axis=1)[np.arange(len(gold)), gold]
            return logs.sum() - 10 * (scale - 1) ** 2  # a handful of examples changes little

        scale = max((step / 20 for step in range(5, 61)), key=likelihood)
        return replace(self, weights=self.weights * np.float32(scale)), scale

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
