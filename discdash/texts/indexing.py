"""The SQLite file behind a `RelationIndex`: what it holds, and how it is filled.

It holds each text as it is stored, and each corrected text a second time, so a decision costs the
indexing of one text and not of the corpus.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from discdash.corpus.concordance import ORDERS, in_text_order, sort_keys
from discdash.corpus.decisions import decisions_in, uncorrected
from discdash.corpus.groups import group_names, groups_of
from discdash.corpus.model import Document, is_word, runs_of
from discdash.corpus.search import Hit, RelationKind, hits_in, kind_of, pieces_of
from discdash.corpus.serialization import pack_document, read_documents, unpack_document
from discdash.errors import DiscdashError
from discdash.files.storage import atomic
from discdash.progress import Progress
from discdash.texts.corrected import corrected
from discdash.texts.corrections import Corrections, Decided, text_key
from discdash.texts.spots import is_fully_checked

VERSION = 1  # raise it when anything that is indexed changes its meaning

# A text's relations have consecutive ids from `first`, in text order, and no id is ever reused.
# `words` has a row for each relation, under the same id.
_SCHEMA = """
CREATE TABLE kinds (id INTEGER PRIMARY KEY, fields TEXT UNIQUE);
CREATE TABLE texts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, position INTEGER, decisions TEXT, first INTEGER,
    fields TEXT, kinds BLOB, model_kinds BLOB, UNIQUE (position, decisions));
CREATE TABLE documents (text INTEGER PRIMARY KEY, packed BLOB);
CREATE TABLE relations (
    id INTEGER PRIMARY KEY AUTOINCREMENT, position INTEGER,
    by_left BLOB, by_connective BLOB, by_right BLOB);
