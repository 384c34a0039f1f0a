"""The keys of the spots that a user decides on, and which relations cannot share a spot.

A key names a connective, or else the start of the later argument, by its character offsets. So it
stays valid when other models analyse the text. The functions here need a document with its text.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from discdash.corpus.model import Decision, Document, Relation
from discdash.corpus.raw_text import tokens_in, with_text

_KEY = re.compile(r"(connective|clause|sentence) (\d+)(?:\.\.(\d+))?(.*)")


def connective_key(document: Document, tokens: Sequence[int]) -> str:
    start, end = document.characters(tokens)[0]
    return f"connective {start}..{end}"


def spot_keys(document: Document, relations: Iterable[Relation]) -> list[str]:
    """A corpus may give one place several relations, whose keys are then numbered."""
    keys = []
    uses: Counter[str] = Counter()
    for relation in relations:
        if relation.connective_tokens:
            key = connective_key(document, relation.connective_tokens)
        else:
            kind = "clause" if document.within_sentence(relation) else "sentence"
            key = f"{kind} {document.offsets[relation.arg2[0]][0]}"
        uses[key] += 1
        keys.append(key if uses[key] == 1 else f"{key} {uses[key]}")
    return keys


def _parts(key: str) -> re.Match[str]:
    match = _KEY.fullmatch(key)
    assert match, key
    return match


def tokens_of_key(document: Document, key: str) -> list[int]:
    """The connective's first part, or the first word of the later argument."""
    _, start, end, _ = _parts(key).groups()
    return tokens_in(document.offsets, [(int(start), int(end or int(start) + 1))])


def moved_key(key: str, document: Document, tokens: Sequence[int]) -> str:
    """The same kind of spot, on these tokens of another document."""
    kind, _, _, number = _parts(key).groups()
    if kind == "connective":
        return connective_key(document, tokens) + number
    return f"{kind} {document.offsets[tokens[0]][0]}{number}"


def exclude_each_other(document: Document, one: Relation, other: Relation) -> bool:
    """A word signals only one relation, and a pair has an implicit one only if it has no other."""
    if one.connective_tokens and other.connective_tokens:
        return not set(one.connective_tokens).isdisjoint(other.connective_tokens)
    (first, second), (other_first, other_second) = (
        (document.locate(each.arg1[0])[0], document.locate(each.arg2[0])[0])
        for each in (one, other)
    )
    if first < second and other_first < other_second:
        return second == other_second
    if (first, second) != (other_first, other_second):
        return False
    return bool(set(one.arg1) & set(other.arg1)) and bool(set(one.arg2) & set(other.arg2))


def uncorrected(document: Document) -> Document:
    """A snapshot's or an export's document as it was before its decisions were applied."""
    if not document.decisions:
        return document
    earlier = document.with_relations(document.answers)
    return replace(earlier, relations=document.answers, decisions=(), answers=())


def decisions_in(document: Document) -> dict[str, Decision]:
    """The decisions stored in a document. A relation marked as corrected counts as one."""
    relations = document.answers if document.decisions else document.relations
    marked = {}
    if any(each.origin == "corrected" for each in relations):
        for key, relation in zip(spot_keys(with_text(document), relations), relations, strict=True):
            if relation.origin == "corrected":
                marked[key] = Decision(key, relation)
    return marked | {each.spot: each for each in document.decisions}


def with_edits(document: Document, removed: Iterable[int], added: Sequence[Relation]) -> Document:
    """Apply changes that were made in another program, and record them as decisions.

    `removed` are indices into the document's relations.
    """
    located, decisions = with_text(document), decisions_in(document)
    own_keys = {each.relation: each.spot for each in decisions.values()}
    keys = spot_keys(located, document.relations)
    gone = {own_keys.get(document.relations[at], keys[at]): at for at in sorted(removed)}
    kept = [each for at, each in enumerate(document.relations) if at not in gone.values()]
    changes: dict[str, Relation | None] = dict.fromkeys(gone)
    for relation, key in zip(added, spot_keys(located, [*kept, *added])[len(kept) :], strict=True):
        replaced = (
            spot
            for spot, at in gone.items()
            if changes[spot] is None
            and relation.connective_tokens == document.relations[at].connective_tokens
            and exclude_each_other(located, relation, document.relations[at])
        )
        changes[next(replaced, key)] = relation
    for key, change in changes.items():
        # It takes the time of the decision that it replaces, so that later ones still win.
        decisions[key] = Decision(key, change, decisions[key].time if key in decisions else 0)
    return replace(
        document.with_relations([*kept, *added]),
        decisions=tuple(decisions.values()),
        answers=uncorrected(document).relations,
    )
