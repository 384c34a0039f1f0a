"""What a reader works with: the recognised files, the user's options and the report."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from discdash.corpus.formats.options import ImportOptions
from discdash.corpus.formats.recognition import Kind
from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.formats.tokenizing import Segmenter, segmenter_for
from discdash.corpus.language import UNDETERMINED, infer_language, language_code
from discdash.corpus.report import Defect, ImportReport, Place
from discdash.errors import DiscdashError
from discdash.progress import Progress
from discdash.syntax.ptb import Parse, read_trees

Item = TypeVar("Item")


@dataclass
class Reading:
    files: Mapping[Kind, Sequence[SourceFile]]
    options: ImportOptions
    progress: Progress
    report: ImportReport = field(default_factory=ImportReport)
    notes: list[str] = field(default_factory=list)
    language: str = ""
    has_shared_labels: bool = False
    pdtb_share: float = 0.5  # of PDTB senses, below which the labels are a set of their own

    def __post_init__(self) -> None:
        self.language = self.options.language and language_code(self.options.language)
        self._trees = {file.path.stem.lower(): file for file in self.of_kind(Kind.TREES)}
        self._rows: Counter[str] = Counter()
        self._defects: dict[str, list[Defect]] = {}

    @contextmanager
    def row(self, place: Place) -> Iterator[None]:
        """Count a relation as read. If reading it meets a defect, it alone is set aside."""
        try:
            yield
        except Defect as defect:
            self.set_aside(defect)
        else:
            self.report.read["relation"] += 1
            self._rows[place.file] += 1

    def set_aside(self, defect: Defect) -> None:
        self.report.read["relation"] += 1
        self.report.skip(defect.kind, defect.place)
        self._defects.setdefault(defect.place.file, []).append(defect)

    def account_for_defects(self) -> None:
        """Refuse a file that is mostly defects, and explain the first defect of each kind."""
        first_of: dict[str, Defect] = {}
        for file, defects in self._defects.items():
            if len(defects) > self._rows[file]:
                total = len(defects) + self._rows[file]
                share = f" Most of this file is malformed: {len(defects):,} of {total:,} rows."
                raise DiscdashError(f"{defects[0]}{share}" if total > 1 else str(defects[0]))
            for defect in defects:
                first_of.setdefault(defect.kind, defect)
        counts = self.report.by_reason()
        for kind, defect in first_of.items():
            self.report.warn(f"Rows set aside, {kind} ({counts[kind]:,}). The first: {defect}")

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
        try:
            return list(read_trees(file.text(), file.name)) if file else []
        except DiscdashError as error:
            self.report.flaw("Files of malformed trees, left out", error)
            return []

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
