"""The rows of a table of rates: which relations each counts, and per what."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from discdash.corpus.model import Document, ordered_labels
from discdash.corpus.search import RelationKind, hits_in, kind_of
from discdash.corpus.senses import TYPES, TYPES_WITHOUT_SENSE
from discdash.errors import require_choice

MEASURES = ("type", "sense", "connective")
SCALES = {"words": 1000, "sentences": 100, "pairs": 100}
"""Each denominator, and per how many of it a rate is given."""

WITHIN = " within a sentence"
_UNSIGNALLED = ("implicit", *TYPES_WITHOUT_SENSE)
_TYPE_ORDER = list(dict.fromkeys(["explicit", "altlex", "altlexc", *TYPES, "unknown"]))


def unit_name(unit: str) -> str:
    return f"{SCALES[unit]:,} {unit}"


def is_pair(kind: RelationKind) -> bool:
    """Whether it is the answer for two sentences that no signal joins, "no relation" included."""
    return kind.type in _UNSIGNALLED and not kind.within_sentence


class Row(NamedTuple):
    type: str  # empty if all types count together
    label: str  # a sense or a connective; empty for a whole type
    unit: str
    is_inner: bool = False  # relations without a signal, inside one sentence

    @property
    def full_name(self) -> str:
        name = f"{self.type} {self.label}".strip()
        return name + WITHIN if self.is_inner else name


@dataclass(frozen=True)
class Measure:
    """`level` and `type` concern only senses. `per` is for all but pairs of sentences."""

    name: str = "type"
    level: int = 1
    type: str = ""
    per: str = "words"
    pooled: bool = False  # pairs and inner relations are not set apart, nor a sense's types

    def __post_init__(self) -> None:
        require_choice("measure", self.name, MEASURES)
        require_choice("level", self.level, (1, 2, 3))
        require_choice("denominator", self.per, ("words", "sentences"))

    def row_of(self, kind: RelationKind) -> Row | None:
        if self.name == "connective":
            is_explicit = kind.type in ("explicit", "") and kind.connective
            return Row("", kind.connective, self.per) if is_explicit else None
        label = ""
        if self.name == "sense":
            label = ".".join(kind.sense.split(".")[: self.level])
            if not label or self.type not in ("", kind.type):
                return None
        if not kind.type:
            return None
        if self.pooled:
            return Row("" if label else kind.type, label, self.per)
        if is_pair(kind):
            return Row(kind.type, label, "pairs")
        return Row(kind.type, label, self.per, is_inner=kind.type in _UNSIGNALLED)

    def name_of(self, row: Row) -> str:
        """Among the senses of one type, the type goes without saying."""
        if self.name == "sense" and self.type:
            return row._replace(type="").full_name
        return row.full_name

    def key_of(self, row: Row) -> str:
        """A name for the row that no other measure's has."""
        return f"connective {row.label}" if self.name == "connective" else row.full_name

    def rows(self, kinds: Mapping[RelationKind, int]) -> list[Row]:
        """Those that these kinds fill. Connectives go by their counts, and pairs come last."""
        totals: Counter[Row] = Counter()
        if self.pooled and self.name == "type":
            totals.update({Row(kind, "", self.per): 0 for kind in ("explicit", "implicit")})
        for kind, total in kinds.items():
            if row := self.row_of(kind):
                totals[row] += total
        if self.name == "connective":
            return sorted(totals, key=lambda row: (-totals[row], row.label))
        labels = {label: at for at, label in enumerate(ordered_labels(x.label for x in totals))}
        types = {kind: at for at, kind in enumerate(["", *_TYPE_ORDER])}
        return sorted(totals, key=lambda x: (x.unit == "pairs", types[x.type], labels[x.label]))


def relation_counts(documents: Iterable[Document]) -> Counter[str]:
    """By the key of every row that a table can have, as a tier's scores store them."""
    measures = [Measure("type"), Measure("connective"), *(Measure("sense", x) for x in (1, 2, 3))]
    counts: Counter[str] = Counter()
    for document in documents:
        for kind in map(kind_of, hits_in(document)):
            counts.update({x.key_of(row) for x in measures if (row := x.row_of(kind))})
    return counts
