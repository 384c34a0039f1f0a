"""What a system hands to the scorer of CoNLL-2016: a JSON object per relation, by token index."""

import json
from typing import Any, NamedTuple

from discdash.corpus.formats.json_records import json_records
from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.model import Document, Relation
from discdash.corpus.report import Place
from discdash.corpus.senses import TYPES, pdtb_sense, type_name

_TYPES = {"altlex": "AltLex", "altlexc": "AltLex", "entrel": "EntRel", "norel": "NoRel"}
_REMEDY = "Give each relation DocID, Type, Sense, and Arg1, Arg2 and Connective with a TokenList."


class OutputRelation(NamedTuple):
    """A relation as read, unchecked: an argument may be empty or lie outside the document."""

    place: Place
    document: str
    type: str
    senses: tuple[str, ...]
    arg1: tuple[int, ...]
    arg2: tuple[int, ...]
    connective_tokens: tuple[int, ...]

    def require_within(self, document: Document) -> None:
        last = max(self.arg1 + self.arg2 + self.connective_tokens, default=0)
        if last >= len(document.forms):
            raise self.place.error(
                f"there is no token {last} in {document.id}, which has {len(document.forms):,}",
                "Count the corpus's tokens from 0 in each document.",
            )


def output_line(document: str, relation: Relation) -> str:
    kind = _TYPES.get(relation.type, relation.type.capitalize())
    arg1, arg2 = relation.roles
    record = {
        "DocID": document,
        "Type": kind,
        "Sense": list(relation.senses) or [kind],  # the scorer's sense of an EntRel is EntRel
        "Connective": {"TokenList": relation.connective_tokens, "RawText": relation.connective},
        "Arg1": {"TokenList": arg1},
        "Arg2": {"TokenList": arg2},
    }
    return json.dumps(record)


def output_relations(file: SourceFile) -> list[OutputRelation]:
    """Read a system's output, or gold relations, whose tokens are five numbers each."""
    return [_read(record, Place(file.name, line)) for line, record in json_records(file)]


def _read(record: dict[str, Any], place: Place) -> OutputRelation:
    for key in ("DocID", "Type", "Sense", "Arg1", "Arg2"):
        if key not in record:
            raise place.error(f"there is no {key}", _REMEDY)
    arg1, arg2 = (_tokens(record[key], key, place) for key in ("Arg1", "Arg2"))
    connective = record.get("Connective") or {"TokenList": []}
    tokens = _tokens(connective, "Connective", place)
    kind, written = type_name(str(record["Type"])), record["Sense"]
    if kind not in (*TYPES, "unknown"):
        raise place.error(
            f"the Type is {record['Type']!r:.40}", "Write Explicit, Implicit, AltLex or EntRel."
        )
    listed = [written] if isinstance(written, str) else written
    if not isinstance(listed, list) or not all(isinstance(sense, str) for sense in listed):
        raise place.error("Sense is not a list of names", 'Write it as ["Contingency.Cause"].')
    senses = tuple(pdtb_sense(each) or each.strip() for each in listed if type_name(each) != kind)
    return OutputRelation(place, str(record["DocID"]), kind, senses, arg1, arg2, tokens)


def _tokens(part: Any, key: str, place: Place) -> tuple[int, ...]:
    listed = part.get("TokenList") if isinstance(part, dict) else None
    if not isinstance(listed, list):
        raise place.error(f"{key} has no TokenList", _REMEDY)
    tokens = [each[2] if isinstance(each, list) and len(each) == 5 else each for each in listed]
    if not all(type(token) is int and token >= 0 for token in tokens):
        raise place.error(
            f"the TokenList of {key} holds something other than positions",
            "Write whole numbers from 0.",
        )
    return tuple(sorted(set(tokens)))
