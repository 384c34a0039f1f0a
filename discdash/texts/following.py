"""Move decisions to the same words in an edited text. White space is ignored."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from os.path import commonprefix

from discdash.corpus.decisions import moved_key, tokens_of_key
from discdash.corpus.model import Decision, Document, Relation
from discdash.corpus.raw_text import tokens_in
from discdash.texts.spots import unrelated_pair

_CONTEXT = 500  # characters on each side, which tell repeats of a passage apart


class _Unspaced:
    """A document's tokens as one string with no spaces, and their offsets in it."""

    def __init__(self, document: Document) -> None:
        forms = ["".join(form.split()) for form in document.forms]
        self.text = "".join(forms)
        self.bounds = list(accumulate(map(len, forms), initial=0))
        self.offsets = list(pairwise(self.bounds))
        self._is_bound = set(self.bounds)

    def find(self, passage: str) -> list[int]:
        """Each offset at which the passage occurs as whole tokens."""
        places, at = [], self.text.find(passage)
        while at >= 0:
            if at in self._is_bound and at + len(passage) in self._is_bound:
                places.append(at)
            at = self.text.find(passage, at + 1)
        return places

    def around(self, start: int, length: int) -> tuple[str, str]:
        """The context before a passage, reversed, and that after it."""
        end = start + length
        return self.text[max(start - _CONTEXT, 0) : start][::-1], self.text[end : end + _CONTEXT]


def _best_match(source: _Unspaced, start: int, length: int, target: _Unspaced) -> int | None:
    """The same passage in `target`: of several, the one with most of the same context."""
    passage, context = source.text[start : start + length], source.around(start, length)
    if len(places := target.find(passage)) < 2:
        return places[0] if places else None
    rank = source.find(passage).index(start)

    def similarity(at: int) -> tuple[int, int]:
        sides = zip(context, target.around(places[at], length), strict=True)
        return sum(len(commonprefix(side)) for side in sides), -abs(at - rank)

    return places[max(range(len(places)), key=similarity)]


def words_of(document: Document, decision: Decision) -> list[int]:
    """The tokens that a decision is about. A rejected connective has a word on each side."""
    named = tokens_of_key(document, decision.spot)
    if relation := decision.relation or unrelated_pair(document, decision.spot):
        return sorted({*named, *relation.arg1, *relation.arg2, *relation.connective_tokens})
    if not named:
        return []
    sentence = document.locate(named[0])[0]
    start, end = document.sentence_starts[sentence : sentence + 2]
    return sorted({*named, max(named[0] - 1, start), min(named[-1] + 1, end - 1)})


class Follower:
    """Maps decisions from one version of a document to another. Both must have their text."""

    def __init__(self, old: Document, new: Document) -> None:
        self.old, self.new = old, new
        self._before, self._after = _Unspaced(old), _Unspaced(new)

    def follow(self, decision: Decision) -> Decision | None:
        """The decision in the new document, or `None` if its words have changed."""
        named = tokens_of_key(self.old, decision.spot)
        moved = self._moved(decision) if named else {}
        if not moved or not all(moved.values()):
            return None

        def positions(tokens: Iterable[int]) -> list[int]:
            return [at for token in tokens for at in moved[token]]

        if relation := decision.relation:
            arg1, arg2 = map(positions, relation.roles)
            signal = positions(relation.connective_tokens)
            kind, senses, connective = relation.type, relation.senses, relation.connective
            relation = Relation.from_roles(kind, senses, arg1, arg2, connective, signal)
            relation = replace(relation, origin="corrected")
        spot = moved_key(decision.spot, self.new, positions(named))
        return replace(decision, spot=spot, relation=relation)

    def _moved(self, decision: Decision) -> dict[int, list[int]]:
        """For each of its tokens, those that it has become. Empty if any passage is gone."""
        words = words_of(self.old, decision)
        if self.old.text == self.new.text:
            return {at: tokens_in(self.new.offsets, [self.old.offsets[at]]) for at in words}
        if decision.spot.startswith("connective"):
            by_sentence = groupby(words, lambda at: self.old.locate(at)[0])
            passages = [list(tokens) for _, tokens in by_sentence]
        else:
            passages = [words]  # two sentences are a pair only while nothing comes between them
        moved: dict[int, list[int]] = {}
        reached = 0
        for passage in passages:
            shift = self._shift(passage)
            if shift is None or self._before.bounds[passage[0]] + shift < reached:
                return {}
            for at in passage:
                start, end = self._before.offsets[at]
                moved[at] = tokens_in(self._after.offsets, [(start + shift, end + shift)])
            reached = self._before.bounds[passage[-1] + 1] + shift
        return moved

    def _shift(self, passage: Sequence[int]) -> int | None:
        before, after = self._before, self._after
        if before.text == after.text:
            return 0
        start = before.bounds[passage[0]]
        length = before.bounds[passage[-1] + 1] - start
        place = _best_match(before, start, length, after)
        # If one of two repeats was deleted, only the other one's decisions go to what is left.
        if place is None or _best_match(after, place, length, before) != start:
            return None
        return place - start
