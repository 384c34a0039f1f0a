"""The phrases that can signal a relation. The network decides whether a match does."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from discdash.corpus.senses import leaf_sense
from discdash.errors import DiscdashError
from discdash.files.decoding import decode
from discdash.files.paths import data_dir, home

Words = tuple[str, ...]

COLUMNS = ("type", "form", "senses", "phrases")
TYPES = ("explicit", "altlex")
FORMS = (
    "adverbial",  # As a result, we left.
    "opener",  # That is why we left.
    "verb",  # This led to our leaving.
    "relative",  # ..., which is why we left.
    "coordinator",  # ... and we left.
    "subordinator",  # ... provided that we leave.
    "preposition",  # ... in spite of leaving.
    "inversion",  # Should we leave, ...
)


@dataclass(frozen=True)
class Signal:
    type: str
    form: str
    senses: tuple[str, ...]  # those that it can have; empty if it can have any


Lexicon = dict[Words, Signal]


def normalized(words: Iterable[str]) -> Words:
    return tuple(word.lower().replace("’", "'") for word in words)


def shipped_lexicon() -> Lexicon:
    return read_lexicon(data_dir() / "signals" / "lexicon.tsv")


def own_lexicon_file() -> Path:
    return home() / "signals.tsv"


def lexicon_for(language: str) -> Lexicon:
    """The shipped entries, which are English, and the user's, which take precedence."""
    lexicon = shipped_lexicon() if language == "en" else {}
    if own_lexicon_file().is_file():
        lexicon |= read_lexicon(own_lexicon_file())
    return lexicon


def read_lexicon(file: Path) -> Lexicon:
    text = decode(file.read_bytes(), str(file)).text
    rows = csv.DictReader(io.StringIO(text, newline=""), delimiter="\t", restval="")
    rows.fieldnames = [name.strip().lower() for name in rows.fieldnames or COLUMNS]
    if not set(COLUMNS) <= set(rows.fieldnames):
        raise DiscdashError(f"{file} must start with the tab-separated columns {COLUMNS}.")
    lexicon: Lexicon = {}
    for row in rows:
        cells = {name: row[name].strip() for name in COLUMNS}
        if not any(cells.values()):
            continue
        signal = _signal(cells, f"{file}, line {rows.line_num}")
        for phrase in _listed(cells["phrases"]):
            lexicon.update(dict.fromkeys(_variants(phrase), signal))
    return lexicon


def _signal(cells: dict[str, str], place: str) -> Signal:
    for column, choices in (("type", TYPES), ("form", FORMS)):
        if cells[column].lower() not in choices:
            raise DiscdashError(
                f"{place}: the {column} is {cells[column]!r}. Choose from {', '.join(choices)}."
            )
    if not cells["phrases"]:
        raise DiscdashError(f"{place} has no phrase.")
    senses = []
    for written in _listed(cells["senses"]):
        sense = leaf_sense(written.rpartition(".")[2], inner=True)
        if sense is None:
            raise DiscdashError(
                f"{place}: {written!r} is no sense of the PDTB 3, such as Reason or Contrast."
            )
        senses.append(sense)
    return Signal(cells["type"].lower(), cells["form"].lower(), tuple(senses))


def _listed(cell: str) -> list[str]:
    return [part.strip() for part in cell.split(",") if part.strip()]


def _variants(phrase: str) -> Iterator[Words]:
    """A slash separates the choices for one word, as in "for this/that reason"."""
    words = " ".join(normalized([phrase])).replace("'s", " 's").split()
    return product(*(word.split("/") for word in words))
