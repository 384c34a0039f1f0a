"""Connectives on the shared pages. A run may have no row for a span that another lists."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from discdash.corpus.model import Corpus, Document
from discdash.errors import DiscdashError
from discdash.tasks.config import Config
from discdash.tasks.connectives.config import CHOICES, ConnectiveConfig
from discdash.tasks.connectives.features import FEATURE_SETS
from discdash.tasks.task import Row
from discdash.ui.task_views import ShownAnswer, TaskView
from discdash.ui.widgets.colours import ACCENT

_ANSWERS = {True: "connective", False: "not a connective"}


class ConnectiveView(TaskView):
    def starters(self, corpus: Corpus) -> list[Config]:
        pairs = ("li", "ptb"), ("li", "ud"), ("string", "ud")
        return [ConnectiveConfig(corpus.name, features, syntax) for features, syntax in pairs]

    def rivals(self) -> list[Config]:
        return [
            ConnectiveConfig(features=name, syntax=syntax, parse=parse)
            for name, features in FEATURE_SETS.items()
            for syntax, parse in product(features.frameworks, CHOICES["parse"])
        ]

    def framework(self, config: ConnectiveConfig) -> str:
        return config.framework

    def colours(self, labels: Sequence[str]) -> Mapping[str, str]:
        return {_ANSWERS[True]: ACCENT}

    def gold(self, row: Row) -> str:
        return _ANSWERS[row["gold"]]

    def answer(
        self, document: Document, row: Row, answered: Row, aspect: str | None
    ) -> ShownAnswer:
        found, note = answered["predicted"] is True, f"p = {answered['probability']:.2f}"
        if answered["candidate"] is not True:
            note = "not on its list of candidates"
        elif answered["accepted"] and not found:
            note = "an overlapping candidate won"
        return ShownAnswer(_ANSWERS[found], found == row["gold"], note)

    def reasons(
        self, model: Any, document: Document, answered: Row, aspect: str | None
    ) -> tuple[str, list[tuple[str, float]]]:
        if answered["candidate"] is not True:
            raise DiscdashError("The classifier never saw these words: they are not a candidate.")
        return super().reasons(model, document, {**answered, "predicted": "a connective"}, aspect)
