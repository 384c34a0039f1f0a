"""A corpus as one versioned file: gzipped JSON Lines of a header, the documents and the report.

Each layer is one column over the whole corpus, as codes into a list of its distinct values.
That loads fast, and equal words share one string in memory. A corpus that is written as it is
made comes in parts of a few documents, each a line with columns of its own.
"""

import base64
import gzip
import hashlib
import json
import shutil
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from io import BufferedIOBase
from itertools import accumulate, chain, islice, pairwise, repeat, starmap
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from discdash.collector import collector_paused
from discdash.corpus.model import Corpus, Decision, Document, LeftOut, Relation, Verdict
from discdash.errors import DiscdashError
from discdash.files.storage import atomic, digest_of
from discdash.syntax.sentence import Sentence

FORMAT = "discdash-corpus"
VERSION = 2  # adds parts, and columns to group by; a corpus that has neither is written as 1
_TOKENS_IN_A_PART = 20_000
_LAYERS = ("forms", "lemmas", "upos", "xpos", "heads", "deprels")
# The optional fields of a relation, in the order that its class has them.
_OF_RELATIONS = (
    "arg2_first", "probabilities", "origin", "connective_inferred",
    "confidence", "source_fields",
)  # fmt: skip


def make_corpus(
    name: str,
    documents: Iterable[Document],
    language: str = "en",
    notes: Iterable[str] = (),
    skipped: Mapping[str, int] | None = None,
    models: Mapping[str, Any] | None = None,
) -> Corpus:
    """A corpus with its digest, which covers the language and the documents.

    Runs know their corpus by it, so the optional layers, which a corpus may gain, are left out.
    """
    documents = tuple(documents)
    digest = hashlib.sha256(language.encode())
    for document in documents:
        digest.update(_digested(document))
    about = language, tuple(notes), dict(skipped or {}), dict(models or {})
    return Corpus(name, digest.hexdigest()[:16], documents, *about)


def write_corpus(corpus: Corpus, path: Path, report: Mapping[str, Any] | None = None) -> None:
    """Write atomically. The same corpus always gives the same bytes."""
    body = _encode_part(corpus.documents)
    version = VERSION if any(document.columns for document in corpus.documents) else 1
    header = _header(corpus, version, digest_of(body["optional"]))
    with atomic(path) as temporary, temporary.open("wb") as file:
        _append_lines(file, header, report, body)


def write_in_parts(
    documents: Iterable[Document],
    path: Path,
    about: Corpus,
    report: Callable[[], Mapping[str, Any] | None],
) -> None:
    """As `write_corpus`, with only a few of the documents in memory at a time.

    `about` gives the language, the notes, the skipped counts and the models.
    """
    digest, optional = hashlib.sha256(about.language.encode()), []
    with atomic(path) as temporary, TemporaryFile(dir=path.parent) as parts:
        for part in _in_parts(documents):
            for document in part:
                digest.update(_digested(document))
            _append_lines(parts, body := _encode_part(part))
            optional.append(digest_of(body["optional"]))
        about = replace(about, digest=digest.hexdigest()[:16])
        header = _header(about, VERSION, digest_of(optional)) | {"parts": len(optional)}
        with temporary.open("wb") as file:
            _append_lines(file, header, report())
            parts.seek(0)
            shutil.copyfileobj(parts, file)  # gzip's members read on as one stream


def _in_parts(documents: Iterable[Document]) -> Iterator[list[Document]]:
    part, tokens = [], 0
    for document in documents:
        part.append(document)
        if (tokens := tokens + document.sentence_starts[-1]) >= _TOKENS_IN_A_PART:
            yield part
            part, tokens = [], 0
    if part:
        yield part


def _digested(document: Document) -> bytes:
    sentences = [
        [*(getattr(each, layer) for layer in _LAYERS), each.brackets, sorted(each.glued)]
        for each in document.sentences
    ]
    return json.dumps([_encode_document(document), sentences]).encode()


def _header(corpus: Corpus, version: int, optional_digest: str) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": version,
        "digest": corpus.digest,
        "language": corpus.language,
        "notes": corpus.notes,
        "skipped": dict(corpus.skipped),
        "optional_digest": optional_digest,
        "models": dict(corpus.models),
    }


