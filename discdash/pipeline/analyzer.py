"""Raw text in, an annotated document out, through a list of stages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Protocol

from discdash.corpus.model import Document, Relation
from discdash.encoders.encodings import transient
from discdash.files.storage import digest_of
from discdash.pipeline.connectives import ConnectiveFinder
from discdash.pipeline.pairs import PairModel, RunPairs, add_sentence_pairs, label_pairs
from discdash.pipeline.result import Analysis
from discdash.progress import Progress, silent, stage
from discdash.reading.document import MAX_CHARACTERS, read_document
from discdash.reading.source import Source
from discdash.syntax.parser import Parser

if TYPE_CHECKING:
    from discdash.runs.store import Run

Stage = Callable[[Document, Progress], Document]


class ExplicitFinder(Protocol):
    def annotate(self, document: Document) -> Document: ...

    def sense_probabilities(
        self, document: Document, connectives: Sequence[tuple[int, ...]]
    ) -> list[dict[str, float]]: ...


def add_explicit(model: ExplicitFinder, document: Document, progress: Progress) -> Document:
    """The relations, and for every candidate the senses that it would have as a connective."""
    document = model.annotate(document)
    words = [tuple(range(*each.span)) for each in document.verdicts]
    # Both parts of "if ... then" have the sense of the whole.
    shared = {
        at: each.probabilities for each in document.relations for at in each.connective_tokens
    }
    accepted = set(document.connectives)
    verdicts = (
        replace(each, senses=shared.get(each.span[0], own) if each.span in accepted else own)
        for each, own in zip(
            document.verdicts, model.sense_probabilities(document, words), strict=True
        )
    )
    return replace(document, verdicts=tuple(verdicts))


@dataclass(frozen=True)
class Analyzer:
    """A parser and the models that follow it. Outside English, some may be absent."""

    parser: Parser
    language: str
    tier: str
    description: str
    syntax: Stage
    connectives: ConnectiveFinder | None = None
    explicit: ExplicitFinder | None = None
    inner: Stage | None = None  # finds the implicit relations inside a sentence
    pairs: PairModel | None = None
    runs: Sequence["Run"] = ()

    @property
    def identity(self) -> str:
        """Equal for analyzers that give the same analyses."""
        return digest_of([self.parser.digest, self.tier, [run.id for run in self.runs]])

    @property
    def stages(self) -> list[Stage]:
        stages: list[Stage | None] = [self.syntax, self.connectives]
        if self.explicit:
            stages.append(partial(add_explicit, self.explicit))
        if self.pairs:
            stages += [self.inner, add_sentence_pairs, partial(label_pairs, self.pairs)]
        return [each for each in stages if each]

    def annotate(self, document: Document, progress: Progress = silent) -> Document:
        """Every layer, for a document that has only its words."""
        stages = self.stages
        for at, step in enumerate(stages):
            document = step(document, stage(progress, at / len(stages), (at + 1) / len(stages)))
        return document

    @transient()  # a user's text stays out of the cache of encodings
    def analyze(
        self,
        source: Source,
        name: str = "The text",
        progress: Progress = silent,
        limit: int = MAX_CHARACTERS,
    ) -> Analysis:
        """The `limit` counts the characters of the text's prose."""
        document = read_document(source, self.parser, self.language, name, limit)
        return self._view(self.annotate(document, progress), source)

    @transient()
    def relate(self, first: str, second: str) -> Analysis:
        """The sense of the relation that two arguments are taken to have."""
        assert self.pairs is not None
        read = partial(read_document, parser=self.parser, language=self.language)
        for argument, name in ((first, "The first argument"), (second, "The second argument")):
            read(Source(argument, "plain"), name=name, check_language=False)
        text = f"{first}\n\n{second}"
        spans = (0, len(first)), (len(first) + 2, len(text))
        source = Source(text, "plain", layout=tuple(("paragraph", *span) for span in spans))
        document = self.syntax(read(source, name="This pair"), silent)
        middle = sum(start < len(first) for start, _ in document.offsets)
        pair = Relation.from_roles(
            "implicit", [], range(middle), range(middle, len(document.forms))
        )
        answers = self.pairs.answers(document, [pair], assume_related=True)
        return self._view(replace(document, relations=tuple(answers)), source)

    def _view(self, document: Document, source: Source) -> Analysis:
        own_labels = isinstance(self.pairs, RunPairs)
        return Analysis(document, source, self.description, self.tier, own_labels)
