"""Hits aligned on their connective: their order, and their rows in a table."""

from collections.abc import Callable, Iterable
from typing import Any

from discdash.corpus.groups import groups_of
from discdash.corpus.model import Document, Relation, runs_of
from discdash.corpus.search import Hit, connective_of
from discdash.corpus.senses import by_level

CONTEXT = 18  # tokens on each side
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


def _words(hit: Hit, positions: Iterable[int]) -> list[str]:
    forms = (hit.document.forms[at].casefold() for at in positions)
    return [form for form in forms if any(map(str.isalnum, form))][:_SORTED_BY]


ORDERS: dict[str, Callable[[Hit], Any]] = {
    "left": lambda hit: _words(hit, reversed(left_of(hit))),
    "connective": lambda hit: (connective_of(hit), _words(hit, right_of(hit))),
    "right": lambda hit: _words(hit, right_of(hit)),
}
"""Each side is read outwards from the connective, past any punctuation."""


def in_order(hits: Iterable[Hit], order: str) -> list[Hit]:
    """With another `order` than one of `ORDERS`, as they stand in each text."""
    documents: dict[str, int] = {}

    def place(hit: Hit) -> tuple[int, int]:
        return documents.setdefault(hit.document.id, len(documents)), node_of(hit).start

    return sorted(hits, key=ORDERS.get(order, place))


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
    """A user's own column that shares a name with one of these gets a prefix."""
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
        "roles_guessed": bool(hit.relation) and relation.arg2_first is None,
    }
    own = {k: v for k, v in groups_of(document).items() if k not in ("group", "split")}
    return row | {f"text {k}" if k.casefold() in row else k: v for k, v in own.items()}
