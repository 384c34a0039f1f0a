"""Explicit relations on the shared pages: the corpus's arguments, and a run's where they differ."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from discdash.corpus.model import Corpus, Document
from discdash.errors import DiscdashError
from discdash.tasks.config import Config
from discdash.tasks.explicit.config import CHOICES, ExplicitConfig
from discdash.tasks.explicit.predictions import tokens_in
from discdash.tasks.task import Row
from discdash.ui.task_views import Answer, TaskView
from discdash.ui.widgets.colours import ACCENT, GREY, OTHER_COLOURS
from discdash.ui.widgets.passages import Highlight

_PARTS = {"arg1": "Arg1", "arg2": "Arg2", "sense": "sense"}


class ExplicitView(TaskView):
    def starters(self, corpus: Corpus) -> list[Config]:
        pairs = ("ud", "corpus"), ("ptb", "corpus"), ("ud", "predicted")
        return [ExplicitConfig(corpus.name, *pair) for pair in pairs]

    def rivals(self) -> list[Config]:
        return [ExplicitConfig("", *values) for values in product(*CHOICES.values())]

    def framework(self, config: ExplicitConfig) -> str:
        return config.syntax.upper()

    def caption(self, row: Row) -> str:
        return f"“{row['connective']}” in {row['doc']}"

    def highlights(self, document: Document, row: Row, colour: str = ACCENT) -> list[Highlight]:
        return _highlights(row, "gold_")

    def answer(self, document: Document, row: Row, answered: Row, aspect: str | None) -> Answer:
        wrong = [name for part, name in _PARTS.items() if not answered[f"{part}_right"]]
        same_arguments = answered["arg1_right"] and answered["arg2_right"]
        answers = answered["arg1_tokens"] or answered["arg2_tokens"]
        own: Sequence[Highlight] = (
            _highlights(answered, "") if answers and not same_arguments else ()
        )
        return Answer(answered["predicted"] or "no relation", not wrong, ", ".join(wrong), own)

    def reasons(
        self, model: Any, document: Document, answered: Row, aspect: str | None
    ) -> tuple[str, list[tuple[str, float]]]:
        if not answered["predicted"]:
            raise DiscdashError("The model found no two arguments, and so gave no relation.")
        return super().reasons(model, document, answered, aspect)


def _highlights(row: Row, prefix: str) -> list[Highlight]:
    connective = tokens_in(row["connective_tokens"])
    arg1, arg2 = (
        [at for at in tokens_in(row[f"{prefix}{role}_tokens"]) if at not in connective]
        for role in ("arg1", "arg2")
    )
    return [
        Highlight(connective, OTHER_COLOURS[1]),
        Highlight(arg1, GREY, "Arg1"),
        Highlight(arg2, ACCENT, "Arg2"),
    ]