def _encode_part(documents: Sequence[Document]) -> dict[str, Any]:
    sentences = [sentence for document in documents for sentence in document.sentences]
    return {
        "documents": [_encode_document(document) for document in documents],
        "layers": [_encode_column([getattr(each, name) for each in sentences]) for name in _LAYERS],
        "brackets": [sentence.brackets for sentence in sentences],
        "glued": [sorted(sentence.glued) for sentence in sentences],
        "optional": [_encode_optional(document) for document in documents],
    }


def _append_lines(file: IO[bytes], *lines: object) -> None:
    with gzip.GzipFile("", "wb", compresslevel=4, fileobj=file, mtime=0) as stream:
        for line in lines:
            stream.write(json.dumps(line, separators=(",", ":")).encode() + b"\n")


def is_stored_corpus(path: Path) -> bool:
    try:
        with gzip.open(path, "rb") as stream:
            return FORMAT.encode() in stream.read(40)
    except (OSError, EOFError, zlib.error):
        return False


def is_whole(path: Path) -> bool:
    """Whether a stored corpus is there, and neither cut short nor altered."""
    if not is_stored_corpus(path):
        return False
    status = path.stat()
    return _passes_checksum(path, (status.st_ino, status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=64)
def _passes_checksum(path: Path, stamp: object) -> bool:
    try:
        with gzip.open(path, "rb") as stream:
            while stream.read(1 << 22):
                pass
    except (OSError, EOFError, zlib.error):
        return False
    return True


def read_header(path: Path) -> dict[str, Any]:
    """The digest, language, notes and skipped counts, without reading the documents."""
    with _opened(path) as (header, _):
        return header


def read_report(path: Path) -> dict[str, Any] | None:
    with _opened(path) as (_, stream):
        return json.loads(stream.readline())


def read_corpus(path: Path, name: str) -> Corpus:
    with _opened(path) as (header, stream), collector_paused():
        return _corpus(name, header, tuple(_documents(header, stream)))


def read_about(path: Path, name: str) -> Corpus:
    """The corpus without its documents, which `read_documents` gives."""
    with _opened(path) as (header, _):
        return _corpus(name, header, ())


def read_documents(path: Path) -> Iterator[Document]:
    """With one part of the file in memory at a time."""
    with _opened(path) as (header, stream):
        yield from _documents(header, stream)


def _corpus(name: str, header: dict[str, Any], documents: tuple[Document, ...]) -> Corpus:
    about = header["language"], tuple(header["notes"]), header["skipped"], header.get("models", {})
    return Corpus(name, header["digest"], documents, *about)


def _documents(header: dict[str, Any], stream: BufferedIOBase) -> Iterator[Document]:
    stream.readline()
    for _ in range(header.get("parts", 1)):
        yield from _decode_part(json.loads(stream.readline()))
    stream.read()  # gzip checks the last part's checksum only at its end


def _decode_part(body: dict[str, Any]) -> Iterator[Document]:
    columns = map(_decode_column, body["layers"])
    sentences = map(Sentence, *columns, body["brackets"], map(frozenset, body["glued"]))
    optional = body.get("optional") or repeat(None)
    return map(_decode_document, body["documents"], optional, repeat(sentences))


def pack_document(document: Document) -> bytes:
    """One document with all its layers, for a cache."""
    return zlib.compress(json.dumps(_encode_part([document])).encode(), 1)


def unpack_document(packed: bytes) -> Document:
    return next(_decode_part(json.loads(zlib.decompress(packed))))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[dict[str, Any], BufferedIOBase]]:
    try:
        with gzip.open(path, "rb") as stream:
            header = json.loads(stream.readline(1 << 24))
            if header["format"] != FORMAT:
                raise ValueError(header["format"])
            if header["version"] > VERSION:
                raise DiscdashError(
                    f"{path} is in corpus format {header['version']}, and this discdash reads "
                    f"up to {VERSION}. Upgrade discdash."
                )
            yield header, stream
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, LookupError, TypeError) as error:
        raise DiscdashError(
            f"{path} is damaged, or is not a stored corpus. Remove the corpus and add it again."
        ) from error


def _code_type(distinct: int) -> str:
    return "B" if distinct <= 1 << 8 else "H" if distinct <= 1 << 16 else "I"


def _encode_column(rows: Sequence[tuple[Any, ...] | None]) -> dict[str, Any]:
    flat = list(chain.from_iterable(row for row in rows if row))
    code_of = {value: code for code, value in enumerate(dict.fromkeys(flat))}
    codes = struct.pack(f"<{len(flat)}{_code_type(len(code_of))}", *map(code_of.get, flat))
    return {
        "values": list(code_of),
        "codes": base64.b64encode(codes).decode(),
        "lengths": [len(row or ()) for row in rows],
    }


