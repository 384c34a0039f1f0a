"""Which occurrences of words such as "when" and "and" are discourse connectives."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from discdash.corpus.model import Corpus, Document, Span
from discdash.evaluation import slices
from discdash.tasks.connectives.config import PRESETS, ConnectiveConfig
from discdash.tasks.connectives.exchange import connective_tables, token_lines
from discdash.tasks.connectives.scores import (
    CONNECTIVE_METRICS,
    KEY,
    connective_counts,
    connective_difference,
    connective_scores,
    connective_statistic,
    connective_summary,
    every_candidate,
    paired_spans,
)
from discdash.tasks.model import Model
from discdash.tasks.task import Counted, Metric, Row, Table, Task

_SECONDS_PER_THOUSAND = {"li": 0.4, "rich": 3, "combined": 4}  # connectives, timed on GUM
_PAPERS_FOLDS = 3


class ConnectiveTask(Task):
    title = "Connectives"
    config_class = ConnectiveConfig
    key = KEY
    presets = PRESETS
    headline, headline_title = "span_f1", "exact-span F1"
    metrics = {
        f"span_{name}": Metric(f"exact-span {title}", "every candidate")
        for name, title in {"f1": "F1", "precision": "precision", "recall": "recall"}.items()
    }
    slicings = {
        "connective": ("connective", "Connective"),
        "genre": ("genre", "Genre"),
        "length": ("length_band", "Sentence length"),
    }
    predicts_labels = False
    formats = ("conllu", "tok", "csv")
    import_columns = [KEY]
    paired = staticmethod(paired_spans)
    imported_tables = staticmethod(connective_tables)

    def model_class(self, config: ConnectiveConfig) -> type[Model]:
        from discdash.tasks.connectives.model import ConnectiveModel

        return ConnectiveModel

    def example(self, document: Document, row: Row) -> Span:
        return row["start"], row["end"]

    def example_labels(self, config: ConnectiveConfig, documents: Sequence[Document]) -> list[str]:
        return ["connective"] * sum(len(each.connectives) for each in documents)

    def seconds(self, config: ConnectiveConfig, corpus: Corpus) -> float:
        rate = _SECONDS_PER_THOUSAND.get(config.features, _SECONDS_PER_THOUSAND["li"])
        rate *= _PAPERS_FOLDS if config.protocol == "paper" else 1
        return rate * sum(len(each.connectives) for each in corpus.split("train")) / 1000

    def texts(self, document: Document, row: Row) -> dict[str, str]:
        start, end = self.example(document, row)
        sentence = document.sentences[document.locate(start)[0]]
        return {"text": " ".join(document.forms[start:end]), "sentence": sentence.text}

    def scores(self, table: Table, labels: Sequence[str]) -> pd.DataFrame:
        return connective_scores(table)

    def differences(
        self, a: Table, b: Table, labels: Sequence[str], metric: str, comparisons: int = 1
    ) -> pd.DataFrame:
        return pd.DataFrame([connective_difference(a, b, metric, comparisons)])

    def counts(self, table: Table, labels: Sequence[str]) -> Counted:
        return Counted(connective_counts(table), connective_statistic, CONNECTIVE_METRICS)

    def trivial_baseline(self, table: Table, metric: str) -> Table:
        return every_candidate(table)

    def summary(self, table: Table, labels: Sequence[str]) -> dict[str, Any]:
        return connective_summary(table)

    def with_outcomes(self, table: Table, aspect: str | None = None) -> Table:
        outcome = slices.binary_outcomes(table["gold"], table["predicted"])
        return table.assign(outcome=outcome, length_band=slices.length_bands(table["length"]))

    def lines(
        self, table: Table, documents: Mapping[str, Document], extension: str, column: str
    ) -> Iterable[str]:
        return token_lines(table[table[column]], documents.values(), extension == "conllu")
