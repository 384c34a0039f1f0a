"""The parser's network, asked for the sense between two given arguments."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from discdash.corpus.model import Document, Relation, ordered_labels
from discdash.network.answers import NO_RELATION
from discdash.network.readings import are_compatible, with_direction
from discdash.progress import Progress, silent
from discdash.tasks.implicit.classifier import Relations, SenseClassifier
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.tasks.implicit.examples import examples_of
from discdash.tasks.network_model import NetworkModel

_NEVER = 1e-9  # the probability of a label that the network does not know


class ImplicitNetworkModel(NetworkModel, SenseClassifier):
    @classmethod
    def labels_of(cls, config: ImplicitConfig, train: Sequence[Document]) -> list[str]:
        return ordered_labels(each.label for each in examples_of(train, config.scope, config.level))

    def scores(self, relations: Relations, progress: Progress = silent) -> np.ndarray:
        """It has no yes-or-no classifiers, so a label's answer is yes where it is the likeliest."""
        rows: list[list[float]] = []
        assume_related = NO_RELATION not in self.labels
        for _, group in groupby(relations, key=lambda each: id(each[0])):
            progress(len(rows) / len(relations), "Reading pairs of arguments")
            documents, pairs = zip(*group, strict=True)
            for probs in self.network.pair_probabilities(documents[0], pairs, assume_related):
                rows.append([_probability_of(label, probs) for label in self.labels])
        log_probs = np.log(np.array(rows).reshape(-1, len(self.labels)))
        others = ~np.eye(len(self.labels), dtype=bool)
        rivals = np.column_stack(
            [log_probs[:, rest].max(axis=1, initial=-np.inf) for rest in others]
        )
        return np.hstack([log_probs - rivals, log_probs])

    def explain(
        self, document: Document, relation: Relation, label: str = "", binary: bool = False
    ) -> list[tuple[str, float]]:
        label = label or self.labels[self.logits([(document, relation)]).argmax()]
        return self.network.explain_sense(document, relation, label)


def _probability_of(label: str, probs: dict[str, float]) -> float:
    own = (
        probability
        for name, probability in probs.items()
        if are_compatible(with_direction(name), label)
    )
    return _NEVER + sum(own)
