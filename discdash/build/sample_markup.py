"""The sample corpus's mark-up, which data/sample/README.md describes."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Protocol

from discdash.corpus.model import Corpus, Document, Relation, Span
from discdash.corpus.serialization import make_corpus
from discdash.errors import DiscdashError, require_choice
from discdash.files.decoding import decode_text
from discdash.progress import Progress, silent
from discdash.syntax.sentence import Sentence

SENSES = {
    "Synchronous": "Temporal.Synchronous",
    "Precedence": "Temporal.Asynchronous.Precedence",
    "Succession": "Temporal.Asynchronous.Succession",
    "Reason": "Contingency.Cause.Reason",
    "Result": "Contingency.Cause.Result",
    "Condition": "Contingency.Condition",
    "Negative-condition": "Contingency.Negative-condition",
    "Purpose": "Contingency.Purpose",
    "Concession": "Comparison.Concession",
    "Contrast": "Comparison.Contrast",
    "Similarity": "Comparison.Similarity",
    "Conjunction": "Expansion.Conjunction",
    "Detail": "Expansion.Level-of-detail",
    "Disjunction": "Expansion.Disjunction",
    "Equivalence": "Expansion.Equivalence",
    "Exception": "Expansion.Exception",
    "Instantiation": "Expansion.Instantiation",
    "Manner": "Expansion.Manner",
    "Substitution": "Expansion.Substitution",
}
"""A mark names a sense by one word; this is its path in the PDTB 3 hierarchy."""

NOTES = (
    "The sample corpus is model-written and model-labelled.",
    "Its syntax is the shipped parser's output, not gold.",
    "Its scores only illustrate; use GUM or your own corpus for results.",
)

_HEADER = ("genre", "split")
_SPLITS = ("train", "dev", "test")
_MARK = re.compile(r"\[([^][{}|]*)\] *|\{([<>+]?)([^][{}|]*)\}|\| *|[][{}]")
_KINDS = {"": "between", "<": "inside", ">": "fronted", "+": "close"}


class Syntax(Protocol):
    """What compiling needs of a parser."""

    def segment(self, text: str) -> list[list[Span]]: ...

    def parse_tokens(self, sentences: list[Sequence[str]], /) -> list[Sentence]: ...


@dataclass(frozen=True)
class Annotation:
    """`start` and `end` count characters of the plain sentence; a bar or `[...]` covers none."""

    kind: str  # implicit, between, inside, fronted or close
    start: int
    end: int
    connective: str = ""
    sense: str = ""


@dataclass(frozen=True)
class Line:
    place: str  # file and line, for messages
    text: str
    marks: tuple[Annotation, ...]


@dataclass(frozen=True)
class MarkedText:
    id: str
    genre: str
    split: str
    lines: tuple[Line, ...]


def read_texts(folder: Path) -> list[MarkedText]:
    paths = sorted(folder.glob("*.txt"))
    if not paths:
        raise DiscdashError(f"{folder}: no .txt files here. Name a folder of marked-up texts.")
    return [read_text(path) for path in paths]


def read_text(path: Path) -> MarkedText:
    header: dict[str, str] = {}
    lines = []
    content = unicodedata.normalize("NFC", decode_text(path.read_bytes(), str(path)))
    for number, raw in enumerate(re.split(r"\r\n?|\n", content), 1):
        source, place = " ".join(raw.split()), f"{path}, line {number}"
        if not source:
            continue
        try:
            if len(header) < len(_HEADER):
                header.update([_header_field(source, header)])
            else:
                lines.append(Line(place, *_read_sentence(source)))
        except DiscdashError as error:
            raise DiscdashError(f"{place}: {error}") from None
    if not lines:
        raise DiscdashError(f"{path}: no sentences. Write one a line, below genre and split.")
    return MarkedText(path.stem, header["genre"], header["split"], tuple(lines))


def _header_field(source: str, seen: dict[str, str]) -> tuple[str, str]:
    key, _, value = (part.strip() for part in source.lower().partition(":"))
    missing = [name for name in _HEADER if name not in seen]
    if key not in missing or not value:
        raise DiscdashError(f"Expected '{missing[0]}: ...' before the first sentence.")
    if key == "split":
        require_choice("split", value, _SPLITS)
    return key, value


def _read_sentence(source: str) -> tuple[str, tuple[Annotation, ...]]:
    text, marks, done = "", [], 0
    for match in _MARK.finditer(source):
        text += source[done : match.start()]
        done, start = match.end(), len(text)
        inserted, sign, written = match.groups()
        if inserted is not None:
            marks.append(Annotation("implicit", start, start, *_connective_and_sense(inserted)))
        elif written is not None:
            words, sense = (written.strip(), "") if sign == "+" else _connective_and_sense(written)
            if "/" in words or not words:
                raise DiscdashError(
                    f"Write {match[0]} as {{+words}}; the first piece has the sense."
                )
            text += words
            marks.append(Annotation(_KINDS[sign], start, len(text), words.lower(), sense))
        elif match[0].startswith("|"):
            marks.append(Annotation("close", start, start))
        else:
            raise DiscdashError(f"Unmatched {match[0]!r}. Marks come in pairs and do not nest.")
    text = (text + source[done:]).rstrip()
    if not text:
        raise DiscdashError("A mark with no sentence. Put it on the line of its second argument.")
    return text, tuple(marks)


def _connective_and_sense(content: str) -> tuple[str, str]:
    connective, _, sense = (part.strip() for part in content.partition("/"))
    if not connective or not sense:
        raise DiscdashError(f"Write {content!r} as connective/Sense, such as because/Reason.")
    require_choice("sense", sense, SENSES)
    return connective, SENSES[sense]


def compile_sample(texts: list[MarkedText], parser: Syntax, progress: Progress = silent) -> Corpus:
    documents = []
    for done, text in enumerate(texts):
        progress(done / len(texts), f"Parsing {text.id}")
        documents.append(compile_text(text, parser))
    return make_corpus("sample", documents, notes=NOTES)


def compile_text(text: MarkedText, parser: Syntax) -> Document:
    """Tokenise and parse each line as one sentence, and turn its marks into relations."""
    tokens = [_tokenize(line, parser) for line in text.lines]
    forms: list[Sequence[str]] = [
        [line.text[start:end] for start, end in spans]
        for line, spans in zip(text.lines, tokens, strict=True)
    ]
    sentences: list[Sentence] = []
    relations: list[Relation] = []
    connectives: list[Span] = []
    previous = range(0)
    for line, spans, parsed in zip(text.lines, tokens, parser.parse_tokens(forms), strict=True):
        glued = (at for at, (one, other) in enumerate(pairwise(spans)) if one[1] == other[0])
        sentences.append(replace(parsed, glued=frozenset(glued)))
        current = range(previous.stop, previous.stop + len(spans))
        marks = [_in_tokens(mark, spans, current.start) for mark in line.marks]
        try:
            relations.extend(_relations(marks, previous, current))
        except DiscdashError as error:
            raise DiscdashError(f"{line.place}: {error}") from None
        connectives.extend((mark.start, mark.end) for mark in marks if mark.start < mark.end)
        previous = current
    return Document(
        text.id, text.split, tuple(sentences), tuple(relations), tuple(connectives), text.genre
    )


def _tokenize(line: Line, parser: Syntax) -> list[Span]:
    """The parser's tokens, cut further wherever a mark falls inside one."""
    cuts = sorted({cut for mark in line.marks for cut in (mark.start, mark.end)})
    return [
        piece
        for sentence in parser.segment(line.text)
        for start, end in sentence
        for piece in pairwise([start, *(cut for cut in cuts if start < cut < end), end])
    ]


