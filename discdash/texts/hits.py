"""The relations that a search finds in an index, read a page at a time or written as a table."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from typing import IO, Any

import numpy as np
import pandas as pd

from discdash.corpus.concordance import COLUMNS, ORDERS, in_text_order, own_column, row_of
from discdash.corpus.groups import GROUP
from discdash.corpus.model import Corpus
from discdash.corpus.predicted import predicted_by
from discdash.corpus.search import Hit, Query
from discdash.corpus.senses import falls_under, find_sense, find_type
from discdash.errors import DiscdashError, require_choice
from discdash.files.shell import shell_line
from discdash.files.spreadsheet import safe_csv, write_xlsx
from discdash.texts.index import RelationIndex

TABLES = (".csv", ".xlsx")
_ROWS_AT_ONCE = 2_000
_LONGEST_QUERY = 500


@dataclass(frozen=True)
class Hits:
    index: RelationIndex
    numbers: np.ndarray
    notes: tuple[str, ...] = ()  # why there may be fewer than the user expects

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[Hit]:
        """Quick in text order, since a document is unpacked whenever the text changes."""
        index, current, hits = self.index, -1, []
        for number in self.numbers:
            if (position := int(index.text_of[number])) != current:
                current, hits = position, in_text_order(index.document(position))
            yield hits[number - index.starts[position]]

    def __getitem__(self, part: slice) -> "Hits":
        return replace(self, numbers=self.numbers[part])

    def sorted(self, order: str) -> "Hits":
        """`order` is one of `ORDERS`, or "text", which is the order that hits are found in."""
        require_choice("order", order, ("text", *ORDERS))
        if order == "text":
            return self
        places = self.index.ranks(order)[self.numbers]
        return replace(self, numbers=self.numbers[np.argsort(places)])

    @property
    def own_columns(self) -> list[str]:
        """The user's own columns for grouping the texts."""
        names = dict.fromkeys(name for text in self.index.texts for name in text.groups)
        return [name for name in names if name not in (GROUP, "split")]

    def rows(self) -> Iterator[dict[str, Any]]:
        """The rows are made in text order, so that each text is read once, and sorted on disk."""
        places = np.argsort(self.numbers)
        rows = (json.dumps(row_of(hit)) for hit in replace(self, numbers=self.numbers[places]))
        with closing(sqlite3.connect("")) as spool:
            spool.execute("CREATE TABLE rows (place INTEGER PRIMARY KEY, fields TEXT)")
            placed = zip(map(int, places), rows, strict=True)
            spool.executemany("INSERT INTO rows VALUES (?, ?)", placed)
            for (fields,) in spool.execute("SELECT fields FROM rows ORDER BY place"):
                yield json.loads(fields)

    def write(self, stream: IO[bytes], suffix: str) -> None:
        write_table(self.index.about, self.own_columns, self.rows(), stream, suffix)


def select(index: RelationIndex, texts: Iterable[bool], kinds: Iterable[bool]) -> Hits:
    """The relations of the chosen texts and kinds. Each of the index's has a flag."""
    chosen = np.fromiter(texts, bool)[index.text_of] & np.fromiter(kinds, bool)[index.kind_of]
    return Hits(index, np.flatnonzero(chosen))


def find(index: RelationIndex, query: Query) -> Hits:
    """In text order. A sense, type or group that cannot occur is refused, with the choices."""
    senses = {sense for kind in index.totals for sense in kind.senses}
    if query.sense:
        query = replace(query, sense=find_sense(query.sense, senses))
    if query.type:
        query = replace(query, type=find_type(query.type))
    if query.genre:
        groups = {name for text in index.texts for name in text.group_names}
        require_choice("group", query.genre, sorted(groups))
    if len(query.words) > _LONGEST_QUERY:
        raise DiscdashError(f"Search for at most {_LONGEST_QUERY} characters.")
    texts = [not query.genre or query.genre in text.group_names for text in index.texts]

    def matching(kinds: Iterable[bool]) -> Hits:
        hits = select(index, texts, kinds)
        if not query.words.strip():
            return hits
        return Hits(index, hits.numbers[index.containing(query.words)[hits.numbers]])

    notes = []
    if query.type and not any(kind.matches(Query(type=query.type)) for kind in index.totals):
        notes.append(f"This corpus has no relation of the type {query.type}.")
    if query.sense:
        coarser = {x for x in senses if falls_under(query.sense, x)}
        coarser -= {x for x in coarser if falls_under(x, query.sense)}
        any_sense = replace(query, sense="")
        if undecided := matching(x.sense in coarser and x.matches(any_sense) for x in index.kinds):
            level = query.sense.count(".") + 1
            notes.append(
                missing_level(index.about, len(undecided), level, "are not among the hits")
            )
        elif not any(falls_under(sense, query.sense) for sense in senses):
            notes.append(f"This corpus has no relation with the sense {query.sense}.")
    return replace(matching(kind.matches(query) for kind in index.kinds), notes=tuple(notes))


def missing_level(about: Corpus, relations: int, level: int, consequence: str) -> str:
    message = f"Relations whose senses lack level {level} {consequence}: {relations:,}."
    if not predicted_by(about):
        return message
    command = shell_line(["discdash", "corpus", "reanalyze", about.name])
    return f"{message} If earlier models analysed these texts, this adds the level: {command}"


def write_table(
    about: Corpus,
    own_columns: Iterable[str],
    rows: Iterable[dict[str, Any]],
    stream: IO[bytes],
    suffix: str,
) -> None:
    """Rows of `row_of`, as one of `TABLES`."""
    header = [*COLUMNS, *map(own_column, own_columns)]
    if credit := predicted_by(about):
        header.append("predicted_by")

    def cells(row: dict[str, Any]) -> list[Any]:
        credited = row | {"predicted_by": credit if row["origin"] == "predicted" else ""}
        return [credited.get(name) for name in header]

    lines = map(cells, rows)
    if suffix == ".xlsx":
        write_xlsx(header, lines, stream)
        return
    first_line = safe_csv(pd.DataFrame(columns=header))
    stream.write(first_line.encode("utf-8-sig"))  # Excel reads UTF-8 only after the mark
    while batch := list(islice(lines, _ROWS_AT_ONCE)):
        text = safe_csv(pd.DataFrame(batch, columns=header)).removeprefix(first_line)
        stream.write(text.encode(errors="replace"))
