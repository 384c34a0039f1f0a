"""PDTB 3 and the PDTB Annotator: pipe-separated offsets beside a raw text of the same name."""

import re
from collections.abc import Sequence

from discdash.corpus.formats.drafts import Draft
from discdash.corpus.formats.offsets import (
    MarkedText,
    OffsetRelation,
    document_name,
    drafts_from,
    raw_files,
    raw_text,
)
from discdash.corpus.formats.reader_input import Reading
from discdash.corpus.formats.recognition import Kind
from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.formats.spans import character_spans
from discdash.corpus.report import Place
from discdash.corpus.splits import split_in_path

FIELDS = 34  # some releases add more at the end
_FIRST_FIELDS = 27  # the Annotator's first version, which BioDRB used, ends before adjudication
TYPE, CONNECTIVE_SPAN, CONNECTIVE, ARG1, ARG2, _ADJUDICATION = 0, 1, 7, 14, 20, 27
SENSES = (8, 9, 11, 12)
OFFSET, PROVENANCE = 31, 32
# These are written from a relation itself. The others, such as attribution, are only carried along.
_DERIVED = (TYPE, CONNECTIVE_SPAN, CONNECTIVE, ARG1, ARG2, OFFSET)
_HALF = re.compile(r"_(inter|intra)$")  # TED-MDB annotates some talks in two files


def read_standoff(reading: Reading) -> list[Draft]:
    raws = raw_files(reading)
    files = reading.of_kind(Kind.STANDOFF)
    present = {(file.path.parent, document_name(file)) for file in files}
    with_raw = sum(_HALF.sub("", name) in raws or name in raws for _, name in present)
    has_raw = 2 * with_raw >= len(present)
    texts: dict[tuple[object, str, str], MarkedText] = {}
    for file in files:
        name = document_name(file)
        whole = _HALF.sub("", name)
        marks = read_marks(file, reading)
        if whole != name and (file.path.parent, whole) in present:
            for mark in marks:
                reading.report.skip("also in the file of the whole document", mark.place)
            continue
        candidates = raws.get(name) or raws.get(whole) or ()
        if not candidates and has_raw:
            for mark in marks:
                reading.report.skip("raw text missing", mark.place)
            continue
        raw = _nearest(candidates, file)
        text = raw_text(raw, marks, reading)
        if "\r\n" in text:
            for mark in marks:
                mark.source_fields = tuple(_without_crlf(x, text) for x in mark.source_fields)
        fresh = MarkedText(whole, Place(file.name), [], text, split_in_path(file.path.parent))
        texts.setdefault((file.path.parent, whole, text), fresh).marks.extend(marks)
    return drafts_from(list(texts.values()), reading)


def _without_crlf(field: str, text: str) -> str:
    """The field's spans as they are in an export, whose line ends are one character."""

    def moved(match: re.Match[str]) -> str:
        return str(int(match[0]) - text.count("\r\n", 0, int(match[0])))

    return re.sub(r"\d{1,9}(?=\.\.)|(?<=\.\.)\d{1,9}", moved, field)


def _nearest(candidates: Sequence[SourceFile], file: SourceFile) -> SourceFile:
    if not candidates:
        raise Place(file.name).error(
            "these relations point into a raw text, which is missing",
            f"Give the folder or zip that also holds raw/.../{file.path.name}.",
        )
    return max(candidates, key=lambda each: len(set(each.path.parts) & set(file.path.parts)))


def read_marks(file: SourceFile, reading: Reading) -> list[OffsetRelation]:
    marks = []
    for number, line in enumerate(file.lines(), 1):
        if not line.strip("| \t"):
            continue
        with reading.row(place := Place(file.name, number)):
            if mark := _mark([field.strip() for field in line.split("|")], place, reading):
                marks.append(mark)
    return marks


def _mark(fields: list[str], place: Place, reading: Reading) -> OffsetRelation | None:
    if len(fields) < _FIRST_FIELDS:
        raise place.defect(
            "wrong number of fields",
            f"{len(fields)} fields, but PDTB 3 standoff has {FIELDS}",
            "Keep the empty fields, also at the end of the line.",
        )
    if len(fields) == _FIRST_FIELDS:
        reading.pdtb_share = 0.9  # BioDRB's own senses share Temporal with the PDTB's
    elif fields[_ADJUDICATION].lower() == "rejected":
        reading.report.skip("rejected in adjudication", place)
        return None
    return mark_of(fields, place)


def mark_of(fields: Sequence[str], place: Place) -> OffsetRelation:
    parts = [character_spans(fields[at], place) for at in (ARG1, ARG2, CONNECTIVE_SPAN)]
    senses = [fields[at] for at in SENSES]
    carried = tuple(
        f"{at}={value}" for at, value in enumerate(fields[:FIELDS]) if value and at not in _DERIVED
    )
    return OffsetRelation(
        place, fields[TYPE], senses, fields[CONNECTIVE], parts, source_fields=carried
    )
