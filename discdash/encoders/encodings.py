"""Encodings on disk, written batch by batch so that interrupted work resumes."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar

import numpy as np

from discdash.files.paths import cache_dir

_IN_MEMORY: ContextVar[sqlite3.Connection | None] = ContextVar("encodings", default=None)


@contextmanager
def transient() -> Iterator[None]:
    """Keep encodings made in this block off the disk, as a visitor's own text should be."""
    if _IN_MEMORY.get():
        yield
        return
    with closing(sqlite3.connect(":memory:")) as connection:
        token = _IN_MEMORY.set(connection)
        try:
            yield
        finally:
            _IN_MEMORY.reset(token)


def key_of(*content: object) -> bytes:
    return hashlib.blake2b(json.dumps(content).encode(), digest_size=16).digest()


class EncodingCache:
    def __init__(self, connection: sqlite3.Connection, owner: str = "") -> None:
        self._connection = connection
        self._prefix = owner.encode()  # keeps encoders apart where they share a database
        connection.execute(
            "CREATE TABLE IF NOT EXISTS encodings (key BLOB UNIQUE, height INTEGER, data BLOB)"
        )

    def __contains__(self, key: bytes) -> bool:
        query = "SELECT 1 FROM encodings WHERE key = ?"
        return self._connection.execute(query, (self._prefix + key,)).fetchone() is not None

    def __getitem__(self, key: bytes) -> np.ndarray:
        query = "SELECT height, data FROM encodings WHERE key = ?"
        height, data = self._connection.execute(query, (self._prefix + key,)).fetchone()
        return np.frombuffer(data, np.float16).reshape(height, -1).astype(np.float32)

    def add(self, entries: Iterable[tuple[bytes, np.ndarray]]) -> None:
        rows = [
            (self._prefix + key, len(matrix), matrix.astype(np.float16).tobytes())
            for key, matrix in entries
        ]
        with self._connection:
            self._connection.executemany("INSERT OR IGNORE INTO encodings VALUES (?, ?, ?)", rows)


@contextmanager
def open_cache(encoder_digest: str) -> Iterator[EncodingCache]:
    if shared := _IN_MEMORY.get():
        yield EncodingCache(shared, encoder_digest)
        return
    path = cache_dir("encodings") / f"{encoder_digest}.sqlite"
    with closing(sqlite3.connect(path, timeout=120)) as connection:
        yield EncodingCache(connection)
