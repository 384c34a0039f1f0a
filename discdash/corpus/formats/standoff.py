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

_FIELDS = 34  # some releases add more at the end
_TYPE, _CONNECTIVE_SPAN, _CONNECTIVE, _ARG1, _ARG2, _ADJUDICATION = 0, 1, 7, 14, 20, 27
_SENSES = (8, 9, 11, 12)
_HALF = re.compile(r"_(inter|intra)$")  # TED-MDB annotates some talks in two files


def read_standoff(reading: Reading) -> list[Draft]:
    raws = raw_files(reading)
    files = reading.of_kind(Kind.STANDOFF)
    present = {(file.path.parent, document_name(file)) for file in files}
    texts: dict[tuple[object, str, str], MarkedText] = {}
    for file in files:
        name = document_name(file)
        whole = _HALF.sub("", name)
        marks = _marks(file, reading)
        if whole != name and (file.path.parent, whole) in present:
            for mark in marks:
                reading.report.skip("also in the file of the whole document", mark.place)
            continue
        raw = _nearest(raws.get(name) or raws.get(whole) or (), file)
        text = raw_text(raw, marks, reading)
        fresh = MarkedText(whole, Place(file.name), [], text, split_in_path(file.path.parent))
        texts.setdefault((file.path.parent, whole, text), fresh).marks.extend(marks)
    return drafts_from(list(texts.values()), reading)


def _nearest(candidates: Sequence[SourceFile], file: SourceFile) -> SourceFile:
    if not candidates:
        raise Place(file.name).error(
            "these relations point into a raw text, which is missing",
            f"Give the folder or zip that also holds raw/.../{file.path.name}.",
        )
    return max(candidates, key=lambda each: len(set(each.path.parts) & set(file.path.parts)))


def _marks(file: SourceFile, reading: Reading) -> list[OffsetRelation]:
    marks = []
    for number, line in enumerate(file.lines(), 1):
        if not line.strip("| \t"):
            continue
        place = Place(file.name, number)
        fields = [field.strip() for field in line.split("|")]
        if len(fields) < _FIELDS - 2:  # the Annotator's first versions had no provenance or link
            raise place.error(
                f"{len(fields)} fields, but PDTB 3 standoff has {_FIELDS}",
                "Keep the empty fields, also at the end of the line.",
            )
        reading.report.read["relation"] += 1
        if fields[_ADJUDICATION].lower() == "rejected":
            reading.report.skip("rejected in adjudication", place)
            continue
        parts = [character_spans(fields[at], place) for at in (_ARG1, _ARG2, _CONNECTIVE_SPAN)]
        senses = [fields[at] for at in _SENSES]
        marks.append(OffsetRelation(place, fields[_TYPE], senses, fields[_CONNECTIVE], parts))
    return marks
