"""Files of predictions as plain records, and the bookkeeping of matching them to a corpus."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from discdash.corpus.formats.conll2016_output import OutputRelation
from discdash.corpus.model import Corpus, Document
from discdash.corpus.report import Place
from discdash.errors import DiscdashError
from discdash.syntax.conllu import ConlluSentence

_TRUTHS = {
    **dict.fromkeys(("true", "1", "1.0", "yes", "y", "t"), True),
    **dict.fromkeys(("false", "0", "0.0", "no", "n", "f"), False),
}


@dataclass(frozen=True)
class PredictionRow:
    """A row by its columns' names, in lower case."""

    place: Place
    cells: dict[str, str]

    def text(self, column: str) -> str:
        if not (value := self.cells.get(column, "")):
            raise self.place.error(f"the column {column} is empty", "Fill it in.")
        return value

    def integer(self, column: str) -> int:
        value = self.text(column).lstrip("'").replace("−", "-")
        if not (match := re.fullmatch(r"([-+]?\d{1,9})(?:[.,]0{1,2})?", value)):
            raise self.place.error(f"{column} is {value[:40]!r}", "Write a plain whole number.")
        return int(match[1])

    def truth(self, column: str, default: bool) -> bool:
        if column not in self.cells:
            return default
        if (value := self.text(column).casefold()) not in _TRUTHS:
            raise self.place.error(f"{column} is {value[:40]!r}", "Write true or false, 1 or 0.")
        return _TRUTHS[value]

    def differs(self, column: str, other: str) -> bool:
        """Whether two cells say different things, however a spreadsheet has spelled them."""
        first, second = plain(self.cells[column]), plain(self.cells[other])
        return _TRUTHS.get(first, first) != _TRUTHS.get(second, second)

    def probability(self, column: str, default: float) -> float:
        if column not in self.cells:
            return default
        value = self.text(column)
        try:
            number = float(value.removesuffix("%").replace(",", "."))
        except ValueError:
            number = -1
        if value.endswith("%"):
            number /= 100
        if not 0 <= number <= 1:
            raise self.place.error(f"{column} is {value[:40]!r}", "Write a number from 0 to 1.")
        return number


@dataclass(frozen=True)
class PredictionFile:
    name: str
    task: str | None  # told from the format or the columns
    records: Sequence[PredictionRow] = ()  # of a table or a .rels file
    blocks: Sequence[ConlluSentence] = ()  # of a .conllu or .tok file
    relations: Sequence[OutputRelation] = ()  # of a system's output for CoNLL-2016


def plain(text: str) -> str:
    """Normalize what spreadsheets change: case, spacing, and the apostrophe before a formula."""
    return " ".join(text.split()).lstrip("'").casefold()


@dataclass
class Matching:
    """Which of the corpus's documents the files name, and what in them had to be ignored."""

    corpus: Corpus
    named: dict[str, Place] = field(default_factory=dict)
    ignored: dict[str, list[Place]] = field(default_factory=lambda: defaultdict(list))
    notes: list[str] = field(default_factory=list)

    @cached_property
    def _loosely(self) -> dict[str, list[Document]]:
        found = defaultdict(list)
        for document in self.corpus.documents:
            found[plain(document.id).lstrip("0")].append(document)
        return found

    def document(self, name: str, place: Place) -> Document | None:
        exact = self.corpus.by_id.get(name)
        fitting = [exact] if exact else self._loosely.get(plain(name).lstrip("0"), [])
        if len(fitting) != 1:
            self.ignore(f"the document is not in {self.corpus.name}", place)
            return None
        self.named.setdefault(fitting[0].id, place)
        return fitting[0]

    def ignore(self, reason: str, place: Place) -> None:
        self.ignored[reason].append(place)

    def splits(self) -> dict[str, list[Document]]:
        """The splits that the files touch, each with all of its documents."""
        if not self.named:
            places = [place for each in self.ignored.values() for place in each]
            subject = f"{places[0]}: neither this nor any other" if places else "No"
            raise DiscdashError(
                f"{subject} document of the predictions is in {self.corpus.name}, whose ids look "
                f"like {self.corpus.documents[0].id!r}. Choose the corpus that they are for."
            )
        touched = {self.corpus.by_id[name].split for name in self.named}
        return {name: self.corpus.split(name) for name in self.corpus.splits if name in touched}

    def first_place(self, split: str) -> Place:
        by_id = self.corpus.by_id
        return next(place for name, place in self.named.items() if by_id[name].split == split)

    def warnings(self) -> list[str]:
        return self.notes + [
            f"{places[0]}: {reason}. Ignored, {len(places):,} in all."
            for reason, places in self.ignored.items()
        ]
