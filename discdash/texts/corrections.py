"""What a user has decided about a corpus's spots, in a database beside the corpus.

A decision names its text by a digest and its words by their characters. So it outlasts new names
and groups, and other models. SQLite makes each write atomic, also between tabs and processes.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from discdash.corpus.library import corpus_names
from discdash.corpus.model import Document, Relation
from discdash.corpus.raw_text import tokens_in, with_text
from discdash.errors import DiscdashError, require_choice
from discdash.files.paths import home
from discdash.files.storage import digest_of

VERSION = 1

Decided = Mapping[str, Relation | None]
"""For each spot that was checked, its relation, or `None` if it has none."""


class Corrections:
    """Those of one corpus, as they stood when this was made."""

    def __init__(self, name: str) -> None:
        self._by_text: dict[str, dict[str, str]] = defaultdict(dict)
        rows: list[tuple[str, str, str]] = []
        # NAME@seeded has the texts of NAME. A corpus at a path has no corrections.
        if (stored := name.partition("@")[0]) in corpus_names() and _file(stored).is_file():
            with _database(stored) as database:
                rows = database.execute("SELECT * FROM decisions ORDER BY text, spot").fetchall()
        for text, spot, relation in rows:
            self._by_text[text][spot] = relation
        self.count, self.digest = len(rows), digest_of(rows)

    def of(self, document: Document) -> Decided:
        if not self.count:
            return {}
        document = with_text(document)
        decisions = self._by_text.get(digest_of(document.text), {})
        return {spot: _decode(document, json.loads(each)) for spot, each in decisions.items()}


def decide(name: str, document: Document, spot: str, relation: Relation | None) -> None:
    document = with_text(document)
    row = digest_of(document.text), spot, json.dumps(_encode(document, relation))
    with _database(name) as database:
        database.execute("INSERT OR REPLACE INTO decisions VALUES (?, ?, ?)", row)


def undecide(name: str, document: Document, spot: str) -> None:
    with _database(name) as database:
        row = digest_of(with_text(document).text), spot
        database.execute("DELETE FROM decisions WHERE text = ? AND spot = ?", row)


def _file(name: str) -> Path:
    return home() / "corrections" / f"{name}.sqlite"


@contextmanager
def _database(name: str) -> Iterator[sqlite3.Connection]:
    require_choice("corpus", name, corpus_names())
    (file := _file(name)).parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(file, timeout=30)) as database, database:
            [version] = database.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise DiscdashError(f"A newer discdash wrote {file}. Upgrade discdash.")
            if not version:
                database.execute(
                    "CREATE TABLE IF NOT EXISTS decisions "
                    "(text TEXT, spot TEXT, relation TEXT, PRIMARY KEY (text, spot))"
                )
                database.execute(f"PRAGMA user_version = {VERSION}")
            yield database
    except sqlite3.Error as error:
        raise DiscdashError(
            f"The corrections of {name} cannot be read or saved: {error}. If {file} is damaged, "
            "restore it from a backup, or move it away to start again."
        ) from error


def _encode(document: Document, relation: Relation | None) -> dict[str, Any] | None:
    if relation is None:
        return None
    parts = (*relation.roles, relation.connective_tokens)
    spans = [document.characters(part) for part in parts]
    names = {"type": relation.type, "senses": relation.senses, "connective": relation.connective}
    return names | {"spans": spans}


def _decode(document: Document, fields: dict[str, Any] | None) -> Relation | None:
    if fields is None:
        return None
    arg1, arg2, tokens = (tokens_in(document.offsets, spans) for spans in fields["spans"])
    if not (arg1 and arg2):  # these characters are no longer read as prose
        return None
    kind, senses, connective = fields["type"], fields["senses"], fields["connective"]
    relation = Relation.from_roles(kind, senses, arg1, arg2, connective, tokens)
    return replace(relation, origin="corrected")
