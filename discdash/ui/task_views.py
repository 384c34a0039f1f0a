"""How the shared pages show each task's examples. A task with no entry gets the plain view."""

from collections.abc import Mapping, Sequence
from pkgutil import resolve_name
from typing import Any, NamedTuple

from discdash.corpus.model import Corpus, Document, Relation
from discdash.tasks.config import Config
from discdash.tasks.registry import task_named
from discdash.tasks.task import Row
from discdash.ui.widgets.colours import ACCENT, sense_colours
from discdash.ui.widgets.passages import Highlight, relation_highlights

VIEWS = {
    "implicit": "discdash.ui.implicit.view:ImplicitView",
    "connectives": "discdash.ui.connectives.view:ConnectiveView",
    "explicit": "discdash.ui.explicit.view:ExplicitView",
    "relations": "discdash.ui.errors.relations_view:RelationsView",
}


class ShownAnswer(NamedTuple):
    text: str
    right: bool
    note: str = ""
    highlights: Sequence[Highlight] = ()  # the run's own spans, where they are not the corpus's


class TaskView:
    """`row` is an example as a list has it, and `answered` the same in one run's predictions."""

    def __init__(self, name: str) -> None:
        self.task = task_named(name)

    def starters(self, corpus: Corpus) -> list[Config]:
        """Quick runs to open on, the plainest last."""
        return [self.task.config_class(corpus=corpus.name)]

    def rivals(self) -> list[Config]:
        """Further models that a menu offers before any has been trained."""
        return []

    def framework(self, config: Any) -> str:
        """The kind of syntax by which a model is coloured in a comparison, if any."""
        return ""

    def colours(self, labels: Sequence[str]) -> Mapping[str, str]:
        return sense_colours(labels)

    def gold(self, row: Row) -> str:
        return row["gold"]

    def caption(self, row: Row) -> str:
        return row["doc"]

    def highlights(self, document: Document, row: Row, colour: str = ACCENT) -> list[Highlight]:
        example = self.task.example(document, row)
        if isinstance(example, Relation):
            return relation_highlights(example, colour)
        return [Highlight(range(*example))]

    def answer(
        self, document: Document, row: Row, answered: Row, aspect: str | None
    ) -> ShownAnswer:
        return ShownAnswer(answered["predicted"], answered["predicted"] == row["gold"])

    def span_reasons(
        self, model: Any, document: Document, answered: Row
    ) -> list[tuple[str, list[tuple[str, float]] | None]]:
        """Why the model chose other words than the corpus: captions, with any contributions."""
        return []

    def reasons(
        self, model: Any, document: Document, answered: Row, aspect: str | None
    ) -> tuple[str, list[tuple[str, float]]]:
        """A caption, and each feature's contribution. The model must have `explain`."""
        caption = f"Features for (+) and against (−) {answered['predicted']}"
        return caption, model.explain(document, self.task.example(document, answered))


def view_of(task: str) -> TaskView:
    return (resolve_name(VIEWS[task]) if task in VIEWS else TaskView)(task)


def starter_pair(task: str, corpus: Corpus) -> list[Config]:
    """Up to two starters that the corpus supports; if none, the plainest, to show its obstacle."""
    configs = view_of(task).starters(corpus)
    usable = [config.canonical() for config in configs if not config.obstacle(corpus)]
    return usable[:2] or configs[-1:]
