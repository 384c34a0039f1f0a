"""What can be selected in an analysed text."""

from dataclasses import dataclass

from discdash.corpus.model import Document, Relation
from discdash.pipeline.exports import one_line
from discdash.pipeline.result import Analysis, Connective, FoundRelation, anchor_of
from discdash.ui.widgets.colours import ACCENT, GREY, sense_colour

Place = tuple[int, int]  # a position in tokens, and how many of them are marked

_CONTEXT_WORDS = 3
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
    def place(self) -> Place:
        """Where it is marked, by which another model's item is matched with it."""
        return self.position, len(self.tokens)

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


def in_context(document: Document, item: Item) -> str:
    """Its words in brackets, with a few on each side."""
    start, end = item.position, item.position + len(item.tokens)
    before = document.words(range(max(start - _CONTEXT_WORDS, 0), start))
    after = document.words(range(end, min(end + _CONTEXT_WORDS, len(document.forms))))
    return one_line(f"{before} [{document.words(item.tokens) or ' '}] {after}")
