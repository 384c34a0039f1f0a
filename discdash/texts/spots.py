"""The places in a text that a user can check, and which relations stand once some are checked.

A spot is a connective, a candidate for one, or the start of an argument that has none.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from discdash.corpus.concordance import sense_probability
from discdash.corpus.decisions import (
    connective_key,
    exclude_each_other,
    spot_keys,
    tokens_of_key,
    uncorrected,
)
from discdash.corpus.model import Document, Relation, Verdict, runs_of
from discdash.corpus.raw_text import with_text
from discdash.corpus.senses import by_level, likeliest_sense
from discdash.errors import DiscdashError
from discdash.network.answers import NO_RELATION
from discdash.network.lexicon import lexicon_for, normalized
from discdash.texts.corrections import Decided

KINDS = {
    "explicit": "Explicit",
    "implicit": "Implicit",
    "candidate": "Rejected candidates",
}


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
        if not self.tokens:
            return "implicit"
        return "explicit" if self.relation else "candidate"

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
        if self.relation.confidence is not None:
            return self.relation.confidence
        return as_connective * (sense_probability(self.relation) or 1.0)


def spots_of(document: Document) -> list[Spot]:
    """In text order, with the corpus's own answers, whatever has been decided."""
    document = with_text(uncorrected(document))
    verdicts = {each.span: each for each in document.verdicts}
    spots: dict[str, Spot] = {}
    keys = spot_keys(document, document.relations)
    for key, relation in zip(keys, document.relations, strict=True):
        tokens = relation.connective_tokens
        verdict = verdicts.get(runs_of(tokens)[0]) if tokens else None
        spots[key] = Spot(key, tokens, relation, verdict)
    taken = {at for spot in spots.values() for at in spot.tokens}
    for verdict in document.verdicts:
        tokens = tuple(range(*verdict.span))
        if not taken.issuperset(tokens):
            key = connective_key(document, tokens)
            spots.setdefault(key, Spot(key, tokens, None, verdict))
    return in_text_order(spots.values())


def with_users_own(document: Document, spots: Sequence[Spot], decided: Decided) -> list[Spot]:
    """These spots, and those of decisions at places where the present models find nothing."""
    known, own = {spot.key for spot in spots}, []
    for key, decision in decided.items():
        relation = decision.relation or unrelated_pair(document, key)
        if key in known or not relation:
            continue
        if relation.connective_tokens:
            own.append(Spot(key, relation.connective_tokens, None))
        else:
            own.append(Spot(key, (), Relation.from_roles("norel", (), *relation.roles)))
    return in_text_order([*spots, *own])


def unrelated_pair(document: Document, key: str) -> Relation | None:
    """If the key names the start of a sentence: that and the one before it, as NoRel."""
    tokens = tokens_of_key(document, key) if key.startswith("sentence") else []
    if not tokens or not (index := document.locate(tokens[0])[0]):
        return None
    start, middle, end = document.sentence_starts[index - 1 : index + 2]
    return Relation.from_roles("norel", (), range(start, middle), range(middle, end))


def _after_decisions(
    spots: Sequence[Spot], decided: Decided, document: Document
) -> dict[str, Relation]:
    """Each spot's relation. Two sentences with none are NoRel; other rejections leave nothing."""
    relations = {}
    for spot in spots:
        if spot.key not in decided:
            relation = spot.relation
        elif decided[spot.key].relation or spot.tokens or not spot.relation:
            relation = decided[spot.key].relation
        elif document.within_sentence(spot.relation):
            relation = None
        else:
            kind = "norel" if spot.found else spot.relation.type
            pair = Relation.from_roles(kind, (), *spot.relation.roles)
            relation = replace(pair, origin="corrected")
        if relation:
            relations[spot.key] = relation
    return relations


def settle(document: Document, decided: Decided) -> tuple[list[Relation], dict[str, Relation]]:
    """The relations that remain after decisions; and for each displaced spot, what displaced it.

    Of relations that exclude each other, an accepted connective wins, then a decision on a pair,
    then a prediction. Relations that the corpus itself has side by side are all kept.
    """
    document = with_text(document)
    spots = spots_of(document)
    relations = _after_decisions(with_users_own(document, spots, decided), decided, document)
    answers, stored = {spot.key: spot.relation for spot in spots}, set(document.relations)

    def precedence(key: str) -> tuple[bool, bool, bool, int]:
        relation, time = relations[key], decided[key].time if key in decided else 0
        return key not in decided, not relation.connective_tokens, not relation.senses, -time

    def clash(key: str, rival: str) -> bool:
        one, other = relations[key], relations[rival]
        answer, rival_answer = answers.get(key), answers.get(rival)
        if answer and rival_answer and exclude_each_other(document, answer, rival_answer):
            return False
        if one != other and one in stored and other in stored:
            return False
        return exclude_each_other(document, one, other)

    displaced: dict[str, Relation] = {}
    decided_in: dict[int, list[str]] = defaultdict(list)  # by sentence, to compare few pairs
    for key in sorted(relations, key=precedence):
        relation = relations[key]
        if key not in decided and relation.origin == "annotated":
            continue
        near = {document.locate(at)[0] for at in (relation.arg2[0], *relation.connective_tokens)}
        rivals = [rival for index in sorted(near) for rival in decided_in[index]]
        if winner := next((rival for rival in rivals if clash(key, rival)), None):
            displaced[key] = relations[winner]
        elif key in decided:
            for index in near:
                decided_in[index].append(key)
    return [each for key, each in relations.items() if key not in displaced], displaced