def _in_tokens(mark: Annotation, spans: list[Span], offset: int) -> Annotation:
    start, end = (sum(first < cut for first, _ in spans) for cut in (mark.start, mark.end))
    return replace(mark, start=offset + start, end=offset + end)


def _relations(marks: list[Annotation], previous: range, sentence: range) -> Iterator[Relation]:
    clauses = _fronted_clauses(marks)
    # Arguments of the latest mark in each clause, which a {<...} further on shares.
    latest: dict[range, tuple[range, range]] = {}
    for at, mark in enumerate(marks):
        if mark.kind == "close":
            continue
        around = (
            range(marks[first].end, marks[last].start)
            for first, last in reversed(clauses.items())
            if first < at < last
        )
        scope = next(around, sentence)
        pieces = [mark]
        if mark.kind == "fronted":
            close = marks[clauses[at]]
            pieces.append(close)
            arguments = range(mark.end, close.start), range(close.end, scope.stop)
        elif mark.kind == "inside":
            arguments = latest.get(scope, (previous, sentence))
        else:
            connective_words = {word for other in marks for word in range(other.start, other.end)}
            before = range(scope.start, mark.start)
            opens = set(before) <= connective_words
            arguments = latest[scope] = previous if opens else before, range(mark.end, scope.stop)
        yield _relation(pieces, *arguments)


def _fronted_clauses(marks: list[Annotation]) -> dict[int, int]:
    """The index of the mark that closes each `{>...}`, outer clauses first."""
    waiting, clauses = [], {}
    for at, mark in enumerate(marks):
        if mark.kind == "fronted":
            waiting.append(at)
        elif mark.kind == "close":
            if not waiting:
                raise DiscdashError("A | or {+...} closes nothing. Open the clause with {>...}.")
            clauses[waiting.pop()] = at
    if waiting:
        name = marks[waiting[-1]].connective
        raise DiscdashError(f"The clause after {name!r} never ends. Close it with | or {{+...}}.")
    return dict(sorted(clauses.items()))


def _relation(pieces: list[Annotation], first: range, second: range) -> Relation:
    mark = pieces[0]
    own = tuple(word for piece in pieces for word in range(piece.start, piece.end))
    arg1, arg2 = (tuple(word for word in side if word not in own) for side in (first, second))
    if not arg1 or not arg2:
        side = "second" if arg1 else "first"
        raise DiscdashError(f"{mark.connective!r} has no {side} argument. Move or remove the mark.")
    connective = " ".join(piece.connective for piece in pieces if piece.connective)
    kind = "implicit" if mark.kind == "implicit" else "explicit"
    return Relation(kind, (mark.sense,), arg1, arg2, connective, own, mark.kind == "fronted")
