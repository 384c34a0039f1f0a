"""A corpus's explicit relations, one for each connective."""

from dataclasses import replace

from discdash.corpus.model import Document, Relation, runs_of
from discdash.tasks.explicit.english import without_modifiers


def explicit_relations(document: Document) -> list[Relation]:
    """The explicit relations that have a sense and a marked connective, in text order.

    A connective that is annotated twice has the arguments of its first relation, and the senses
    of every relation with those arguments.
    """
    found: dict[tuple[int, ...], Relation] = {}
    for relation in document.relations:
        if relation.type != "explicit" or not relation.connective_tokens or not relation.senses:
            continue
        first = found.setdefault(relation.connective_tokens, relation)
        if first is not relation and first.roles == relation.roles:
            senses = tuple(dict.fromkeys(first.senses + relation.senses))
            found[relation.connective_tokens] = replace(first, senses=senses)
    return [found[connective] for connective in sorted(found)]


def wording_of(document: Document, connective: tuple[int, ...]) -> str:
    """A connective in lower case, with dots between its pieces: `if ... then`."""
    pieces = (" ".join(document.forms[start:end]) for start, end in runs_of(connective))
    return " ... ".join(pieces).lower()


def name_of(document: Document, connective: tuple[int, ...], language: str) -> str:
    """The name under which a connective is counted."""
    wording = wording_of(document, connective)
    return without_modifiers(wording) if language == "en" else wording
