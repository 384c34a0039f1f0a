"""Explicit relations on the shared pages: the corpus's arguments, and a run's where they differ."""

from collections.abc import Sequence
from itertools import product
from typing import Any, cast

from discdash.corpus.model import Corpus, Document, Relation
from discdash.errors import DiscdashError
from discdash.tasks.config import Config
from discdash.tasks.explicit.config import CHOICES, ExplicitConfig
from discdash.tasks.explicit.predictions import tokens_in
from discdash.tasks.task import Row
from discdash.ui.task_views import ShownAnswer, TaskView
from discdash.ui.widgets.colours import ACCENT, GREY, OTHER_COLOURS
from discdash.ui.widgets.passages import Highlight
from discdash.ui.widgets.text import counted

_PARTS = {"arg1": "Arg1", "arg2": "Arg2", "sense": "sense"}
_OPTIONS = {
    "arg1": "an option is a stretch of this sentence between likely boundaries and outside the "
    "chosen Arg2, or one whole sentence shortly before.",
    "arg2": "an option is one stretch of this sentence, between likely boundaries, that touches "
    "the connective.",
}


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

    def answer(
        self, document: Document, row: Row, answered: Row, aspect: str | None
    ) -> ShownAnswer:
        wrong = [name for part, name in _PARTS.items() if not answered[f"{part}_right"]]
        same_arguments = answered["arg1_right"] and answered["arg2_right"]
        answers = answered["arg1_tokens"] or answered["arg2_tokens"]
        own: Sequence[Highlight] = (
            _highlights(answered, "") if answers and not same_arguments else ()
        )
        return ShownAnswer(answered["predicted"] or "no relation", not wrong, ", ".join(wrong), own)

    def span_reasons(
        self, model: Any, document: Document, answered: Row
    ) -> list[tuple[str, list[tuple[str, float]] | None]]:
        from discdash.tasks.explicit.argument_reasons import argument_reasons  # loads the solvers

        if answered["arg1_right"] and answered["arg2_right"] or not hasattr(model, "arguments"):
            return []
        gold = cast(Relation, self.task.example(document, answered))
        found: list[tuple[str, list[tuple[str, float]] | None]] = []
        for role, why in argument_reasons(model, document, gold).items():
            if answered[f"{role}_right"]:
                continue
            text = f"{_PARTS[role]} was chosen with p = {why.probability:.2f} "
            text += f"from {counted(why.options, 'option')}. "
            if why.gold_probability is None:
                found.append((f"{text}The corpus's was not among them: {_OPTIONS[role]}", None))
            else:
                text += f"The corpus's had p = {why.gold_probability:.2f}. "
                found.append((f"{text}For (+) and against (−) the chosen one:", why.contributions))
        return found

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
