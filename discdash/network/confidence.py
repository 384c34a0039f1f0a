"""The probability that a relation is right in every part: signal, both arguments and sense.

It is a logistic regression, fitted on dev, on the probabilities that the models give the parts.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from discdash.corpus.model import Document, Relation, runs_of
from discdash.network.answers import cut_to

Curves = dict[str, list[float]]
"""For each kind of relation, a weight for each feature and then the intercept."""

Outcome = tuple[str, list[float], bool]
"""A relation's kind, its features, and whether it was wholly right."""

KINDS_BY_LAYER = {
    "connectives": ("signalled",),
    "explicit": ("signalled",),
    "implicit": ("inner", "between"),
}
"""The kinds of relation whose curves depend on each layer's model."""

_FEWEST_EXAMPLES = 60
_SUREST = 1e-3  # keeps log odds finite


def kind_of(document: Document, relation: Relation) -> str:
    if relation.connective_tokens:
        return "signalled"
    return "inner" if document.within_sentence(relation) else "between"


def features_of(document: Document) -> Iterator[tuple[Relation, list[float]]]:
    """For each relation with a sense, before its own confidence replaces its arguments'."""
    verdicts = {verdict.span: verdict.probability for verdict in document.verdicts}
    for relation in document.relations:
        if not relation.senses:
            continue
        signal = min(
            (verdicts.get(x, 0.5) for x in runs_of(relation.connective_tokens)), default=0.5
        )
        arguments = 0.5 if relation.confidence is None else relation.confidence
        sense = relation.probabilities[cut_to(2, relation.senses[0])]
        odds = logit(np.clip([signal, arguments, sense], _SUREST, 1 - _SUREST))
        length = np.log(len(relation.arg1) + len(relation.arg2))
        yield relation, [*odds, length, float(document.within_sentence(relation))]


def with_confidence(curves: Curves, document: Document) -> Document:
    """A kind of relation that has no curve gets no confidence."""
    confidences = {}
    for relation, features in features_of(document):
        if curve := curves.get(kind_of(document, relation)):
            confidences[relation] = float(expit(np.dot(curve, [*features, 1])))
    relations = (replace(each, confidence=confidences.get(each)) for each in document.relations)
    return replace(document, relations=tuple(relations))


def fit_curves(examples: Iterable[Outcome]) -> Curves:
    from sklearn.linear_model import LogisticRegression  # slow to import

    by_kind: dict[str, list[tuple[list[float], bool]]] = {}
    for kind, features, is_right in examples:
        by_kind.setdefault(kind, []).append((features, is_right))
    curves = {}
    for kind, rows in sorted(by_kind.items()):
        matrix, outcomes = zip(*rows, strict=True)
        if len(rows) >= _FEWEST_EXAMPLES and len(set(outcomes)) == 2:
            model = LogisticRegression().fit(matrix, outcomes)
            curves[kind] = np.r_[model.coef_[0], model.intercept_].round(4).tolist()
    return curves
