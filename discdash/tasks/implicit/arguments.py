"""An argument's words and their syntax, with no access to the relation's label."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from discdash.corpus.model import Document, Relation
from discdash.syntax.heads import argument_head
from discdash.syntax.sentence import Sentence

Pieces = list[tuple[Sentence, list[int]]]


@dataclass(frozen=True)
class Argument:
    document: Document
    positions: tuple[int, ...]
    syntax: str

    @cached_property
    def forms(self) -> list[str]:
        forms = self.document.forms
        return [forms[position] for position in self.positions]

    @cached_property
    def pieces(self) -> Pieces:
        return self.document.by_sentence(self.positions)

    @cached_property
    def head(self) -> tuple[Sentence, int]:
        return argument_head(self.pieces, self.syntax)

    def layer(self, name: str) -> list[str]:
        """One annotation per word, empty where the sentence lacks the layer."""
        values: list[str] = []
        for sentence, positions in self.pieces:
            column = getattr(sentence, name)
            values += [column[at] for at in positions] if column else [""] * len(positions)
        return values

    @cached_property
    def lemmas(self) -> list[str]:
        pairs = zip(self.layer("lemmas"), self.forms, strict=True)
        return [(lemma or form).lower() for lemma, form in pairs]

    @cached_property
    def verbs(self) -> list[str]:
        tagged = zip(self.lemmas, self.layer("xpos"), self.layer("upos"), strict=True)
        return [lemma for lemma, xpos, upos in tagged if xpos.startswith("VB") or upos == "VERB"]

    @cached_property
    def text(self) -> str:
        return self.document.words(self.positions)

    def selected(self, words: str) -> Pieces:
        """All the words, or the head alone."""
        return self.pieces if words == "all" else [(self.head[0], [self.head[1]])]

    def words(self, words: str) -> list[str]:
        return self.forms if words == "all" else [self.head[0].forms[self.head[1]]]


Pair = tuple[Argument, Argument]


def pairs_of(relations: Iterable[tuple[Document, Relation]], syntax: str) -> list[Pair]:
    return [
        (Argument(document, relation.arg1, syntax), Argument(document, relation.arg2, syntax))
        for document, relation in relations
    ]


def argument_words(
    document: Document, relation: Relation, words: str, syntax: str
) -> tuple[list[str], list[str]]:
    [(first, second)] = pairs_of([(document, relation)], syntax)
    return first.words(words), second.words(words)
