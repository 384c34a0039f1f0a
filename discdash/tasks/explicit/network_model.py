"""The parser's network, asked for a given connective's arguments and sense."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from discdash.corpus.model import Document, Relation, ordered_labels
from discdash.network.signalled import signalled_relations, with_signalled
from discdash.progress import Progress, silent
from discdash.tasks.explicit.examples import explicit_relations
from discdash.tasks.explicit.matching import second_level
from discdash.tasks.explicit.predictions import answer_of, prediction_table, usual_senses
from discdash.tasks.network_model import NetworkModel


class ExplicitNetworkModel(NetworkModel):
    @classmethod
    def labels_of(cls, config: Any, train: Sequence[Document]) -> list[str]:
        relations = (each for document in train for each in explicit_relations(document))
        return ordered_labels(second_level(each.senses[0]) for each in relations)

    @classmethod
    def baseline_of(cls, train: Sequence[Document], language: str) -> dict[str, str]:
        return usual_senses(train, language)

    def predict(self, documents: Sequence[Document], progress: Progress = silent) -> pd.DataFrame:
        runner, candidates, answered = self.network.runner, self.network.candidates(), []
        for done, document in enumerate(documents):
            progress(done / len(documents), "Finding arguments and senses")
            gold = explicit_relations(document)
            signals = [each.connective_tokens for each in gold]
            found = signalled_relations(runner, candidates, document, signals)
            answered += [(document, x, answer_of(y)) for x, y in zip(gold, found, strict=True)]
        return prediction_table(answered, self.baseline, self.network.weights.language)

    def annotate(self, document: Document) -> Document:
        return with_signalled(self.network.runner, self.network.candidates(), document)

    def explain(
        self, document: Document, relation: Relation, sense: str | None = None
    ) -> list[tuple[str, float]]:
        return self.network.explain_sense(document, relation, sense or "")
