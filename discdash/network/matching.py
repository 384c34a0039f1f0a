"""A parser's relations against a corpus's, by their letters, so tokenizations may differ."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from discdash.corpus.model import Document, Relation
from discdash.corpus.raw_text import with_text
from discdash.network.labels import plain_sense

SCORED_TYPES = ("explicit", "implicit")


class Measure(NamedTuple):
    title: str
    types: tuple[str, ...]
    level: int = 0  # down to which the sense must be right
    inner_only: bool = False


MEASURES = {
    "explicit_arguments": Measure("Explicit: both arguments", ("explicit",)),
    "explicit": Measure("Explicit: arguments and level-2 sense", ("explicit",), 2),
    "inner_arguments": Measure("Implicit in one sentence: both arguments", ("implicit",), 0, True),
    "implicit_arguments": Measure("Implicit: both arguments", ("implicit",)),
    "implicit": Measure("Implicit: arguments and top-level sense", ("implicit",), 1),
    "relations": Measure("All: arguments and level-2 sense", SCORED_TYPES, 2),
}


@dataclass(frozen=True)
class Match:
    """A type, signal and two arguments, and the relation that each side has there, if any."""

    type: str
    within: bool  # one sentence
    gold: Relation | None = None  # with the senses of all the corpus's relations there
    found: Relation | None = None

    def is_right(self, level: int) -> bool:
        """Either of two annotated senses counts, to `level` or as deep as it is annotated."""
        if self.gold is None or self.found is None:
            return False
        predicted = plain_sense(self.found.senses[0]).split(".")
        wanted = (plain_sense(sense).split(".")[:level] for sense in self.gold.senses)
        return any(predicted[: len(parts)] == parts for parts in wanted)


def as_running_text(document: Document) -> Document:
    """For a corpus without raw text: sentences joined by spaces, so no line break gives a hint."""
    spelled = with_text(replace(document, paragraph_starts=()))
    return replace(spelled, paragraph_starts=document.paragraph_starts)


def matches(gold: Document, predicted: Document) -> list[Match]:
    """Both documents have the same `text`."""
    found: dict[tuple[object, ...], Match] = {}
    for relation in _scored(gold):
        new = Match(relation.type, gold.within_sentence(relation), relation)
        key = _key(gold, relation)
        if key in found and (first := found[key].gold):
            new = replace(new, gold=replace(first, senses=first.senses + relation.senses))
        found[key] = new
    for relation in _scored(predicted):
        unmatched = Match(relation.type, predicted.within_sentence(relation))
        key = _key(predicted, relation)
        found[key] = replace(found.get(key, unmatched), found=relation)
    return list(found.values())


def match_counts(gold: Document, predicted: Document) -> dict[str, tuple[int, int, int]]:
    """Hits, gold and found, for the connectives and for each of `MEASURES`."""
    wanted, given = (
        {document.characters(range(*span))[0] for span in document.connectives}
        for document in (gold, predicted)
    )
    counts = {"connectives": (len(wanted & given), len(wanted), len(given))}
    pairs = matches(gold, predicted)
    for name, measure in MEASURES.items():
        own = [x for x in pairs if x.type in measure.types and (x.within or not measure.inner_only)]
        counts[name] = (
            sum(match.is_right(measure.level) for match in own),
            sum(match.gold is not None for match in own),
            sum(match.found is not None for match in own),
        )
    return counts


def _scored(document: Document) -> Iterable[Relation]:
    return (each for each in document.relations if each.type in SCORED_TYPES and each.senses)


def _key(document: Document, relation: Relation) -> tuple[object, ...]:
    def letters(positions: Iterable[int]) -> frozenset[int]:
        places = (at for word in positions for at in range(*document.offsets[word]))
        return frozenset(at for at in places if document.text[at].isalnum())

    signal = letters(relation.connective_tokens if relation.type == "explicit" else ())
    arg1, arg2 = relation.roles
    return relation.type, signal, letters(arg1) - signal, letters(arg2) - signal
