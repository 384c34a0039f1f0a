"""A use is one occurrence of a word or phrase, or one implicit relation."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from discdash.corpus.model import Document, Relation, Span, runs_of

UseKind = Literal["word", "between", "within"]
"""A word or phrase, or an implicit relation between sentences or within one."""

_UNSIGNALLED_TYPES = ("implicit", "unknown")


@dataclass(frozen=True, eq=False)
class Use:
    kind: UseKind
    document: Document
    span: Span  # the words, or the first word after an implicit relation's gap
    relation: Relation | None = None  # the one that it signals or stands for

    @property
    def sentence(self) -> int:
        return self.document.locate(self.span[0])[0]

    @property
    def phrase(self) -> str:
        return plain(self.document.words(range(*self.span)))

    @property
    def text(self) -> str:
        """Its sentence, or the two on either side of its gap."""
        first = self.sentence - 1 if self.kind == "between" else self.sentence
        starts = self.document.sentence_starts
        return self.document.words(range(starts[first], starts[self.sentence + 1]))

    @property
    def sense(self) -> str | None:
        """The relation's sense, to two levels where it has them."""
        return (self.relation.sense(2) or self.relation.sense(1)) if self.relation else None

    @property
    def is_signal(self) -> bool:
        """Whether the words are a connective or another signal of a relation, or part of one."""
        start, end = self.span
        is_marked = any(a <= start and end <= b for a, b in self.document.connectives)
        return self.kind == "word" and (is_marked or self.relation is not None)


def plain(phrase: str) -> str:
    """As phrases are matched: in lower case, with single spaces and straight apostrophes."""
    return " ".join(phrase.lower().replace("’", "'").split())


def use_of(document: Document, example: Span | Relation) -> Use:
    """The use of a span, of the first part of a relation's signal, or else of its gap."""
    if not isinstance(example, Relation):
        return _word_use(document, (int(example[0]), int(example[1])))
    if example.connective_tokens:
        return Use("word", document, runs_of(example.connective_tokens)[0], example)
    start = example.arg2[0]
    sentence = document.locate(start)[0]
    if document.locate(example.arg1[-1])[0] >= sentence:
        return Use("within", document, (start, start + 1), example)
    start = document.sentence_starts[sentence]
    return Use("between", document, (start, start + 1), example)


def word_uses(document: Document, phrase: str) -> list[Use]:
    return [_word_use(document, span) for span in _matches(document, plain(phrase))]


def implicit_uses(document: Document, kind: UseKind) -> list[Use]:
    """One for each gap that has an implicit relation."""
    uses: dict[Span, Use] = {}
    for relation in document.relations:
        is_unsignalled = relation.type in _UNSIGNALLED_TYPES and not relation.connective_tokens
        if is_unsignalled and (use := use_of(document, relation)).kind == kind:
            uses.setdefault(use.span, use)
    return list(uses.values())


def _word_use(document: Document, span: Span) -> Use:
    for relation in document.relations:
        if span[0] in relation.connective_tokens and span[1] - 1 in relation.connective_tokens:
            return Use("word", document, span, relation)
    return Use("word", document, span)


def _matches(document: Document, phrase: str) -> Iterator[Span]:
    """The runs of words within a sentence that spell the phrase, as written or as tokens."""
    beginnings = {form for form in set(document.forms) if phrase.startswith(plain(form))}
    for start, form in enumerate(document.forms):
        if form not in beginnings:
            continue
        sentence_end = document.sentence_starts[document.locate(start)[0] + 1]
        for end in range(start + 1, sentence_end + 1):
            written = plain(document.words(range(start, end)))
            tokens = plain(" ".join(document.forms[start:end]))
            if phrase in (written, tokens):
                yield start, end
                break
            if not phrase.startswith((written, tokens)):
                break