CREATE VIRTUAL TABLE words USING fts5(pieces, content='', columnsize=0, tokenize=ascii);
"""
KIND_ID = np.dtype("<i4")
_GAP = " x "  # separates a relation's parts; no query matches it, since terms are hexadecimal


@dataclass(frozen=True)
class IndexedText:
    id: str
    key: str  # its `text_key` in the log of corrections
    groups: dict[str, str]  # by column
    group_names: list[str]
    words: int
    sentences: int
    paragraphs: int
    is_fully_checked: bool  # every relation, pair and rejected candidate has a decision
    has_model_answers: bool  # some exports keep a correction, and not what it replaced


@dataclass(frozen=True)
class TextVersion:
    """A text as it is stored, or with the decisions whose digest is `decisions`."""

    id: int
    decisions: str
    first: int
    text: IndexedText
    kinds: np.ndarray  # of its relations
    model_kinds: np.ndarray  # of its relations before any decision


@contextmanager
def connected(file: Path, mode: str = "rw") -> Iterator[sqlite3.Connection]:
    try:
        address = f"{file.absolute().as_uri()}?mode={mode}"
        with closing(sqlite3.connect(address, timeout=60, uri=True)) as database, database:
            yield database
    except sqlite3.Error as error:
        if not file.exists():
            raise DiscdashError("The corpus has changed meanwhile. Open it again.") from error
        raise DiscdashError(
            f"The index of relations cannot be read or written: {error}. If it is damaged, delete "
            f"{file.parent}, and it is built again."
        ) from error


def build(source: Path, file: Path, progress: Progress) -> None:
    for outdated in file.parent.glob("*.sqlite*"):
        outdated.unlink()
    with atomic(file) as temporary, connected(temporary, "rwc") as database:
        database.executescript(f"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; {_SCHEMA}")
        for position, document in enumerate(read_documents(source)):
            # The file does not say how many texts are to come.
            progress(position / (position + 300), f"Indexing relations, once: text {position + 1}")
            _add(database, position, document, decisions_in(document))
        for order in ORDERS:
            database.execute(f"CREATE INDEX in_{order}_order ON relations (by_{order}, position)")


def _add(
    database: sqlite3.Connection,
    position: int,
    document: Document,
    decided: Decided,
    decisions: str = "",
) -> None:
    """Index one version of a text. `decided` is applied already, and `decisions` is its digest."""
    hits, original = in_text_order(document), uncorrected(document)
    has_nothing_to_check = not (document.relations or document.verdicts)
    text = IndexedText(
        document.id,
        text_key(document),
        groups_of(document),
        group_names(document),
        words=document.word_count,
        sentences=len(document.sentences),
        paragraphs=len(document.paragraphs),
        is_fully_checked=is_fully_checked(document, decided) if decided else has_nothing_to_check,
        has_model_answers=all(each.origin != "corrected" for each in original.relations),
    )
    kinds = _kind_ids(database, hits)
    model_kinds = kinds if original is document else _kind_ids(database, hits_in(original))
    latest = database.execute("SELECT seq FROM sqlite_sequence WHERE name = 'relations'").fetchone()
    first = latest[0] + 1 if latest else 1
    fields = position, decisions, first, json.dumps(vars(text)), kinds, model_kinds
    text_id = database.execute(
        "INSERT INTO texts VALUES (NULL, ?, ?, ?, ?, ?, ?)", fields
    ).lastrowid
    database.execute("INSERT INTO documents VALUES (?, ?)", (text_id, pack_document(document)))
    for number, hit in enumerate(hits, first):
        keys = [key.encode(errors="replace") for key in sort_keys(hit)]
        database.execute("INSERT INTO relations VALUES (?, ?, ?, ?, ?)", (number, position, *keys))
        database.execute("INSERT INTO words (rowid, pieces) VALUES (?, ?)", (number, _words(hit)))


def _kind_ids(database: sqlite3.Connection, hits: Iterable[Hit]) -> bytes:
    return np.array([_kind_id(database, kind_of(hit)) for hit in hits], KIND_ID).tobytes()


def _kind_id(database: sqlite3.Connection, kind: RelationKind) -> int:
    fields = [json.dumps(kind)]
    if known := database.execute("SELECT id FROM kinds WHERE fields = ?", fields).fetchone():
        return known[0]
    [count] = database.execute("SELECT coalesce(max(id) + 1, 0) FROM kinds").fetchone()
    database.execute("INSERT INTO kinds VALUES (?, ?)", [count, *fields])
    return count


def read_kind(fields: str) -> RelationKind:
    kind, senses, *others = json.loads(fields)
    return RelationKind(kind, tuple(senses), *others)


def _words(hit: Hit) -> str:
    """Those of the arguments and the connective, with the punctuation that touches them."""
    forms, positions = hit.document.forms, set(hit.tokens)
    if hit.relation:
        positions.update(hit.relation.arg1, hit.relation.arg2)
    beside = [at for start, end in runs_of(positions) for at in (start - 1, end)]
    positions.update(at for at in beside if 0 <= at < len(forms) and not is_word(forms[at]))
    return _GAP.join(" ".join(map(_terms, forms[start:end])) for start, end in runs_of(positions))


@lru_cache(maxsize=1 << 15)
def _terms(token: str) -> str:
    return " ".join(map(_term, pieces_of(token)))


def _term(piece: str) -> str:
    """In hexadecimal, which SQLite neither splits nor reads as an operator."""
    return piece.encode(errors="replace").hex()


def spellings(database: sqlite3.Connection, letters: str) -> Iterator[str]:
    """Each phrase of the corpus that has just these letters, so that "don't" finds "do n't"."""
    beginnings = [("", 0)]
    while beginnings:
        before, start = beginnings.pop()
        for end in range(start + 1, len(letters) + 1):
            terms = f"{before} {_term(letters[start:end])}"
            occurs = database.execute("SELECT 1 FROM words WHERE words MATCH ?", [f'"{terms}"'])
            if not occurs.fetchone():
                continue
            if end == len(letters):
                yield f'"{terms}"'
            else:
                beginnings.append((terms, end))


def read_document(database: sqlite3.Connection, version: TextVersion) -> Document:
    row = database.execute("SELECT packed FROM documents WHERE text = ?", [version.id]).fetchone()
    if row is None:
        raise DiscdashError("The corrections have changed meanwhile. Open the corpus again.")
    return unpack_document(row[0])


def _versions(database: sqlite3.Connection, condition: str) -> dict[int, TextVersion]:
    """By position."""
    versions = {}
    rows = database.execute(f"SELECT * FROM texts WHERE {condition} ORDER BY position")
    for text_id, position, decisions, first, fields, *blobs in rows:
        text, kinds = (
            IndexedText(**json.loads(fields)),
            [np.frombuffer(blob, KIND_ID) for blob in blobs],
        )
        versions[position] = TextVersion(text_id, decisions, first, text, *kinds)
    return versions


def current_versions(database: sqlite3.Connection, corrections: Corrections) -> list[TextVersion]:
    """Each text as it now stands. Only those with new decisions are indexed again."""
    stored, earlier = _versions(database, "decisions = ''"), _versions(database, "decisions != ''")
    digests = {at: corrections.digests.get(version.text.key) for at, version in stored.items()}
    for position, digest in digests.items():
        if not digest or (position in earlier and earlier[position].decisions == digest):
            continue
        if position in earlier:
            _remove(database, earlier[position])
        document = read_document(database, stored[position])
        decided = corrections.of(document)
        _add(database, position, corrected(document, decided), decided, digest)
    latest = _versions(database, "decisions != ''")
    return [latest[at] if digest else stored[at] for at, digest in digests.items()]


def _remove(database: sqlite3.Connection, version: TextVersion) -> None:
    """Its rows in `words` cannot be deleted, but no relation has their ids any more."""
    ids = version.first, version.first + len(version.kinds)
    database.execute("DELETE FROM relations WHERE id >= ? AND id < ?", ids)
    database.execute("DELETE FROM documents WHERE text = ?", [version.id])
    database.execute("DELETE FROM texts WHERE id = ?", [version.id])
