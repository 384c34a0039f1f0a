"""What can be selected in an analysed text."""

from dataclasses import dataclass

from discdash.corpus.model import Relation
from discdash.pipeline.result import Analysis, Connective, FoundRelation, anchor_of
from discdash.ui.widgets.colours import ACCENT, GREY, sense_colour

_WITHOUT_SENSE = {
    "norel": "no relation",
    "entrel": "same topic only",
    "hypophora": "question and answer",
}


@dataclass(frozen=True)
class Item:
    """A relation, a pair of sentences with none, or a candidate that has no arguments."""

    position: int  # of its first mark, in tokens
    relation: Relation | None = None
    found: FoundRelation | None = None  # the relation as users get it, if it has a sense
    candidate: Connective | None = None
    rejected: bool = False

    @property
    def tokens(self) -> tuple[int, ...]:
        """The words that are marked; an implicit relation has none."""
        if self.relation:
            return self.relation.connective_tokens
        return tuple(range(*self.candidate.words)) if self.candidate else ()

    @property
    def id(self) -> str:
        if self.relation:
            return f"{self.relation.type}-{self.position}-{self.relation.arg1[0]}"
        return f"candidate-{self.position}-{len(self.tokens)}"

    @property
    def colour(self) -> str:
        if self.found:
            return sense_colour(self.found.sense)
        return GREY if self.rejected or self.relation else ACCENT

    @property
    def verdict(self) -> str:
        if self.found:
            return self.found.label
        if self.relation:
            return _WITHOUT_SENSE[self.relation.type]
        return "not a connective" if self.rejected else "connective"


def items_of(analysis: Analysis, with_rejected: bool) -> list[Item]:
    """In text order. An implicit relation stands just before its Arg2."""
    signals = analysis.connectives + analysis.lexicalizations
    candidates = {each.words[0]: each for each in signals}
    found = {each.words: each for each in analysis.relations}
    items = []
    for relation in analysis.document.relations:
        position = anchor_of(relation)
        candidate = candidates.get(position) if relation.connective_tokens else None
        items.append(Item(position, relation, found.get(relation), candidate))
    used = {at for item in items for at in item.tokens}
    items += [Item(at, candidate=each) for at, each in candidates.items() if at not in used]
    if with_rejected:
        items += [Item(each.words[0], candidate=each, rejected=True) for each in analysis.rejected]
    return sorted(items, key=lambda item: (item.position, bool(item.tokens), item.rejected))
