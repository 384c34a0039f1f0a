"""PDTB 2, as pipe-separated files or as `pdtb2.csv`, with raw text and trees where given."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from discdash.corpus.formats.drafts import Draft, DraftRelation
from discdash.corpus.formats.offsets import (
    MarkedText,
    OffsetRelation,
    drafts_from,
    raw_files,
    raw_text,
    text_from_quotes,
)
from discdash.corpus.formats.reader_input import Reading
from discdash.corpus.formats.recognition import Kind
from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.formats.spans import character_spans
from discdash.corpus.report import Place
from discdash.syntax.ptb import Parse

_PIPE_FIELDS = 48
# Where a pipe file has each of the columns that pdtb2.csv names.
_PIPE_COLUMNS = {
    "relation": 0, "section": 1, "filenumber": 2, "connhead": 8, "conn1": 9,
    "connective_spanlist": 3, "connective_gornlist": 4, "connective_rawtext": 5,
    "connheadsemclass1": 11, "connheadsemclass2": 12, "conn2semclass1": 13,
    "conn2semclass2": 14, "arg1_spanlist": 22, "arg1_gornlist": 23, "arg1_rawtext": 24,
    "arg2_spanlist": 32, "arg2_gornlist": 33, "arg2_rawtext": 34,
}  # fmt: skip
_SENSES = ("connheadsemclass1", "connheadsemclass2", "conn2semclass1", "conn2semclass2")
_WIDTH = "wrong number of fields"
_AS_DISTRIBUTED = "Use pdtb2.csv as it is distributed."
_PARTS = ("arg1", "arg2", "connective")


@dataclass
class _AddressedRelation:
    mark: OffsetRelation
    addresses: list[str]  # Gorn addresses of each part


def read_pdtb2(reading: Reading) -> list[Draft]:
    documents: dict[str, list[_AddressedRelation]] = {}
    pipes = reading.of_kind(Kind.PDTB2_PIPES)
    for file in pipes or reading.of_kind(Kind.PDTB2_CSV):
        for place, cells in _pipe_rows(file, reading) if pipes else _csv_rows(file, reading):
            with reading.row(place):
                row = _row(cells, place)
                name = f"wsj_{cells['section'].zfill(2)}{cells['filenumber'].zfill(2)}"
                documents.setdefault(name, []).append(row)
    raws = raw_files(reading)
    drafts, texts = [], []
    for name, rows in documents.items():
        marks = [row.mark for row in rows]
        if name in raws:
            text = raw_text(raws[name][0], marks, reading)
        elif parses := reading.trees_of(name):
            drafts.append(_from_trees(name, rows, parses, reading))
            continue
        else:
            text = text_from_quotes(marks, reading)
        texts.append(MarkedText(name, marks[0].place, marks, text, is_rebuilt=name not in raws))
    return sorted(drafts + drafts_from(texts, reading), key=lambda draft: draft.id)


def _pipe_rows(file: SourceFile, reading: Reading) -> Iterator[tuple[Place, dict[str, str]]]:
    for number, line in enumerate(file.lines(), 1):
        fields = line.split("|")
        if not line.strip("| \t"):
            continue
        if len(fields) < _PIPE_FIELDS or any(map(str.strip, fields[_PIPE_FIELDS:])):
            cause = f"{len(fields)} fields, but a PDTB 2 pipe line has {_PIPE_FIELDS}"
            remedy = "Keep the empty fields, and take any | out of the text."
            reading.set_aside(Place(file.name, number).defect(_WIDTH, cause, remedy))
            continue
        cells = {name: fields[at].strip() for name, at in _PIPE_COLUMNS.items()}
        yield Place(file.name, number), cells


def _csv_rows(file: SourceFile, reading: Reading) -> Iterator[tuple[Place, dict[str, str]]]:
    lines = file.lines()
    delimiter = max(",;\t", key="".join(lines[:1]).count)
    rows = csv.reader((line + "\n" for line in lines), delimiter=delimiter, strict=True)
    place = Place(file.name, 1)
    try:
        header = [name.strip().lower() for name in next(rows)]
        place = Place(file.name, rows.line_num + 1)
        for row in rows:
            if any(row) and len(row) != len(header):
                cause = f"{len(row)} fields under a header of {len(header)}"
                reading.set_aside(place.defect(_WIDTH, cause, _AS_DISTRIBUTED))
            elif any(row):
                cells = dict(zip(header, map(str.strip, row), strict=True))
                yield place, {name: cells.get(name, "") for name in _PIPE_COLUMNS}
            place = Place(file.name, rows.line_num + 1)
    except csv.Error as error:
        raise place.error(str(error), _AS_DISTRIBUTED) from None


def _row(cells: Mapping[str, str], place: Place) -> _AddressedRelation:
    mark = OffsetRelation(
        place,
        cells["relation"],
        [cells[name] for name in _SENSES],
        cells["connhead"] or cells["conn1"],
        [character_spans(cells[f"{part}_spanlist"], place) for part in _PARTS],
        [cells[f"{part}_rawtext"] for part in _PARTS],
    )
    return _AddressedRelation(mark, [cells[f"{part}_gornlist"] for part in _PARTS])


def _from_trees(
    name: str, rows: Sequence[_AddressedRelation], parses: list[Parse], reading: Reading
) -> Draft:
    draft = Draft(name, rows[0].mark.place, [each.sentence() for each in parses if each.forms])
    starts = [0]
    for parse in parses:
        starts.append(starts[-1] + len(parse.forms))

    def positions(addresses: str) -> list[int] | None:
        found = []
        for address in filter(None, addresses.replace(" ", "").split(";")):
            steps = address.split(",")
            if not all(step.isdecimal() and len(step) < 9 for step in steps):
                return None
            index, *path = map(int, steps)
            words = parses[index].words_at(path) if index < len(parses) else None
            if words is None:
                return None
            found += [starts[index] + at for at in words]
        return found

    for row in rows:
        mark = row.mark
        arg1, arg2, tokens = map(positions, row.addresses)
        if arg1 is None or arg2 is None or tokens is None:
            reading.report.skip("Gorn address outside the trees", mark.place)
        else:
            connective = mark.connective or mark.quotes[2].lower()
            draft.entries.append(
                DraftRelation(mark.place, mark.type, mark.senses, arg1, arg2, connective, tokens)
            )
    return draft
