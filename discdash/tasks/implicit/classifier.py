"""What every implicit-relation model does with its scores."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from discdash.corpus.model import Document, Relation, ordered_labels
from discdash.errors import DiscdashError
from discdash.network.answers import NO_RELATION, implicit_answer
from discdash.network.readings import LINKS
from discdash.progress import Progress, silent
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.tasks.implicit.examples import Example, adjacent_pairs, examples_of
from discdash.tasks.implicit.scores import example_table

MULTI_CLASS = "multi-class"

Relations = Sequence[tuple[Document, Relation]]


def relations_of(examples: Sequence[Example]) -> Relations:
    return [(example.document, example.relation) for example in examples]


def labels_to_learn(train: Sequence[Example], dev: Sequence[Example]) -> list[str]:
    labels = ordered_labels(example.label for example in train)
    if len(labels) < 2 or not dev:
        raise DiscdashError(
            f"Training needs two senses and tuning needs dev examples, but there are "
            f"{len(labels)} senses and {len(dev)} dev examples. Use more documents."
        )
    return labels


class SenseClassifier(ABC):
    config: ImplicitConfig
    labels: list[str]

    @abstractmethod
    def scores(self, relations: Relations, progress: Progress = silent) -> np.ndarray:
        """A row per relation: each label's yes-or-no score, then the multi-class scores."""

    def logits(self, relations: Relations) -> np.ndarray:
        """The multi-class classifier's scores, relations by labels."""
        return self.scores(relations)[:, len(self.labels) :]

    def probabilities(self, relations: Relations) -> np.ndarray:
        return softmax(self.logits(relations), axis=1)

    def split_scores(
        self, documents: Sequence[Document], examples: Sequence[Example], progress: Progress
    ) -> np.ndarray:
        """The scores of `examples`, which are all that the documents hold."""
        return self.scores(relations_of(examples), progress)

    def predict(self, documents: Sequence[Document], progress: Progress = silent) -> pd.DataFrame:
        examples = examples_of(documents, self.config.scope, self.config.level)
        binary, joint = np.hsplit(self.split_scores(documents, examples, progress), 2)
        columns: dict[str, Any] = {
            "predicted": pd.array(np.take(self.labels, joint.argmax(1)), "str")
        }
        probs = softmax(joint, axis=1) if examples else joint
        for at, label in enumerate(self.labels):
            columns[f"is:{label}"] = binary[:, at] > 0
            columns[f"p:{label}"] = expit(binary[:, at]).astype(np.float32)
            columns[f"q:{label}"] = probs[:, at].astype(np.float32)
        return pd.concat([example_table(examples), pd.DataFrame(columns)], axis=1)

    def pair_probabilities(
        self, document: Document, pairs: Sequence[Relation], assume_related: bool
    ) -> list[dict[str, float]]:
        if not pairs:
            return []
        logits = self.logits([(document, pair) for pair in pairs]).astype(float)
        if assume_related and NO_RELATION in self.labels:
            logits[:, self.labels.index(NO_RELATION)] = -np.inf
        return [dict(zip(self.labels, row, strict=True)) for row in softmax(logits, 1).tolist()]

    def annotate(self, document: Document) -> Document:
        """With an answer for each adjacent pair, in place of the relations that have no signal."""
        pairs = adjacent_pairs(document)
        answers = map(implicit_answer, pairs, self.pair_probabilities(document, pairs, False))
        relations = [*(each for each in document.relations if each.type not in LINKS), *answers]
        return replace(document, relations=tuple(sorted(relations, key=lambda x: (x.arg1, x.arg2))))
