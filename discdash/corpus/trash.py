"""Removed corpora, and the earlier states of changed ones, which can be restored for a week.

A corpus's corrections stay in their own file for as long as any state of that corpus exists.
"""

import shutil
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from discdash.files.paths import home
from discdash.files.storage import read_json, write_json

DAYS_KEPT = 7
REMOVED = "The corpus was removed."
_SECONDS_IN_A_DAY = 86_400


class SetAside(NamedTuple):
    """A decision whose words have changed or gone. It quotes them, so only the trash keeps it."""

    text: str
    decision: str
    words: str


@dataclass(frozen=True)
class Trashed:
    name: str
    time: float
    folder: Path

    @property
    def file(self) -> Path:
        return self.folder / "corpus.json.gz"

    @property
    def record(self) -> Path:
        return self.folder / "record.json"

    @property
    def why(self) -> str:
        """The change that put it here."""
        return read_json(self.record)["why"]

    @property
    def set_aside(self) -> list[SetAside]:
        return [SetAside(*each) for each in read_json(self.record)["set_aside"]]


def _root() -> Path:
    return home() / "trash" / "corpora"


def corrections_file(name: str) -> Path:
    return home() / "corrections" / f"{name}.sqlite"


def put(name: str, file: Path, why: str, set_aside: Sequence[SetAside]) -> None:
    """Keep a copy of a stored corpus, which the caller then deletes or replaces."""
    now = time.time_ns()
    state = Trashed(name, now / 1e9, _root() / f"{name}@{now}")
    write_json(state.record, {"why": why, "set_aside": set_aside})
    try:
        state.file.hardlink_to(file)  # needs no space, so that a full disk can be cleared
    except OSError:
        shutil.copyfile(file, state.file)


def contents(name: str = "") -> list[Trashed]:
    """The most recent first."""
    states = []
    for folder in _root().glob("*@*"):
        own, _, stamp = folder.name.rpartition("@")
        state = Trashed(own, int(stamp) / 1e9, folder) if stamp.isdecimal() else None
        if state and name in ("", own) and state.file.is_file():
            states.append(state)
    return sorted(states, key=lambda state: -state.time)


def purge(states: list[Trashed], stored: Mapping[str, str], cached_before: float) -> None:
    """Delete these states for good, and the cached corpora and parses from before `cached_before`.

    `stored` has the digest of each corpus that stays. A cached file may hold the deleted words, so
    it goes too, unless its name shows that it belongs to one of those corpora.
    """
    cache = home() / "cache"
    for file in (*cache.glob("corpora/*.json.gz"), *cache.glob("parses/*.json.gz")):
        with suppress(FileNotFoundError):
            is_of_stored_corpus = file.name.partition("-")[0] in stored.values()
            if not is_of_stored_corpus and file.stat().st_mtime <= cached_before:
                file.unlink()
    for index in cache.glob("relations/*"):
        if index.name not in stored:
            shutil.rmtree(index, ignore_errors=True)
    for state in states:
        shutil.rmtree(state.folder)
        if state.name not in stored and not contents(state.name):
            corrections_file(state.name).unlink(missing_ok=True)


def expired() -> list[Trashed]:
    return [x for x in contents() if time.time() - x.time >= DAYS_KEPT * _SECONDS_IN_A_DAY]
