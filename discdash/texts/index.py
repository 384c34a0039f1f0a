"""A corpus's relations as rates and searches read them, without loading its documents.

The index is a cache, built at first use.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from filelock import FileLock
from scipy.sparse import csr_array

from discdash.corpus import library
from discdash.corpus.model import Corpus, Document
from discdash.corpus.search import RelationKind, pieces_of
from discdash.corpus.serialization import read_about
from discdash.files.storage import digest_of
from discdash.progress import Progress, silent
from discdash.texts.corrected import APPLIED_NOTE
from discdash.texts.corrections import Corrections
from discdash.texts.indexing import (
    KIND_ID,
    VERSION,
    build,
    connected,
    current_versions,
    read_document,
    read_kind,
    spellings,
)


class RelationIndex:
    """One state of a corpus. Its relations are numbered from 0, in the order of the texts."""

    def __init__(self, about: Corpus, file: Path, corrections: Corrections) -> None:
        self.about, self._file = about, file
        with connected(file) as database:
            database.execute("BEGIN IMMEDIATE")
            current = current_versions(database, corrections)
            rows = database.execute("SELECT fields FROM kinds ORDER BY id").fetchall()
        self._current = current
        self.kinds = [read_kind(fields) for (fields,) in rows]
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
        applied = [APPLIED_NOTE] if self.corrected_texts else []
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
    def totals(self) -> dict[RelationKind, int]:
        """The kinds that occur, and how often."""
        totals = np.bincount(self.kind_of, minlength=len(self.kinds)).tolist()
        return {kind: total for kind, total in zip(self.kinds, totals, strict=True) if total}

    def _read_document(self, position: int) -> Document:
        with connected(self._file) as database:
            return read_document(database, self._current[position])

    def ranks(self, order: str) -> np.ndarray:
        """Each relation's place in one of `ORDERS`."""
        if order not in self._ranks:
            ordered = self._numbers(f"SELECT id FROM relations ORDER BY by_{order}, position, id")
            self._ranks[order] = np.argsort(ordered).astype(np.int32)
        return self._ranks[order]

    def _containing(self, words: str) -> np.ndarray:
        """A mask of the relations that have these words, however the texts are tokenised."""
        found = np.zeros(len(self.kind_of), dtype=bool)
        with connected(self._file) as database:
            phrases = list(spellings(database, "".join(pieces_of(words))))
        for phrase in phrases:
            found[self._numbers("SELECT rowid FROM words WHERE words MATCH ?", phrase)] = True
        return found

    @cached_property
    def _number_of_id(self) -> np.ndarray:
        """Each relation's number, by its id in the database.

        Ids of other versions of a text get -1. So does the last entry, for all higher ids.
        """
        firsts = np.array([version.first for version in self._current], dtype=int)
        numbers = np.arange(len(self.kind_of), dtype=np.int32)
        ids = numbers + (firsts - self.starts[:-1])[self.text_of]
        table = np.full(ids.max(initial=0) + 2, -1, dtype=np.int32)
        table[ids] = numbers
        return table

    def _numbers(self, query: str, *parameters: str) -> np.ndarray:
        with connected(self._file) as database:
            ids = np.fromiter(chain.from_iterable(database.execute(query, parameters)), np.int32)
        numbers = self._number_of_id.take(ids, mode="clip")
        return numbers[numbers >= 0]


def open_index(
    name_or_path: str, apply_corrections: bool = True, progress: Progress = silent
) -> RelationIndex:
    name, source = library.corpus_file(name_or_path, progress)
    about, status = read_about(source, name), source.stat()
    stamp = digest_of([VERSION, about.digest, status.st_mtime_ns, status.st_size])
    is_stored = name in library.corpus_names()
    folder = library.index_path(name) if is_stored else Path(_scratch().name, digest_of(name))
    file = folder / f"{stamp}.sqlite"
    if not file.is_file():
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            if not file.is_file():
                build(source, file, progress)
    corrections = Corrections(name if apply_corrections else "")
    # Another process may have put later corrections in the place of those that were read.
    key = (file, file.stat().st_mtime_ns, corrections.digest)
    if (index := _opened.get(key)) is None:
        index = RelationIndex(about, file, corrections)
        _opened.clear()
        _opened[file, file.stat().st_mtime_ns, corrections.digest] = index
    return index


_opened: dict[tuple[Path, int, str], RelationIndex] = {}
"""The index that was opened last, since a page asks for it again at every click."""


@lru_cache(maxsize=1)
def _scratch() -> TemporaryDirectory[str]:
    """For corpora that are not stored, whose index must not outlast the process."""
    return TemporaryDirectory(prefix="discdash-")


def _joined(kinds: Sequence[np.ndarray]) -> np.ndarray:
    return np.concatenate([np.empty(0, KIND_ID), *kinds])


def _counts(kinds: Sequence[np.ndarray], distinct: int) -> csr_array:
    columns, starts = _joined(kinds), np.cumsum([0, *map(len, kinds)])
    counts = csr_array((np.ones(len(columns)), columns, starts), shape=(len(kinds), distinct))
    counts.sum_duplicates()
    return counts