def _decode_column(column: dict[str, Any]) -> list[Any]:
    values, ends = column["values"], list(accumulate(column["lengths"], initial=0))
    packed = base64.b64decode(column["codes"])
    codes = struct.unpack(f"<{ends[-1]}{_code_type(len(values))}", packed)
    flat = itemgetter(*codes)(values) if len(codes) > 1 else tuple(values)
    return [flat[start:end] or None for start, end in pairwise(ends)]


def _digested_fields(relation: Relation) -> list[Any]:
    arguments = _encode_positions(relation.arg1), _encode_positions(relation.arg2)
    signal = relation.connective, relation.connective_tokens
    return [relation.type, relation.senses, *arguments, *signal]


def _optional_fields(relation: Relation) -> list[Any]:
    return [getattr(relation, name) for name in _OF_RELATIONS]


def _encode_whole(relation: Relation) -> list[Any]:
    return [_digested_fields(relation), _optional_fields(relation)]


def _encode_document(document: Document) -> list[Any]:
    relations = [_digested_fields(each) for each in document.relations]
    count = len(document.sentences)
    return [document.id, document.split, document.genre, count, relations, document.connectives]


def _encode_optional(document: Document) -> list[Any]:
    named = {
        "left_out": document.left_out,
        "source": document.source,
        "decisions": [
            [each.spot, each.relation and _encode_whole(each.relation), each.time]
            for each in document.decisions
        ],
        "answers": [_encode_whole(each) for each in document.answers],
    }
    return [
        document.text,
        document.offsets,
        document.paragraph_starts,
        document.headings,
        [[each.span, each.probability, each.by_model, each.senses] for each in document.verdicts],
        [_optional_fields(each) for each in document.relations],
        dict(document.columns),
        {name: layer for name, layer in named.items() if layer},
    ]


def _encode_positions(positions: tuple[int, ...]) -> list[int]:
    """The start and end of each run of consecutive positions."""
    bounds: list[int] = []
    for position in positions:
        if bounds and bounds[-1] == position:
            bounds[-1] += 1
        else:
            bounds += [position, position + 1]
    return bounds


def _decode_document(
    fields: list[Any], optional: list[Any] | None, remaining: Iterator[Sentence]
) -> Document:
    identifier, split, genre, count, rows, connectives = fields
    sentences = tuple(islice(remaining, count))
    everything = tuple(range(sum(len(sentence.forms) for sentence in sentences)))

    def positions(bounds: list[int]) -> tuple[int, ...]:
        found = everything[bounds[0] : bounds[1]] if bounds else ()
        for at in range(2, len(bounds), 2):
            found += everything[bounds[at] : bounds[at + 1]]
        return found

    def relation(row: list[Any], rest: list[Any]) -> Relation:
        kind, senses, arg1, arg2, connective, tokens = row
        arguments = positions(arg1), positions(arg2)
        optional: list[Any] = [
            tuple(x) if isinstance(x, list) else x for x in rest[: len(_OF_RELATIONS)]
        ]
        return Relation(kind, tuple(senses), *arguments, connective, tuple(tokens), *optional)

    absent: list[Any] = ["", (), (), (), (), [()] * len(rows)]
    text, offsets, starts, headings, verdicts, more, *later = optional or absent
    named: dict[str, Any]
    columns, named, *_ = [*later, {}, {}]  # earlier releases wrote neither
    return Document(
        identifier,
        split,
        sentences,
        tuple(starmap(relation, zip(rows, more, strict=True))),
        tuple(map(tuple, connectives)),
        genre,
        text=text,
        offsets=tuple(map(tuple, offsets)),
        paragraph_starts=tuple(starts),
        headings=tuple(headings),
        verdicts=tuple(Verdict(tuple(span), *rest) for span, *rest in verdicts),
        columns=columns,
        left_out=tuple(LeftOut(*each) for each in named.get("left_out", ())),
        source=named.get("source", ""),
        decisions=tuple(
            Decision(spot, whole and relation(*whole), time)
            for spot, whole, time in named.get("decisions", ())
        ),
        answers=tuple(starmap(relation, named.get("answers", ()))),
    )
