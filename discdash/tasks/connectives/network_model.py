"""The parser's network, asked which candidates are connectives."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from discdash.corpus.model import Document, Span
from discdash.progress import Progress, silent
from discdash.tasks.connectives.predictions import Judgement, prediction_table
from discdash.tasks.network_model import NetworkModel


class ConnectiveNetworkModel(NetworkModel):
    @classmethod
    def labels_of(cls, config: Any, train: Sequence[Document]) -> list[str]:
        return ["connective"]

    def predict(self, documents: Sequence[Document], progress: Progress = silent) -> pd.DataFrame:
        judged = []
        for done, document in enumerate(documents):
            progress(done / len(documents), "Finding connectives")
            found = self.annotate(document)
            standing = set(found.connectives)
            own = {
                x.span: Judgement(x.probability, x.probability > 0.5, x.span in standing)
                for x in found.verdicts
            }
            judged.append((document, own))
        return prediction_table(judged, self.network.weights.language)

    def annotate(self, document: Document) -> Document:
        """On the network's own syntax, as in the demo, but without alternative lexicalizations."""
        stages, found = self.network.stages(), document
        for layer in ("syntax", "connectives"):
            if layer in stages:
                found = stages[layer](found, silent)
        candidates = self.network.candidates()
        verdicts = [x for x in found.verdicts if candidates.type_of(found, x.span) == "explicit"]
        spans = sorted({each.span for each in verdicts}.intersection(found.connectives))
        return replace(document, connectives=tuple(spans), verdicts=tuple(verdicts))

    def explain(self, document: Document, span: Span) -> list[tuple[str, float]]:
        return self.network.explain_signal(document, (int(span[0]), int(span[1])))