def open_spots(document: Document, spots: Sequence[Spot], decided: Decided) -> list[Spot]:
    """Those that still need a decision. A pair that another decision has settled needs none."""
    displaced = settle(document, decided)[1] if decided else {}
    return [x for x in spots if x.key not in decided and (x.tokens or x.key not in displaced)]


def is_fully_checked(document: Document, decided: Decided) -> bool:
    return not open_spots(document, spots_of(document), decided)


def in_text_order(spots: Iterable[Spot]) -> list[Spot]:
    return sorted(spots, key=lambda spot: (spot.position, len(spot.tokens)))


def proposals(document: Document, spots: Sequence[Spot], language: str) -> list[Relation]:
    """The relation that each spot would have if it were accepted. Its sense may be missing."""
    candidates = [spot.tokens for spot in spots if spot.relation is None]
    modelled: dict[tuple[int, ...], Relation | None] = {}
    if candidates and language == "en" and all(x.heads and x.upos for x in document.sentences):
        from discdash.pipeline.shipped import LIGHT, shipped_tier

        model: Any = shipped_tier(LIGHT).run("explicit").model()
        found = model.relations(document, candidates)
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
    document: Document,
    spot: Spot,
    sense: str,
    arg1: Sequence[int],
    arg2: Sequence[int],
    earlier: Relation | None = None,
) -> Relation:
    """The relation that the user accepts at a spot. `earlier` is their last one here, if any.

    If the sense is unchanged, the relation keeps its finer senses and its inserted connective.
    """
    if not (arg1 and arg2):
        raise DiscdashError("An argument needs at least one word.")
    before = earlier or spot.found
    kind = _type_of(document, spot.tokens) if spot.tokens else "implicit"
    senses, connective = (sense,), document.words(spot.tokens).lower()
    if before is None:
        return Relation.from_roles(kind, senses, arg1, arg2, connective, spot.tokens)
    stays = sense in (before.senses[0], before.sense(2))
    if stays or spot.tokens:
        connective = before.connective or connective
    decided = Relation.from_roles(before.type, senses, arg1, arg2, connective, spot.tokens)
    return replace(decided, senses=before.senses) if stays else decided


def _type_of(document: Document, signal: Sequence[int]) -> str:
    entry = lexicon_for("en").get(normalized(document.forms[at] for at in signal))
    return entry.type if entry else "explicit"


def missed_relation(
    document: Document, sentence: int, words: str, kind: str, sense: str
) -> tuple[str, Relation]:
    """A relation that the user adds, with its key. `words` are its signal, or the start of Arg2.

    If they occur twice in the sentence, the first occurrence with no spot is taken.
    """
    start, end = document.sentence_starts[sentence : sentence + 2]
    wanted = "".join(words.split()).casefold()
    matches = [
        range(first, stop)
        for first in range(start, end)
        for stop in range(first + 1, min(first + len(wanted), end) + 1)
        if "".join(document.forms[first:stop]).casefold() == wanted
    ]
    if not matches and (wanted or kind != "implicit"):
        raise DiscdashError(f"Sentence {sentence + 1} does not have the words {words!r}.")
    taken = {spot.position for spot in spots_of(document)}
    tokens = min(matches, key=lambda each: each[0] in taken, default=range(start, start + 1))
    if kind != "implicit":
        named = document.words(tokens).lower()
        relation = Relation.from_roles(kind, [sense], *_around(document, tokens), named, tokens)
    elif tokens[0]:
        before = document.sentence_starts[document.locate(tokens[0] - 1)[0]]
        arg1, arg2 = range(before, tokens[0]), range(tokens[0], end)
        relation = Relation.from_roles(kind, [sense], arg1, arg2)
    else:
        raise DiscdashError("Nothing comes before the first sentence, so it cannot be Arg2.")
    return spot_keys(document, [relation])[0], relation


def _around(document: Document, tokens: Sequence[int]) -> tuple[Sequence[int], Sequence[int]]:
    """The rest of the sentence on each side, or else the neighbouring sentence."""
    starts, first, end = document.sentence_starts, tokens[0], tokens[-1] + 1
    before = range(starts[document.locate(max(first - 1, 0))[0]], first)
    after = range(end, starts[document.locate(min(end, starts[-1] - 1))[0] + 1])
    if before and after:
        return before, after
    words = before or after or tokens
    return words[len(words) // 2 :], words[: max(len(words) // 2, 1)]
