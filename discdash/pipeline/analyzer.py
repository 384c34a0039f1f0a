"""Raw text in, an annotated document out, through one stage for each layer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, cast

from discdash.corpus.model import Document, Relation
from discdash.encoders.encodings import transient
from discdash.network.answers import implicit_answer
from discdash.network.confidence import Curves, with_confidence
from discdash.pipeline.result import Analysis
from discdash.progress import Progress, silent, stage
from discdash.reading.document import MAX_CHARACTERS, read_document
from discdash.reading.source import BlockKind, Source
from discdash.syntax.parser import Parser
from discdash.tasks.model import Model, PairClassifier, Stage

if TYPE_CHECKING:
    from discdash.runs.store import Run

LAYERS = ("syntax", "connectives", "explicit", "implicit")
"""In the order in which they are added. Each may read those before it."""

_FIRST_STAGE_SHARE = 0.85  # of the time: parsing, or the encoder's one pass


@dataclass(frozen=True)
class Analyzer:
    """Outside English, only the layers that the user has runs for are there."""

    parser: Parser
    language: str
    tier: str
    description: str
    identity: str  # equal for analyzers that give the same analyses
    stages: Mapping[str, Stage]  # by layer
    models: Mapping[str, Model]  # by layer, where a run gives it
    confidence: Curves
    runs: Sequence["Run"] = ()  # the user's
    notice: str = ""  # why the accurate tier does not answer, if it was to

    def annotate(self, document: Document, progress: Progress = silent) -> Document:
        """Every layer, for a document that has only its words."""
        annotated = self.uncalibrated(document, progress)
        return with_confidence(self.confidence, annotated)

    def uncalibrated(self, document: Document, progress: Progress = silent) -> Document:
        document = self.stages["syntax"](document, stage(progress, 0, _FIRST_STAGE_SHARE))
        later = [layer for layer in LAYERS[1:] if layer in self.stages]
        for done, layer in enumerate(later):
            share = _FIRST_STAGE_SHARE + (1 - _FIRST_STAGE_SHARE) * done / len(later)
            progress(share, "Finding relations")
            document = self.stages[layer](document, silent)
        relations = sorted(document.relations, key=lambda each: (each.arg1, each.arg2))
        return replace(document, relations=tuple(relations))

    @transient()  # a user's text stays out of the cache of encodings
    def analyze(
        self,
        source: Source,
        name: str = "The text",
        progress: Progress = silent,
        limit: int = MAX_CHARACTERS,
    ) -> Analysis:
        document = read_document(source, self.parser, self.language, name, limit)
        return self._view(self.annotate(document, progress), source)

    @transient()
    def relate(self, first: str, second: str) -> Analysis:
        """The sense of the relation that two arguments are taken to have."""
        for argument, name in ((first, "The first argument"), (second, "The second argument")):
            source = Source(argument, "plain")
            read_document(source, self.parser, self.language, name, check_language=False)
        start = len(first) + 2
        kind: BlockKind = "paragraph"
        layout = (kind, 0, len(first)), (kind, start, start + len(second))
        source = Source(f"{first}\n\n{second}", "plain", layout=layout)
        document = read_document(source, self.parser, self.language, "This pair")
        document = self.stages["syntax"](document, silent)
        middle = sum(offset < len(first) for offset, _ in document.offsets)
        pair = Relation.from_roles(
            "implicit", [], range(middle), range(middle, len(document.forms))
        )
        classifier = cast(PairClassifier, self.models["implicit"])
        [shares] = classifier.pair_probabilities(document, [pair], assume_related=True)
        return self._view(replace(document, relations=(implicit_answer(pair, shares),)), source)

    def _view(self, document: Document, source: Source) -> Analysis:
        return Analysis(document, source, self.description, self.tier, self.notice)
