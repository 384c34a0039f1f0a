"""The CoNLL-2015 and 2016 shared tasks: relations as JSON Lines, parses as one JSON object."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from discdash.corpus.formats.alignment import Tokenized, paragraph_starts
from discdash.corpus.formats.drafts import Draft, DraftRelation
from discdash.corpus.formats.json_records import json_records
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
from discdash.corpus.model import Span
from discdash.corpus.report import Place
from discdash.corpus.splits import split_in_path
from discdash.errors import DiscdashError
from discdash.syntax.conllu import without_cycles
from discdash.syntax.ptb import read_trees, unescape
from discdash.syntax.sentence import ROOT, Sentence

_MALFORMED = (LookupError, TypeError, ValueError, AttributeError)
_REMEDY = "Use the shared task's layout, described in docs/formats.md."


def read_conll2016(reading: Reading) -> list[Draft]:
    files = reading.of_kind(Kind.CONLL_RELATIONS)
    labelled = {file.path.parent for file in files if "no-senses" not in file.path.name}
    raws = raw_files(reading)
    drafts: list[Draft] = []
    texts: list[MarkedText] = []
    for file in files:
        if "no-senses" in file.path.name and file.path.parent in labelled:
            continue
        parses = _parses_beside(file, reading)
        split = split_in_path(file.path)
        for name, relations in _relations(file, reading).items():
            marks = [mark for mark, _ in relations]
            raw = raws.get(name)
            if name in parses:
                sentences, offsets = parses[name]
                entries = [entry for _, entry in relations]
                drafts.append(Draft(name, marks[0].place, sentences, entries, split=split))
                if raw:
                    _add_text(drafts[-1], raw[0], offsets)
                continue
            text = raw_text(raw[0], marks, reading) if raw else text_from_quotes(marks, reading)
            texts.append(MarkedText(name, marks[0].place, marks, text, split, is_rebuilt=not raw))
    return drafts + drafts_from(texts, reading)


def _add_text(draft: Draft, raw: SourceFile, offsets: list[Span]) -> None:
    """Parses have no paragraphs; the raw text has, if the parses' offsets fit it."""
    text = raw.text()
    fitting = sum(text[a:b] == form for (a, b), form in zip(offsets, draft.forms(), strict=True))
    if offsets and fitting >= 0.8 * len(offsets):
        draft.text, draft.offsets = text, offsets
        draft.paragraph_starts = paragraph_starts(text, draft.sentences, offsets)


def _relations(
    file: SourceFile, reading: Reading
) -> dict[str, list[tuple[OffsetRelation, DraftRelation]]]:
    """Each relation both by characters and by tokens, for use without parses and with them."""
    found: dict[str, list[tuple[OffsetRelation, DraftRelation]]] = {}
    for line, record in json_records(file, reading.set_aside):
        with reading.row(place := Place(file.name, line)):
            try:
                name, relation = str(record["DocID"]), _relation(record, place)
            except _MALFORMED as error:
                cause = f"not a relation ({_fault(error)})"
                raise place.defect("malformed relation", cause, _REMEDY) from None
            found.setdefault(name, []).append(relation)
    return found


def _relation(record: dict[str, Any], place: Place) -> tuple[OffsetRelation, DraftRelation]:
    kind = str(record["Type"]) or "unknown"
    written = record["Sense"]
    senses = [written] if isinstance(written, str) else [str(sense) for sense in written]
    parts = [record["Arg1"], record["Arg2"], record.get("Connective") or {}]
    connective = str(parts[2].get("RawText", "")).lower()
    if kind.lower() == "implicit":  # its RawText is the inserted connective
        parts[2] = {}
    arg1, arg2, tokens = (
        # A gold token is five numbers; a system's is just its index in the document.
        [int(token[2] if isinstance(token, list) else token) for token in part.get("TokenList", ())]
        for part in parts
    )
    spans = [
        [(max(int(start), 0), int(end)) for start, end in part.get("CharacterSpanList", ())]
        for part in parts
    ]
    quotes = [str(part.get("RawText", "")) for part in parts]
    return (
        OffsetRelation(place, kind, senses, connective, spans, quotes),
        DraftRelation(place, kind, senses, arg1, arg2, connective, tokens),
    )


def _parses_beside(relations: SourceFile, reading: Reading) -> dict[str, Tokenized]:
    files = reading.of_kind(Kind.CONLL_PARSES)
    beside = [file for file in files if file.path.parent == relations.path.parent] or files
    return {name: parsed for file in beside for name, parsed in _parses(file, reading)}


def _parses(file: SourceFile, reading: Reading) -> Iterator[tuple[str, Tokenized]]:
    try:
        documents = list(json.loads(file.text()).items())
    except json.JSONDecodeError as error:
        raise Place(file.name, error.lineno).error(f"not JSON ({error.msg})", _REMEDY) from None
    except (AttributeError, RecursionError, ValueError):
        raise Place(file.name, 1).error("not an object of documents", _REMEDY) from None
    for name, document in reading.each(documents):
        try:
            written = [each for each in document["sentences"] if each["words"]]
            sentences = [_sentence(each, f"{file.name}, {name}", reading) for each in written]
            offsets = [
                (int(word.get("CharacterOffsetBegin", 0)), int(word.get("CharacterOffsetEnd", 0)))
                for each in written
                for _, word in each["words"]
            ]
            yield name, (sentences, offsets)
        except _MALFORMED as error:
            instance = f"{file.name}, {name} ({_fault(error)})"
            reading.report.flaw("Documents whose parses are malformed, and were left out", instance)


def _sentence(parsed: dict[str, Any], source: str, reading: Reading) -> Sentence:
    # Each word's `Linkers` names the gold relations that it is in, and is never read.
    forms = tuple(unescape(str(form)) for form, _ in parsed["words"])
    records = [record for _, record in parsed["words"]]
    try:
        trees = list(read_trees(parsed.get("parsetree", ""), source))
    except DiscdashError:
        trees = []
        reading.report.flaw("Broken constituent trees, set aside", source)
    fits = len(trees) == 1 and len(trees[0].forms) == len(forms)
    ends = [record.get("CharacterOffsetEnd", -1) for record in records]
    starts = [record.get("CharacterOffsetBegin") for record in records[1:]]
    heads, deprels = _arcs(parsed.get("dependencies", ()), len(forms))
    return Sentence(
        forms=forms,
        xpos=tuple(str(record.get("PartOfSpeech", "_")) for record in records),
        heads=heads,
        deprels=deprels,
        brackets=trees[0].brackets if fits else None,
        glued=frozenset(at for at, start in enumerate(starts) if start == ends[at]),
    )


def _arcs(triples: Sequence[Sequence[str]], length: int) -> tuple[tuple[int, ...], tuple[str, ...]]:
    heads, deprels = [ROOT] * length, ["dep"] * length
    for relation, *ends in reversed(triples):  # so that a word's first arc is the one that stays
        # Words hold hyphens too, and a collapsed arc's copy of a word ends in a prime.
        head, dependent = (int(end.rpartition("-")[2].rstrip("'")) - 1 for end in ends)
        if 0 <= dependent < length and ROOT <= head < length:
            heads[dependent], deprels[dependent] = head, str(relation)
    return without_cycles(heads), tuple(deprels)


def _fault(error: Exception) -> str:
    return f"no key {error}" if isinstance(error, KeyError) else "a value has the wrong shape"
