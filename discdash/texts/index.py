"""A corpus's relations in SQLite, so that rates and searches need not load its documents.

The index is a cache, built at first use. It holds each text as it is stored, and each corrected
text a second time, so a decision costs the indexing of one text and not of the corpus.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from filelock import FileLock
from scipy.sparse import csr_array

from discdash.corpus import library
from discdash.corpus.concordance import ORDERS, in_text_order, sort_keys
from discdash.corpus.decisions import decisions_in, uncorrected
from discdash.corpus.groups import group_names, groups_of
from discdash.corpus.model import Corpus, Document, runs_of
from discdash.corpus.search import Hit, Kind, hits_in, is_word, kind_of, pieces_of
from discdash.corpus.serialization import (
    pack_document,
    read_about,
    read_documents,
    unpack_document,
)
from discdash.errors import DiscdashError
from discdash.files.storage import atomic, digest_of
from discdash.progress import Progress, silent
from discdash.texts.corrected import corrected
from discdash.texts.corrections import Corrections, Decided, text_key
from discdash.texts.spots import is_fully_checked

_VERSION = 1  # raise it when anything that is indexed changes its meaning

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
_ID = np.dtype("<i4")
_GAP = " x "  # between the separate parts of a relation; it is no piece, which are hexadecimal


@dataclass(frozen=True)
class Text:
    id: str
    key: str  # by which corrections know it
    groups: dict[str, str]  # by column
    group_names: list[str]
    words: int
    sentences: int
    paragraphs: int
    is_fully_checked: bool  # every relation, pair and rejected candidate has a decision
    has_model_answers: bool  # some exports keep a correction, and not what it replaced


@dataclass(frozen=True)
class _Version:
    """A text as it is stored, or with the decisions whose digest is `decisions`."""

    id: int
    decisions: str
    first: int
    text: Text
    kinds: np.ndarray  # of its relations
    model_kinds: np.ndarray  # of its relations before any decision


class RelationIndex:
    """One state of a corpus. Its relations are numbered from 0, in the order of the texts."""

    def __init__(self, about: Corpus, file: Path, corrections: Corrections) -> None:
        self.about, self._file = about, file
        with _connected(file) as database:
            database.execute("BEGIN IMMEDIATE")
            current = _apply_corrections(database, corrections)
            rows = database.execute("SELECT fields FROM kinds ORDER BY id").fetchall()
        self._current = current
        self.kinds = [_read_kind(fields) for (fields,) in rows]
        self.texts = [version.text for version in current]
        self.corrected_texts = sum(bool(version.decisions) for version in current)
        lengths = [len(version.kinds) for version in current]
        self.starts = np.cumsum([0, *lengths])
        self.text_of = np.repeat(np.arange(len(current), dtype=np.int32), lengths)
        self.kind_of = _joined([version.kinds for version in current])
        self._ranks: dict[str, np.ndarray] = {}
        self.document = lru_cache(maxsize=32)(self._read_document)
        self.containing = lru_cache(maxsize=4)(self._containing)

    @property
    def notes(self) -> list[str]:
        applied = ["Its user's corrections are applied."] if self.corrected_texts else []
        return list(dict.fromkeys([*self.about.notes, *applied]))

    @cached_property
    def counts(self) -> csr_array:
        """How many relations of each kind each text has."""
        return _counts([version.kinds for version in self._current], len(self.kinds))

    @cached_property
    def model_counts(self) -> csr_array:
        """The same, without the user's corrections."""
        return _counts([version.model_kinds for version in self._current], len(self.kinds))

    @cached_property
    def totals(self) -> dict[Kind, int]:
        """The kinds that occur, and how often."""
        totals = np.bincount(self.kind_of, minlength=len(self.kinds)).tolist()
        return {kind: total for kind, total in zip(self.kinds, totals, strict=True) if total}

    def _read_document(self, position: int) -> Document:
        with _connected(self._file) as database:
            return _document(database, self._current[position])

    def ranks(self, order: str) -> np.ndarray:
        """Each relation's place in one of `ORDERS`."""
        if order not in self._ranks:
            ordered = self._numbers(f"SELECT id FROM relations ORDER BY by_{order}, position, id")
            self._ranks[order] = np.argsort(ordered).astype(np.int32)
        return self._ranks[order]

    def _containing(self, words: str) -> np.ndarray:
        """A mask of the relations that have these words, however the texts are tokenised."""
        found = np.zeros(len(self.kind_of), dtype=bool)
        with _connected(self._file) as database:
            phrases = list(_spellings(database, "".join(pieces_of(words))))
        for phrase in phrases:
            found[self._numbers("SELECT rowid FROM words WHERE words MATCH ?", phrase)] = True
        return found

    @cached_property
    def _number_of_id(self) -> np.ndarray:
        """-1 for the ids of other versions of a text, and in the last place for all later ids."""
        firsts = np.array([version.first for version in self._current], dtype=int)
        numbers = np.arange(len(self.kind_of), dtype=np.int32)
        ids = numbers + (firsts - self.starts[:-1])[self.text_of]
        table = np.full(ids.max(initial=0) + 2, -1, dtype=np.int32)
        table[ids] = numbers
        return table

    def _numbers(self, query: str, *parameters: str) -> np.ndarray:
        with _connected(self._file) as database:
            ids = np.fromiter(chain.from_iterable(database.execute(query, parameters)), np.int32)
        numbers = self._number_of_id.take(ids, mode="clip")
        return numbers[numbers >= 0]


