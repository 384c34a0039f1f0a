"""Files of predictions as plain records, and the bookkeeping of matching them to a corpus."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from discdash.corpus.formats.conll2016_output import OutputRelation, output_relations
from discdash.corpus.formats.grids import read_grids
from discdash.corpus.formats.recognition import Kind, kind_of
from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.model import Corpus, Document
from discdash.corpus.report import Place
from discdash.errors import DiscdashError
from discdash.syntax.conllu import Block, read_conllu
from discdash.tasks.registry import TASKS, task_named

_ALIASES = {
    **dict.fromkeys(("doc_id", "docid", "document", "document_id"), "doc"),
    **dict.fromkeys(("pred", "prediction", "predicted_label", "predicted_sense"), "predicted"),
}
_DIRECTIONS = ("1<2", "1>2", "_")
_TRUTHS = {
    **dict.fromkeys(("true", "1", "1.0", "yes", "y", "t"), True),
    **dict.fromkeys(("false", "0", "0.0", "no", "n", "f"), False),
}


@dataclass(frozen=True)
class Record:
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

    def probability(self, column: str, default: float) -> float:
        if column not in self.cells:
            return default
        value = self.text(column)
        try:
            number = float(value.removesuffix("%").replace(",", ".")) / 100 ** value.endswith("%")
        except ValueError:
            number = -1
        if not 0 <= number <= 1:
            raise self.place.error(f"{column} is {value[:40]!r}", "Write a number from 0 to 1.")
        return number


@dataclass(frozen=True)
class PredictionFile:
    name: str
    task: str | None  # the one that its format or its columns are declared by
    records: Sequence[Record] = ()  # of a table or a .rels file
    blocks: Sequence[Block] = ()  # of a .conllu or .tok file
    relations: Sequence[OutputRelation] = ()  # of a system's output for CoNLL-2016


def read_prediction_file(file: SourceFile) -> PredictionFile:
    kind = kind_of(file)
    if kind is Kind.CONLLU:
        blocks = list(read_conllu(file.lines(), file.name))
        return PredictionFile(file.name, _task_writing("conllu"), blocks=blocks)
    if kind is Kind.CONLL_RELATIONS:
        return PredictionFile(file.name, _task_writing("json"), relations=output_relations(file))
    if kind not in (Kind.RELS, Kind.TEXT, Kind.WORKBOOK, Kind.JSON_TABLE):
        raise Place(file.name).error(
            "these are not predictions",
            "Give DISRPT's .rels, .conllu or .tok, CoNLL-2016's output, or a table.",
        )
    is_rels = kind is Kind.RELS and re.search(r"orig_label\s*\t\s*label", file.opening(), re.I)
    records = _rels_records(file) if is_rels else _table_records(file, kind)
    if not records:
        raise Place(file.name).error("there are no rows of predictions", columns_hint())
    return PredictionFile(file.name, _task_with(records[0].cells), records)


def _task_writing(extension: str) -> str | None:
    return next((name for name in TASKS if extension in task_named(name).formats), None)


def _task_with(columns: Collection[str]) -> str | None:
    """Of the tasks whose columns are all there, the one that asks for most."""
    fitting = [
        (len(wanted), name)
        for name in TASKS
        for wanted in task_named(name).import_columns
        if set(wanted) <= set(columns)
    ]
    return max(fitting, key=lambda pair: pair[0])[1] if fitting else None


def columns_hint() -> str:
    by_task = (
        f"for {task.title.lower()}, " + ", or else ".join(map(", ".join, task.import_columns))
        for task in map(task_named, TASKS)
        if task.import_columns
    )
    return f"Name the columns: {'; '.join(by_task)}. A run's CSV export is an example."


def _rels_records(file: SourceFile) -> list[Record]:
    """As for the official scorer, the prediction is the last column, in any dialect."""
    records = []
    for number, line in enumerate(file.lines(), 1):
        place, cells = Place(file.name, number), [each.strip() for each in line.split("\t")]
        while cells and not cells[-1]:
            cells.pop()
        if not cells or cells[-1].lower() == "label" and cells[0].lower() == "doc":
            continue
        # A row whose label is empty would pass for one of the next narrower dialect.
        if len(cells) not in (12, 13, 15) or len(cells) == 12 and cells[-3] not in _DIRECTIONS:
            raise place.error(
                f"{len(cells)} fields, but .rels has 12, 13 or 15",
                "Separate them with tabs, and put the predicted label in the last.",
            )
        named = dict(zip(("doc", "unit1_toks", "unit2_toks"), cells, strict=False))
        kind = cells[-3] if len(cells) > 12 else "_"
        records.append(Record(place, named | {"rel_type": kind, "predicted": cells[-1]}))
    return records


def _table_records(file: SourceFile, kind: Kind) -> list[Record]:
    records = []
    for grid in read_grids(file, kind, {}):
        header_line, header = grid.header
        names = [_column_name(cell) for cell in header]
        for name in {name for name in names if name and names.count(name) > 1}:
            raise Place(grid.name, header_line).error(f"two columns are {name}", "Keep one.")
        if not _task_with(names):
            found = ", ".join(filter(None, header))[:200]
            raise Place(grid.name, header_line).error(f"the columns are {found}", columns_hint())
        for line, cells in grid.rows:
            if any(cells[len(names) :]):
                raise Place(grid.name, line).error(
                    f"{len(cells)} cells under a header of {len(names)}",
                    "Put a cell that holds the separator in quotes.",
                )
            if cells != header:
                padded = zip(names, [*cells, *[""] * len(names)], strict=False)
                records.append(Record(Place(grid.name, line), dict(padded)))
    return records


def _column_name(cell: str) -> str:
    if per_label := re.fullmatch(r"(is:|p:|q:)(.*)", cell.casefold()):
        return per_label[1] + plain(per_label[2])
    name = re.sub(r"[\s-]+", "_", cell.casefold())
    return _ALIASES.get(name, name)


def as_field(text: str) -> str:
    """Tabs and line breaks are the only syntax that DISRPT's files have."""
    return " ".join(text.split()) or "_"


def plain(text: str) -> str:
    """Text apart from what spreadsheets change: case, spacing, and the guard before a formula."""
    return " ".join(text.split()).lstrip("'").casefold()


@dataclass
class Matching:
    """Which of the corpus's documents the files name, and what in them had to be ignored."""

    corpus: Corpus
    # The stored predictions on a split, of which a file may be a corrected export.
    stored: Callable[[str], Iterable[pd.DataFrame]] = lambda split: ()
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
            raise DiscdashError(
                f"{f'{places[0]}: neither this nor any other' if places else 'No'} document of the "
                f"predictions is in {self.corpus.name}, whose ids look like "
                f"{self.corpus.documents[0].id!r}. Choose the corpus that they are for."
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
