"""The whole parser's relations on the shared pages."""

from typing import Any

from discdash.corpus.model import Corpus, Document
from discdash.errors import DiscdashError
from discdash.tasks.config import Config
from discdash.tasks.task import Row
from discdash.ui.task_views import ShownAnswer, TaskView


class RelationsView(TaskView):
    def starters(self, corpus: Corpus) -> list[Config]:
        """Training takes too long to start unasked."""
        return [self.task.config_class(corpus=corpus.name, network="shipped")]

    def gold(self, row: Row) -> str:
        return row["gold"] or "not in the corpus"

    def caption(self, row: Row) -> str:
        return f"{row['type']} relation in {row['doc']}"

    def answer(
        self, document: Document, row: Row, answered: Row, aspect: str | None
    ) -> ShownAnswer:
        is_right = answered["sense_right"] or not (answered["gold"] or answered["predicted"])
        return ShownAnswer(answered["predicted"] or "none with these arguments", is_right)

    def reasons(
        self, model: Any, document: Document, answered: Row, aspect: str | None
    ) -> tuple[str, list[tuple[str, float]]]:
        if not answered["predicted"]:
            raise DiscdashError("The parser found no relation with these arguments.")
        relation = self.task.example(document, {**answered, "gold": ""})
        caption = f"Words for (+) and against (−) {answered['predicted']}"
        return caption, model.explain(document, relation)
