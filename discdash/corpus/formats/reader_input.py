"""What a reader works with: the recognised files, the user's options and the report."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from discdash.corpus.formats.recognition import Kind
from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.formats.tokenizing import Segmenter, segmenter_for
from discdash.corpus.language import UNDETERMINED, infer_language, language_code
from discdash.corpus.report import ImportReport
from discdash.progress import Progress
from discdash.syntax.ptb import Parse, read_trees

Item = TypeVar("Item")


@dataclass(frozen=True)
class ImportOptions:
    language: str = ""  # inferred if empty
    columns: Mapping[str, str] = field(default_factory=dict)  # a table's header for each role
    encoding: str = ""  # guessed if empty


@dataclass
class Reading:
    files: Mapping[Kind, Sequence[SourceFile]]
    options: ImportOptions
    progress: Progress
    report: ImportReport = field(default_factory=ImportReport)
    notes: list[str] = field(default_factory=list)
    language: str = ""

    def __post_init__(self) -> None:
        self.language = self.options.language and language_code(self.options.language)
        self._trees = {file.path.stem.lower(): file for file in self.of_kind(Kind.TREES)}

    def of_kind(self, *kinds: Kind) -> list[SourceFile]:
        return [file for kind in kinds for file in self.files.get(kind, ())]

    def each(self, items: Sequence[Item]) -> Iterator[Item]:
        """The items, with progress."""
        for done, item in enumerate(items):
            if done % (len(items) // 200 + 1) == 0:
                self.progress(done / len(items), f"Reading {self.report.format}")
            yield item

    def note(self, message: str) -> None:
        """Something that a reader of this corpus's scores should know."""
        if message not in self.notes:
            self.notes.append(message)

    def trees_of(self, document_id: str) -> list[Parse]:
        file = self._trees.get(document_id.lower())
        return list(read_trees(file.text(), file.name)) if file else []

    def settle_language(self, texts: Sequence[str]) -> None:
        if self.language:
            return
        self.language = infer_language(texts)
        if self.language == UNDETERMINED:
            self.report.warn(
                "The language is unknown, or the documents are in several. If there is just one, "
                "name it when you add the corpus."
            )

    def segmenter(self, texts: Sequence[str]) -> Segmenter:
        self.settle_language(texts)
        return segmenter_for(self.language, texts[:: len(texts) // 500 + 1])
