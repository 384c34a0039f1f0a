"""A user's decisions on a corpus, as a log in an SQLite file.

A row identifies its text by a digest and its words by character offsets. So it survives new names,
groups and models, and holds no copy of the text. A spot's latest row counts. Undoing deletes one
row, and so leaves other tabs' decisions alone.
"""

import json
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cached_property

from discdash.corpus.decisions import decisions_in
from discdash.corpus.library import corpus_names
from discdash.corpus.model import Decision, Document, Relation
from discdash.corpus.raw_text import tokens_in, with_text
from discdash.corpus.trash import corrections_file
from discdash.errors import DiscdashError, require_choice
from discdash.files.storage import digest_of

VERSION = 2  # format 1 had one row for each spot, with no time and no action

Decided = Mapping[str, Decision]
"""By the key of each spot that was checked."""


class Withdrawal(Decision):
    """The spot is unchecked again."""


def text_key(document: Document) -> str:
    return digest_of(with_text(document).text)


class Corrections:
    """One corpus's log, as it was when this object was made."""

    def __init__(self, name: str) -> None:
        self._by_text: dict[str, dict[str, tuple[str | None, int]]] = defaultdict(dict)
        # NAME@seeded has the texts of NAME. A corpus at a path has no corrections.
        stored = name.partition("@")[0]
        if stored in corpus_names() and corrections_file(stored).is_file():
            query = "SELECT text, spot, relation, time FROM decisions ORDER BY time, rowid"
            with _database(stored) as database:
                for text, spot, relation, made in database.execute(query):
                    self._by_text[text][spot] = relation, made
        self.count = sum(map(len, self._by_text.values()))

    @cached_property
    def digests(self) -> dict[str, str]:
        """By `text_key`. Each changes with the decisions on that text."""
        return {text: digest_of(rows) for text, rows in self._by_text.items()}

    @cached_property
    def digest(self) -> str:
        return digest_of(self.digests)

    def of(self, document: Document) -> Decided:
        latest = self.with_withdrawals(document)
        return {key: each for key, each in latest.items() if not isinstance(each, Withdrawal)}

    def with_withdrawals(self, document: Document) -> dict[str, Decision]:
        """The decisions stored in the document, overridden by any later ones in the log."""
        carried = decisions_in(document)
        if not self.count:
            return carried
        document, logged = with_text(document), {}
        for key, (relation, made) in self._by_text.get(text_key(document), {}).items():
            is_later = key not in carried or made > carried[key].time
            if is_later and (decision := _decode(document, key, relation, made)):
                logged[key] = decision
        # Earlier releases' exports have no keys, so a moved argument gives another one.
        accepted = {each.relation for each in logged.values() if each.relation}
        return {key: x for key, x in carried.items() if x.relation not in accepted} | logged


def decide(
    name: str, document: Document, spot: str, relation: Relation | None, action: str = ""
) -> None:
    """`action` names this step for `undo`."""
    record(name, [(document, Decision(spot, relation, time.time_ns()))], action)


def undecide(name: str, document: Document, spot: str, action: str = "") -> None:
    record(name, [(document, Withdrawal(spot, None, time.time_ns()))], action)


def record(name: str, decisions: Iterable[tuple[Document, Decision]], action: str = "") -> None:
    """Log these in one transaction. An action that is sent twice counts once."""
    rows = []
    for document, each in decisions:
        encoded = _encode(with_text(document), each)
        rows.append((text_key(document), each.spot, encoded, each.time, action or None))
    with _database(name) as database:
        database.executemany("INSERT OR IGNORE INTO decisions VALUES (?, ?, ?, ?, ?)", rows)


def undo(name: str, action: str) -> None:
    with _database(name) as database:
        database.execute("DELETE FROM decisions WHERE action = ?", (action,))


@contextmanager
def _database(name: str) -> Iterator[sqlite3.Connection]:
    require_choice("corpus", name, corpus_names())
    (file := corrections_file(name)).parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(file, timeout=30)) as database, database:
            if _version(database) > VERSION:
                raise DiscdashError(f"A newer discdash wrote {file}. Upgrade discdash.")
            if _version(database) < VERSION:
                _upgrade(database)
            yield database
    except sqlite3.Error as error:
        raise DiscdashError(
            f"The corrections of {name} cannot be read or saved: {error}. If {file} is damaged, "
            "restore it from a backup, or move it away to start again."
        ) from error


def _version(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]


def _upgrade(database: sqlite3.Connection) -> None:
    database.execute("BEGIN IMMEDIATE")
    if (version := _version(database)) < VERSION:  # another process may have been first
        database.execute(
            "CREATE TABLE log (text TEXT, spot TEXT, relation TEXT, time INT, action TEXT UNIQUE)"
        )
        if version == 1:
            database.execute("INSERT INTO log SELECT text, spot, relation, 1, NULL FROM decisions")
        database.execute("DROP TABLE IF EXISTS decisions")
        database.execute("ALTER TABLE log RENAME TO decisions")
        database.execute(f"PRAGMA user_version = {VERSION}")
    database.commit()


def _encode(document: Document, decision: Decision) -> str | None:
    """JSON's null is a rejection, and SQL's a withdrawal."""
    if isinstance(decision, Withdrawal):
        return None
    if (relation := decision.relation) is None:
        return "null"
    spans = [document.characters(part) for part in (*relation.roles, relation.connective_tokens)]
    names = {"type": relation.type, "senses": relation.senses, "connective": relation.connective}
    return json.dumps(names | {"spans": spans})


def _decode(document: Document, spot: str, encoded: str | None, made: int) -> Decision | None:
    if encoded is None:
        return Withdrawal(spot, None, made)
    if (fields := json.loads(encoded)) is None:
        return Decision(spot, None, made)
    arg1, arg2, tokens = (tokens_in(document.offsets, spans) for spans in fields["spans"])
    if not (arg1 and arg2):  # these characters are no longer read as prose
        return None
    kind, senses, connective = fields["type"], fields["senses"], fields["connective"]
    relation = Relation.from_roles(kind, senses, arg1, arg2, connective, tokens)
    return Decision(spot, replace(relation, origin="corrected"), made)
