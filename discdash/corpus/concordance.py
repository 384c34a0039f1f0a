"""Hits aligned on their connective: their order, and their rows in a table."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from discdash.corpus.model import Document, Relation, is_word, runs_of
from discdash.corpus.search import Hit, connective_of, hits_in
from discdash.corpus.senses import by_level

CONTEXT = 18  # tokens on each side
ORDERS = ("left", "connective", "right")  # besides that of the texts
COLUMNS = (
    "document", "group", "split", "left", "node", "right", "type", "sense", "connective",
    "arg1", "arg2", "origin", "probability", "connective_spans", "arg1_spans", "arg2_spans",
    "connective_inferred", "confidence", "within_sentence", "roles_guessed",
)  # fmt: skip
"""Reading a table back takes the columns after the last of these for the user's own."""

_SORTED_BY = 4  # words


def node_of(hit: Hit) -> range:
    """The connective's first part; with none, the empty place where Arg2 starts."""
    if hit.tokens or not hit.relation:
        return range(*runs_of(hit.tokens)[0])
    return range(hit.relation.roles[1][0], hit.relation.roles[1][0])


def left_of(hit: Hit) -> range:
    return range(max(node_of(hit).start - CONTEXT, 0), node_of(hit).start)


def right_of(hit: Hit) -> range:
    return range(node_of(hit).stop, min(node_of(hit).stop + CONTEXT, len(hit.document.forms)))


def _words(hit: Hit, positions: Iterable[int]) -> str:
    forms = (hit.document.forms[at] for at in positions)
    words = (form for form in forms if is_word(form))
    return " ".join(islice(words, _SORTED_BY)).casefold()


def sort_keys(hit: Hit) -> tuple[str, str, str]:
    """One for each of `ORDERS`. A side is read outwards from the connective, past punctuation."""
    left, right = _words(hit, reversed(left_of(hit))), _words(hit, right_of(hit))
    return left, f"{connective_of(hit)}\t{right}", right


def in_text_order(document: Document) -> list[Hit]:
    return sorted(hits_in(document), key=lambda hit: node_of(hit).start)


def sense_probability(relation: Relation) -> float | None:
    """That of a predicted relation's sense, to two levels."""
    if relation.origin != "predicted" or not relation.senses:
        return None
    return by_level(relation.probabilities, 2).get(relation.sense(2) or relation.senses[0])


def _quoted(document: Document, positions: Iterable[int]) -> str:
    return " … ".join(document.words(range(*run)) for run in runs_of(positions))


def _spans(document: Document, positions: Iterable[int]) -> str:
    spans = document.characters(positions) if document.offsets else ()
    return ";".join(f"{start}..{end}" for start, end in spans)


def row_of(hit: Hit) -> dict[str, Any]:
    """Its `COLUMNS`, and those by which the user groups its text."""
    document, relation = hit.document, hit.relation or Relation("explicit", (), (), ())
    arg1, arg2 = relation.roles
    probability = sense_probability(relation)
    row = {
        "document": document.id,
        "group": document.genre,
        "split": document.split,
        "left": document.words(left_of(hit)),
        "node": document.words(node_of(hit)),
        "right": document.words(right_of(hit)),
        "type": relation.type,
        "sense": "; ".join(relation.senses),
        "connective": connective_of(hit),
        "arg1": _quoted(document, arg1),
        "arg2": _quoted(document, arg2),
        "origin": relation.origin,
        "probability": None if probability is None else round(probability, 4),
        "connective_spans": _spans(document, hit.tokens),
        "arg1_spans": _spans(document, arg1),
        "arg2_spans": _spans(document, arg2),
        "connective_inferred": relation.connective_inferred,
        "confidence": None if relation.confidence is None else round(relation.confidence, 4),
        "within_sentence": document.within_sentence(relation) if hit.relation else None,
        "roles_guessed": bool(hit.relation) and relation.arg2_first is None,
    }
    own = {name: value for name, value in document.columns.items() if value}
    return row | {own_column(name): value for name, value in own.items()}


def own_column(name: str) -> str:
    """A user's column that shares a name with one of the table's gets a prefix."""
    return f"text {name}" if name.casefold() in COLUMNS else name