def open_index(
    name_or_path: str, apply_corrections: bool = True, progress: Progress = silent
) -> RelationIndex:
    name, source = library.corpus_file(name_or_path, progress)
    about, status = read_about(source, name), source.stat()
    stamp = digest_of([_VERSION, about.digest, status.st_mtime_ns, status.st_size])
    is_stored = name in library.corpus_names()
    folder = library.index_path(name) if is_stored else Path(_scratch().name, digest_of(name))
    file = folder / f"{stamp}.sqlite"
    if not file.is_file():
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            if not file.is_file():
                _build(source, file, progress)
    corrections = Corrections(name if apply_corrections else "")
    # Another process may have put later corrections in the place of those that were read.
    key = (file, file.stat().st_mtime_ns, corrections.digest)
    if (index := _opened.get(key)) is None:
        index = RelationIndex(about, file, corrections)
        _opened.clear()
        _opened[file, file.stat().st_mtime_ns, corrections.digest] = index
    return index


_opened: dict[tuple[Path, int, str], RelationIndex] = {}
"""The latest, which a page asks for again at every click."""


@lru_cache(maxsize=1)
def _scratch() -> TemporaryDirectory[str]:
    """For corpora that are not stored, whose index must not outlast the process."""
    return TemporaryDirectory(prefix="discdash-")


@contextmanager
def _connected(file: Path, mode: str = "rw") -> Iterator[sqlite3.Connection]:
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


def _build(source: Path, file: Path, progress: Progress) -> None:
    for outdated in file.parent.glob("*.sqlite*"):
        outdated.unlink()
    with atomic(file) as temporary, _connected(temporary, "rwc") as database:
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
    """`decided` has been applied to the document."""
    hits, original = in_text_order(document), uncorrected(document)
    has_nothing_to_check = not (document.relations or document.verdicts)
    text = Text(
        document.id,
        text_key(document),
        groups_of(document),
        group_names(document),
        words=sum(map(is_word, document.forms)),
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
    return np.array([_kind_id(database, kind_of(hit)) for hit in hits], _ID).tobytes()


def _kind_id(database: sqlite3.Connection, kind: Kind) -> int:
    fields = [json.dumps(kind)]
    if known := database.execute("SELECT id FROM kinds WHERE fields = ?", fields).fetchone():
        return known[0]
    [count] = database.execute("SELECT coalesce(max(id) + 1, 0) FROM kinds").fetchone()
    database.execute("INSERT INTO kinds VALUES (?, ?)", [count, *fields])
    return count


def _read_kind(fields: str) -> Kind:
    kind, senses, *others = json.loads(fields)
    return Kind(kind, tuple(senses), *others)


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


def _spellings(database: sqlite3.Connection, letters: str) -> Iterator[str]:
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


def _document(database: sqlite3.Connection, version: _Version) -> Document:
    row = database.execute("SELECT packed FROM documents WHERE text = ?", [version.id]).fetchone()
    if row is None:
        raise DiscdashError("The corrections have changed meanwhile. Open the corpus again.")
    return unpack_document(row[0])


def _versions(database: sqlite3.Connection, condition: str) -> dict[int, _Version]:
    """By position."""
    versions = {}
    rows = database.execute(f"SELECT * FROM texts WHERE {condition} ORDER BY position")
    for text_id, position, decisions, first, fields, *blobs in rows:
        text, kinds = Text(**json.loads(fields)), [np.frombuffer(blob, _ID) for blob in blobs]
        versions[position] = _Version(text_id, decisions, first, text, *kinds)
    return versions


def _apply_corrections(database: sqlite3.Connection, corrections: Corrections) -> list[_Version]:
    """Each text as it now stands. Only those with new decisions are indexed again."""
    stored, earlier = _versions(database, "decisions = ''"), _versions(database, "decisions != ''")
    digests = {at: corrections.digests.get(version.text.key) for at, version in stored.items()}
    for position, digest in digests.items():
        if not digest or (position in earlier and earlier[position].decisions == digest):
            continue
        if position in earlier:
            _remove(database, earlier[position])
        document = _document(database, stored[position])
        decided = corrections.of(document)
        _add(database, position, corrected(document, decided), decided, digest)
    latest = _versions(database, "decisions != ''")
    return [latest[at] if digest else stored[at] for at, digest in digests.items()]


def _remove(database: sqlite3.Connection, version: _Version) -> None:
    """Its rows in `words` cannot be deleted, but no relation has their ids any more."""
    ids = version.first, version.first + len(version.kinds)
    database.execute("DELETE FROM relations WHERE id >= ? AND id < ?", ids)
    database.execute("DELETE FROM documents WHERE text = ?", [version.id])
    database.execute("DELETE FROM texts WHERE id = ?", [version.id])


def _joined(kinds: Sequence[np.ndarray]) -> np.ndarray:
    return np.concatenate([np.empty(0, _ID), *kinds])


def _counts(kinds: Sequence[np.ndarray], distinct: int) -> csr_array:
    columns, starts = _joined(kinds), np.cumsum([0, *map(len, kinds)])
    counts = csr_array((np.ones(len(columns)), columns, starts), shape=(len(kinds), distinct))
    counts.sum_duplicates()
    return counts
