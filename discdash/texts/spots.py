"""The places in a text that a user can check, named so that other models' answers meet them.

A spot is a connective, a candidate for one, or the start of an argument that has none.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from discdash.corpus.concordance import sense_probability
from discdash.corpus.model import Document, Relation, Verdict, runs_of
from discdash.corpus.senses import by_level, likeliest_sense
from discdash.errors import DiscdashError
from discdash.tasks.implicit.examples import NO_RELATION

KINDS = {"explicit": "Explicit", "implicit": "Implicit", "candidate": "Rejected candidates"}


@dataclass(frozen=True)
class Spot:
    key: str
    tokens: tuple[int, ...]  # the connective's; none for a pair of arguments
    relation: Relation | None  # as the corpus has it, even if that is "no relation"
    verdict: Verdict | None = None

    @property
    def found(self) -> Relation | None:
        """The corpus's relation, if it has a sense."""
        return self.relation if self.relation and self.relation.senses else None

    @property
    def position(self) -> int:
        return self.tokens[0] if self.tokens or not self.relation else self.relation.arg2[0]

    @property
    def kind(self) -> str:
        return "implicit" if not self.tokens else "explicit" if self.relation else "candidate"

    @property
    def senses(self) -> dict[str, float]:
        """The probability of each sense, to two levels."""
        own = self.verdict.senses if self.verdict else {}
        shares = self.relation.probabilities if self.relation else own
        return {sense: p for sense, p in by_level(shares, 2).items() if sense != NO_RELATION}

    @property
    def certainty(self) -> float:
        """The probability that the models gave their own answer; 1 for annotation."""
        as_connective = self.verdict.probability if self.verdict else 1.0
        if self.relation is None:
            return 1 - as_connective
        if self.relation.origin != "predicted":
            return 1.0
        if not self.relation.senses:
            return self.relation.probabilities.get(NO_RELATION, 1.0)
        return as_connective * (sense_probability(self.relation) or 1.0)


def _connective_key(document: Document, tokens: Sequence[int]) -> str:
    return "connective {}..{}".format(*document.characters(tokens)[0])


def spots_of(document: Document) -> list[Spot]:
    """In text order, for a document that has its text."""
    verdicts = {each.span: each for each in document.verdicts}
    spots: list[Spot] = []
    uses: Counter[str] = Counter()
    for relation in document.relations:
        if tokens := relation.connective_tokens:
            key, verdict = _connective_key(document, tokens), verdicts.get(runs_of(tokens)[0])
        else:
            where = "clause" if document.within_sentence(relation) else "sentence"
            key, verdict = f"{where} {document.offsets[relation.arg2[0]][0]}", None
        uses[key] += 1  # a corpus may give one connective several relations
        spots.append(Spot(key + f" {uses[key]}" * (uses[key] > 1), tokens, relation, verdict))
    taken = {at for spot in spots for at in spot.tokens}
    for verdict in document.verdicts:
        tokens = tuple(range(*verdict.span))
        if not taken.issuperset(tokens) and (key := _connective_key(document, tokens)) not in uses:
            spots.append(Spot(key, tokens, None, verdict))
    return in_text_order(spots)


def with_users_own(spots: Sequence[Spot], decided: Mapping[str, Relation | None]) -> list[Spot]:
    """Also the relations that were accepted where the present models see nothing."""
    known = {spot.key for spot in spots}
    own = (
        Spot(key, each.connective_tokens, None if each.connective_tokens else _unrelated(each))
        for key, each in decided.items()
        if each and key not in known
    )
    return in_text_order([*spots, *own])


def _unrelated(relation: Relation) -> Relation:
    return Relation.from_roles("norel", (), *relation.roles)


def in_text_order(spots: Iterable[Spot]) -> list[Spot]:
    return sorted(spots, key=lambda spot: (spot.position, len(spot.tokens)))


def proposals(document: Document, spots: Sequence[Spot], language: str) -> list[Relation]:
    """The relation that each spot would have if it were accepted. Its sense may be missing."""
    candidates = [spot.tokens for spot in spots if spot.relation is None]
    modelled: dict[tuple[int, ...], Relation | None] = {}
    if candidates and language == "en" and all(x.heads and x.upos for x in document.sentences):
        from discdash.pipeline.shipped import shipped_models

        found = shipped_models().explicit.relations(document, candidates)
        modelled = dict(zip(candidates, found, strict=True))

    def proposal(spot: Spot) -> Relation:
        if spot.found:
            return spot.found
        senses = [likeliest_sense(spot.senses)] if spot.senses else []
        if spot.relation:
            return Relation.from_roles("implicit", senses, *spot.relation.roles)
        guess = modelled.get(spot.tokens)
        roles = guess.roles if guess else _around(document, spot.tokens)
        words = document.words(spot.tokens).lower()
        return Relation.from_roles("explicit", senses, *roles, words, spot.tokens)

    return [*map(proposal, spots)]


def as_decided(
    document: Document, spot: Spot, sense: str, arg1: Sequence[int], arg2: Sequence[int]
) -> Relation:
    """While its sense stays, a relation keeps its finer senses and the connective that fits."""
    if not (arg1 and arg2):
        raise DiscdashError("An argument needs at least one word.")
    found = spot.found
    kind = found.type if found else "explicit" if spot.tokens else "implicit"
    stays = found is not None and found.senses[0].split(".")[:2] == sense.split(".")
    senses = found.senses if found and stays else (sense,)
    named = found.connective if found and (stays or spot.tokens) else ""
    connective = named or document.words(spot.tokens).lower()
    return Relation.from_roles(kind, senses, arg1, arg2, connective, spot.tokens)


def _around(document: Document, tokens: Sequence[int]) -> tuple[Sequence[int], Sequence[int]]:
    """The rest of the sentence on each side, or else the neighbouring sentence."""
    starts, first, end = document.sentence_starts, tokens[0], tokens[-1] + 1
    before = range(starts[document.locate(max(first - 1, 0))[0]], first)
    after = range(end, starts[document.locate(min(end, starts[-1] - 1))[0] + 1])
    if before and after:
        return before, after
    words = before or after or tokens
    return words[len(words) // 2 :], words[: max(len(words) // 2, 1)]
